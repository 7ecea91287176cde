package rules

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

func assertSideEffect() *Rule {
	return define(Rule{
		Name: "assert-side-effect", Topic: topicConnection, Severity: finding.Error,
		Summary: "A networking call sits inside `assert`, which release builds remove",
		Harm: "A release build removes each `assert` with everything in it. The game works in the editor, and the exported server never listens: " +
			"it goes on offline, where `is_server()` is true. Make the call first, and assert its stored result.",
		Quiet:       "The call only asks something, as `is_server()` does; a stored result is asserted.",
		GodotPrints: []string{"Supplied MultiplayerPeer must be connecting or connected."},
		Fix: "Makes the call on the line before, and asserts its result. Safe for an engine call; unsafe for a function of the project, which may be meant for debug builds. " +
			"Not offered when the call depends on `and`, `or` or a condition, or when something else in the `assert` runs first.",
		Example: Example{
			Bad: `-- net.gd --
extends Node

func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	assert(peer.create_server(7000) == OK)
	multiplayer.multiplayer_peer = peer
`,
			Good: `-- net.gd --
extends Node

func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	var error := peer.create_server(7000)
	assert(error == OK)
	multiplayer.multiplayer_peer = peer
`,
		},
	}, checkAssertSideEffect)
}

func checkAssertSideEffect(p *pass) {
	for _, assertion := range p.Calls("assert") {
		if !assertion.Global() || netmodel.Offstage(assertion.Func) {
			continue
		}
		for _, call := range assertion.Func.CallsWithin(assertion.Syntax) {
			if effect := p.Effect(call); effect != nil {
				r := p.report(call.At(), "`%s` is called inside `assert`, so it never runs in a release build", call.Name).
					related(effect.At(), "it leads to this networking call").
					help("make the call on a line of its own, and assert the stored result")
				if edits := hoist(p, call, assertion); effect == call {
					r.fix("Make the call before the assert", edits...)
				} else {
					r.unsafeFix("Make the call before the assert", edits...)
				}
				break
			}
		}
	}
}

func hoist(p *pass, call, assertion *resolve.Call) []edit {
	fn := call.Func
	stmt, ok := fn.Parent(assertion.Syntax).(*parser.ExprStmt)
	if !ok || !runsFirst(fn, assertion.Args[0], call.Syntax) {
		return nil
	}
	name, typ := p.unusedName(fn, "result"), "Variant"
	if result := fn.Eval(call.Syntax).Name; p.Effect(call) == call && (result == "int" || result == "bool") {
		typ = result
	}
	return []edit{
		insertBefore(fn.Class.Script, stmt, "var "+name+": "+typ+" = "+fn.Text(call.Syntax)),
		replace(fn.Class.Script, call.Syntax, name),
	}
}

// runsFirst reports whether evaluating expr always makes the call, and reads nothing before it that the call could change.
func runsFirst(fn *resolve.Func, expr parser.Expr, call *parser.Call) bool {
	switch expr := expr.(type) {
	case *parser.Unary:
		return runsFirst(fn, expr.X, call)
	case *parser.TypeTest:
		return runsFirst(fn, expr.X, call)
	case *parser.Ternary:
		return runsFirst(fn, expr.Cond, call)
	case *parser.Binary:
		return runsFirst(fn, expr.X, call) || expr.Op != "and" && expr.Op != "or" && isFixed(fn, expr.X) && runsFirst(fn, expr.Y, call)
	}
	return expr == call
}

// isFixed holds for a literal and for a global constant such as OK.
func isFixed(fn *resolve.Func, expr parser.Expr) bool {
	if name, ok := expr.(*parser.Ident); ok {
		return fn.Variable(name) == nil && !hasMember(fn.Class, name.Name)
	}
	return isLiteral(expr)
}
