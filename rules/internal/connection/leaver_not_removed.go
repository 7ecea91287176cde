package connection

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/export"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func leaverNotRemoved() *rule.Rule {
	const lobby = `-- lobby.gd --
extends Node

var players := {}

func _ready() -> void:
	multiplayer.peer_connected.connect(on_joined)
	multiplayer.peer_disconnected.connect(on_left)

func list_players() -> void:
	for id in players:
		print("Playing: ", id)

func on_joined(id: int) -> void:
	players[id] = "Guest"

func on_left(id: int) -> void:
	print(id, " has left")
`
	return rule.Define(rule.Rule{
		Name: "leaver-not-removed", Topic: rule.TopicConnection, Severity: finding.Warning,
		Summary: "A peer's entry or node stays when the peer leaves",
		Harm: "The game handles `peer_disconnected`, but does not take out what it made for the peer. The leaver stays in lists and counts, " +
			"a wait for everyone never ends, and its player stands in the world. Erase the entry, or free the node, in the handler. " +
			"A side table, such as a tally of one round, is a note, and only if its entries are counted. A list is taken for one if the leaver is erased from another, " +
			"or the game empties it within a session.",
		Quiet: "Nothing goes through the entries or counts them; the handler marks the entry, as for reconnecting, or ends the match; " +
			"a timer or a frame removes entries; only an addon handles `peer_disconnected`, or nothing does, which is for `missing-disconnect-handler`.",
		Example: rule.Example{Bad: lobby, Good: lobby + "\tplayers.erase(id)\n"},
	}, checkLeaverNotRemoved, model.Ops, model.Runs, model.Taint)
}

// leaving is what a game does when a peer leaves.
type leaving struct {
	*pass
	handler *resolve.Func
	// onLeave leads from the signal, and upkeep also from whatever else may notice that a peer has gone.
	onLeave, upkeep *flow.Paths
	ends            lazy.Value[bool]
}

func checkLeaverNotRemoved(p *pass) {
	handlers := lists.Filter(p.Ops.HandlersOf("peer_disconnected"), func(fn *resolve.Func) bool {
		return !flow.IsTestOrEditorCode(fn) && !export.InAddon(fn.Class.Script)
	})
	if len(handlers) == 0 {
		return
	}
	l := &leaving{
		pass: p, handler: handlers[0], onLeave: p.CallGraph.Paths(flow.Search{From: api.Leave}),
		upkeep: p.CallGraph.Paths(flow.Search{
			From:   api.Leave | api.Tick | api.Timer | api.ExitTree | api.Replicated | api.Engine | api.Unknown,
			Starts: func(edge *flow.Edge) bool { return edge.Kind != flow.Uncalled },
		}),
	}
	l.checkRosters()
	l.checkPlayers()
}

func (l *leaving) checkRosters() {
	seen := map[*resolve.Var]bool{}
	for _, enrolment := range l.Taint.Enrolments() {
		roster := enrolment.Roster
		if seen[roster] {
			continue
		}
		seen[roster] = true
		reads := l.Taint.Mentioning(roster)
		listing := slices.IndexFunc(reads, goesThrough)
		if listing < 0 || slices.ContainsFunc(reads, l.tendsEntry) || l.rebuilt(roster) || l.erasesFromUnknown() || l.ends.Get(l.endsMatch) {
			continue
		}
		// A leftover in a side table does harm only where it is counted.
		tally := l.isTally(reads)
		if tally {
			if listing = slices.IndexFunc(reads, counts); listing < 0 {
				continue
			}
		}
		handler := l.handlerIn(roster.Func.Class)
		found := l.Report(handler.At(), "a peer that leaves is never taken out of `%s`, so it is still counted among those who are there", roster.Name).
			Related(enrolment.At(), "each peer is put in here").Related(reads[listing].At(), "this still finds the leaver").
			Help("erase the peer's id from `%s` when it leaves", roster.Name)
		if tally {
			found.Severity(finding.Note)
		}
	}
}

// methodOn returns the call that is made on an expression, or nil.
func methodOn(read resolve.Expr) *resolve.Call {
	if selector, ok := read.Func.Parent(read.Syntax).(*parser.Selector); ok && selector.X == read.Syntax {
		return flow.CallAt(read.Func, read.Func.Parent(selector))
	}
	return nil
}

