package netmodel

// cached holds an answer that is worked out once. While it is being worked out, it is the zero value.
type cached[T any] struct {
	value T
	asked bool
}

func (c *cached[T]) get(compute func() T) T {
	if !c.asked {
		c.asked = true
		c.value = compute()
	}
	return c.value
}

// memo holds an answer for each key, worked out once.
type memo[K comparable, V any] map[K]V

func (m *memo[K, V]) get(key K, compute func() V) V {
	value, known := (*m)[key]
	if !known {
		if value = compute(); *m == nil {
			*m = memo[K, V]{}
		}
		(*m)[key] = value
	}
	return value
}
