package rules

import (
	"regexp"
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

func autoNodeName() *Rule {
	return define(Rule{
		Name: "auto-node-name", Topic: topicSpawners, Severity: finding.Warning,
		Summary: "A networked node can get a generated name such as `@Node@2`",
		Harm: "Peers find a node by its path. A node with no name, or with a name that a sibling has, is called `@Class@N`, where N counts every " +
			"such node in the process, so it differs between peers. RPCs and synchronizers at or below it then miss, and a spawner refuses it. " +
			"Give it a name that every peer agrees on, or pass `true` as the second argument of `add_child`. " +
			"The rule also reports such a name saved in a networked scene or written in a node path.",
		Quiet: "It is the scene's only instance; it is named first, by a helper or by its own script; a `spawn_function` returns it; nothing addresses it, as with a local effect.",
		GodotPrints: []string{
			"Unable to auto-spawn node with reserved name: NAME. Make sure to add your replicated scenes via 'add_child(node, true)' to produce valid names.",
			"Failed to get path from RPC: PATH.",
			"Invalid packet received. Requested node was not found.",
		},
		Fix: "Passes `true` to `add_child` or `add_sibling`. Safe for a spawner's child that only the server adds, which is not replicated without it. " +
			"Otherwise unsafe: the node's name changes, and peers agree on it only if they add their nodes in the same order. " +
			"Not offered when clients add the spawner's child too, since the server's copy would then clash with theirs.",
		Example: Example{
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
	}, checkAutoNodeName)
}

var generatedName = regexp.MustCompile(`(?:^|/)(@\w+@\d+)(?:$|[/:])`)

func checkAutoNodeName(p *pass) {
	if !p.Multiplayer() {
		return
	}
	for _, add := range p.PathAdds() {
		if !add.Readable && p.Misnamed(add) == nil {
			checkAddedName(p, add)
		}
	}
	for _, scene := range p.Scenes {
		checkSavedNames(p, scene)
	}
	for _, mention := range p.Mentions(resolve.AtSign) {
		if name := generatedName.FindStringSubmatch(nodePathIn(mention)); name != nil && !netmodel.Offstage(mention.Func) {
			p.report(mention.At(), "this path relies on the generated name `%s`, whose number differs between peers", name[1]).
				help("name the node when you add it, and use that name here")
		}
	}
}

func checkAddedName(p *pass, add *netmodel.Add) {
	const advice = "set its `name` to something that every peer agrees on before adding it, or pass `true` as the second argument"
	const title = "Pass `true` for a readable name"
	subject := func() string { return code(add.Func.Text(add.Args[0])) }
	if len(add.Child.Nodes) == 0 && add.Child.Exact {
		if addressed := p.Addressed(add); addressed != nil && !p.Naming(add).Given {
			p.report(add.At(), "%s is added with no name, so it is called `@%s@N` with a number that differs between peers", subject(), add.Child.Name).
				because(addressed).help(advice).unsafeFix(title, readableName(add))
		}
		return
	}
	for _, scene := range add.Scenes {
		addressed, harm := p.Networked(scene), "differs between peers"
		spawner := p.SpawnerFor(add, scene)
		if spawner != nil {
			addressed, harm = &netmodel.Evidence{At: spawner.At(), Says: "this spawner replicates it"}, "the spawner refuses to replicate"
		}
		if addressed == nil {
			continue
		}
		if naming := p.Naming(add); naming.Given && naming.Fixed == "" {
			return
		}
		if siblings := p.Siblings(add, scene); siblings != nil {
			found := p.report(add.At(), "every %s after the first gets a name like `@%s@2`, which %s", subject(), add.Child.Name, harm).because(siblings, addressed)
			if spawner != nil && spawner.Owner() == netmodel.ServerOwned && p.SurelyAt(add.Func, add.Syntax, netmodel.Client) {
				found.help("add it on the server only and pass `true` as the second argument, or take the scene off the spawner's list if every peer makes its own")
				return
			}
			found.help(advice).fixSafeIf(spawner != nil && len(add.Args) == 1 && onlyServerAdds(p, spawner, scene), title, readableName(add))
			return
		}
	}
}

// onlyServerAdds reports whether no client can put its own copy of a scene under a spawner, where a replicated one would clash with it.
func onlyServerAdds(p *pass, spawner *netmodel.Spawner, scene *project.Scene) bool {
	return !slices.ContainsFunc(p.AddsOf(scene), func(add *netmodel.Add) bool {
		return p.SpawnerFor(add, scene) == spawner && p.PeersAt(add.Func, add.Syntax)&netmodel.Client != 0
	})
}

func readableName(add *netmodel.Add) edit {
	script := add.Func.Class.Script
	if len(add.Args) > 1 {
		if literal, ok := add.Args[1].(*parser.Bool); ok {
			return replace(script, literal, "true")
		}
		return edit{}
	}
	// The node may be an argument of bind or call_deferred.
	if holder, ok := add.Func.Parent(add.Args[0]).(*parser.Call); ok {
		return appendArgument(script, holder, "true")
	}
	return edit{}
}

func checkSavedNames(p *pass, scene *project.Scene) {
	for _, decl := range scene.Decls {
		if decl.Name == "" || decl.Name[0] != '@' || !generatedName.MatchString(decl.Name) {
			continue
		}
		if networked := p.Networked(scene); networked != nil {
			p.report(scene.Locate(decl.Section.Span), "`%s` is a generated name, saved in a networked scene", decl.Name).
				on(decl.Node()).because(networked).
				help("rename the node: Godot reserves such names, and can give the same one to a node that is added at run time")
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
