package authority

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/runs"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func unguardedTrigger() *rule.Rule {
	const stall = `-- stall.gd --
extends Area2D

func _ready() -> void:
	body_entered.connect(_on_body_entered)
	body_exited.connect(_on_body_exited)

func _on_body_exited(body: Node2D) -> void:
	if body.is_multiplayer_authority():
		$Screen/Shop.hide()

func _on_body_entered(body: Node2D) -> void:
	if body is CharacterBody2D`
	const opens = ":\n\t\t$Screen/Shop.show()\n"
	return rule.Define(rule.Rule{
		Name: "unguarded-trigger", Topic: rule.TopicAuthority, Severity: finding.Warning,
		Summary: "An area opens a window on every peer, whichever player enters it",
		Harm: "Each peer has a body for every player, so `body_entered` is emitted on all peers when one player walks in. " +
			"A shop or a prompt then opens for everyone. Act only if the body is this peer's own player. " +
			"A change of scene, and a window that `body_exited` does not close again, may be meant for all, and are notes.",
		Quiet: "A test may tell the players or the peers apart; only some peers connect the signal or let the area notice bodies; " +
			"other players' bodies have no collision; what is shown is in the world and not on the screen.",
		Example: rule.Example{
			Shared: rule.PlayerScenes + rule.AddsPlayers(rule.NameAfterPeer) + `
func _enter_tree() -> void:
	add_child(preload("res://stall.tscn").instantiate())
` + rule.OwnedPlayer + `-- stall.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://stall.gd" id="1"]

[node name="Stall" type="Area2D"]
script = ExtResource("1")

[node name="Screen" type="CanvasLayer" parent="."]

[node name="Shop" type="Panel" parent="Screen"]
visible = false
`,
			Bad:  stall + opens,
			Good: stall + " and body.is_multiplayer_authority()" + opens,
		},
	}, checkUnguardedTrigger, model.Ops, model.Tree, model.Runs)
}

const bodyEntered = "body_entered"

func checkUnguardedTrigger(p *pass) {
	players := lists.Filter(p.playerScenes(), p.collidesEverywhere)
	if len(players) == 0 {
		return
	}
	closedOnExit := p.closedOnExit()
	anyPlayer := p.CallGraph.Paths(flow.Search{
		From: api.Overlap, Avoid: flow.Unsure | flow.Remote,
		Starts: func(edge *flow.Edge) bool {
			return edge.Connection.Name == bodyEntered && !slices.ContainsFunc(players, func(scene *project.Scene) bool { return runsIn(edge.To.Func.Class, scene) })
		},
		Through: p.Flow.Unguarded(func(fn *resolve.Func, test *flow.Test) bool { return !p.passesAnyPlayer(fn, test, players) }),
	})
	gravest := map[*resolve.Func]opening{}
	var order []*resolve.Func
	for _, fn := range p.runBy(bodyEntered) {
		for _, opened := range p.openings(fn, closedOnExit) {
			path := anyPlayer.To(fn, opened.site)
			if path == nil || !p.Runs.SurelyAt(fn, opened.site, role.Client) || slices.ContainsFunc(path, choosesPlayer) {
				continue
			}
			if opened.path = path; opened.severity > gravest[path.Start()].severity {
				gravest[path.Start()], order = opened, lists.AppendNew(order, path.Start())
			}
		}
	}
	for _, handler := range order {
		opened := gravest[handler]
		p.Report(opened.fn.Locate(opened.site), "%s on every peer, whichever player enters the area", opened.does).
			Severity(opened.severity).Because(runs.Witness(opened.path.First()), p.Runs.PerPlayer(players[0])).
			Help("act only if the body is this peer's own player, for example under `if body.is_multiplayer_authority():`")
	}
}

// choosesPlayer reports whether a call is made on a parameter, such as the body: what that opens is the one player's own.
func choosesPlayer(edge *flow.Edge) bool {
	return edge.Call != nil && isParameter(flow.Subject(edge.Call))
}

func isParameter(expr resolve.Expr) bool {
	return expr.Syntax != nil && flow.Contains(expr.Func, expr.Syntax, func(part resolve.Expr) bool {
		local := part.Func.LocalIn(part.Syntax)
		return local != nil && local.Param != nil
	})
}

// collidesEverywhere reports whether a player's scene is a body that each peer's areas notice, whoever owns it.
func (p *pass) collidesEverywhere(scene *project.Scene) bool {
	body := resolve.Type{Name: scene.Root().Class()}
	if !body.Is("PhysicsBody2D") && !body.Is("PhysicsBody3D") {
		return false
	}
	byRole := func(fn *resolve.Func, site parser.Node, value parser.Expr) bool {
		return runsIn(fn.Class, scene) && (p.Runs.RunsByRole(fn, site) && p.Runs.OnStart(fn) || value != nil && p.Runs.VariesByRole(resolve.Expr{Func: fn, Syntax: value}))
	}
	writes := slices.Concat(p.Writes("disabled"), p.Writes("collision_layer"), p.Writes("process_mode"))
	return !slices.ContainsFunc(writes, func(write *resolve.Write) bool { return byRole(write.Func, write.Syntax, write.Value) }) &&
		!slices.ContainsFunc(p.Calls("set_collision_layer_value"), func(call *resolve.Call) bool {
			return len(call.Args) == 2 && byRole(call.Func, call.Syntax, call.Args[1])
		})
}

