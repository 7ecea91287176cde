package spawning

import (
	"regexp"
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/tree"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func autoNodeName() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "auto-node-name", Topic: rule.TopicSpawners, Severity: finding.Warning,
		Summary: "A networked node can get a generated name such as `@Node@2`",
		Harm: "Peers find a node by its path. A node with no name, or with a name that a sibling has, is called `@Class@N`, where N counts every " +
			"such node in the process, so it differs between peers. RPCs and synchronizers at or below it then miss, and a spawner refuses it. " +
			"Give it a name that every peer agrees on, or pass `true` as the second argument of `add_child`. " +
			"The rule also reports such a name saved in a networked scene or written in a node path.",
		Quiet: "It is the scene's only instance; it is named first, by a helper or by its own script; a `spawn_function` returns it; " +
			"nothing addresses it, as with a local effect; a loop adds each of several scenes once; it is added only when there are no peers. " +
			"It is a note if an autoload adds it as the game starts.",
		GodotPrints: []string{
			"Unable to auto-spawn node with reserved name: NAME. Make sure to add your replicated scenes via 'add_child(node, true)' to produce valid names.",
			"Failed to get path from RPC: PATH.",
			"Invalid packet received. Requested node was not found.",
		},
		Fix: "Passes `true` to `add_child` or `add_sibling`. Safe for a spawner's child that only the server adds, which is not replicated without it. " +
			"Otherwise unsafe: the node's name changes, and peers agree on it only if they add their nodes in the same order. " +
			"Not offered when clients add the spawner's child too, since the server's copy would then clash with theirs.",
		Example: rule.Example{
			Shared: `-- chat.gd --
extends Node

func say(text: String) -> void:
	hear.rpc(text)

@rpc("any_peer", "call_local")
func hear(text: String) -> void:
	print(text)
`,
			Bad: `-- main.gd --
extends Node

func _ready() -> void:
	add_child(preload("res://chat.gd").new())
`,
			Good: `-- main.gd --
extends Node

func _ready() -> void:
	var chat: Node = preload("res://chat.gd").new()
	chat.name = "Chat"
	add_child(chat)
`,
		},
	}, checkAutoNodeName, model.Ops, model.Tree, model.Pairing, model.Runs)
}

var generatedName = regexp.MustCompile(`(?:^|/)(@\w+@\d+)(?:$|[/:])`)

func checkAutoNodeName(p *pass) {
	if !p.Ops.Multiplayer() {
		return
	}
	ancestors, withPeers := p.findAncestors(), p.withPeers()
	for _, add := range p.pathAdds(ancestors) {
		if !add.Readable && p.Runs.Misnamed(add) == nil {
			checkAddedName(p, add, ancestors, withPeers)
		}
	}
	for _, scene := range p.Scenes {
		checkSavedNames(p, scene)
	}
	for _, mention := range p.Mentions(resolve.AtSign) {
		if name := generatedName.FindStringSubmatch(nodePathIn(mention)); name != nil && !flow.IsTestOrEditorCode(mention.Func) {
			p.Report(mention.At(), "this path relies on the generated name `%s`, whose number differs between peers", name[1]).
				Help("name the node when you add it, and use that name here")
		}
	}
}

