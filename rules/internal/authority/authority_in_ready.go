package authority

import (
	"slices"
	"strings"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/runs"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func authorityInReady() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "authority-in-ready", Topic: rule.TopicAuthority, Severity: finding.Warning,
		Summary: "A spawned scene changes a synchronizer's authority in `_ready`",
		Harm: "A client is still processing the spawn when `_ready` runs. " +
			"Changing a synchronizer's authority then prints an error on every client, and a server-owned synchronizer that comes after it never syncs. " +
			"Set the authority in `_enter_tree`, or in the spawner's `spawn_function`. " +
			"The spawn fails in the same way if the setter of a spawn property hands over the synchronizer that carries it, or one before that in the tree, " +
			"and if clients only follow the server in the spawner's `spawned` signal.",
		Quiet: "No spawner makes the scene; no synchronizer rooted at the scene's root changes; the id is 1; the call is deferred or follows an `await`; the authority is already set earlier.",
		Fix:   "Moves the call to `_enter_tree`, if it only needs the node's name. Unsafe: the server's spawn values no longer travel through a synchronizer that a client owns.",
		GodotPrints: []string{
			"The MultiplayerSynchronizer at path \"PATH\" is unable to process the pending spawn since it has no network ID. This might happen when changing the multiplayer authority during the \"_ready\" callback. Make sure to only change the authority of multiplayer synchronizers during the \"_enter_tree\" callback of their multiplayer spawner.",
		},
		Example: rule.Example{
			Shared: rule.PlayerScenes + rule.AddsPlayers(rule.NameAfterPeer),
			Bad: rule.PlayerScript + `
func _ready() -> void:
	set_multiplayer_authority(name.to_int())
`,
			Good: rule.OwnedPlayer,
		},
	}, checkAuthorityInReady, model.Ops, model.Runs)
}

func checkAuthorityInReady(p *pass) {
	inReady, earlier := p.promptlyFrom(api.Ready), p.promptlyFrom(api.EnterTree|api.Construct)
	for _, handover := range p.Ops.AuthorityCalls() {
		if handover.Deferred || !p.toPeer(handover) || earlier.Reach(handover.Func, handover.Syntax) {
			continue
		}
		p.checkSetInSetter(handover, earlier)
		p.checkSetOnSpawned(handover, earlier)
		path := inReady.To(handover.Func, handover.Syntax)
		sync, spawner := p.stillSpawning(handover, path.Start(), earlier)
		if sync == nil {
			continue
		}
		found := p.Report(handover.At(), "the authority of %s changes in `_ready`, while clients are still spawning it, so each of them gets an error", sync.Label()).
			Related(sync.At(), "this synchronizer is part of the spawn").Related(spawner.At(), "this spawner replicates the scene")
		if len(path) > 1 {
			found.Because(runs.Witness(path[len(path)-2]))
		}
		if !handover.FromName() {
			found.Help("set the authority in the spawner's `spawn_function`, or name the node after its peer and read the name in `_enter_tree`")
			continue
		}
		found.Help("move the call to `_enter_tree`").UnsafeFix("Move it to `_enter_tree`", moveToEnterTree(handover)...)
	}
}

// moveToEnterTree moves a statement of _ready that needs nothing but the node's name and its children.
func moveToEnterTree(handover *netops.SetAuthority) []rule.Edit {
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
	removal := rule.Remove(fn, stmt)
	switch {
	case enter != nil && enter.Class == class:
		return []rule.Edit{removal, rule.InsertAtTop(enter, text)}
	case enter != nil:
		return nil
	case len(body) == 1 && fn.Overridden() == nil:
		return []rule.Edit{rule.Rename(script, fn.Syntax.Name, "_ready", "_enter_tree")}
	}
	return []rule.Edit{removal, rule.AddCallback(fn, "_enter_tree", text)}
}

// promptlyFrom returns the paths that callbacks run before they return or wait.
func (p *pass) promptlyFrom(triggers api.Trigger) *flow.Paths {
	return p.CallGraph.Paths(flow.Search{
		From: triggers, Avoid: flow.Unsure | flow.Later | flow.Awaited | flow.Remote,
		Through: func(fn *resolve.Func, site parser.Node) bool { return p.Runs.Passing(fn, site)&role.Client != 0 },
	})
}

// stillSpawning returns the synchronizer whose authority a handover changes from ready, which may be nil, while a client spawns its root.
func (p *pass) stillSpawning(h *netops.SetAuthority, ready *resolve.Func, earlier *flow.Paths) (*netops.Synchronizer, *netops.Spawner) {
	if ready == nil || p.Runs.PeersAt(h.Func, h.Syntax)&role.Client == 0 {
		return nil, nil
	}
	for _, sync := range p.Ops.Synchronizers() {
		for _, node := range sync.Appearances() {
			if node.Scene == nil || !h.Affects(node) || !runsIn(ready.Class, node.Scene) || !sync.Root().Holds(node.Scene.Root()) {
				continue
			}
			if spawner := p.Ops.SpawnedBy(node.Scene); spawner != nil && !p.alreadySet(h, node, earlier) {
				return sync, spawner
			}
		}
	}
	return nil, nil
}

// alreadySet reports whether clients may have given a node its authority before a handover, which then does nothing.
func (p *pass) alreadySet(h *netops.SetAuthority, node *project.Node, earlier *flow.Paths) bool {
	return slices.ContainsFunc(p.rivals(h, node), func(other *netops.SetAuthority) bool {
		return p.Ops.InSpawnFunction(other.Func) || other.Func.Property != nil && other.Func != h.Func || earlier.Reach(other.Func, other.Syntax)
	})
}

// runsIn reports whether a scene has a node with a class's code.
func runsIn(class *resolve.Class, scene *project.Scene) bool {
	return slices.Contains(netops.ScenesWith(class.Self().Nodes), scene)
}
