package csharp

import (
	"slices"

	"gdnetlint/internal/cssyntax"
	"gdnetlint/parser"
)

// finishedTask stands for the type of a task that is done from the start.
const finishedTask = "CompletedTask"

// await leaves out one that cannot suspend.
func (t *translator) await(span parser.Span, x value) value {
	result := x.awaited()
	switch {
	case x.foreign == finishedTask:
		return value{expr: x.expr}
	case x.name == "Signal":
		result = builtIn("void")
	case x.foreign != "" && result.foreign == x.foreign:
		result = typ{}
	}
	return value{expr: &parser.Await{Span: span, X: x.expr}, typ: result}
}

// returned translates a function's result. One that hands on a task ends when that does, as if it waited for it.
func (t *translator) returned(node *cssyntax.Node) value {
	if t.handsOnTask && !node.IsName("null") {
		return t.await(t.at(node), t.value(node))
	}
	return t.typed(node, t.result)
}

// taskCall translates the static methods that make a task.
func (t *translator) taskCall(c invocation, name string) (x value, ok bool) {
	switch count := len(c.args); {
	case count == 1 && (name == "Task.FromResult" || name == "ValueTask.FromResult" || name == "Task.Delay" && c.args[0].Text == "0"):
		return value{expr: t.value(c.args[0]).expr, typ: typ{foreign: finishedTask}}, true
	case count > 0 && name == "Task.Delay":
		timer := t.method(c.span, t.ident(t.at(c.name), "SceneTreeTimer"), "new", t.values(c.args)...)
		return value{expr: t.selector(c.span, timer, t.ident(endOf(c.span), "timeout")), typ: typ{name: "Signal"}}, true
	case count > 0 && (name == "Task.Run" || name == "Factory.StartNew" || name == "ThreadPool.QueueUserWorkItem"):
		return value{expr: t.call(c.span, t.addTask(t.at(c.name)), t.values(c.args)...)}, true
	}
	return x, false
}

func (t *translator) addTask(span parser.Span) parser.Expr {
	return t.selector(span, t.ident(startOf(span), "WorkerThreadPool"), t.ident(span, "add_task"))
}

// functionBlock translates a function's body. In one with no result, what follows `await x.ConfigureAwait(false)` becomes a task for another thread.
func (t *translator) functionBlock(body *cssyntax.Node) {
	last := slices.IndexFunc(body.List, leavesThread)
	isLocal := func(stmt *cssyntax.Node) bool { return stmt.Kind == cssyntax.Local }
	if last < 0 || last == len(body.List)-1 || t.result.name != "void" || slices.ContainsFunc(body.List, isLocal) {
		t.statement(body)
		return
	}
	t.statements(body.List[:last+1])
	span := parser.Span{Start: t.at(body.List[last]).End, End: t.at(body).End}
	rest := &parser.Func{Span: span, Body: t.block(span, func() { t.statements(body.List[last+1:]) })}
	t.evaluate(t.call(span, t.addTask(startOf(span)), &parser.Lambda{Span: span, Func: rest}))
}

func leavesThread(stmt *cssyntax.Node) bool {
	await := stmt.X
	if stmt.Kind != cssyntax.Evaluate && stmt.Kind != cssyntax.Declare || await == nil || await.Kind != cssyntax.Unary || await.Text != "await" {
		return false
	}
	call := await.X
	return call.Kind == cssyntax.Call && call.X.Kind == cssyntax.Select && call.X.Y.IsName("ConfigureAwait") && len(call.List) == 1 && call.List[0].IsName("false")
}
