package connection

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/taint"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func uncheckedLeaverNode() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "unchecked-leaver-node", Topic: rule.TopicConnection, Severity: finding.Note,
		Summary: "A `peer_disconnected` handler uses the leaver's node without testing that it exists",
		Harm: "A peer can leave before its node is made, or after it is freed. On a client, the spawner may have removed it already. " +
			"The handler then stops with an error. Use `get_node_or_null`, and test the result.",
		Quiet: "A test of the id, such as `has_node(str(id))`, comes first; the node is tested before it is used.",
		GodotPrints: []string{
			"Node not found: \"PATH\" (relative to \"NODE\").",
			"Cannot call method 'METHOD' on a null value.",
		},
		Example: rule.Example{
			Bad: `-- net.gd --
extends Node

func _ready() -> void:
	multiplayer.peer_connected.connect(add_player)
	multiplayer.peer_disconnected.connect(remove_player)

func add_player(id: int) -> void:
	var player := Node.new()
	player.name = str(id)
	add_child(player)

func remove_player(id: int) -> void:
	get_node(str(id)).queue_free()
`,
			Good: `-- net.gd --
extends Node

func _ready() -> void:
	multiplayer.peer_connected.connect(add_player)
	multiplayer.peer_disconnected.connect(remove_player)

func add_player(id: int) -> void:
	var player := Node.new()
	player.name = str(id)
	add_child(player)

func remove_player(id: int) -> void:
	if has_node(str(id)):
		get_node(str(id)).queue_free()
`,
		},
	}, checkUncheckedLeaverNode, model.Ops, model.Runs, model.Taint)
}

func checkUncheckedLeaverNode(p *pass) {
	reported := map[*resolve.Func]bool{}
	for _, use := range p.leaverUses() {
		if use.Kind != taint.Argument || reported[use.Func] || !slices.Contains([]string{"get_node", "get_node_or_null", "find_child"}, use.Call.Name) {
			continue
		}
		if !p.testedOnTheWay(use) && usedUntested(p, use.Call) {
			reported[use.Func] = true
			p.Report(use.Call.At(), "the leaver's node is used without a test, and a peer can leave while it has none").
				Help("get it with `get_node_or_null`, and test the result")
		}
	}
}

// testedOnTheWay reports whether a use depends on a test of its value, or of the id that it was made of.
func (p *pass) testedOnTheWay(use *taint.Use) bool {
	return slices.ContainsFunc(use.Hops(), func(hop *taint.Use) bool {
		return hop.Func == use.Func && p.Runs.VettedAt(hop.Holder, use.Func, use.Read)
	})
}

// usedUntested reports whether a member of a call's result is used, directly or through a local that no test involves.
func usedUntested(p *pass, call *resolve.Call) bool {
	fn := call.Func
	switch parent := fn.Parent(call.Syntax).(type) {
	case *parser.Selector:
		return true
	case *parser.Var:
		return slices.ContainsFunc(fn.Calls, func(use *resolve.Call) bool {
			local := fn.Variable(use.Receiver)
			return local != nil && local.Syntax == parent && !p.Runs.Vetted(resolve.Expr{Func: fn, Syntax: use.Receiver})
		})
	}
	return false
}
