package spawning

import (
	"slices"
	"strings"

	"gdnetlint/internal/api"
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
			"`@onready` initializer likewise overwrites a spawn value on clients; use a plain `var`. " +
			"`set_multiplayer_authority` also goes to all children, so authority over a whole player takes a synchronizer that is meant for the server's state " +
			"with it, and none of the server's changes is ever sent. Hand over only the node that the client drives.",
		Quiet: "A `spawn_function`, an RPC or the node's own start-up sets the value; a synchronizer of the server's carries it; " +
			"the value is the zero that the node has anyway.",
		Example: rule.Example{
			Shared: spawnerScene + scriptedUnitScene + `-- unit.gd --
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
	}, checkSpawnStateLost, model.Ops, model.Tree, model.Runs, model.Wire, model.Taint, model.State)
}

func checkSpawnStateLost(p *pass) {
	checked, reported := map[*project.Scene]bool{}, map[project.Location]bool{}
	for _, spawn := range p.Ops.Spawns() {
		if p.Tree.OwnerOfSpawner(spawn.Spawner) == tree.PeerOwned {
			continue
		}
		checkFirstValues(p, spawn, reported)
		for _, scene := range spawn.Scenes {
			if !checked[scene] {
				checked[scene] = true
				checkOnReadySpawnValues(p, scene)
			}
		}
	}
	checkTakenSynchronizers(p, reported)
}

func checkOnReadySpawnValues(p *pass, scene *project.Scene) {
	class := p.ClassAt(scene.Root())
	if class == nil {
		return
	}
	for _, carried := range p.carriedBy(scene) {
		// In any other mode, the next update mends the value.
		variable := class.Var(carried.Name)
		if carried.Holder != scene.Root() || !carried.Spawn || carried.Mode != netops.Never || variable == nil {
			continue
		}
		if variable.Syntax.Value == nil || resolve.Annotation(variable.Syntax.Annotations, "onready") == nil {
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

// checkFirstValues reports the first value of a spawn that only a client's synchronizer replicates.
func checkFirstValues(p *pass, spawn *netops.Spawn, reported map[project.Location]bool) {
	if spawn.Add != nil && p.Ops.Naming(spawn.Add).Fixed == "1" {
		return
	}
	scenes := lists.Filter(spawn.Scenes, func(scene *project.Scene) bool {
		return slices.ContainsFunc(p.carriedBy(scene), func(carried carried) bool { return p.Tree.PeerOwned(carried.Sync) })
	})
	if len(scenes) == 0 {
		return
	}
	for _, value := range p.firstValues(spawn) {
		for _, scene := range scenes {
			carrier := p.clientsCarrier(scene, value)
			if carrier == nil || p.Runs.SurelyAt(value.Func, value.Syntax, role.Client) {
				continue
			}
			handover := p.earlyHandover(carrier)
			if handover == nil || p.setOnOwner(spawn, scene, carrier) {
				continue
			}
			if name, _, _ := strings.Cut(value.Property, ":"); !reported[value.At()] {
				reported[value.At()] = true
				if sync := p.takenSynchronizer(carrier.Sync); sync != nil {
					reportTaken(p, sync, value.siteAt(), reported)
					return
				}
				p.Report(value.siteAt(), "the server sets `%s` on a node whose synchronizer a client owns, so the value is never sent and the client's replaces it", name).
					Related(value.At(), "it is set here").Related(carrier.At, "`%s` replicates it", carrier.Sync.Label()).
					Related(handover.At(), "the client gets the authority here").
					Help("set it in a `spawn_function`, which every peer runs, or send it to the owner with an RPC")
			}
			return
		}
	}
}

// clientsCarrier returns the entry that replicates a value, if only synchronizers that a client owns have one; otherwise nil.
func (p *pass) clientsCarrier(scene *project.Scene, value firstValue) *carried {
	on := value.on()
	carriers := lists.Filter(p.carriedBy(scene), func(carried carried) bool {
		// Of the result of `spawn()`, only the spawner says which node it is.
		holds := on.Holds(carried.Holder) || len(on.Nodes) == 0 && carried.Holder == scene.Root() && value.onRoot
		return holds && sameState(carried.Name, value.Property)
	})
	if len(carriers) == 0 || slices.ContainsFunc(carriers, func(carried carried) bool { return !p.Tree.PeerOwned(carried.Sync) }) {
		return nil
	}
	_, stored := carriers[0].Holder.Property(stateOf(value.Property))
	_, placed := carriers[0].Holder.Property("transform")
	if value.Property == "position" && flow.LastName(value.Value) == "ZERO" && !stored && !placed {
		return nil
	}
	return &carriers[0]
}

// earlyHandover returns the call that takes a synchronizer from the server before the spawn is sent, or nil.
func (p *pass) earlyHandover(carrier *carried) *netops.SetAuthority {
	for _, handover := range p.Ops.AuthorityCalls() {
		if !handover.Affects(carrier.Sync) || handover.Deferred || p.Flow.AwaitBefore(handover.Func, handover.Syntax) != nil {
			continue
		}
		early := p.Runs.During(handover.Call, api.Start) != nil || p.Ops.InSpawnFunction(handover.Func)
		// An id that is itself the replicated value is another rule's concern.
		fromIt := flow.MentionsName(handover.Func, handover.Args[0], stateOf(carrier.Name))
		if early && !fromIt && p.Runs.PeersAt(handover.Func, handover.Syntax)&role.Server != 0 {
			return handover
		}
	}
	return nil
}

// setOnOwner reports whether the owning client may set a property for itself as a result of a spawn.
func (p *pass) setOnOwner(spawn *netops.Spawn, scene *project.Scene, carrier *carried) bool {
	return slices.ContainsFunc(p.runByClientsAfter(spawn, scene, carrier.Holder), func(fn *resolve.Func) bool {
		return slices.ContainsFunc(fn.Writes, func(write *resolve.Write) bool {
			set, ok := settingOf(write)
			if !ok || !sameState(set.Property, carrier.Name) {
				return false
			}
			return (set.on().Partial || set.on().Holds(carrier.Holder)) && p.Runs.PeersAt(fn, write.Syntax)&role.Client != 0
		})
	})
}

// runByClientsAfter returns the code that a spawn can set off on a client: the node's start, the spawner's function and
// signal, and the RPCs that those or the spawning code send, with the answers to them.
func (p *pass) runByClientsAfter(spawn *netops.Spawn, scene *project.Scene, holder *project.Node) []*resolve.Func {
	starts := slices.Clone(spawn.Spawner.Functions())
	for _, node := range []*project.Node{scene.Root(), holder} {
		for class := range p.ClassAt(node).Lineage() {
			starts = append(starts, lists.Filter(class.Methods, p.Runs.OnStart)...)
		}
	}
	for _, connection := range p.Flow.Connections("spawned") {
		starts = append(starts, connection.Handlers...)
	}
	spawning := p.Flow.Below(0, spawn.Func)
	for _, edge := range p.CallGraph.CallSites(spawn.Func) {
		spawning = append(spawning, edge.From)
	}
	for {
		run, known := p.Flow.Below(0, starts...), len(starts)
		senders := lists.SetOf(slices.Concat(run, spawning))
		for _, send := range lists.Filter(p.Ops.Sends(), func(send *netops.Send) bool { return senders[send.Func] }) {
			for _, rpc := range p.Wire.PossibleReceivers(send) {
				if rpc.Func != spawn.Func {
					starts = lists.AppendNew(starts, rpc.Func)
				}
			}
		}
		if len(starts) == known {
			return run
		}
	}
}
