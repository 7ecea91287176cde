package connection

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/state"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func lateJoinerState() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "late-joiner-state", Topic: rule.TopicConnection, Severity: finding.Note,
		Summary: "Lasting state changes only by a broadcast RPC, which a later peer never gets",
		Harm: "An RPC reaches the peers that are there when it is sent. Someone who joins later sees the first value: a closed door that is open for everyone else. " +
			"Nor does a later peer get a node that such an RPC has made. Replicate the variable with a MultiplayerSynchronizer and the node with a " +
			"MultiplayerSpawner, or send them to each newcomer.",
		Quiet: "A synchronizer has the variable; the script sends an RPC to single peers, or sends one when a peer joins; the value is sent or changed every frame; " +
			"a timer, an animation or a tween puts it back; it is worked out anew before each use; the RPC frees the node; " +
			"leaving an area takes it back; it counts through a list; the node that is made frees itself, or is an effect; " +
			"the game takes one client, sets `refuse_new_connections`, or starts its matches by changing everyone's scene.",
		Example: rule.Example{
			Shared: `-- net.gd --
extends Node

func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000) == OK:
		multiplayer.multiplayer_peer = peer

func join() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client("localhost", 7000) == OK:
		multiplayer.multiplayer_peer = peer
`,
			Bad: `-- door.gd --
extends Node

var is_open := false

func open() -> void:
	set_open.rpc(true)

@rpc("call_local", "reliable")
func set_open(value: bool) -> void:
	is_open = value
`,
			Good: `-- door.gd --
extends Node

var is_open := false

func _ready() -> void:
	multiplayer.peer_connected.connect(catch_up)

func catch_up(id: int) -> void:
	if multiplayer.is_server():
		set_open.rpc_id(id, is_open)

func open() -> void:
	set_open.rpc(true)

@rpc("call_local", "reliable")
func set_open(value: bool) -> void:
	is_open = value
`,
		},
	}, checkLateJoinerState, model.Ops, model.Pairing, model.Runs, model.State)
}

func checkLateJoinerState(p *pass) {
	if !p.admitsLatecomers() {
		return
	}
	var catchesUp lazy.Map[*resolve.Class, bool]
	greeters := p.greeters()
	lasting := p.lastingState()
	var classes []*resolve.Class
	first := map[*resolve.Class]broadcastWrite{}
	for _, rpc := range p.Ops.RPCs() {
		class := rpc.Func.Class
		known, has := first[class]
		if known.plain || !p.announcesChange(rpc) || catchesUp.Get(class, func() bool { return p.catchesUp(class, greeters) }) {
			continue
		}
		found := lasting.writeBy(rpc)
		if found.write != nil && !has {
			classes = append(classes, class)
		}
		if found.write != nil && (!has || found.plain) {
			first[class] = found
		}
	}
	p.reportBroadcastNodes(greeters)
	for _, class := range classes {
		rpc, write := first[class].rpc, first[class].write
		p.Report(rpc.Func.At(), "`%s` reaches other peers only by a broadcast of `%s`, so a peer that joins later keeps the first value", write.Name, rpc.Name).
			Related(write.At(), "it changes here").
			Related(p.Ops.SendsOf(class, rpc.Name)[0].At(), "it is sent to the peers that are there now").
			Help("add `%s` to a MultiplayerSynchronizer, or send it to each newcomer on `peer_connected`", write.Name)
	}
}

// broadcastWrite is a change of state by an RPC. A script gets one note, about a plain one if it has any: one that involves no helper.
type broadcastWrite struct {
	rpc   *netops.RPC
	write *resolve.Write
	plain bool
}

func (p *pass) writtenInPlainSight(member *resolve.Var) bool {
	writes, _ := member.Writes()
	return !slices.ContainsFunc(writes, func(write *resolve.Write) bool { return p.Ops.RPCOf(write.Func) == nil && !p.Runs.OnStart(write.Func) })
}

// announcesChange reports whether an RPC is only ever broadcast, now and then, and is meant to arrive.
func (p *pass) announcesChange(rpc *netops.RPC) bool {
	mayBeLost := rpc.Transfer == "unreliable_ordered" || rpc.Transfer != "reliable" && !rpc.CallLocal
	if mayBeLost || len(rpc.Func.Awaits) > 0 || flow.IsTestOrEditorCode(rpc.Func) {
		return false
	}
	sends := p.Ops.SendsOf(rpc.Func.Class, rpc.Name)
	return len(sends) > 0 && !slices.ContainsFunc(sends, func(send *netops.Send) bool { return send.Targeted || p.recurs(send) })
}

// recurs reports whether a send comes again by itself, or undoes an earlier one after a wait.
func (p *pass) recurs(send *netops.Send) bool {
	delayed := p.Flow.AwaitBefore(send.Func, send.Syntax) != nil || p.afterDelay(send.Func)
	undoes := delayed && len(p.Ops.SendsNamed(send.Method)) > 1
	rpc := p.Ops.Delivery(send)
	lossy := rpc != nil && rpc.Transfer != "reliable"
	return undoes || p.onLeavingArea(send.Func) || p.Runs.EveryFrame(send.Func, send.Syntax) != nil || lossy && p.Runs.Streams(send) || p.answersEveryFrame(send)
}

