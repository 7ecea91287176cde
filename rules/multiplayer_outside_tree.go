package rules

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/resolve"
)

func multiplayerOutsideTree() *Rule {
	return define(Rule{
		Name: "multiplayer-outside-tree", Topic: topicRPC, Severity: finding.Error,
		Summary: "`multiplayer` or an RPC is used on a node that is not in the tree",
		Harm: "A node has no `multiplayer` until it enters the tree. In `_init`, in a member initializer, or between `instantiate()` and `add_child`, it is null: " +
			"calling a method on it stops the script in a debug build and crashes a release build. An RPC is dropped, and `is_multiplayer_authority()` is false. " +
			"Use `@onready`, `_enter_tree` or `_ready`, or add the node first.",
		Quiet: "The variable is `@onready`; the call is deferred or in a lambda; `is_inside_tree()` is tested; the node has been handed to other code, which may have " +
			"added it.",
		GodotPrints: []string{
			"Cannot call method 'METHOD' on a null value.",
			"Condition \"!is_inside_tree()\" is true. Returning: ERR_UNCONFIGURED",
		},
		Example: Example{
			Bad: `-- player.gd --
extends Node

var own_id: int = multiplayer.get_unique_id()
`,
			Good: `-- player.gd --
extends Node

@onready var own_id: int = multiplayer.get_unique_id()
`,
		},
	}, checkMultiplayerOutsideTree)
}

func checkMultiplayerOutsideTree(p *pass) {
	for _, use := range p.UsesOutsideTree() {
		var found report
		switch {
		case use.Null:
			found = p.report(use.At(), "%s is null here, because the node is not in the tree yet", code(use.Text()))
		case use.Send != nil:
			found = p.report(use.At(), "%s is sent on a node that is not in the tree yet, so it is dropped", use.Send.Label())
		default:
			found = p.report(use.At(), "`is_multiplayer_authority()` is always false here, because the node is not in the tree yet")
		}
		switch found.because(use.Why); {
		case use.Func.Kind == resolve.Initializer:
			found.help("mark the variable `@onready`")
		case use.Func.Name == "_init":
			found.help("move this to `_enter_tree` or `_ready`")
		default:
			found.help("do this after `add_child`, or in the node's `_ready`")
		}
	}
}
