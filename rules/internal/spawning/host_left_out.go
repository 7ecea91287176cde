package spawning

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/taint"
	"gdnetlint/rules/internal/rule"
)

func hostLeftOut() *rule.Rule {
	const startsMatch = `-- main.gd --
extends Node

const UNIT := preload("res://unit.tscn")

func _input(event: InputEvent) -> void:
	if not multiplayer.is_server() or not event.is_action_pressed("ui_accept"):
		return
`
	const addsPlayer = `	for id in multiplayer.get_peers():
		add_player(id)

func add_player(id: int) -> void:
	var unit := UNIT.instantiate()
	unit.name = str(id)
	$Units.add_child(unit)
`
	return rule.Define(rule.Rule{
		Name: "host-left-out", Topic: rule.TopicSpawners, Severity: finding.Warning,
		Summary: "Players are spawned for `get_peers()`, and a playing host gets none",
		Harm: "`get_peers()` lists the other peers, never the one that asks. A host that spawns a player for each of them has none of its own, " +
			"and Godot prints nothing. Spawn one for the id 1 too. It is a warning if the host records itself among the players, or `host_plays` is set. " +
			"Otherwise it is a note, since a button may start a server that only watches.",
		Quiet: "A player is also made for the id 1, for the peer's own id or for an id that is not known; a scene holds one; " +
			"no key or button starts the server; `host_plays` is false.",
		Example: rule.Example{
			Shared: netAutoloaded + spawnerScene + unitScene + `-- net.gd --
extends Node

var names := {}

func _unhandled_key_input(_event: InputEvent) -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000) == OK:
		multiplayer.multiplayer_peer = peer
		names[1] = "Host"

func join() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client("localhost", 7000) == OK:
		multiplayer.multiplayer_peer = peer

@rpc("any_peer")
func introduce() -> void:
	names[multiplayer.get_remote_sender_id()] = "Guest"
`,
			Bad:  startsMatch + addsPlayer,
			Good: startsMatch + "\tadd_player(1)\n" + addsPlayer,
		},
	}, checkHostLeftOut, model.Ops, model.Tree, model.Runs, model.Taint)
}

func checkHostLeftOut(p *pass) {
	if len(p.Ops.Spawners()) == 0 || len(p.Calls("get_peers")) == 0 || !p.Tree.HostsAndJoins() {
		return
	}
	told := p.Runs.HostPlays
	if told != nil && !*told || told == nil && !p.Runs.StartedByPlayer() {
		return
	}
	uses := p.usesOfOtherIDs()
	spawns := p.playerSpawns(uses)
	if len(spawns) == 0 || p.madeOtherwise(spawns) {
		return
	}
	listing, spawn := p.listingForClientsOnly(spawns, uses)
	if listing == nil {
		return
	}
	found := p.Report(listing.At(), "players are spawned for `get_peers()`, which does not list the host, so a playing host gets no `%s`", spawn.Scenes[0].Res).
		Related(spawn.At(), "they are spawned here").
		Help("spawn one for the id 1 too; if the server never plays, set `host_plays = false`")
	if enrolled := p.hostEnrolled(); enrolled != nil {
		found.Because(enrolled)
	} else if told == nil {
		found.Severity(finding.Note)
	}
}

func (p *pass) isPlayer(scene *project.Scene) bool { return p.Runs.PerPlayer(scene) != nil }

// usesOfOtherIDs returns where the ids of other peers go.
func (p *pass) usesOfOtherIDs() []*taint.Use {
	var ids []taint.Start
	for _, call := range slices.Concat(p.Calls("get_peers"), p.Runs.SenderReads()) {
		ids = append(ids, taint.FromCall(call))
	}
	for _, use := range p.Runs.AnnouncedIDs("peer_connected") {
		ids = append(ids, taint.FromExpr(use))
	}
	return p.Taint.Trace(taint.Search{}).Uses(ids...)
}

// playerSpawns returns the spawns of the scenes that there is one of for each player, or that are named after a peer.
func (p *pass) playerSpawns(idUses []*taint.Use) []*netops.Spawn {
	namings := lists.Filter(idUses, func(use *taint.Use) bool {
		return use.Kind == taint.Stored && use.Write != nil && use.Write.Name == "name"
	})
	return lists.Filter(p.Ops.Spawns(), func(spawn *netops.Spawn) bool {
		return slices.ContainsFunc(spawn.Scenes, func(scene *project.Scene) bool {
			return p.isPlayer(scene) || slices.ContainsFunc(namings, func(use *taint.Use) bool { return use.Write.On().Holds(scene.Root()) })
		})
	})
}

