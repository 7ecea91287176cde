package parser

// slab allocates nodes of one type several at a time.
type slab[T any] struct {
	free []T
	made int
}

// A slab doubles between these sizes, so that one small script stays cheap.
const smallestSlab, largestSlab = 4, 512

func (s *slab[T]) new(value T) *T {
	if len(s.free) == 0 {
		s.refill(1)
	}
	node := &s.free[0]
	s.free = s.free[1:]
	*node = value
	return node
}

func (s *slab[T]) refill(least int) {
	s.free = make([]T, max(least, smallestSlab, min(s.made, largestSlab)))
	s.made += len(s.free)
}

// stack collects the items of nested lists, so that each list is copied once at its final size.
type stack[T any] struct {
	items []T
	lists slab[T]
}

func (s *stack[T]) mark() int { return len(s.items) }

func (s *stack[T]) push(item T) {
	s.items = append(s.items, item)
}

// take removes and returns the items pushed since mark, or nil if there are none.
func (s *stack[T]) take(mark int) []T {
	n := len(s.items) - mark
	if n == 0 {
		return nil
	}
	if n > len(s.lists.free) {
		s.lists.refill(n)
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
	funcs      slab[Func]
	bools      slab[Bool]
	indexes    slab[Index]

	exprs       stack[Expr]
	stmts       stack[Stmt]
	names       stack[*Ident]
	params      stack[*Param]
	entries     stack[Entry]
	members     stack[Member]
	annotations stack[*Annotation]
}
