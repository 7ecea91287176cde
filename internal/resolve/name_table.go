package resolve

// nameList is one class's share of a [nameTable].
type nameList[T any] = []hashed[T]

func listOf[T any](items []T, nameOf func(T) string) nameList[T] {
	list := make(nameList[T], len(items))
	for i, item := range items {
		list[i] = hashed[T]{hashOf(nameOf(item)), item}
	}
	return list
}

// nameTable finds a project's items by name. Unlike a map of slices, it is built without reading the names, and allocates nothing for each.
type nameTable[T any] struct {
	// items holds those of one name next to each other.
	items []T
	runs  hashTable[run]
}

type run struct{ end, length int32 }

func newNameTable[T any](classes []*Class, share func(*Class) nameList[T]) *nameTable[T] {
	const usesOfAName = 4
	count := 0
	for _, class := range classes {
		count += len(share(class))
	}
	t := &nameTable[T]{items: make([]T, count)}
	t.runs.reserve(count / usesOfAName)
	for _, class := range classes {
		for _, entry := range share(class) {
			t.runs.at(entry.hash).length++
		}
	}
	var start int32
	for i := range t.runs.slots {
		run := &t.runs.slots[i].item
		run.end, start = start, start+run.length
	}
	for _, class := range classes {
		for _, entry := range share(class) {
			run := &t.runs.slot(entry.hash).item
			t.items[run.end] = entry.item
			run.end++
		}
	}
	return t
}

func (t *nameTable[T]) has(name string) bool { return t.runs.get(hashOf(name)).length > 0 }

// get returns the items of that name, in the order of the classes.
func (t *nameTable[T]) get(name string) []T {
	run := t.runs.get(hashOf(name))
	if run.length == 0 {
		return nil
	}
	return t.items[run.end-run.length : run.end : run.end]
}
