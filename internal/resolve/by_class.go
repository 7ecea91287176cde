package resolve

import (
	"slices"

	"gdnetlint/internal/lazy"
)

// ByClass finds the items that concern a class. Hundreds of sibling classes can each have one of the same name.
type ByClass[T any] struct {
	items []T
	// concerns gives the classes of an item, and whether it can concern any other too.
	concerns func(T) (classes []*Class, anyClass bool)
	index    lazy.Value[classPositions]
}

// classPositions holds positions in the items of a [ByClass].
type classPositions struct {
	ofClass map[*Class][]int
	ofAny   []int
}

// NewByClass returns an index of items.
func NewByClass[T any](items []T, concerns func(T) (classes []*Class, anyClass bool)) *ByClass[T] {
	return &ByClass[T]{items: items, concerns: concerns}
}

// Related returns, in order, the items of which one object can be both the class and one that they concern.
func (b *ByClass[T]) Related(class *Class) []T {
	const fewItems = 32
	var related []T
	if len(b.items) <= fewItems || class == nil || len(class.Subclasses) > 0 {
		for _, item := range b.items {
			if classes, anyClass := b.concerns(item); anyClass || slices.ContainsFunc(classes, class.Related) {
				related = append(related, item)
			}
		}
		return related
	}
	index := b.index.Get(b.positions)
	positions := slices.Clone(index.ofAny)
	for base := range class.Lineage() {
		positions = append(positions, index.ofClass[base]...)
	}
	slices.Sort(positions)
	for _, position := range slices.Compact(positions) {
		related = append(related, b.items[position])
	}
	return related
}

func (b *ByClass[T]) positions() classPositions {
	index := classPositions{ofClass: map[*Class][]int{}}
	for position, item := range b.items {
		classes, anyClass := b.concerns(item)
		if anyClass {
			index.ofAny = append(index.ofAny, position)
		}
		for _, class := range classes {
			index.ofClass[class] = append(index.ofClass[class], position)
		}
	}
	return index
}
