package resolve

import (
	"hash/maphash"
	"math/bits"
	"slices"
)

var nameSeed = maphash.MakeSeed()

// hashOf stands for a name. With 64 bits and a random seed, a clash is less likely than a fault in the hardware.
func hashOf(name string) uint64 { return maphash.String(nameSeed, name) }

// nameList is one class's share of a [nameTable]. The names are hashed while the script is still in the processor's cache.
type nameList[T any] struct {
	items  []T
	hashes []uint64
}

func listOf[T any](items []T, nameOf func(T) string) nameList[T] {
	hashes := make([]uint64, len(items))
	for i, item := range items {
		hashes[i] = hashOf(nameOf(item))
	}
	return nameList[T]{items, hashes}
}

// nameTable finds a project's items by name. Few of the names are ever asked for, so unlike
// a map of slices it is built without reading them, and allocates nothing for each.
type nameTable[T any] struct {
	lists []nameList[T]
	// ends holds the number of items up to the end of each list.
	ends []int32
	// first starts each bucket's chain. It and link.next count items from 1, so that 0 ends a chain.
	first []int32
	links []link
	found map[uint64][]T
}

type link struct {
	hash uint64
	next int32
}

func newNameTable[T any](classes []*Class, share func(*Class) nameList[T]) *nameTable[T] {
	t := &nameTable[T]{lists: make([]nameList[T], len(classes)), ends: make([]int32, len(classes)), found: map[uint64][]T{}}
	var count int32
	for i, class := range classes {
		t.lists[i] = share(class)
		count += int32(len(t.lists[i].items))
		t.ends[i] = count
	}
	t.first, t.links = make([]int32, 1<<bits.Len32(uint32(count/2))), make([]link, count+1)
	for _, list := range slices.Backward(t.lists) {
		for _, hash := range slices.Backward(list.hashes) {
			first := t.bucket(hash)
			t.links[count], *first = link{hash, *first}, count
			count--
		}
	}
	return t
}

func (t *nameTable[T]) bucket(hash uint64) *int32 { return &t.first[hash&uint64(len(t.first)-1)] }

// find returns the first item with a hash in the rest of a chain, or 0.
func (t *nameTable[T]) find(hash uint64, number int32) int32 {
	for number != 0 && t.links[number].hash != hash {
		number = t.links[number].next
	}
	return number
}

// has is safe for concurrent use, which get is not.
func (t *nameTable[T]) has(name string) bool {
	hash := hashOf(name)
	return t.find(hash, *t.bucket(hash)) != 0
}

// get returns the items of that name, in the order of the classes.
func (t *nameTable[T]) get(name string) []T {
	hash := hashOf(name)
	number := t.find(hash, *t.bucket(hash))
	if number == 0 {
		return nil
	}
	if t.links[number].next == 0 {
		return t.item(number)
	}
	items, known := t.found[hash]
	if !known {
		count := 0
		for counted := number; counted != 0; counted = t.find(hash, t.links[counted].next) {
			count++
		}
		items = make([]T, 0, count)
		for ; number != 0; number = t.find(hash, t.links[number].next) {
			items = append(items, t.item(number)[0])
		}
		t.found[hash] = items
	}
	return items
}

// item returns a slice of one, which needs no allocation.
func (t *nameTable[T]) item(number int32) []T {
	class, _ := slices.BinarySearch(t.ends, number)
	items := t.lists[class].items
	end := len(items) - int(t.ends[class]-number)
	return items[end-1 : end : end]
}
