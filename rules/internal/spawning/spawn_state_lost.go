package spawning

import (
	"slices"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/tree"
	"gdnetlint/rules/internal/rule"
)

func spawnStateLost() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "spawn-state-lost", Topic: rule.TopicSpawners, Severity: finding.Warning,
		Summary: "A value that the server gives a spawned node is lost on clients",
		Harm: "The server sends spawn state only for synchronizers that it owns. If a client owns the synchronizer, the value is never sent, and the " +
			"client's default then replaces it: the player starts at the origin. Set the value in a `spawn_function`, which every peer runs. An " +
			"`@onready` initializer likewise overwrites a spawn value on clients; use a plain `var`.",
		Quiet: "A `spawn_function`, an RPC or the node's own start-up sets the value; a synchronizer of the server's carries it.",
		Example: rule.Example{
			Shared: `-- main.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://main.gd" id="1"]

[node name="Main" type="Node"]
script = ExtResource("1")

[node name="Units" type="Node" parent="."]

[node name="Spawner" type="MultiplayerSpawner" parent="."]
_spawnable_scenes = PackedStringArray("res://unit.tscn")
spawn_path = NodePath("../Units")
-- unit.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://unit.gd" id="1"]

[sub_resource type="SceneReplicationConfig" id="1"]
properties/0/path = NodePath(".:position")

[node name="Unit" type="Node2D"]
script = ExtResource("1")

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("1")
-- unit.gd --
extends Node2D

func _enter_tree() -> void:
	set_multiplayer_authority(name.to_int())
`,
			Bad: `-- main.gd --
extends Node

const UNIT := preload("res://unit.tscn")

func _ready() -> void:
	multiplayer.peer_connected.connect(add_unit)

func add_unit(id: int) -> void:
	if multiplayer.is_server():
		var unit := UNIT.instantiate()
		unit.name = str(id)
		unit.position = Vector2(90, 40)
		$Units.add_child(unit)
`,
			Good: `-- main.gd --
extends Node

const UNIT := preload("res://unit.tscn")

func _ready() -> void:
	multiplayer.peer_connected.connect(add_unit)
	$Spawner.spawn_function = make

func add_unit(id: int) -> void:
	if multiplayer.is_server():
		$Spawner.spawn(id)

func make(id: int) -> Node:
	var unit := UNIT.instantiate()
	unit.name = str(id)
	unit.position = Vector2(90, 40)
	return unit
`,
		},
	}, checkSpawnStateLost, model.Ops, model.Tree, model.Runs, model.Wire)
}

func checkSpawnStateLost(p *pass) {
	checked := map[*project.Scene]bool{}
	for _, spawn := range p.Ops.Spawns() {
		if p.Tree.OwnerOfSpawner(spawn.Spawner) == tree.PeerOwned {
			continue
		}
		for _, write := range spawn.WritesTo() {
			if carried, handover := p.unsent(spawn, write); carried != nil {
				p.Report(write.At(), "the server sets `%s` on a node whose synchronizer a client owns, so the value is never sent and the client's replaces it", write.Name).
					Related(carried.At, "`%s` replicates it", carried.Sync.Label()).Related(handover.At(), "the client gets the authority here").
					Help("set it in a `spawn_function`, which every peer runs, or send it to the owner with an RPC")
				break
			}
		}
		for _, scene := range spawn.Scenes {
			if !checked[scene] {
				checked[scene] = true
				checkOnReadySpawnValues(p, scene)
			}
		}
	}
}

func checkOnReadySpawnValues(p *pass, scene *project.Scene) {
	class := p.ClassAt(scene.Root())
	if class == nil {
		return
	}
	for _, carried := range p.carriedBy(scene) {
		// In any other mode, the next update mends the value.
		variable := class.Var(carried.Name)
		if !carried.Spawn || carried.Mode != netops.Never || variable == nil || resolve.Annotation(variable.Syntax.Annotations, "onready") == nil || variable.Syntax.Value == nil {
			continue
		}
		if writes, _ := variable.Writes(); len(writes) > 0 || slices.ContainsFunc(variable.Func.CallsWithin(variable.Syntax), drawsAtRandom) {
			p.Report(variable.Func.Locate(variable.Ident), "`@onready` overwrites the value of `%s` that clients get with the spawn", carried.Name).
				Related(carried.At, "it is sent only with the spawn").Help("remove `@onready`, and set the first value on the server only")
		}
	}
}