// passesAnyPlayer reports whether a test is known to let each player through alike, on every peer.
func (p *pass) passesAnyPlayer(fn *resolve.Func, test *flow.Test, players []*project.Scene) bool {
	if test.Case != nil || p.Runs.KindOfTest(fn, test) != runs.Understood || p.Runs.TestsRole(fn, test) {
		return false
	}
	somePlayer := func(is func(root *project.Node) bool) bool {
		return test.Holds && slices.ContainsFunc(players, func(scene *project.Scene) bool { return is(scene.Root()) })
	}
	source := flow.Source(fn, test.Cond)
	switch cond := source.Syntax.(type) {
	case *parser.TypeTest:
		wanted := fn.Class.Type(cond.Type)
		return test.Holds != cond.Negated && slices.ContainsFunc(players, func(scene *project.Scene) bool {
			if wanted.Class != nil {
				return p.ClassAt(scene.Root()).Derives(wanted.Class)
			}
			return resolve.Type{Name: scene.Root().Class()}.Is(wanted.Name)
		})
	case *parser.Call:
		call := source.Func.CallAt(cond)
		name, _ := call.Arg(0).Text()
		switch call.Name {
		case "is_in_group":
			return somePlayer(func(root *project.Node) bool { return p.inGroup(root, name) })
		case "has_method":
			return somePlayer(func(root *project.Node) bool { return p.ClassAt(root).Method(name) != nil })
		}
		return call.Name == "is_instance_valid" && test.Holds
	case *parser.Ident:
		// A switch of the area's own, or a test that a node is there.
		variable := source.Func.Variable(cond)
		return variable != nil && (variable.Member || test.Holds && source.Value().IsObject())
	}
	return false
}

func (p *pass) inGroup(node *project.Node, group string) bool {
	return slices.ContainsFunc(node.Layers, func(decl *project.Decl) bool {
		return decl.Section != nil && slices.Contains(decl.Section.Attr("groups").Strings(), group)
	}) || slices.ContainsFunc(p.Calls("add_to_group"), func(call *resolve.Call) bool {
		return call.Arg(0).Const == group && call.On().Holds(node)
	})
}

// opening is a place that takes over a peer's screen, or a part of it.
type opening struct {
	fn       *resolve.Func
	site     parser.Node
	does     string
	severity finding.Severity
	path     flow.Path
}

func (p *pass) openings(fn *resolve.Func, closedOnExit map[*project.Node]bool) (found []opening) {
	shows := func(site parser.Node, receiver parser.Expr) {
		shown := fn.Receiver(receiver)
		if shown.Partial || len(shown.Nodes) == 0 || !onScreen(shown.Nodes[0]) || isParameter(resolve.Expr{Func: fn, Syntax: receiver}) {
			return
		}
		severity := finding.Note
		if closedOnExit[shown.Nodes[0]] {
			severity = finding.Warning
		}
		found = append(found, opening{fn: fn, site: site, does: "`" + shown.Nodes[0].Name + "` opens", severity: severity})
	}
	for _, call := range fn.Calls {
		switch does := p.API.Call(call).Does; {
		case does == api.ChangesScene:
			found = append(found, opening{fn: fn, site: call.Syntax, does: "the scene changes", severity: finding.Note})
		case does == api.OpensWindow, call.Name == "show":
			shows(call.Syntax, call.Receiver)
		}
	}
	for _, write := range fn.Writes {
		if write.Name == "visible" && write.Assigned().Const == true {
			shows(write.Syntax, write.Receiver)
		}
	}
	return found
}

// onScreen reports whether a node is drawn over the game, and not at a place in its world.
func onScreen(node *project.Node) bool {
	if node == nil || node.Class() == "SubViewport" {
		return false
	}
	class := resolve.Type{Name: node.Class()}
	return class.Is("CanvasLayer") || class.Is("Window") && node.Scene != nil || onScreen(node.Parent) ||
		class.Is("Control") && node.Parent != nil && resolve.Type{Name: node.Parent.Class()}.Is("Node3D")
}

// runBy returns the handlers of a signal, and what they run.
func (p *pass) runBy(signal string) []*resolve.Func {
	var handlers []*resolve.Func
	for _, connection := range p.Flow.Connections(signal) {
		handlers = append(handlers, connection.Handlers...)
	}
	return p.Flow.Below(flow.Unsure|flow.Remote, handlers...)
}

// closedOnExit returns the nodes that are hidden when a body leaves an area. They are for whoever stands in it.
func (p *pass) closedOnExit() map[*project.Node]bool {
	var closed []*project.Node
	for _, fn := range p.runBy("body_exited") {
		for _, call := range fn.Calls {
			if call.Name == "hide" {
				closed = append(closed, call.On().Nodes...)
			}
		}
		for _, write := range fn.Writes {
			if write.Name == "visible" && write.Assigned().Const == false {
				closed = append(closed, write.On().Nodes...)
			}
		}
	}
	return lists.SetOf(closed)
}
