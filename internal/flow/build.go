package flow

import (
	"slices"

	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

type builder struct {
	*Graph
	// open holds the steps that the next one follows. It is empty in dead code.
	open    []*Step
	returns []*Step
	loop    *loop
	spare   []Step
	// exits counts the places so far at which control may not get to the next statement.
	exits int
}

type loop struct {
	syntax parser.Stmt
	head   *Step
	breaks []*Step
}

func build(fn *resolve.Func) *Graph {
	size := 4 + 2*len(fn.Calls) + len(fn.Writes)
	b := &builder{Graph: &Graph{Func: fn, Steps: make([]*Step, 0, 2*size)}, spare: make([]Step, size)}
	b.Entry = b.newStep()
	b.open = []*Step{b.Entry}
	b.block(fn.Syntax.Body)
	b.open = append(b.open, b.returns...)
	b.Exit = b.step(nil)
	return b.Graph
}

func (b *builder) newStep() *Step {
	if len(b.spare) == 0 {
		b.spare = make([]Step, max(8, len(b.Steps)/2))
	}
	step := &b.spare[0]
	step.Index, step.Next, step.Prev, b.spare = len(b.Steps), step.next[:0], step.prev[:0], b.spare[1:]
	if b.loop != nil {
		step.Loop = b.loop.syntax
	}
	b.Steps = append(b.Steps, step)
	return step
}

func (b *builder) step(node parser.Node) *Step {
	step := b.newStep()
	step.Node = node
	live := len(b.open) > 0
	b.jump(step)
	if live {
		b.open = b.Steps[step.Index : step.Index+1 : step.Index+1]
	}
	return step
}

func (b *builder) jump(to *Step) {
	for _, from := range b.open {
		from.Next, to.Prev = append(from.Next, to), append(to.Prev, from)
	}
	b.open = nil
}

func (b *builder) block(block *parser.Block) {
	if block == nil {
		return
	}
	bypass := b.open
	for _, stmt := range block.Stmts {
		first, exits := len(b.Steps), b.exits
		b.statement(stmt)
		if first < len(b.Steps) && len(b.Steps[first].Prev) > 0 && !isLoop(b.Steps[first].Node) {
			b.Steps[first].bypass = bypass
		}
		if b.exits != exits {
			bypass = b.open
		}
	}
}

func isLoop(node parser.Node) bool {
	switch node.(type) {
	case *parser.For, *parser.While:
		return true
	}
	return false
}

func (b *builder) statement(stmt parser.Stmt) {
	switch stmt := stmt.(type) {
	case *parser.ExprStmt:
		b.expr(stmt.X)
		b.step(stmt)
	case *parser.Var:
		b.expr(stmt.Value)
		b.step(stmt)
	case *parser.Assign:
		b.expr(stmt.Value)
		b.expr(stmt.Target)
		b.step(stmt)
	case *parser.Return:
		b.expr(stmt.Value)
		b.leave(stmt)
	case *parser.Keyword:
		b.keyword(stmt)
	case *parser.If:
		b.step(stmt)
		b.branch(stmt.Cond, func() { b.block(stmt.Then) }, func() { b.block(stmt.Else) })
	case *parser.While:
		b.repeat(stmt, stmt.Body, func() (yes, no []*Step) { return b.condition(stmt.Cond) })
	case *parser.For:
		b.expr(stmt.In)
		b.repeat(stmt, stmt.Body, func() (yes, no []*Step) { return b.open, b.open })
	case *parser.Match:
		b.match(stmt)
	case *parser.BadStmt:
		// It may be a guard or a return, so nothing is known to follow it.
		b.leave(stmt)
	}
}

func (b *builder) leave(stmt parser.Stmt) {
	b.step(stmt)
	b.exits++
	b.returns, b.open = append(b.returns, b.open...), nil
}

func (b *builder) keyword(stmt *parser.Keyword) {
	switch {
	case b.loop == nil:
	case stmt.Word == "break":
		b.exits++
		b.loop.breaks, b.open = append(b.loop.breaks, b.open...), nil
	case stmt.Word == "continue":
		b.exits++
		b.jump(b.loop.head)
	}
}

func (b *builder) branch(cond parser.Expr, then, otherwise func()) {
	yes, no := b.condition(cond)
	b.open = yes
	then()
	after := b.open
	b.open = no
	otherwise()
	b.open = slices.Concat(after, b.open)
}

func (b *builder) repeat(stmt parser.Stmt, body *parser.Block, test func() (yes, no []*Step)) {
	outer := b.loop
	b.loop = &loop{syntax: stmt, head: b.step(stmt)}
	yes, no := test()
	if len(no) == 0 {
		b.exits++
	}
	b.open = yes
	b.block(body)
	b.jump(b.loop.head)
	b.open, b.loop = slices.Concat(no, b.loop.breaks), outer
}

func (b *builder) match(stmt *parser.Match) {
	b.expr(stmt.Subject)
	b.step(stmt)
	var after []*Step
	for _, branch := range stmt.Cases {
		yes, no := b.open, []*Step(nil)
		if !slices.ContainsFunc(branch.Patterns, fitsAnything) {
			yes, no = b.outcomes(stmt.Subject, branch)
		}
		if b.open = yes; branch.Guard != nil {
			passed, failed := b.condition(branch.Guard)
			b.open, no = passed, slices.Concat(no, failed)
		}
		b.block(branch.Body)
		after, b.open = append(after, b.open...), no
	}
	b.open = append(after, b.open...)
}

func fitsAnything(pattern parser.Expr) bool {
	name, isName := pattern.(*parser.Ident)
	_, binds := pattern.(*parser.Binding)
	return binds || isName && name.Name == "_"
}

// condition returns the steps after which it holds, and those after which it does not.
func (b *builder) condition(cond parser.Expr) (yes, no []*Step) {
	switch cond := cond.(type) {
	case *parser.Bool:
		if cond.Value {
			return b.open, nil
		}
		return nil, b.open
	case *parser.Unary:
		if cond.Op == "not" {
			no, yes = b.condition(cond.X)
			return yes, no
		}
	case *parser.Binary:
		switch cond.Op {
		case "and":
			b.open, no = b.condition(cond.X)
			yes, failed := b.condition(cond.Y)
			return yes, slices.Concat(no, failed)
		case "or":
			yes, b.open = b.condition(cond.X)
			passed, no := b.condition(cond.Y)
			return slices.Concat(yes, passed), no
		}
	}
	if b.expr(cond); b.Steps[len(b.Steps)-1].Node != cond {
		b.step(cond)
	}
	return b.outcomes(cond, nil)
}

func (b *builder) outcomes(cond parser.Expr, branch *parser.Case) (yes, no []*Step) {
	before := b.open
	b.branches = true
	b.step(nil).Test = &Test{Cond: cond, Holds: true, Case: branch}
	yes, b.open = b.open, before
	b.step(nil).Test = &Test{Cond: cond, Case: branch}
	return yes, b.open
}

func (b *builder) expr(expr parser.Expr) {
	if expr == nil {
		return
	}
	parser.Walk(expr, func(node parser.Node) bool {
		switch node := node.(type) {
		case *parser.Lambda:
			b.step(node)
		case *parser.Await:
			b.expr(node.X)
			b.step(node)
		case *parser.Call:
			b.call(node)
		case *parser.Ternary:
			b.branch(node.Cond, func() { b.expr(node.Then) }, func() { b.expr(node.Else) })
		case *parser.Binary:
			if node.Op != "and" && node.Op != "or" {
				return true
			}
			yes, no := b.condition(node)
			b.open = slices.Concat(yes, no)
		default:
			return true
		}
		return false
	})
}

func (b *builder) call(call *parser.Call) {
	if name, ok := call.Fun.(*parser.Ident); ok && name.Name == "assert" && len(call.Args) > 0 {
		// An assertion states what its author relies on, so it guards what follows.
		b.branch(call.Args[0], func() {}, func() {
			for _, arg := range call.Args[1:] {
				b.expr(arg)
			}
			b.exits++
			b.open = nil
		})
		b.step(call)
		return
	}
	b.expr(call.Fun)
	for _, arg := range call.Args {
		b.expr(arg)
	}
	b.step(call)
}
