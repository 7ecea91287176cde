package resolve

import "slices"

// ByClass finds the items that concern a class. Hundreds of sibling classes can each have one of the same name.
type ByClass[T any] struct {
	items []T
	// concerns gives the classes of an item, and whether it can concern any other too.
	concerns func(T) (classes []*Class, anyClass bool)

	// These hold positions in items, and are filled when first needed.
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
	b.index()
	positions := slices.Clone(b.ofAny)
	for base := range class.Lineage() {
		positions = append(positions, b.ofClass[base]...)
	}
	slices.Sort(positions)
	for _, position := range slices.Compact(positions) {
		related = append(related, b.items[position])
	}
	return related
}

func (b *ByClass[T]) index() {
	if b.ofClass != nil {
		return
	}
	b.ofClass = map[*Class][]int{}
	for position, item := range b.items {
		classes, anyClass := b.concerns(item)
		if anyClass {
			b.ofAny = append(b.ofAny, position)
		}
		for _, class := range classes {
			b.ofClass[class] = append(b.ofClass[class], position)
		}
	}
}
