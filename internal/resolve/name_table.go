package resolve

import (
	"hash/maphash"
	"iter"
	"math/bits"
	"slices"
)

var nameSeed = maphash.MakeSeed()

func hashOf(name string) uint32 { return uint32(maphash.String(nameSeed, name)) }

// nameList is one class's share of a [nameTable]. The names are hashed while the script is still in the processor's cache.
type nameList[T any] struct {
	items  []T
	hashes []uint32
}

func listOf[T any](items []T, nameOf func(T) string) nameList[T] {
	hashes := make([]uint32, len(items))
	for i, item := range items {
		hashes[i] = hashOf(nameOf(item))
	}
	return nameList[T]{items, hashes}
}

// nameTable finds a project's items by name. Few of the names are ever asked for, so unlike
// a map of slices it is built without reading them, and allocates nothing for each.
type nameTable[T any] struct {
	nameOf func(T) string
	lists  []nameList[T]
	// ends holds the number of items up to the end of each list.
	ends []int32
	// first starts each bucket's chain. It and link.next count items from 1, so that 0 ends a chain.
	first []int32
	links []link
	found map[string][]T
}

type link struct {
	hash uint32
	next int32
}

func newNameTable[T any](classes []*Class, share func(*Class) nameList[T], nameOf func(T) string) *nameTable[T] {
	t := &nameTable[T]{nameOf: nameOf, lists: make([]nameList[T], len(classes)), ends: make([]int32, len(classes)), found: map[string][]T{}}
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

func (t *nameTable[T]) bucket(hash uint32) *int32 { return &t.first[hash&uint32(len(t.first)-1)] }

func (t *nameTable[T]) each(name string) iter.Seq[T] {
	return func(yield func(T) bool) {
		hash := hashOf(name)
		for number := *t.bucket(hash); number != 0; number = t.links[number].next {
			if t.links[number].hash != hash {
				continue
			}
			class, _ := slices.BinarySearch(t.ends, number)
			items := t.lists[class].items
			if item := items[len(items)-1-int(t.ends[class]-number)]; t.nameOf(item) == name && !yield(item) {
				return
			}
		}
	}
}

// has is safe for concurrent use, which get is not.
func (t *nameTable[T]) has(name string) bool {
	for range t.each(name) {
		return true
	}
	return false
}

// get returns the items of that name, in the order of the classes.
func (t *nameTable[T]) get(name string) []T {
	if *t.bucket(hashOf(name)) == 0 {
		return nil
	}
	items, known := t.found[name]
	if !known {
		items = slices.Clip(slices.Collect(t.each(name)))
		t.found[name] = items
	}
	return items
}
