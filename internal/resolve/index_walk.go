package resolve

import (
	"slices"
	"strings"
	"sync"

	"gdnetlint/internal/engine"
	"gdnetlint/parser"
)

// indexer builds a [classIndex]. Its lists are scratch space, from which each result is copied at its final size.
type indexer struct {
	fn *Func
	// block is the innermost block, and loop the outermost loop, around the statement in hand.
	block, loop parser.Span
	// firstLocal is where the locals of fn start.
	firstLocal int

	funcs    []*Func
	calls    []*parser.Call
	writes   []*Write
	locals   []*Var
	reads    []read
	mentions nameList[Expr]
}

var indexers = sync.Pool{New: func() any { return &indexer{} }}

// pop removes and returns the items of a scratch list from first on. It leaves nothing behind that would keep a script alive.
func pop[T any](scratch *[]T, first int) []T {
	var items []T
	if first < len(*scratch) {
		items = make([]T, len(*scratch)-first)
		copy(items, (*scratch)[first:])
	}
	*scratch = slices.Delete(*scratch, first, len(*scratch))
	return items
}

func (x *indexer) class(class *Class) {
	for _, fn := range []*Func{class.Init, class.OnReady} {
		x.fn = fn
		x.funcs = append(x.funcs, fn)
		for _, stmt := range fn.Syntax.Body.Stmts {
			x.expr(stmt, stmt.(*parser.Var).Value)
		}
		x.takeCalls(0)
	}
	x.fn = class.Init
	if extends := class.Syntax.Extends; extends != nil && extends.Path == nil && len(extends.Names) > 0 {
		x.typ(&parser.Type{Names: extends.Names})
	}
	for _, v := range class.Vars {
		x.typeOf(v)
		if getter := v.Syntax.Getter; getter != nil {
			v.Getter = x.function(&Func{Class: class, Syntax: getter, Kind: Getter, Property: v})
		}
		if setter := v.Syntax.Setter; setter != nil {
			v.Setter = x.function(&Func{Class: class, Syntax: setter, Kind: Setter, Property: v})
		}
	}
	for _, method := range class.Methods {
		x.function(method)
	}
}

func (x *indexer) function(fn *Func) *Func {
	outer, block, loop, firstLocal := x.fn, x.block, x.loop, x.firstLocal
	firstCall, firstWrite, firstRead := len(x.calls), len(x.writes), len(x.reads)
	x.fn, x.loop, x.firstLocal = fn, parser.Span{}, len(x.locals)
	x.funcs = append(x.funcs, fn)
	for _, param := range fn.Syntax.Params {
		x.expr(param, param.Default)
		x.declare(&Var{Ident: param.Name, Param: param, typ: param.Type}, fn.Syntax.Span)
	}
	x.typ(fn.Syntax.Result)
	params := len(fn.locals)
	x.statements(fn.Syntax.Body)
	x.takeCalls(firstCall)
	fn.locals, fn.assignments = pop(&x.locals, x.firstLocal), pop(&x.writes, firstWrite)
	fn.reads = pop(&x.reads, firstRead)
	fn.Params, fn.Writes = fn.locals[:params:params], fn.assignments
	x.fn, x.block, x.loop, x.firstLocal = outer, block, loop, firstLocal
	return fn
}

// takeCalls gives the function in hand its calls. A walk meets their ends in order, which is the order of evaluation.
func (x *indexer) takeCalls(first int) {
	if first == len(x.calls) {
		return
	}
	calls := make([]Call, len(x.calls)-first)
	x.fn.Calls = make([]*Call, len(calls))
	for i, syntax := range x.calls[first:] {
		calls[i], x.fn.Calls[i] = x.fn.written(syntax), &calls[i]
	}
	x.calls = slices.Delete(x.calls, first, len(x.calls))
}

func (x *indexer) declare(local *Var, scope parser.Span) {
	x.typeOf(local)
	local.Name, local.Func, local.scope = local.Ident.Name, x.fn, scope
	x.locals = append(x.locals, local)
	x.fn.locals = x.locals[x.firstLocal:]
	x.fn.localShapes |= shapeOf(local.Name)
	x.fn.indexLastLocal()
}

func (x *indexer) statements(block *parser.Block) {
	if block == nil {
		return
	}
	outer := x.block
	x.block = block.Span
	for _, stmt := range block.Stmts {
		x.statement(stmt)
	}
	x.block = outer
}

func (x *indexer) statement(stmt parser.Stmt) {
	switch stmt := stmt.(type) {
	case *parser.ExprStmt:
		x.expr(stmt, stmt.X)
	case *parser.Var:
		x.expr(stmt, stmt.Value)
		x.declare(&Var{Ident: stmt.Name, Syntax: stmt, typ: stmt.Type, madeAs: x.fn.engineClassMade(stmt.Value)}, parser.Span{Start: stmt.End, End: x.block.End})
	case *parser.Assign:
		x.expr(stmt, stmt.Target)
		x.expr(stmt, stmt.Value)
		x.assignment(stmt)
	case *parser.Return:
		x.expr(stmt, stmt.Value)
		x.fn.Returns = append(x.fn.Returns, stmt)
	case *parser.If:
		x.expr(stmt, stmt.Cond)
		x.statements(stmt.Then)
		x.statements(stmt.Else)
	case *parser.While:
		x.expr(stmt, stmt.Cond)
		x.loopBody(stmt.Span, stmt.Body)
	case *parser.For:
		x.expr(stmt, stmt.In)
		x.declare(&Var{Ident: stmt.Name, Loop: stmt, typ: stmt.Type}, stmt.Body.Span)
		x.loopBody(stmt.Span, stmt.Body)
	case *parser.Match:
		x.expr(stmt, stmt.Subject)
		for _, branch := range stmt.Cases {
			outer := x.block
			x.block = branch.Span
			for _, pattern := range branch.Patterns {
				x.expr(branch, pattern)
			}
			x.expr(branch, branch.Guard)
			x.block = outer
			x.statements(branch.Body)
		}
	}
}

