package resolve

import (
	"hash/maphash"
	"math/bits"
	"reflect"
)

var nameSeed = maphash.MakeSeed()

// hashOf stands for a name, and is never 0. With 63 bits and a random seed, a clash is less likely than a fault in the hardware.
func hashOf(name string) uint64 { return maphash.String(nameSeed, name) | 1 }

// addressHash stands for a node of a syntax tree, and never clashes: multiplying by an odd number loses nothing.
func addressHash(node any) uint64 {
	const goldenRatio = 0x9e3779b97f4a7c15
	return uint64(reflect.ValueOf(node).Pointer()) * goldenRatio
}

// hashed is an item with the hash of its name, taken while the source is still in the processor's cache.
type hashed[T any] struct {
	hash uint64
	item T
}

// hashTable finds an item by its hash with one fetch from memory. A map takes three, and the model waits mostly for those.
type hashTable[T any] struct {
	slots []hashed[T]
	count int
}

// reserve makes room for so many items in all.
func (t *hashTable[T]) reserve(count int) {
	if 4*count < 3*len(t.slots) {
		return
	}
	old := t.slots
	t.slots = make([]hashed[T], 1<<bits.Len(uint(count*4/3)))
	for _, slot := range old {
		if slot.hash != 0 {
			*t.slot(slot.hash) = slot
		}
	}
}

// slot returns the place that holds a hash, or else the free one where it belongs.
func (t *hashTable[T]) slot(hash uint64) *hashed[T] {
	for i := int(hash >> 33); ; i++ {
		if slot := &t.slots[i&(len(t.slots)-1)]; slot.hash == hash || slot.hash == 0 {
			return slot
		}
	}
}

// get returns the zero value for a hash that is not there.
func (t *hashTable[T]) get(hash uint64) (item T) {
	if t.count > 0 {
		item = t.slot(hash).item
	}
	return item
}

// at returns the item with a hash, which it adds if need be. The pointer holds until the next is added.
func (t *hashTable[T]) at(hash uint64) *T {
	t.reserve(t.count + 1)
	slot := t.slot(hash)
	if slot.hash == 0 {
		slot.hash = hash
		t.count++
	}
	return &slot.item
}
