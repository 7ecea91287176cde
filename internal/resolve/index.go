package resolve

import (
	"cmp"
	"slices"
	"strings"

	"gdnetlint/internal/engine"
	"gdnetlint/parser"
)

// classIndex collects what one class's code declares and uses. Classes are
// indexed in parallel, so it only reads the rest of the program.
type classIndex struct {
	funcs    []*Func
	mentions []Mention

	fn *Func
	// block is the innermost block, and loop the outermost loop, around the statement in hand.
	block, loop parser.Span
	visit       func(parser.Node) bool
}

func indexClass(class *Class) *classIndex {
	if class.index != nil {
		return class.index
	}
	x := &classIndex{}
	class.index = x
	x.visit = x.visitExpr
	for _, fn := range []*Func{class.Init, class.OnReady} {
		x.fn = fn
		x.funcs = append(x.funcs, fn)
		for _, stmt := range fn.Syntax.Body.Stmts {
			x.expr(stmt.(*parser.Var).Value)
		}
		sortCalls(fn)
	}
	x.fn = class.Init
	if extends := class.Syntax.Extends; extends != nil && extends.Path == nil && len(extends.Names) > 0 {
		x.typ(&parser.Type{Names: extends.Names})
	}
	for _, v := range class.Vars {
		x.typ(v.typ)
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
	return x
}

func sortCalls(fn *Func) {
	slices.SortStableFunc(fn.Calls, func(a, b *Call) int { return cmp.Compare(a.Syntax.End, b.Syntax.End) })
}

func (x *classIndex) function(fn *Func) *Func {
	outer, block, loop := x.fn, x.block, x.loop
	x.fn, x.loop = fn, parser.Span{}
	x.funcs = append(x.funcs, fn)
	for _, param := range fn.Syntax.Params {
		x.expr(param.Default)
		x.declare(&Var{Ident: param.Name, Param: param, typ: param.Type}, fn.Syntax.Span)
	}
	x.typ(fn.Syntax.Result)
	fn.Params = slices.Clip(fn.locals)
	x.statements(fn.Syntax.Body)
	sortCalls(fn)
	x.fn, x.block, x.loop = outer, block, loop
	return fn
}

func (x *classIndex) declare(local *Var, scope parser.Span) {
	x.typ(local.typ)
	local.Name, local.Func, local.scope = local.Ident.Name, x.fn, scope
	x.fn.addLocal(local)
}

func (x *classIndex) statements(block *parser.Block) {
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

func (x *classIndex) statement(stmt parser.Stmt) {
	switch stmt := stmt.(type) {
	case *parser.ExprStmt:
		x.expr(stmt.X)
	case *parser.Var:
		x.expr(stmt.Value)
		x.declare(&Var{Ident: stmt.Name, Syntax: stmt, typ: stmt.Type}, parser.Span{Start: stmt.End, End: x.block.End})
	case *parser.Assign:
		x.expr(stmt.Target)
		x.expr(stmt.Value)
		x.assignment(stmt)
	case *parser.Return:
		x.expr(stmt.Value)
		x.fn.Returns = append(x.fn.Returns, stmt)
	case *parser.If:
		x.expr(stmt.Cond)
		x.statements(stmt.Then)
		x.statements(stmt.Else)
	case *parser.While:
		x.expr(stmt.Cond)
		x.loopBody(stmt.Span, stmt.Body)
	case *parser.For:
		x.expr(stmt.In)
		x.declare(&Var{Ident: stmt.Name, Loop: stmt, typ: stmt.Type}, stmt.Body.Span)
		x.loopBody(stmt.Span, stmt.Body)
	case *parser.Match:
		x.expr(stmt.Subject)
		for _, branch := range stmt.Cases {
			outer := x.block
			x.block = branch.Span
			for _, pattern := range branch.Patterns {
				x.expr(pattern)
			}
			x.expr(branch.Guard)
			x.block = outer
			x.statements(branch.Body)
		}
	}
}

func (x *classIndex) loopBody(loop parser.Span, body *parser.Block) {
	outer := x.loop
	if outer == (parser.Span{}) {
		x.loop = loop
	}
	x.statements(body)
	x.loop = outer
}

func (x *classIndex) assignment(stmt *parser.Assign) {
	write := &Write{Syntax: stmt, Op: stmt.Op, Value: stmt.Value}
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
	x.addWrite(write)
}

func (x *classIndex) addWrite(write *Write) {
	write.Func, write.block, write.loop = x.fn, x.block, x.loop
	x.fn.Writes = append(x.fn.Writes, write)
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

func (x *classIndex) expr(expr parser.Expr) {
	if expr != nil {
		parser.Walk(expr, x.visit)
	}
}

func (x *classIndex) visitExpr(node parser.Node) bool {
	switch node := node.(type) {
	case *parser.Ident:
		if x.worthMention(node.Name) && x.fn.Local(node) == nil {
			x.mention(node, node.Name)
		}
	case *parser.Selector:
		if x.worthMention(node.Name.Name) {
			x.mention(node, node.Name.Name)
		}
	case *parser.String:
		if x.worthMention(node.Value) {
			x.mention(node, node.Value)
		} else if strings.Contains(node.Value, "@") {
			x.mention(node, AtSign)
		}
	case *parser.GetNode:
		if strings.Contains(node.Path, "@") {
			x.mention(node, AtSign)
		}
	case *parser.Type:
		x.typ(node)
		return false
	case *parser.Await:
		x.fn.Awaits = append(x.fn.Awaits, node)
	case *parser.Binding:
		x.declare(&Var{Ident: node.Name}, x.block)
	case *parser.Lambda:
		lambda := &Func{Class: x.fn.Class, Syntax: node.Func, Kind: Lambda, Outer: x.fn, Literal: node}
		x.fn.Lambdas = append(x.fn.Lambdas, lambda)
		x.function(lambda)
		return false
	case *parser.Call:
		x.call(node)
		return false
	}
	return true
}

func (x *classIndex) call(syntax *parser.Call) {
	if receiver, name := splitName(syntax.Fun); name != nil {
		x.expr(receiver)
	} else {
		x.expr(syntax.Fun)
	}
	for _, arg := range syntax.Args {
		x.expr(arg)
	}
	call := x.fn.normalize(syntax)
	x.fn.Calls = append(x.fn.Calls, call)
	if rest, ok := strings.CutPrefix(call.Name, "set"); ok {
		x.setterCall(call, rest)
	}
}

// setterCall records set("name", v), set_deferred("name", v) and the engine's set_name(v) as writes.
func (x *classIndex) setterCall(call *Call, suffix string) {
	write := &Write{Syntax: call.Syntax, Receiver: call.Receiver, Op: "="}
	switch {
	case (suffix == "" || suffix == "_deferred") && len(call.Args) == 2:
		name, ok := call.Args[0].(*parser.String)
		if !ok {
			return
		}
		write.Name, write.NameSpan, write.Value = name.Value, name.Span, call.Args[1]
	case strings.HasPrefix(suffix, "_") && len(call.Args) == 1 && !x.fn.mayCallScript(call):
		write.Name, write.NameSpan, write.Value = suffix[1:], call.NameSpan, call.Args[0]
	default:
		return
	}
	x.addWrite(write)
}

func (x *classIndex) worthMention(name string) bool {
	p := x.fn.Program()
	if !p.mentioned.mayHave(name) {
		return false
	}
	named := p.named(name)
	return len(named.funcs)+len(named.signals) > 0 || name == "rpc" || name == "rpc_id" || engine.Godot3(name) != nil
}

// typ records the Godot 3 classes that a type names.
func (x *classIndex) typ(syntax *parser.Type) {
	if syntax == nil {
		return
	}
	if name := syntax.Names[0]; x.worthMention(name.Name) && engine.Godot3(name.Name) != nil {
		x.mention(name, name.Name)
	}
	for _, arg := range syntax.Args {
		x.typ(arg)
	}
}

func (x *classIndex) mention(expr parser.Expr, name string) {
	x.mentions = append(x.mentions, Mention{Expr{x.fn, expr}, name})
}
