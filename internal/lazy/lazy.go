// Package lazy keeps answers that are worked out when first asked for, from any goroutine.
//
// An answer must follow from its question alone, and must not ask for itself: no placeholder stands in for it.
// Answers that depend on each other need a fixed point, which package flow has a solver for.
package lazy

import (
	"sync"
	"sync/atomic"
)

// Value is one answer. Unlike [sync.OnceValue], its zero value is ready for use, and it keeps nothing after a panic.
type Value[T any] struct {
	known atomic.Bool
	lock  sync.Mutex
	value T
}

// Get returns the answer.
func (v *Value[T]) Get(compute func() T) T {
	if !v.known.Load() {
		v.fill(compute)
	}
	return v.value
}

func (v *Value[T]) fill(compute func() T) {
	v.lock.Lock()
	defer v.lock.Unlock()
	if !v.known.Load() {
		v.value = compute()
		v.known.Store(true)
	}
}

// Map is an answer for each key. Its zero value is ready for use.
type Map[K comparable, V any] struct {
	lock   sync.Mutex
	values map[K]V
}

// Get returns the answer for a key. compute may ask for other keys.
// Two goroutines may both work one out; they then get the same one.
func (m *Map[K, V]) Get(key K, compute func() V) V {
	m.lock.Lock()
	value, known := m.values[key]
	m.lock.Unlock()
	if known {
		return value
	}
	value = compute()
	m.lock.Lock()
	defer m.lock.Unlock()
	if first, known := m.values[key]; known {
		return first
	}
	if m.values == nil {
		m.values = map[K]V{}
	}
	m.values[key] = value
	return value
}
