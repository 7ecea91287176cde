package flow

import (
	"slices"

	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Suspends reports whether an await in fn is known to be able to give up control.
func (f *Flow) Suspends(fn *resolve.Func, await *parser.Await) bool {
	return suspends(fn, await, f.suspends.Get)
}

func suspends(fn *resolve.Func, await *parser.Await, canSuspend func(*resolve.Func) bool) bool {
	typ := fn.Eval(await.X).Name
	syntax, isCall := await.X.(*parser.Call)
	if !isCall || typ == "Signal" {
		// Nobody awaits a plain value on purpose, so one of unknown type is a signal.
		return typ == "Signal" || typ == ""
	}
	callees, sure := fn.CallAt(syntax).Callees()
	if len(callees) == 0 && fn.Class.IsCSharp() {
		return true // Only a task can be awaited, and a library's is seldom finished.
	}
	if sure {
		return slices.ContainsFunc(callees, canSuspend)
	}
	return len(callees) > 0 && !slices.ContainsFunc(callees, func(callee *resolve.Func) bool { return !canSuspend(callee) })
}

func canSuspend(fn *resolve.Func, callee func(*resolve.Func) bool) bool {
	return slices.ContainsFunc(fn.Awaits, func(await *parser.Await) bool { return suspends(fn, await, callee) })
}

// AwaitBefore returns the nearest await that can suspend fn on the way to node, or nil.
func (f *Flow) AwaitBefore(fn *resolve.Func, node parser.Node) *parser.Await {
	if len(fn.Awaits) == 0 {
		return nil
	}
	var found *parser.Await
	graph := f.Graph(fn)
	graph.Before(graph.At(node), func(step *Step) bool {
		if await, ok := step.Node.(*parser.Await); ok && found == nil && f.Suspends(fn, await) {
			found = await
		}
		return found == nil
	})
	return found
}

// AlwaysAwaits reports whether every path to node passes an await that can suspend.
func (f *Flow) AlwaysAwaits(fn *resolve.Func, node parser.Node) bool {
	return len(fn.Awaits) > 0 && f.Graph(fn).Unavoidable(node, func(step *Step) bool {
		await, ok := step.Node.(*parser.Await)
		return ok && f.Suspends(fn, await)
	})
}