func (p *pass) onLeavingArea(fn *resolve.Func) bool {
	return slices.ContainsFunc(p.CallGraph.Into(fn), func(edge *flow.Edge) bool {
		return edge.Connection != nil && (edge.Connection.Name == "body_exited" || edge.Connection.Name == "area_exited")
	})
}

// answersEveryFrame reports whether a send is the unconditional reply to an RPC that comes on every frame.
func (p *pass) answersEveryFrame(send *netops.Send) bool {
	asked := p.Ops.RPCOf(send.Func)
	return asked != nil && p.Runs.OnlyRoleTests(send.Func, send.Syntax) &&
		slices.ContainsFunc(p.Ops.SendsOf(asked.Func.Class, asked.Name), func(ask *netops.Send) bool { return p.Runs.EveryFrame(ask.Func, ask.Syntax) != nil })
}

// lastingState finds the writes that change state on clients for good.
type lastingState struct {
	*pass
	// local leads to a write by other ways than an RPC or the node's start.
	local *flow.Paths
	// passing says whether a send that recurs, or with passingKey.undone one that comes after a wait, leads to a vertex.
	passing             *flow.Solver[passingKey, bool]
	nearest             *flow.Nearest[flow.Vertex]
	byRPC, inPlainSight lazy.Map[*resolve.Var, bool]
}

type passingKey struct {
	flow.Vertex
	undone bool
}

func (p *pass) lastingState() *lastingState {
	l := &lastingState{pass: p}
	l.local = p.CallGraph.Paths(flow.Search{
		From: api.AnyTrigger &^ (api.Start | api.RPC), Avoid: flow.Remote,
		Through: func(fn *resolve.Func, _ parser.Node) bool { return p.Ops.RPCOf(fn) == nil },
	})
	l.passing = flow.NewBoolSolver(l.solvePassing)
	l.nearest = flow.NewNearest(l.helpersOf, func(at flow.Vertex) bool { return at.Func != nil && slices.ContainsFunc(at.Func.Writes, l.lasts) })
	return l
}

func (l *lastingState) helpersOf(from flow.Vertex) (helpers []flow.Vertex) {
	for _, edge := range l.Flow.Out(from) {
		if l.Flow.Admits(edge, flow.Later|flow.Awaited|flow.OtherObject) {
			helpers = append(helpers, edge.To)
		}
	}
	return helpers
}

// writeBy returns a lasting write of an RPC or a helper of its node: a plain one, or else the nearest. Its write is nil if there is none.
func (l *lastingState) writeBy(rpc *netops.RPC) broadcastWrite {
	way := l.nearest.From(flow.Vertex{Func: rpc.Func})
	if way == nil {
		return broadcastWrite{}
	}
	writes := lists.Filter(way[len(way)-1].Func.Writes, l.lasts)
	for _, write := range writes {
		member := flow.Written(write)
		if write.Func == rpc.Func && l.inPlainSight.Get(member, func() bool { return l.writtenInPlainSight(member) }) {
			return broadcastWrite{rpc, write, true}
		}
	}
	return broadcastWrite{rpc, writes[0], false}
}

func (l *lastingState) lasts(write *resolve.Write) bool {
	if write.Local != nil || !write.On().Self || readsEngine(write) || l.Runs.PeersAt(write.Func, write.Syntax)&role.Client == 0 {
		return false
	}
	// A node is no value to send.
	member := flow.Written(write)
	if member == nil || member.Value().IsObject() {
		return false
	}
	return l.byRPC.Get(member, func() bool { return l.onlyByRPC(member) && !l.isCursor(member) }) && !l.isScratch(member, write) && !l.endsNode(write)
}

// isCursor reports whether a member counts through a list, as the place in a dialogue does. That is soon over.
func (p *pass) isCursor(member *resolve.Var) bool {
	piece := p.State.Member(member)
	steps := slices.ContainsFunc(piece.Writers(), func(change *state.Change) bool { return !change.Replaces })
	return steps && slices.ContainsFunc(piece.Readers(), func(read state.Place) bool {
		index, ok := read.Func.Parent(read.Site).(*parser.Index)
		return ok && index.Index == read.Site
	})
}

// isScratch reports whether a member serves as a local: the write works it out from other state, and comes before every use.
func (p *pass) isScratch(member *resolve.Var, write *resolve.Write) bool {
	fn := write.Func
	if write.Op != "=" || write.Key != nil || member.Setter != nil || fn.Eval(write.Value).Const != nil ||
		flow.Contains(fn, write.Value, func(part resolve.Expr) bool {
			return part.Func.LocalIn(part.Syntax) != nil || part.Func.Variable(part.Syntax) == member
		}) {
		return false
	}
	uses := lists.Filter(p.Mentions(member.Name), func(use resolve.Expr) bool {
		assign, ok := use.Func.Parent(use.Syntax).(*parser.Assign)
		return use.Func.Variable(use.Syntax) == member && (!ok || assign.Op != "=" || assign.Target != use.Syntax)
	})
	graph := p.Flow.Graph(fn)
	return len(uses) > 0 && !slices.ContainsFunc(uses, func(use resolve.Expr) bool {
		return use.Func != fn || !graph.Unavoidable(use.Syntax, func(step *flow.Step) bool { return step == graph.At(write.Syntax) })
	})
}

