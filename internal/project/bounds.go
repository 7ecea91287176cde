package project

import (
	"cmp"
	"maps"
	"slices"
	"sync"
)

// Bound is a search that stopped at one of its limits.
type Bound struct {
	// File is the path of the file that the search was in.
	File string
	// What names what there were too many of, such as "base scripts".
	What string
}

// bounds records them from any goroutine.
type bounds struct {
	lock sync.Mutex
	hit  map[Bound]bool
}

// NoteBound records that a search in a file stopped short, so that a finding may be missing.
func (p *Project) NoteBound(file *File, what string) {
	p.bounds.lock.Lock()
	defer p.bounds.lock.Unlock()
	if p.bounds.hit == nil {
		p.bounds.hit = map[Bound]bool{}
	}
	p.bounds.hit[Bound{file.Path, what}] = true
}

// Bounds returns the searches that have stopped short so far, in order.
func (p *Project) Bounds() []Bound {
	p.bounds.lock.Lock()
	defer p.bounds.lock.Unlock()
	return slices.SortedFunc(maps.Keys(p.bounds.hit), func(a, b Bound) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.What, b.What)) })
}

// forgetSearches drops what the next run works out again. The scenes' trees are kept, and with them their bound.
func (b *bounds) forgetSearches() {
	maps.DeleteFunc(b.hit, func(bound Bound, _ bool) bool { return bound.What != tooManyLayers })
}