func drawsAtRandom(call *resolve.Call) bool {
	return call.Name == "pick_random" || call.Receiver == nil && strings.HasPrefix(call.Name, "rand")
}

// sameState reports whether two properties hold one piece of state, as position and global_transform do.
func sameState(a, b string) bool {
	plain := func(name string) string {
		name, _, _ = strings.Cut(strings.TrimPrefix(name, "global_"), ":")
		return strings.TrimSuffix(name, "_degrees")
	}
	a, b = plain(a), plain(b)
	placing := func(name string) bool { return name == "position" || name == "rotation" }
	return a == b || a == "transform" && placing(b) || b == "transform" && placing(a)
}

// unsent returns the client's synchronizer that keeps a value which the server sets on a new node from being sent, and the handover that makes it the client's.
func (p *pass) unsent(spawn *netops.Spawn, write *resolve.Write) (*carried, *netops.SetAuthority) {
	if p.Runs.SurelyAt(write.Func, write.Syntax, role.Client) {
		return nil, nil
	}
	if spawn.Add != nil && p.Ops.Naming(spawn.Add).Fixed == "1" {
		return nil, nil
	}
	for _, scene := range spawn.Scenes {
		carriers := lists.Filter(p.carriedBy(scene), func(carried carried) bool { return sameState(carried.Name, write.Name) })
		if len(carriers) == 0 || slices.ContainsFunc(carriers, func(carried carried) bool { return p.Tree.OwnerOf(carried.Sync) != tree.PeerOwned }) || p.toldOtherwise(spawn, scene, write) {
			continue
		}
		for _, handover := range p.Ops.AuthorityCalls() {
			early := !handover.Deferred && (p.Runs.OnStart(handover.Func) || p.Ops.InSpawnFunction(handover.Func)) && p.Flow.AwaitBefore(handover.Func, handover.Syntax) == nil
			fromIt := flow.Contains(handover.Func, handover.Args[0], func(part resolve.Expr) bool { return flow.LastName(part.Syntax) == write.Name })
			if early && !fromIt && handover.Affects(carriers[0].Sync) && p.Runs.PeersAt(handover.Func, handover.Syntax)&role.Server != 0 {
				return &carriers[0], handover
			}
		}
	}
	return nil, nil
}

// toldOtherwise reports whether the owner may get a value by another way: it sets it as it starts, or an RPC that follows the spawn does.
func (p *pass) toldOtherwise(spawn *netops.Spawn, scene *project.Scene, write *resolve.Write) bool {
	var starts []*resolve.Func
	if class := p.ClassAt(scene.Root()); class != nil {
		starts = lists.Filter([]*resolve.Func{class.Method("_ready"), class.Method("_enter_tree")}, func(fn *resolve.Func) bool { return fn != nil })
	}
	senders := p.Flow.RunFrom(append(slices.Clone(starts), spawn.Func)...)
	for _, entry := range p.CallGraph.CallSites(spawn.Func) {
		senders = append(senders, entry.From)
	}
	for range 2 { // A request, and its answer.
		for _, send := range p.Ops.Sends() {
			if slices.Contains(senders, send.Func) {
				for _, rpc := range p.Wire.PossibleReceivers(send) {
					if rpc.Func != spawn.Func {
						starts, senders = append(starts, rpc.Func), append(senders, rpc.Func)
					}
				}
			}
		}
	}
	for _, connection := range p.Flow.Connections("spawned") {
		starts = append(starts, connection.Handlers...)
	}
	return slices.ContainsFunc(p.Flow.RunFrom(append(starts, spawn.Spawner.Functions()...)...), func(fn *resolve.Func) bool {
		return slices.ContainsFunc(fn.Writes, func(other *resolve.Write) bool {
			return other != write && other.Local == nil && sameState(other.Name, write.Name) && (other.On().Partial || other.On().Holds(scene.Root()))
		})
	})
}