func checkAddedName(p *pass, add *netops.Add, ancestors ancestry, withPeers *flow.Paths) {
	const advice = "set its `name` to something that every peer agrees on before adding it, or pass `true` as the second argument"
	const title = "Pass `true` for a readable name"
	subject := func() string { return rule.Code(add.Func.Text(add.Args[0])) }
	if len(add.Child.Nodes) == 0 && add.Child.Exact {
		if addressed := p.addressed(add, ancestors); addressed != nil && !p.Ops.Naming(add).Given && withPeers.Reach(add.Func, add.Syntax) {
			severity, differs := finding.Warning, "differs"
			if p.atLaunchOnly(add) {
				severity, differs = finding.Note, "can come to differ"
			}
			p.Report(add.At(), "%s is added with no name, so it is called `@%s@N` with a number that %s between peers", subject(), add.Child.Name, differs).
				Severity(severity).Because(addressed).Help(advice).UnsafeFix(title, readableName(add))
		}
		return
	}
	for _, scene := range add.Scenes {
		addressed, harm := p.Pairing.Networked(scene), "differs between peers"
		spawner := p.Ops.SpawnerFor(add, scene)
		if spawner != nil {
			addressed, harm = &flow.Evidence{At: spawner.At(), Says: "this spawner replicates it"}, "the spawner refuses to replicate"
		}
		if addressed == nil {
			continue
		}
		if naming := p.Ops.Naming(add); naming.Given && naming.Fixed == "" {
			return
		}
		if siblings := p.siblings(add, scene); siblings != nil && withPeers.Reach(add.Func, add.Syntax) {
			found := p.Report(add.At(), "every %s after the first gets a name like `@%s@2`, which %s", subject(), add.Child.Name, harm).Because(siblings, addressed)
			if spawner != nil && p.Tree.OwnerOfSpawner(spawner) == tree.ServerOwned && p.Runs.SurelyAt(add.Func, add.Syntax, role.Client) {
				found.Help("add it on the server only and pass `true` as the second argument, or take the scene off the spawner's list if every peer makes its own")
				return
			}
			found.Help(advice).FixSafeIf(spawner != nil && len(add.Args) == 1 && onlyServerAdds(p, spawner, scene), title, readableName(add))
			return
		}
	}
}

// atLaunchOnly reports whether an autoload adds a node as it starts, when peers of one build have mostly counted the same nodes.
func (p *pass) atLaunchOnly(add *netops.Add) bool {
	self := add.Func.Class.Self()
	inScene := func(node *project.Node) bool { return node.Scene != nil }
	return len(p.Pairing.Links) == 0 && p.Runs.TriggersOf(add.Func)&^api.Start == 0 && p.Flow.Graph(add.Func).Guard(add.Syntax) == nil &&
		!self.Partial && !slices.ContainsFunc(self.Nodes, inScene)
}

// onlyServerAdds reports whether no client can put its own copy of a scene under a spawner, where a replicated one would clash with it.
func onlyServerAdds(p *pass, spawner *netops.Spawner, scene *project.Scene) bool {
	return !slices.ContainsFunc(p.Ops.AddsOf(scene), func(add *netops.Add) bool {
		return p.Ops.SpawnerFor(add, scene) == spawner && p.Runs.PeersAt(add.Func, add.Syntax)&role.Client != 0
	})
}

func readableName(add *netops.Add) rule.Edit {
	script := add.Func.Class.Script
	if len(add.Args) > 1 {
		if literal, ok := add.Args[1].(*parser.Bool); ok {
			return rule.Splice(script, literal, "true")
		}
		return rule.Edit{}
	}
	// The node may be an argument of bind or call_deferred.
	if holder, ok := add.Func.Parent(add.Args[0]).(*parser.Call); ok {
		return rule.AppendArgument(script, holder, "true")
	}
	return rule.Edit{}
}

func checkSavedNames(p *pass, scene *project.Scene) {
	for _, decl := range scene.Decls {
		if decl.Name == "" || decl.Name[0] != '@' || !generatedName.MatchString(decl.Name) {
			continue
		}
		if networked := p.Pairing.Networked(scene); networked != nil {
			p.Report(scene.Locate(decl.Section.Span), "`%s` is a generated name, saved in a networked scene", decl.Name).
				On(decl.Node()).Because(networked).
				Help("rename the node: Godot reserves such names, and can give the same one to a node that is added at run time")
		}
	}
}

// nodePathIn returns the path that a $ expression or a string is used as, or "".
func nodePathIn(expr resolve.Expr) string {
	switch syntax := expr.Syntax.(type) {
	case *parser.GetNode:
		return syntax.Path
	case *parser.String:
		if syntax.Kind == parser.NodePath {
			return syntax.Value
		}
		if parent, ok := expr.Func.Parent(syntax).(*parser.Call); ok {
			if slices.Contains([]string{"get_node", "get_node_or_null", "has_node", "NodePath"}, expr.Func.CallAt(parent).Name) {
				return syntax.Value
			}
		}
	}
	return ""
}
