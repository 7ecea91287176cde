package rpcs

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/resolve"
	"gdnetlint/rules/internal/rule"
)

func multiplayerOutsideTree() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "multiplayer-outside-tree", Topic: rule.TopicRPC, Severity: finding.Error,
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
		Example: rule.Example{
			Bad: `-- player.gd --
extends Node

var own_id: int = multiplayer.get_unique_id()
`,
			Good: `-- player.gd --
extends Node

@onready var own_id: int = multiplayer.get_unique_id()
`,
		},
	}, checkMultiplayerOutsideTree, model.Ops)
}

func checkMultiplayerOutsideTree(p *pass) {
	for _, use := range p.usesOutsideTree() {
		var found rule.Report
		switch {
		case use.Null:
			found = p.Report(use.At(), "%s is null here, because the node is not in the tree yet", rule.Code(use.Text()))
		case use.Send != nil:
			found = p.Report(use.At(), "%s is sent on a node that is not in the tree yet, so it is dropped", use.Send.Label())
		default:
			found = p.Report(use.At(), "`is_multiplayer_authority()` is always false here, because the node is not in the tree yet")
		}
		switch found.Because(use.Why); {
		case use.Func.Kind == resolve.Initializer:
			found.Help("mark the variable `@onready`")
		case use.Func.Name == "_init":
			found.Help("move this to `_enter_tree` or `_ready`")
		default:
			found.Help("do this after `add_child`, or in the node's `_ready`")
		}
	}
}

// usesOutsideTree returns, for each constructor and each node that is yet to be added, its first use of multiplayer.
func (p *pass) usesOutsideTree() []*treeUse {
	var uses []*treeUse
	add := func(use *treeUse) {
		if use != nil && !flow.IsTestOrEditorCode(use.Func) && !slices.ContainsFunc(uses, func(other *treeUse) bool { return other.Expr == use.Expr }) {
			uses = append(uses, use)
		}
	}
	users, finder := p.treeUsers(), p.treeUses()
	for _, class := range p.Classes {
		if !users[class] {
			continue
		}
		for _, fn := range []*resolve.Func{class.Init, class.Method("_init")} {
			if fn != nil && fn.Class == class && class.Instance().Is("Node") {
				add(finder.inConstructor(fn))
			}
		}
	}
	for _, made := range p.Calls("instantiate", "new") {
		if made.MakesEngineObject || flow.IsTestOrEditorCode(made.Func) {
			continue
		}
		if class := made.Func.Eval(made.Syntax).Class; class == nil || users[class] || users[made.Func.Class] {
			add(finder.useBeforeAdding(made))
		}
	}
	return uses
}

// treeUsers returns the classes that use multiplayer, with all that inherit from them or that they inherit from.
func (p *pass) treeUsers() map[*resolve.Class]bool {
	using := map[*resolve.Class]bool{}
	for _, mention := range p.Mentions("multiplayer") {
		using[mention.Func.Class] = true
	}
	for _, call := range p.Calls("get_multiplayer", "is_multiplayer_authority", "rpc", "rpc_id") {
		using[call.Func.Class] = true
	}
	users := map[*resolve.Class]bool{}
	for class := range using {
		for _, relative := range slices.AppendSeq(class.Family(), class.Lineage()) {
			users[relative] = true
		}
	}
	return users
}
