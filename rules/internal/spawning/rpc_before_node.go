package spawning

import (
	"slices"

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

func rpcBeforeNode() *rule.Rule {
	const entersGame = `-- main.gd --
extends Node

func _ready() -> void:
	multiplayer.connected_to_server.connect(enter_game)

func enter_game() -> void:
`
	const addsPlayer = `
@rpc("any_peer")
func introduce() -> void:
	add_player(multiplayer.get_remote_sender_id())

func add_player(id: int) -> void:
	var unit := preload("res://unit.tscn").instantiate()
	unit.name = str(id)
	add_child(unit)
	if id == multiplayer.get_unique_id():
		unit.wave.rpc()
`
	const add, introduce = "\tadd_player(multiplayer.get_unique_id())\n", "\tintroduce.rpc()\n"
	return rule.Define(rule.Rule{
		Name: "rpc-before-node", Topic: rule.TopicSpawners, Severity: finding.Warning,
		Summary: "An RPC is sent on a node that the receivers have not added yet",
		Harm: "Without a spawner, each peer adds its own copy of a node when it learns of it. An RPC that is sent on the node as soon as it is added " +
			"can arrive before that, and is lost. First send the RPC that makes the others add the node, or give the value to that RPC. " +
			"It is a note where a player is added for an RPC to one peer, as the others may have it already.",
		Quiet: "A spawner makes the node; the send goes to the server; the node is added by a broadcast RPC, or after an RPC that adds it elsewhere; " +
			"the other side adds it as the peer connects; an `await` comes first; the send has a condition that is no test of the role.",
		GodotPrints: []string{"Failed to get path from RPC: PATH."},
		Example: rule.Example{
			Shared: netAutoloaded + hostsOrJoins + `-- main.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://main.gd" id="1"]

[node name="Main" type="Node"]
script = ExtResource("1")
-- unit.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://unit.gd" id="1"]

[node name="Unit" type="Node2D"]
script = ExtResource("1")
-- unit.gd --
extends Node2D

@rpc("any_peer")
func wave() -> void:
	print("Hello")
`,
			Bad:  entersGame + add + introduce + addsPlayer,
			Good: entersGame + introduce + add + addsPlayer,
		},
	}, checkRPCBeforeNode, model.Ops, model.Tree, model.Runs)
}

func checkRPCBeforeNode(p *pass) {
	if len(p.Ops.RPCs()) == 0 || !p.Tree.HostsAndJoins() {
		return
	}
	reported := map[*netops.Send]bool{}
	for _, add := range p.Ops.Adds() {
		if len(add.Scenes) != 1 || !netops.HasRPCs(p.ClassAt(add.Scenes[0].Root())) || p.Ops.SpawnedBy(add.Scenes[0]) != nil {
			continue
		}
		for _, send := range p.sendsOnAdding(add) {
			path := p.aheadOfOthers(add, send)
			if path == nil || reported[send] {
				continue
			}
			reported[send] = true
			found := p.Report(send.At(), "%s is sent as soon as this peer has added `%s`, so it is lost on a peer that has not added its own yet", send.Label(), add.Scenes[0].Res).
				Related(add.At(), "each peer adds the node by itself").Because(runs.Witness(path.First())).
				Help("first send the RPC that makes the others add the node, or give the value to that RPC; or let a MultiplayerSpawner make the node")
			if path.First().Trigger == api.RPC {
				found.Severity(finding.Note)
			}
		}
	}
}

// sendsOnAdding returns the broadcasts on an added node that its `_ready`, or the code after the add, makes with no wait.
func (p *pass) sendsOnAdding(add *netops.Add) (sends []*netops.Send) {
	root := add.Scenes[0].Root()
	class := p.ClassAt(root)
	visit := func(fn *resolve.Func, site parser.Node, _ flow.Route) flow.Verdict {
		send := p.Ops.SendAt(flow.CallAt(fn, site))
		switch {
		case send == nil:
			return flow.Follow
		case !send.On.Holds(root) || !send.On.Self && !send.On.SharesOrigin(add.Child):
			return flow.Stop // It may be what makes the others add the node.
		case !send.Targeted:
			sends = append(sends, send)
		}
		return flow.Skip
	}
	asksWho := func(fn *resolve.Func, test *flow.Test) bool {
		return p.Runs.TestsRole(fn, test) || p.Runs.TestsOwnPlayer(fn, test) || flow.Contains(fn, test.Cond, p.Ops.IsOwnID)
	}
	if ready := class.Method("_ready"); ready != nil {
		(&flow.Sequel{Graph: p.CallGraph, Visit: visit, Harmless: asksWho}).Enter(ready, nil)
	}
	if !add.Deferred {
		(&flow.Sequel{Graph: p.CallGraph, Visit: visit, Harmless: asksWho, Returns: func(*flow.Edge) bool { return false }}).
			From(add.Func, add.Syntax, flow.Route{})
	}
	return sends
}

// aheadOfOthers returns a path on which a peer makes an add, and so a send, while nothing has made the other peers add the scene; or nil.
func (p *pass) aheadOfOthers(add *netops.Add, send *netops.Send) flow.Path {
	scene := add.Scenes[0]
	if !p.addsOn(scene, api.AnyTrigger, role.Client) || !p.addsOn(scene, api.AnyTrigger, role.Server) {
		return nil
	}
	told := p.afterTelling(scene)
	from := func(trigger api.Trigger, peers role.Set, starts func(*flow.Edge) bool) flow.Path {
		if p.Runs.PeersAt(send.Func, send.Syntax)&peers == 0 {
			return nil
		}
		return p.CallGraph.Paths(flow.Search{
			From: trigger, Starts: starts, Avoid: flow.Unsure | flow.Awaited | flow.Remote,
			Through: func(fn *resolve.Func, site parser.Node) bool {
				return p.Runs.Passing(fn, site)&peers != 0 && !told(fn, site)
			},
		}).To(add.Func, add.Syntax)
	}
	if path := from(api.Connected, role.Client, nil); path != nil && !p.addsOn(scene, api.Join, role.Server) {
		return path
	}
	// What only the new node's owner sends is not sent by a peer that adds it for another.
	if p.Runs.GuardAt(send.Func, send.Syntax) != runs.Understood || p.Runs.Passing(send.Func, send.Syntax)&role.Others == 0 {
		return nil
	}
	if path := from(api.Join, role.Server, nil); path != nil && !p.addsOn(scene, api.Join|api.Connected, role.Client) {
		return path
	}
	if !p.isPlayer(scene) {
		return nil // Those who share a room or a match have joined it before.
	}
	return from(api.RPC, role.Anyone, func(edge *flow.Edge) bool {
		sends := p.Ops.SendsOf(edge.To.Func.Class, edge.To.Func.Name)
		return len(sends) > 0 && !slices.ContainsFunc(sends, func(send *netops.Send) bool { return !send.ToOnePeer() })
	})
}

// addsOn reports whether one of the peers may add a scene on one of the triggers, with no RPC in between.
func (p *pass) addsOn(scene *project.Scene, triggers api.Trigger, peers role.Set) bool {
	paths := p.CallGraph.Paths(flow.Search{
		From: triggers, Avoid: flow.Remote,
		Through: func(fn *resolve.Func, site parser.Node) bool { return p.Runs.PeersAt(fn, site)&peers != 0 },
	})
	return slices.ContainsFunc(p.Ops.AddsOf(scene), func(add *netops.Add) bool { return paths.Reach(add.Func, add.Syntax) })
}

// afterTelling returns a test of whether a place can follow, in its function, the sending of an RPC that adds a scene.
func (p *pass) afterTelling(scene *project.Scene) func(*resolve.Func, parser.Node) bool {
	var adders, tellers []*resolve.Func
	for _, add := range p.Ops.AddsOf(scene) {
		adders = append(adders, add.Func)
	}
	adding, tells := p.CallGraph.Above(flow.Remote, adders...), map[parser.Node]bool{}
	for _, send := range p.Ops.Sends() {
		if rpcs, _ := p.Ops.Declarations(send); send.Method == "" || slices.ContainsFunc(rpcs, func(rpc *netops.RPC) bool { return adding.Has(rpc.Func) }) {
			tells[send.Syntax], tellers = true, append(tellers, send.Func)
		}
	}
	telling := p.CallGraph.Above(flow.Remote, tellers...)
	return func(fn *resolve.Func, site parser.Node) (told bool) {
		graph := p.Flow.Graph(fn)
		graph.Before(graph.At(site), func(step *flow.Step) bool {
			told = told || step.Node != nil && (tells[step.Node] || telling.HasSite(step.Node))
			return !told
		})
		return told
	}
}
