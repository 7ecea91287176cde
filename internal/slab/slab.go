// Package slab allocates small values many at a time. They then share memory, so that keeping one keeps its neighbours.
package slab

// Slab hands out values of one type. The zero Slab is ready for use.
type Slab[T any] struct {
	free []T
	made int
}

// A block doubles between these sizes, so that one small file stays cheap.
const smallestBlock, largestBlock = 4, 512

// New returns a pointer to a copy of value.
func (s *Slab[T]) New(value T) *T {
	if len(s.free) == 0 {
		s.refill(1)
	}
	item := &s.free[0]
	s.free = s.free[1:]
	*item = value
	return item
}

// Make returns a list of zero values with no room to grow, or nil for none.
func (s *Slab[T]) Make(length int) []T {
	if length == 0 {
		return nil
	}
	if length > len(s.free) {
		s.refill(length)
	}
	list := s.free[:length:length]
	s.free = s.free[length:]
	return list
}

func (s *Slab[T]) refill(least int) {
	s.free = make([]T, max(least, smallestBlock, min(s.made, largestBlock)))
	s.made += len(s.free)
}

// Stack collects the items of nested lists, so that each list is copied once, at its final size.
type Stack[T any] struct {
	items []T
	lists Slab[T]
}

// Mark returns the start of a new list.
func (s *Stack[T]) Mark() int { return len(s.items) }

// Push adds an item to the innermost list.
func (s *Stack[T]) Push(item T) { s.items = append(s.items, item) }

// Since returns the items pushed since mark. They are overwritten once they are taken.
func (s *Stack[T]) Since(mark int) []T { return s.items[mark:] }

// Take removes and returns the items pushed since mark, or nil if there are none.
func (s *Stack[T]) Take(mark int) []T {
	if mark == len(s.items) {
		return nil
	}
	list := s.lists.Make(len(s.items) - mark)
	copy(list, s.items[mark:])
	s.items = s.items[:mark]
	return list
}
