package parser

// Stmt is a statement. A local [Var] is one too.
// A statement's span leaves out the comment and the line end after it.
type Stmt interface {
	Node
	stmt()
}

// Block is the statements after a colon, from the first to the last.
type Block struct {
	Span
	Stmts []Stmt
}

// ExprStmt is an expression evaluated for its effect. An assert is a [Call] of that name.
type ExprStmt struct {
	Span
	X Expr
}

// Assign is "target = value" or a compound form such as "+=".
type Assign struct {
	Span
	Target Expr
	Op     string
	Value  Expr
}

// If is a branch. An "elif" is an Else block that holds only another If.
type If struct {
	Span
	Cond Expr
	Then *Block
	Else *Block // nil when there is none
}

// While is a loop on a condition.
type While struct {
	Span
	Cond Expr
	Body *Block
}

// For is a loop over a collection.
type For struct {
	Span
	Name *Ident
	Type *Type
	In   Expr
	Body *Block
}

// Match picks the first case whose pattern fits.
type Match struct {
	Span
	Subject Expr
	Cases   []*Case
}

// Case is one branch of a [Match]. A pattern is an expression in which "_" is
// an [Ident], and in which [Binding] and [Rest] may occur.
type Case struct {
	Span
	Patterns []Expr
	Guard    Expr // the "when" condition, or nil
	Body     *Block
}

// Return leaves the function.
type Return struct {
	Span
	Value Expr // nil when there is none
}

// Keyword is pass, break, continue or breakpoint.
type Keyword struct {
	Span
	Word string
}

// BadStmt stands for source that could not be read as a statement.
type BadStmt struct{ Span }

func (*Var) stmt()      {}
func (*ExprStmt) stmt() {}
func (*Assign) stmt()   {}
func (*If) stmt()       {}
func (*While) stmt()    {}
func (*For) stmt()      {}
func (*Match) stmt()    {}
func (*Return) stmt()   {}
func (*Keyword) stmt()  {}
func (*BadStmt) stmt()  {}