// counts reports whether a read of a container asks how many entries it has, or whether all of them agree.
func counts(read resolve.Expr) bool {
	call := methodOn(read)
	if call == nil {
		call = flow.CallAt(read.Func, read.Func.Parent(read.Syntax))
		return call != nil && call.Name == "len"
	}
	if call.Name == "values" || call.Name == "keys" {
		return counts(resolve.Expr{Func: call.Func, Syntax: call.Syntax})
	}
	return call.Name == "size" || call.Name == "all"
}

// goesThrough reports whether a read of a container is of all its entries, or of their number.
func goesThrough(read resolve.Expr) bool {
	if call := methodOn(read); call != nil {
		return slices.Contains([]string{"size", "keys", "values", "all", "any", "map", "filter", "pick_random"}, call.Name)
	}
	_, loops := read.Func.Parent(read.Syntax).(*parser.For)
	return loops || counts(read)
}

func removes(call *resolve.Call) bool {
	return slices.Contains([]string{"erase", "remove_at", "pop_at", "pop_front", "pop_back", "assign"}, call.Name)
}

// tendsEntry reports whether a read of a roster removes a leaver's entry, or changes it.
func (l *leaving) tendsEntry(read resolve.Expr) bool {
	fn := read.Func
	if call := methodOn(read); call != nil && removes(call) {
		return l.upkeep.Enter(fn)
	} else if call != nil && call.Name == "clear" {
		return l.onLeave.Enter(fn)
	}
	return slices.ContainsFunc(fn.Writes, func(write *resolve.Write) bool {
		target := write.Syntax
		if assign, ok := target.(*parser.Assign); ok {
			target = assign.Target
		}
		isRead := func(part resolve.Expr) bool { return part == read }
		expr, ok := target.(parser.Expr)
		return ok && expr != read.Syntax && fn.LocalIn(expr) == nil && flow.Contains(fn, expr, isRead)
	}) && l.onLeave.Enter(fn)
}

// rebuilt reports whether a roster is replaced when a peer leaves. A copy that an RPC brings is no better than the sender's own.
func (l *leaving) rebuilt(roster *resolve.Var) bool {
	writes, _ := roster.Writes()
	return slices.ContainsFunc(writes, func(write *resolve.Write) bool {
		copied := write.Key == nil && l.Ops.RPCOf(write.Func) != nil && l.Ops.Serves()
		return !copied && l.onLeave.Enter(write.Func)
	})
}

// erasesFromUnknown reports whether a leaver is erased from a container that may be any: `for table in tables: table.erase(id)`.
func (l *leaving) erasesFromUnknown() bool {
	return slices.ContainsFunc(l.Calls("erase"), func(call *resolve.Call) bool {
		if _, element := call.Receiver.(*parser.Index); element || call.Receiver == nil {
			return false
		}
		container := call.Func.Variable(call.Receiver)
		return (container == nil || !container.Member) && l.onLeave.Enter(call.Func)
	})
}

// isTally reports whether a roster is not the game's list of players: it is emptied within a session, or the leaver is erased from another.
func (l *leaving) isTally(reads []resolve.Expr) bool {
	return slices.ContainsFunc(reads, func(read resolve.Expr) bool {
		call := methodOn(read)
		return call != nil && call.Name == "clear" && !l.Ops.EndsSession(call.Func)
	}) || slices.ContainsFunc(l.Calls("erase"), func(call *resolve.Call) bool { return l.onLeave.Enter(call.Func) })
}

// endsMatch reports whether a peer's leaving can end the match for the rest.
func (l *leaving) endsMatch() bool {
	ends := slices.Concat(l.API.Calls(l.Program, api.ChangesScene, api.ReloadsScene, api.UnloadsScene), l.Calls("quit"), l.Ops.Closes())
	paths := l.CallGraph.Paths(flow.Search{From: api.Leave, Through: l.Flow.Unguarded(testsForServerID)})
	return slices.ContainsFunc(ends, func(call *resolve.Call) bool { return paths.Reach(call.Func, call.Syntax) }) ||
		slices.ContainsFunc(l.Ops.PeerAssignments(), func(write *resolve.Write) bool { return paths.Reach(write.Func, write.Syntax) })
}

