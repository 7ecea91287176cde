package parser

// slab allocates nodes of one type several at a time.
type slab[T any] struct {
	free []T
	made int
}

// place returns a copy of a node in a slab.
func place[T any](p *parser, s *slab[T], value T) *T {
	if len(s.free) == 0 {
		s.refill(p, 1)
	}
	node := &s.free[0]
	s.free = s.free[1:]
	*node = value
	return node
}

// refill makes room for about half of what the rest of the script will need, going by the part
// that has been read. That takes few allocations, and leaves little of the last one empty.
func (s *slab[T]) refill(p *parser, least int) {
	const smallest, largest = 4, 1024
	read := int64(p.tok.End + 1)
	expected := int(min(int64(s.made)*(int64(len(p.src))-read)/read/2, largest))
	s.free = make([]T, max(least, smallest, min(expected, 4*s.made)))
	s.made += len(s.free)
}

// stack collects the items of nested lists, so that each list is copied once at its final size.
type stack[T any] struct {
	items []T
	lists slab[T]
	// shallow holds the items while they are few.
	shallow [16]T
}

func (s *stack[T]) mark() int { return len(s.items) }

func (s *stack[T]) push(item T) {
	if s.items == nil {
		s.items = s.shallow[:0]
	}
	s.items = append(s.items, item)
}

// take removes and returns the items pushed since mark, or nil if there are none.
func (s *stack[T]) take(p *parser, mark int) []T {
	n := len(s.items) - mark
	if n == 0 {
		return nil
	}
	if n > len(s.lists.free) {
		s.lists.refill(p, n)
	}
	list := s.lists.free[:n:n]
	s.lists.free = s.lists.free[n:]
	copy(list, s.items[mark:])
	s.items = s.items[:mark]
	return list
}

// storage holds the slabs for the commonest nodes and the stacks for the commonest lists.
type storage struct {
	idents     slab[Ident]
	ints       slab[Int]
	floats     slab[Float]
	strings    slab[String]
	selectors  slab[Selector]
	calls      slab[Call]
	unaries    slab[Unary]
	binaries   slab[Binary]
	types      slab[Type]
	blocks     slab[Block]
	exprStmts  slab[ExprStmt]
	assigns    slab[Assign]
	ifs        slab[If]
	returns    slab[Return]
	vars       slab[Var]
	parameters slab[Param]

	exprs       stack[Expr]
	stmts       stack[Stmt]
	names       stack[*Ident]
	params      stack[*Param]
	entries     stack[Entry]
	members     stack[Member]
	annotations stack[*Annotation]
}