// madeOtherwise reports whether a player can come into the game by anything but the spawns.
func (p *pass) madeOtherwise(spawns []*netops.Spawn) bool {
	other := func(call *resolve.Call) bool {
		return !slices.ContainsFunc(spawns, func(spawn *netops.Spawn) bool { return spawn.Call == call })
	}
	return slices.ContainsFunc(p.Scenes, func(scene *project.Scene) bool {
		player := p.isPlayer(scene) || slices.Contains(spawns[0].Scenes, scene)
		return player && (len(scene.Instances) > 0 || slices.ContainsFunc(p.Ops.AddsOf(scene), func(add *netops.Add) bool { return other(add.Call) }))
	}) || slices.ContainsFunc(p.Calls("add_child"), func(call *resolve.Call) bool {
		return spawns[0].Spawner.Watches(call.On()) && call.Arg(0).Partial && other(call)
	})
}

// listingForClientsOnly returns a call of `get_peers()` and the spawn that it feeds, if none of the spawns can be for the host.
func (p *pass) listingForClientsOnly(spawns []*netops.Spawn, uses []*taint.Use) (listing *resolve.Call, fed *netops.Spawn) {
	var others []taint.Origin
	for _, spawn := range spawns {
		given := lists.Filter(uses, givenTo(spawn))
		if len(given) == 0 {
			return nil, nil
		}
		for _, use := range given {
			for _, origin := range p.Taint.Origins(resolve.Expr{Func: use.Func, Syntax: use.Read}, 0) {
				if origin.Edge == nil && listsPeers(origin.Expr) {
					listing, fed = flow.CallIn(origin.Func, origin.Syntax), spawn
				} else if p.mayBeHostID(origin) {
					others = append(others, origin)
				}
			}
		}
	}
	if listing == nil || slices.ContainsFunc(others, func(origin taint.Origin) bool { return !p.announcedTooEarly(origin, listing, spawns) }) {
		return nil, nil
	}
	return listing, fed
}

// givenTo picks the uses by which a value becomes the data, the name or a property of a spawned node.
func givenTo(spawn *netops.Spawn) func(*taint.Use) bool {
	writes := spawn.WritesTo()
	return func(use *taint.Use) bool {
		if spawn.Add == nil {
			return use.Call == spawn.Call
		}
		if use.Call != nil && use.Func == spawn.Func && use.Call.Receiver != nil {
			return flow.SameVariable(use.Func, use.Call.Receiver, spawn.Args[0])
		}
		return use.Kind == taint.Stored && slices.Contains(writes, use.Write)
	}
}

// mayBeHostID reports whether nothing rules out that an origin is the server's id.
func (p *pass) mayBeHostID(origin taint.Origin) bool {
	switch {
	case origin.Edge != nil:
		return origin.Edge.Trigger != api.Join
	case p.API.Does(origin.Call(), api.ReadsSender):
		rpc := p.Ops.RPCOf(origin.Func)
		return rpc == nil || rpc.CallLocal || len(p.CallGraph.Callers(origin.Func)) > 0
	case origin.Constant():
		return origin.Value().Const == int64(1) || origin.Value().Const == "1"
	}
	return true
}

// announcedTooEarly reports whether an id gets to the spawns only by a signal that is emitted as the server starts, and connected beside
// the listing of the peers. Code that lists the peers which are there already runs later than that.
func (p *pass) announcedTooEarly(id taint.Origin, listing *resolve.Call, spawns []*netops.Spawn) bool {
	if id.Edge != nil || !p.Runs.StartsServer(id.Func) || slices.Contains(p.Flow.Below(0, id.Func), listing.Func) || p.Ops.Starts(listing.Func) {
		return false
	}
	unheard := func(use *taint.Use) bool {
		if use.Call == nil {
			return false
		}
		emission := flow.EmissionAt(use.Call)
		return emission != nil && slices.ContainsFunc(p.Flow.Hub(emission.Signal).Connections(), func(connection *flow.Connection) bool {
			return connection.Call != nil && connection.Call.Func == listing.Func
		})
	}
	uses := p.Taint.Trace(taint.Search{Stops: unheard}).Uses(taint.FromExpr(id.Expr))
	return !p.Runs.NoPeerYet(listing.Func, listing.Syntax) &&
		!slices.ContainsFunc(spawns, func(spawn *netops.Spawn) bool { return slices.ContainsFunc(uses, givenTo(spawn)) })
}

// hostEnrolled returns where the host puts its own id among those of the peers that join, or nil.
func (p *pass) hostEnrolled() *flow.Evidence {
	seen := map[*resolve.Var]bool{}
	for _, enrolment := range p.Taint.Enrolments() {
		if seen[enrolment.Roster] {
			continue
		}
		seen[enrolment.Roster] = true
		writes, _ := enrolment.Roster.Writes()
		for _, write := range lists.Filter(writes, func(write *resolve.Write) bool { return write.Key != nil }) {
			for _, origin := range p.Taint.Origins(resolve.Expr{Func: write.Func, Syntax: write.Key}, taint.Kept|taint.Contained|taint.Computed) {
				if origin.Edge == nil && (origin.Value().Const == int64(1) || p.Ops.IsOwnID(origin.Expr) && p.Ops.Starts(origin.Func)) {
					return &flow.Evidence{At: origin.At(), Says: "the host counts itself among the players of `" + enrolment.Roster.Name + "` here"}
				}
			}
		}
	}
	return nil
}
