package rules

import (
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
	"gdnetlint/parser"
)

func authorityInReady() *Rule {
	return define(Rule{
		Name: "authority-in-ready", Topic: topicAuthority, Severity: finding.Warning,
		Summary: "A spawned scene changes a synchronizer's authority in `_ready`",
		Harm: "A client is still processing the spawn when `_ready` runs. " +
			"Changing a synchronizer's authority then prints an error on every client, and a server-owned synchronizer that comes after it never syncs. " +
			"Set the authority in `_enter_tree`, or in the spawner's `spawn_function`.",
		Quiet: "No spawner makes the scene; no synchronizer rooted at the scene's root changes; the id is 1; the call is deferred or follows an `await`; the authority is already set earlier.",
		Fix:   "Moves the call to `_enter_tree`, if it only needs the node's name. Unsafe: the server's spawn values no longer travel through a synchronizer that a client owns.",
		GodotPrints: []string{
			"The MultiplayerSynchronizer at path \"PATH\" is unable to process the pending spawn since it has no network ID. This might happen when changing the multiplayer authority during the \"_ready\" callback. Make sure to only change the authority of multiplayer synchronizers during the \"_enter_tree\" callback of their multiplayer spawner.",
		},
		Example: Example{
			Shared: playerScenes + addsPlayers(nameAfterPeer),
			Bad: playerScript + `
func _ready() -> void:
	set_multiplayer_authority(name.to_int())
`,
			Good: ownedPlayer,
		},
	}, checkAuthorityInReady)
}

func checkAuthorityInReady(p *pass) {
	for _, handover := range p.Handovers() {
		sync, spawner := p.TooLate(handover)
		if sync == nil {
			continue
		}
		found := p.report(handover.At(), "the authority of %s changes in `_ready`, while clients are still spawning it, so each of them gets an error", sync.Label()).
			related(sync.At(), "this synchronizer is part of the spawn").related(spawner.At(), "this spawner replicates the scene")
		if !handover.FromName() {
			found.help("set the authority in the spawner's `spawn_function`, or name the node after its peer and read the name in `_enter_tree`")
			continue
		}
		found.help("move the call to `_enter_tree`").unsafeFix("Move it to `_enter_tree`", moveToEnterTree(handover)...)
	}
}

// moveToEnterTree moves a statement of _ready that needs nothing but the node's name and its children.
func moveToEnterTree(handover *netmodel.Handover) []edit {
	fn, class := handover.Func, handover.Func.Class
	stmt, ok := fn.Parent(handover.Syntax).(*parser.ExprStmt)
	if !ok || fn.Name != "_ready" || fn.Parent(stmt) != parser.Node(fn.Syntax.Body) || len(fn.Returns) > 0 && fn.Returns[0].Start < stmt.Start {
		return nil
	}
	movable := true
	parser.Walk(stmt, func(node parser.Node) bool {
		if name, ok := node.(*parser.Ident); ok && (fn.Variable(name) != nil || class.Method(name.Name) != nil) {
			movable = false
		}
		return movable
	})
	script, text, body := class.Script, fn.Text(stmt), fn.Syntax.Body.Stmts
	if !movable || strings.Contains(text, "\n") {
		return nil
	}
	enter := class.Method("_enter_tree")
	removal := replace(script, stmt, "pass")
	if _, first := indentAt(script, stmt.Start); first && len(body) > 1 && endOfLine(script.Source, stmt.End) == stmt.End {
		start := startOfLine(script.Source, stmt.Start)
		removal = replace(script, parser.Span{Start: endOfLine(script.Source, startOfLine(script.Source, start-1)), End: stmt.End}, "")
	}
	switch {
	case enter != nil && enter.Class == class:
		return []edit{removal, insertAtTop(enter, text)}
	case enter != nil:
		return nil
	case len(body) == 1 && fn.Overridden() == nil:
		return []edit{{At: fn.At(), Text: "_enter_tree"}}
	}
	return []edit{removal, appendMethod(class, "func _enter_tree() -> void:", "\t"+text)}
}