// testsForServerID reads `if id == 1`, under which it is the server that has left.
func testsForServerID(fn *resolve.Func, test *flow.Test) bool {
	comparison, ok := test.Cond.(*parser.Binary)
	return ok && (comparison.Op == "==" && test.Holds || comparison.Op == "!=" && !test.Holds) &&
		fn.LocalIn(comparison.X) != nil && fn.Eval(comparison.Y).Const == int64(1)
}

// handlerIn returns a class's own handler of leaving, or else the game's first.
func (l *leaving) handlerIn(class *resolve.Class) *resolve.Func {
	for _, handler := range l.Ops.HandlersOf("peer_disconnected") {
		if handler.Class.Related(class) {
			return handler
		}
	}
	return l.handler
}

func (l *leaving) checkPlayers() {
	onJoin := l.CallGraph.Paths(flow.Search{From: api.Join, Avoid: flow.Unsure})
	for _, scene := range l.Scenes {
		if l.Runs.PerPlayer(scene) == nil {
			continue
		}
		makers := l.makersOf(scene)
		made := slices.IndexFunc(makers, func(call *resolve.Call) bool {
			return l.Ops.AuthorityFromName(scene) != nil || onJoin.Reach(call.Func, call.Syntax)
		})
		if made < 0 || l.mayFree(scene.Root()) || l.ends.Get(l.endsMatch) {
			continue
		}
		l.Report(l.handlerIn(makers[made].Func.Class).At(), "the `%s` of a peer that leaves is never freed, so it stays in the game", scene.Res).
			Related(makers[made].At(), "one is made here for each peer").
			Help("free the peer's node when it leaves")
		return
	}
}

// picksByID reports whether a function may be told a peer's id, or asks who is still there.
func picksByID(fn *resolve.Func) bool {
	return slices.ContainsFunc(fn.Params, func(param *resolve.Var) bool {
		return fn.Name != "_notification" && slices.Contains([]string{"", "int"}, param.Declared().Name)
	}) || slices.ContainsFunc(fn.Calls, func(call *resolve.Call) bool { return call.Name == "get_peers" })
}

// mayRunOnLeave reports whether a callable of the engine is handed on when a peer leaves, or is connected to a signal that may tell of it.
func (l *leaving) mayRunOnLeave(callable resolve.Expr) bool {
	return l.onLeave.Enter(callable.Func) || slices.ContainsFunc(l.CallGraph.Uses(callable), func(edge *flow.Edge) bool {
		return edge.Kind == flow.Handled || edge.Trigger&(api.Leave|api.Unknown) != 0
	})
}

func (l *leaving) makersOf(scene *project.Scene) (calls []*resolve.Call) {
	for _, add := range l.Ops.AddsOf(scene) {
		calls = append(calls, add.Call)
	}
	for _, spawn := range lists.Filter(l.Ops.Spawns(), func(spawn *netops.Spawn) bool { return spawn.Add == nil && slices.Contains(spawn.Scenes, scene) }) {
		calls = append(calls, spawn.Call)
	}
	return calls
}

// freedBy returns the node that a call takes out of the game, or nil.
func (l *leaving) freedBy(call *resolve.Call) *resolve.Value {
	switch l.API.Call(call).Does {
	case api.FreesNode:
		return call.On()
	case api.RemovesChild:
		return call.Arg(0)
	}
	return nil
}

// mayFree reports whether a player's node may be freed, or marked as left behind, once its peer has gone.
func (l *leaving) mayFree(player *project.Node) bool {
	class := l.ClassAt(player)
	return slices.ContainsFunc(l.API.Calls(l.Program, api.FreesNode, api.RemovesChild), func(call *resolve.Call) bool {
		node := l.freedBy(call)
		// Whatever is no control may be the level that holds the players.
		return (node.Holds(player) || !node.Is("Control")) && l.onLeave.Enter(call.Func) ||
			(node.Partial || node.Holds(player)) && !node.Self && picksByID(call.Func) && l.upkeep.Enter(call.Func)
	}) || slices.ContainsFunc(l.References("queue_free"), l.mayRunOnLeave) || class != nil && slices.ContainsFunc(class.Methods, l.onLeave.Enter) ||
		slices.ContainsFunc(l.Ops.AuthorityCalls(), func(handover *netops.SetAuthority) bool { return handover.ToServer && l.onLeave.Enter(handover.Func) })
}
