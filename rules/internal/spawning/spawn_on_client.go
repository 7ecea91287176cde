package spawning

import (
	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/tree"
	"gdnetlint/rules/internal/rule"
)

func spawnOnClient() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "spawn-on-client", Topic: rule.TopicSpawners, Severity: finding.Warning,
		Summary: "A client spawns or frees a node of the server's spawner",
		Harm: "Only a spawner's authority replicates. On a client, `spawn()` returns null, an added node stays local and can block the server's node of the " +
			"same name, and a freed node lives on everywhere else. Let the server do it, through an RPC if a client decides. Freeing the node on every " +
			"peer is a note: a client prints an error whenever it is ahead of the despawn, which is usual if each peer runs its own timer. " +
			"It is a warning if the node frees itself once it is empty, and only the server ever fills it.",
		Quiet: "A client owns the spawner; the nodes are freed because the connection has ended; the scene is also used without a spawner.",
		GodotPrints: []string{
			"Condition \"!is_inside_tree() || !get_multiplayer()->has_multiplayer_peer() || !is_multiplayer_authority()\" is true. Returning: nullptr",
			"Condition \"parent->has_node(name)\" is true. Returning: ERR_INVALID_DATA",
			"Condition \"!pinfo.recv_nodes.has(net_id)\" is true. Returning: ERR_UNAUTHORIZED",
		},
		AlsoPrints: []string{
			"Ignoring delta for non-authority or invalid synchronizer.",
			"Failed to get cached node from peer ID with cache ID NUMBER.",
			`Condition "!_has_authority(spawner)" is true. Returning: ERR_BUG`,
		},
		Example: rule.Example{
			Shared: netAutoloaded + hostsOrJoins + spawnerScene + unitScene,
			Bad: `-- main.gd --
extends Node

const UNIT := preload("res://unit.tscn")

func _ready() -> void:
	multiplayer.peer_connected.connect(add_unit)

func add_unit(_id: int) -> void:
	$Units.add_child(UNIT.instantiate(), true)
`,
			Good: `-- main.gd --
extends Node

const UNIT := preload("res://unit.tscn")

func _ready() -> void:
	multiplayer.peer_connected.connect(add_unit)

func add_unit(_id: int) -> void:
	if multiplayer.is_server():
		$Units.add_child(UNIT.instantiate(), true)
`,
		},
	}, checkSpawnOnClient, model.Ops, model.Tree, model.Runs, model.Taint)
}

func checkSpawnOnClient(p *pass) {
	if len(p.Ops.Spawns()) == 0 || !p.Tree.HostsAndJoins() {
		return
	}
	for _, spawn := range p.Ops.Spawns() {
		switch {
		case !p.madeByClient(spawn.Call, spawn.Spawner):
		case spawn.Add == nil:
			p.reportClient(spawn.Call, spawn.Spawner, "a client calls `spawn()` on %s, which fails and returns null there", spawn.Spawner.Label())
		default:
			p.reportClient(spawn.Call, spawn.Spawner,
				"a client adds `%s` under the server's spawner, which gives it a copy that no other peer has", spawn.Scenes[0].Res)
		}
	}
	checkFreesOnClient(p)
}

func checkFreesOnClient(p *pass) {
	noted := map[*netops.Spawn]rule.Report{}
	for _, call := range p.API.Calls(p.Program, api.FreesNode) {
		spawn := p.spawnOf(flow.Subject(call))
		if spawn == nil || p.madeByClient(spawn.Call, spawn.Spawner) || p.Ops.EndsSession(call.Func) {
			continue
		}
		if member := p.emptyOnClients(call); member != nil && p.Tree.OwnerOfSpawner(spawn.Spawner) == tree.ServerOwned {
			p.Report(call.At(), "only the server fills `%s`, so every client frees this spawned node at once, while it lives on for the server", member.Name).
				Related(spawn.Spawner.At(), "the server owns this spawner").Help("free it only if `multiplayer.is_server()`: the spawner removes it from clients")
			continue
		}
		if !p.madeByClient(call, spawn.Spawner) {
			continue
		}
		switch first, repeats := noted[spawn]; {
		case p.Runs.PeersAt(call.Func, call.Syntax)&role.Server == 0:
			p.reportClient(call, spawn.Spawner, "a client frees a spawned node, which lives on for every other peer")
		case repeats:
			first.Related(call.At(), "clients free it here too")
		default:
			noted[spawn] = p.reportClient(call, spawn.Spawner,
				"clients free this spawned node too, and print `ERR_UNAUTHORIZED` whenever they do so before the server's despawn arrives").
				Severity(finding.Note).Help("free it only if `multiplayer.is_server()`: the spawner removes it from clients")
		}
	}
}

// madeByClient reports whether a client is known to make a call that is for the server, as the spawner's owner, to make.
func (p *pass) madeByClient(call *resolve.Call, spawner *netops.Spawner) bool {
	return p.Tree.OwnerOfSpawner(spawner) == tree.ServerOwned && p.Runs.SurelyAt(call.Func, call.Syntax, role.Client)
}

func (p *pass) reportClient(call *resolve.Call, spawner *netops.Spawner, format string, args ...any) rule.Report {
	return p.Report(call.At(), format, args...).
		Because(p.Runs.Trail(call.Func, call.Syntax, role.Client)...).Related(spawner.At(), "the server owns this spawner").
		Help("do this only if `multiplayer.is_server()`; a client can ask the server with an RPC")
}
