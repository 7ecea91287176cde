package tscn

// arena builds many short lists, nested ones too, with few allocations. Items
// wait on a stack until their list is complete, then move to a shared block.
type arena[T any] struct {
	pending []T
	block   []T
	// discarding makes every list empty.
	discarding bool
}

// Blocks double between these sizes, so that small files stay cheap.
const (
	smallestBlock = 16
	largestBlock  = 256
)

// begin marks the start of a list.
func (a *arena[T]) begin() int { return len(a.pending) }

func (a *arena[T]) push(item T) {
	if !a.discarding {
		a.pending = append(a.pending, item)
	}
}

// finish returns the items pushed since the mark.
func (a *arena[T]) finish(mark int) []T {
	items := a.pending[mark:]
	a.pending = a.pending[:mark]
	if len(items) == 0 {
		return nil
	}
	if len(items) > cap(a.block)-len(a.block) {
		a.block = make([]T, 0, max(len(items), smallestBlock, min(2*cap(a.block), largestBlock)))
	}
	start := len(a.block)
	a.block = append(a.block, items...)
	return a.block[start:len(a.block):len(a.block)]
}