// endsNode reports whether the node or its parent is freed whenever a write is made, so that no value lasts.
func (p *pass) endsNode(write *resolve.Write) bool {
	fn := write.Func
	return slices.ContainsFunc(fn.Calls, func(call *resolve.Call) bool {
		parent := flow.CallIn(fn, call.Receiver)
		own := call.On().Self || parent != nil && parent.Name == "get_parent" && parent.On().Self
		graph := p.Flow.Graph(fn)
		return own && p.API.Does(call, api.FreesNode) && graph.Reaches(write.Syntax, call.Syntax) &&
			slices.Equal(graph.Tests(call.Syntax), graph.Tests(write.Syntax))
	})
}

// readsEngine spots `aim = get_global_mouse_position()` and `target = player` in a loop over a group: each peer finds its own value.
func readsEngine(write *resolve.Write) bool {
	return flow.Contains(write.Func, write.Value, func(part resolve.Expr) bool {
		if local := part.Func.LocalIn(part.Syntax); local != nil && local.Loop != nil {
			part = resolve.Expr{Func: local.Func, Syntax: local.Loop.In}
		}
		call := flow.CallAt(part.Func, part.Syntax)
		return call != nil && !call.Global() && call.Engine("Object") && len(call.Func.Program().Methods(call.Name)) == 0
	})
}

// admitsLatecomers reports whether the game serves more than one client, and neither shuts its doors nor moves everyone from a lobby to a match.
func (p *pass) admitsLatecomers() bool {
	if len(p.Writes("refuse_new_connections")) > 0 || p.Pairing.MaxClients() == 1 || !p.Ops.Serves() {
		return false
	}
	var broadcast []*resolve.Func
	for _, rpc := range p.Ops.RPCs() {
		if slices.ContainsFunc(p.Ops.SendsOf(rpc.Func.Class, rpc.Name), func(send *netops.Send) bool { return !send.Targeted }) {
			broadcast = append(broadcast, rpc.Func)
		}
	}
	everywhere := lists.SetOf(p.Flow.RunFrom(broadcast...))
	return !slices.ContainsFunc(p.API.Calls(p.Program, api.ChangesScene), func(call *resolve.Call) bool { return everywhere[call.Func] })
}

// greeters returns what runs when a peer joins.
func (p *pass) greeters() map[*resolve.Func]bool {
	return lists.SetOf(p.Flow.RunFrom(slices.Concat(p.Ops.HandlersOf("peer_connected"), p.Ops.HandlersOf("connected_to_server"))...))
}

// catchesUp reports whether an RPC of the class goes to a single client, or is sent when a peer joins.
func (p *pass) catchesUp(class *resolve.Class, greeters map[*resolve.Func]bool) bool {
	return slices.ContainsFunc(p.Ops.Table(class).Names, func(name string) bool {
		return slices.ContainsFunc(p.Ops.SendsOf(class, name), func(send *netops.Send) bool {
			_, fixed := send.PeerID()
			return !fixed || greeters[send.Func]
		})
	})
}

// onlyByRPC reports whether a member, once its node has started, is changed by occasional RPCs alone:
// by no other code, synchronizer, animation or tween, and by no RPC that puts it back after a while.
func (l *lastingState) onlyByRPC(member *resolve.Var) bool {
	if l.Ops.Replicates(member.Name) || l.CallGraph.NamedInText(member.Name) {
		return false
	}
	writes, _ := member.Writes()
	return !slices.ContainsFunc(writes, func(write *resolve.Write) bool {
		if write.Func == flow.SetterOf(member) {
			return false
		}
		return l.Flow.AwaitBefore(write.Func, write.Syntax) != nil || l.local.Reach(write.Func, write.Syntax) ||
			l.passing.Get(passingKey{flow.Vertex{Func: write.Func}, len(writes) > 1})
	})
}

func (l *lastingState) solvePassing(key passingKey, get func(passingKey) bool) bool {
	return slices.ContainsFunc(l.CallGraph.Edges(key.Vertex), func(edge *flow.Edge) bool {
		if edge.Kind != flow.Sent {
			return edge.Source() != flow.Vertex{} && get(passingKey{edge.Source(), key.undone})
		}
		send := l.Ops.SendOn(edge)
		return key.undone && (l.Flow.AwaitBefore(send.Func, send.Syntax) != nil || l.afterDelay(send.Func)) || l.recurs(send)
	})
}

// afterDelay reports whether only a timer or an animation runs a function.
func (p *pass) afterDelay(fn *resolve.Func) bool {
	return p.Runs.TriggersOf(fn)&^(api.Timer|api.Delay|api.Finished|api.Animation) == 0
}
