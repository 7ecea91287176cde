package parser

// slabSize is small because most scripts are, and each leaves its last slabs part empty.
const slabSize = 16

// slab allocates nodes of one type several at a time.
type slab[T any] struct{ free []T }

func (s *slab[T]) new(value T) *T {
	if len(s.free) == 0 {
		s.free = make([]T, slabSize)
	}
	node := &s.free[0]
	s.free = s.free[1:]
	*node = value
	return node
}

// stack collects the items of nested lists, so that each list is copied once at its final size.
type stack[T any] struct{ items, free []T }

func (s *stack[T]) mark() int   { return len(s.items) }
func (s *stack[T]) push(item T) { s.items = append(s.items, item) }

// take removes and returns the items pushed since mark, or nil if there are none.
func (s *stack[T]) take(mark int) []T {
	n := len(s.items) - mark
	if n == 0 {
		return nil
	}
	if n > len(s.free) {
		s.free = make([]T, max(n, slabSize))
	}
	list := s.free[:n:n]
	s.free = s.free[n:]
	copy(list, s.items[mark:])
	s.items = s.items[:mark]
	return list
}

// storage holds the slabs for the commonest nodes and the stacks for the commonest lists.
type storage struct {
	idents    slab[Ident]
	ints      slab[Int]
	strings   slab[String]
	selectors slab[Selector]
	calls     slab[Call]
	binaries  slab[Binary]
	types     slab[Type]
	blocks    slab[Block]
	exprStmts slab[ExprStmt]

	exprs       stack[Expr]
	stmts       stack[Stmt]
	names       stack[*Ident]
	params      stack[*Param]
	entries     stack[Entry]
	members     stack[Member]
	annotations stack[*Annotation]
}