func (x *indexer) loopBody(loop parser.Span, body *parser.Block) {
	outer := x.loop
	if outer == (parser.Span{}) {
		x.loop = loop
	}
	x.statements(body)
	x.loop = outer
}

func (x *indexer) assignment(stmt *parser.Assign) {
	write := &Write{Syntax: stmt, Op: stmt.Op, Value: stmt.Value, Func: x.fn, block: x.block, loop: x.loop}
	target := stmt.Target
	for {
		index, ok := target.(*parser.Index)
		if !ok {
			break
		}
		target, write.Key = index.X, index.Index
	}
	receiver, name := splitName(target)
	if name == nil {
		return
	}
	write.Receiver, write.Name, write.NameSpan = receiver, name.Name, name.Span
	if receiver == nil {
		if write.Local = x.fn.Local(name); write.Local != nil {
			write.Local.writes = append(write.Local.writes, write)
		}
	}
	x.writes = append(x.writes, write)
}

// splitName takes "x.name" or "name" apart. The name is nil for any other expression.
func splitName(expr parser.Expr) (receiver parser.Expr, name *parser.Ident) {
	switch expr := expr.(type) {
	case *parser.Ident:
		return nil, expr
	case *parser.Selector:
		return expr.X, expr.Name
	}
	return nil, nil
}

func (x *indexer) exprs(parent parser.Node, exprs ...parser.Expr) {
	for _, expr := range exprs {
		x.expr(parent, expr)
	}
}

// expr does without [parser.Walk], whose callbacks would double the time.
func (x *indexer) expr(parent parser.Node, expr parser.Expr) {
	switch node := expr.(type) {
	case *parser.Ident:
		if local := x.fn.Local(node); local != nil {
			x.reads = append(x.reads, read{node, local, parent, node.Start})
		} else {
			x.mention(node, node.Name)
		}
	case *parser.Selector:
		x.mention(node, node.Name.Name)
		x.expr(node, node.X)
	case *parser.String:
		x.text(node)
	case *parser.GetNode:
		if strings.Contains(node.Path, AtSign) {
			x.mention(node, AtSign)
		}
	case *parser.Call:
		if receiver, name := splitName(node.Fun); name != nil {
			x.expr(node.Fun, receiver)
		} else {
			x.expr(node, node.Fun)
		}
		x.exprs(node, node.Args...)
		x.calls = append(x.calls, node)
	case *parser.Await:
		x.fn.Awaits = append(x.fn.Awaits, node)
		x.expr(node, node.X)
	case *parser.Binding:
		x.declare(&Var{Ident: node.Name}, x.block)
	case *parser.Lambda:
		lambda := &Func{Class: x.fn.Class, Syntax: node.Func, Kind: Lambda, Outer: x.fn, Literal: node}
		x.fn.Lambdas = append(x.fn.Lambdas, lambda)
		x.function(lambda)
	case *parser.Cast:
		x.expr(node, node.X)
		x.typ(node.Type)
	case *parser.TypeTest:
		x.expr(node, node.X)
		x.typ(node.Type)
	case *parser.Unary:
		x.expr(node, node.X)
	case *parser.Binary:
		x.exprs(node, node.X, node.Y)
	case *parser.Ternary:
		x.exprs(node, node.Then, node.Cond, node.Else)
	case *parser.Index:
		x.exprs(node, node.X, node.Index)
	case *parser.Array:
		x.exprs(node, node.Elems...)
	case *parser.Dict:
		for _, entry := range node.Entries {
			x.exprs(node, entry.Key, entry.Value)
		}
	}
}

func (x *indexer) typeOf(v *Var) {
	if v.builtIn = builtInName(v.typ); v.builtIn == "" {
		x.typ(v.typ)
	}
}

// typ records the Godot 3 classes that a type names.
func (x *indexer) typ(syntax *parser.Type) {
	if syntax == nil {
		return
	}
	if name := syntax.Names[0]; name.Name != "void" && !engine.IsVariantType(name.Name) && engine.Godot3(name.Name) != nil {
		x.mention(name, name.Name)
	}
	for _, arg := range syntax.Args {
		x.typ(arg)
	}
}

// text records a string that may be a name, or that has an at sign.
func (x *indexer) text(literal *parser.String) {
	if strings.Contains(literal.Value, AtSign) {
		x.mention(literal, AtSign)
	} else if literal.Value != "" && !strings.Contains(literal.Value, " ") {
		x.mention(literal, literal.Value)
	}
}

func (x *indexer) mention(expr parser.Expr, name string) {
	x.mentions.items, x.mentions.hashes = append(x.mentions.items, Expr{x.fn, expr}), append(x.mentions.hashes, hashOf(name))
}
