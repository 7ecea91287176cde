package rpcs

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// useBeforeAdding returns the first use that is made of a new node before anything else gets hold of it.
func (p treeUses) useBeforeAdding(made *resolve.Call) *treeUse {
	fn, parent := made.Func, made.Func.Parent(made.Syntax)
	if cast, ok := parent.(*parser.Cast); ok {
		parent = fn.Parent(cast)
	}
	declaration, ok := parent.(*parser.Var)
	if !ok || fn.Kind != resolve.Method && fn.Kind != resolve.Lambda {
		return nil
	}
	var use *treeUse
	pause := nextPause(fn, made.Syntax.End)
	for _, read := range fn.DeclaredBy(declaration.Name).Reads() {
		name, escaped := read.Syntax.(*parser.Ident), false
		if name.Start >= pause || read.Func != fn {
			break
		}
		if use, escaped = p.useOfNew(fn, name, made); use != nil || escaped {
			break
		}
	}
	if use != nil {
		if constructor := fn.Eval(made.Syntax).Class.Method("_init"); constructor != nil && addsItself(constructor) {
			return nil
		}
	}
	return use
}

// nextPause returns the start of the first await or lambda that ends after an offset. What comes later may run at any time.
func nextPause(fn *resolve.Func, offset int) int {
	pause := fn.Syntax.End
	if i := slices.IndexFunc(fn.Awaits, func(await *parser.Await) bool { return await.End > offset }); i >= 0 {
		pause = fn.Awaits[i].Start
	}
	if i := slices.IndexFunc(fn.Lambdas, func(lambda *resolve.Func) bool { return lambda.Literal.End > offset }); i >= 0 {
		pause = min(pause, fn.Lambdas[i].Literal.Start)
	}
	return pause
}

// useOfNew looks at one mention of a new node. It has escaped if it may be in the tree afterwards.
func (p treeUses) useOfNew(fn *resolve.Func, name *parser.Ident, made *resolve.Call) (use *treeUse, escaped bool) {
	const why = "the node has not been added to the tree yet"
	path := fn.Enclosing(name)
	selector, selects := path[0].(*parser.Selector)
	if !selects {
		syntax, _ := path[0].(*parser.Call)
		return nil, syntax == nil || fn.CallAt(syntax) == nil || !fn.CallAt(syntax).Deferred
	}
	for _, outer := range path[1:] {
		switch outer := outer.(type) {
		case *parser.Selector:
			continue
		case *parser.Assign:
			if setter := flow.SetterOf(fn.Variable(selector)); outer.Target == selector && setter != nil && fn.Eval(name).Is("Node") {
				use = p.certain.Get(setter).because(fn.Locate(outer), why)
			}
		case *parser.Call:
			call := fn.CallAt(outer)
			if call == nil || call.Deferred || !outer.Fun.Range().Contains(name.Span) || !fn.Eval(name).Is("Node") {
				break
			}
			if send := p.Ops.SendAt(call); call.Receiver == name || send != nil && send.On.SharesOrigin(fn.Eval(name)) {
				if use = p.useAt(call); use != nil {
					use = use.because(made.At(), "the node is made here, and not yet added to the tree")
				} else if callees := p.Flow.Runs(call); len(callees) == 1 {
					use = p.certain.Get(callees[0]).because(call.At(), why)
				}
				callees, _ := call.Callees()
				escaped = slices.ContainsFunc(callees, addsItself)
			}
		}
		break
	}
	return use, escaped
}

func addsItself(fn *resolve.Func) bool {
	return slices.ContainsFunc(fn.Calls, func(call *resolve.Call) bool {
		return (call.Name == "add_child" || call.Name == "add_sibling") && call.Arg(0).Self
	})
}
