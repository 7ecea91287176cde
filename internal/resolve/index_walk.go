package resolve

import (
	"strings"

	"gdnetlint/internal/csharp"
	"gdnetlint/internal/engine"
	"gdnetlint/internal/slab"
	"gdnetlint/parser"
)

// indexer builds classes with their [classIndex], one at a time. They share memory.
type indexer struct {
	symbols *symbols
	// names holds those of the class in hand, which get their numbers together, so as to take the lock once.
	names   []string
	numbers []symbol

	// translated is set for a C# class.
	translated *csharp.Class

	fn *Func
	// block is the innermost block, and loop the outermost loop, around the statement in hand.
	block, loop parser.Span
	// firstLocal is where the locals of fn start.
	firstLocal int

	newFuncs  slab.Slab[Func]
	newVars   slab.Slab[Var]
	newCalls  slab.Slab[Call]
	newWrites slab.Slab[Write]
	callLists slab.Slab[*Call]
	callEnds  slab.Slab[int]

	funcs      slab.Stack[*Func]
	vars       slab.Stack[*Var]
	stmts      slab.Stack[parser.Stmt]
	returns    slab.Stack[*parser.Return]
	writes     slab.Stack[*Write]
	reads      slab.Stack[read]
	locals     slab.Stack[*Var]
	mentions   slab.Stack[named[Expr]]
	namedCalls slab.Stack[named[*Call]]
	// calls holds those that are not yet given to their function.
	calls []*parser.Call
}

// position stands in for the number of a name until the class is indexed.
func (x *indexer) position(name string) symbol {
	x.names = append(x.names, name)
	return symbol(len(x.names) - 1)
}

func (x *indexer) class(class *Class) {
	x.initializer(class.Init)
	x.initializer(class.OnReady)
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
			for _, param := range v.Setter.Params {
				param.typ, param.typeName = v.typ, v.typeName // `set(value)` takes its type from the property.
			}
		}
	}
	for _, method := range class.Methods {
		x.function(method)
	}
}

func (x *indexer) initializer(fn *Func) {
	x.fn = fn
	x.funcs.Push(fn)
	for _, v := range fn.Class.Vars {
		if v.Func == fn && v.Syntax.Value != nil {
			x.stmts.Push(v.Syntax)
			x.expr(v.Syntax, v.Syntax.Value)
		}
	}
	fn.Syntax.Body.Stmts = x.stmts.Take(0)
	x.takeCalls(0)
}

func (x *indexer) function(fn *Func) *Func {
	outer, block, loop, firstLocal := x.fn, x.block, x.loop, x.firstLocal
	firstCall, firstWrite, firstRead, firstReturn := len(x.calls), x.writes.Mark(), x.reads.Mark(), x.returns.Mark()
	x.fn, x.loop, x.firstLocal = fn, parser.Span{}, x.locals.Mark()
	x.funcs.Push(fn)
	for _, param := range fn.Syntax.Params {
		x.expr(param, param.Default)
		x.declare(Var{Ident: param.Name, Param: param, typ: param.Type}, fn.Syntax.Span)
	}
	x.typ(fn.Syntax.Result)
	firstParam := x.vars.Mark()
	for _, param := range fn.locals {
		x.vars.Push(param)
	}
	fn.Params = x.vars.Take(firstParam)
	x.statements(fn.Syntax.Body)
	x.takeCalls(firstCall)
	fn.locals, fn.assignments = x.locals.Take(x.firstLocal), x.writes.Take(firstWrite)
	fn.reads, fn.Returns, fn.Writes = x.reads.Take(firstRead), x.returns.Take(firstReturn), fn.assignments
	x.fn, x.block, x.loop, x.firstLocal = outer, block, loop, firstLocal
	return fn
}

// takeCalls gives the function in hand its calls. A walk meets their ends in order, which is the order of evaluation.
func (x *indexer) takeCalls(first int) {
	calls := x.newCalls.Make(len(x.calls) - first)
	x.fn.Calls, x.fn.callEnds = x.callLists.Make(len(calls)), x.callEnds.Make(len(calls))
	for i, syntax := range x.calls[first:] {
		calls[i], x.fn.Calls[i], x.fn.callEnds[i] = x.fn.written(syntax, x.fn.Class.newCell()), &calls[i], syntax.End
		calls[i].Spread = x.translated != nil && x.translated.Spreads[syntax]
	}
	x.calls = x.calls[:first]
}

func (x *indexer) declare(declared Var, scope parser.Span) {
	local := x.newVars.New(declared)
	x.typeOf(local)
	local.Name, local.Func, local.scope, local.cellIndex = local.Ident.Name, x.fn, scope, x.fn.Class.newCell()
	x.locals.Push(local)
	x.fn.locals = x.locals.Since(x.firstLocal)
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
		local := Var{Ident: stmt.Name, Syntax: stmt, typ: stmt.Type, madeAs: x.fn.engineClassMade(stmt.Value)}
		x.declare(local, parser.Span{Start: stmt.End, End: x.block.End})
	case *parser.Assign:
		x.expr(stmt, stmt.Target)
		x.expr(stmt, stmt.Value)
		x.assignment(stmt)
	case *parser.Return:
		x.expr(stmt, stmt.Value)
		x.returns.Push(stmt)
	case *parser.If:
		x.expr(stmt, stmt.Cond)
		x.statements(stmt.Then)
		x.statements(stmt.Else)
	case *parser.While:
		x.expr(stmt, stmt.Cond)
		x.loopBody(stmt.Span, stmt.Body)
	case *parser.For:
		x.expr(stmt, stmt.In)
		x.declare(Var{Ident: stmt.Name, Loop: stmt, typ: stmt.Type}, stmt.Body.Span)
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
	write := x.newWrites.New(Write{Syntax: stmt, Op: stmt.Op, Value: stmt.Value, Func: x.fn, block: x.block, loop: x.loop})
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
	x.writes.Push(write)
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
			x.reads.Push(read{node, local, parent, node.Start})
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
		x.declare(Var{Ident: node.Name}, x.block)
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
	v.typeName = soleName(v.typ)
	x.typ(v.typ)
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
	x.mentions.Push(named[Expr]{x.position(name), Expr{x.fn, expr}})
}
