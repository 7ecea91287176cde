package resolve

import (
	"strings"
	"sync"
)

// symbol is the number of a name. The zero symbol is that of no name.
type symbol int32

// symbols numbers the names in a project. A script's names are looked up once, as it is read, so that the
// tables can be built from numbers alone, also after each edit.
type symbols struct {
	// lock guards numbers while scripts are read.
	lock    sync.Mutex
	numbers map[string]symbol
}

func newSymbols(files int) *symbols {
	const namesInAFile = 8
	return &symbols{numbers: make(map[string]symbol, namesInAFile*files)}
}

// addAll appends the numbers of the names.
func (s *symbols) addAll(numbers []symbol, names []string) []symbol {
	s.lock.Lock()
	defer s.lock.Unlock()
	for _, name := range names {
		numbers = append(numbers, s.add(name))
	}
	return numbers
}

func (s *symbols) add(name string) symbol {
	number := s.numbers[name]
	if number == 0 {
		number = symbol(len(s.numbers) + 1)
		s.numbers[strings.Clone(name)] = number // The name itself would keep an edited script's old text alive.
	}
	return number
}

// named is an item with the number of its name.
type named[T any] struct {
	name symbol
	item T
}

// renumber replaces positions in numbers with what stands there.
func renumber[T any](list []named[T], numbers []symbol) {
	for i := range list {
		list[i].name = numbers[list[i].name]
	}
}

// byName finds a project's items by name.
type byName[T any] struct {
	symbols *symbols
	// The items of the symbol s are items[bounds[s]:bounds[s+1]].
	items  []T
	bounds []int32
}

// groupByName does a counting sort of the classes' items.
func groupByName[T any](p *Program, itemsOf func(*classIndex) []named[T]) byName[T] {
	bounds := make([]int32, len(p.symbols.numbers)+3)
	for _, class := range p.Classes {
		for _, entry := range itemsOf(class.index) {
			bounds[entry.name+2]++
		}
	}
	for i := 1; i < len(bounds); i++ {
		bounds[i] += bounds[i-1]
	}
	items := make([]T, bounds[len(bounds)-1])
	for _, class := range p.Classes {
		for _, entry := range itemsOf(class.index) {
			items[bounds[entry.name+1]] = entry.item
			bounds[entry.name+1]++
		}
	}
	return byName[T]{p.symbols, items, bounds}
}

func (t *byName[T]) has(name string) bool { return t.get(name) != nil }

// get returns the items of that name, in the order of the classes.
func (t *byName[T]) get(name string) []T {
	number := int(t.symbols.numbers[name])
	if number+1 >= len(t.bounds) || t.bounds[number] == t.bounds[number+1] {
		return nil
	}
	start, end := t.bounds[number], t.bounds[number+1]
	return t.items[start:end:end]
}
