package parser

import "gdnetlint/internal/slab"

// storage holds the slabs for the commonest nodes and the stacks for the commonest lists.
type storage struct {
	idents     slab.Slab[Ident]
	ints       slab.Slab[Int]
	floats     slab.Slab[Float]
	strings    slab.Slab[String]
	selectors  slab.Slab[Selector]
	calls      slab.Slab[Call]
	unaries    slab.Slab[Unary]
	binaries   slab.Slab[Binary]
	types      slab.Slab[Type]
	blocks     slab.Slab[Block]
	exprStmts  slab.Slab[ExprStmt]
	assigns    slab.Slab[Assign]
	ifs        slab.Slab[If]
	returns    slab.Slab[Return]
	vars       slab.Slab[Var]
	parameters slab.Slab[Param]
	funcs      slab.Slab[Func]
	bools      slab.Slab[Bool]
	indexes    slab.Slab[Index]

	exprs       slab.Stack[Expr]
	stmts       slab.Stack[Stmt]
	names       slab.Stack[*Ident]
	params      slab.Stack[*Param]
	entries     slab.Stack[Entry]
	members     slab.Stack[Member]
	annotations slab.Stack[*Annotation]
}
