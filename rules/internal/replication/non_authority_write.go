package replication

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/engine"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/runs"
	"gdnetlint/internal/state"
	"gdnetlint/internal/taint"
	"gdnetlint/internal/tree"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func nonAuthorityWrite() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "non-authority-write", Topic: rule.TopicState, Severity: finding.Warning,
		Summary: "A peer changes replicated state that it has no authority over, and tells nobody",
		Harm: "A synchronizer sends in one direction, from its authority. What another peer writes stays on that peer until the next update " +
			"overwrites it: the client opens a door that stays shut for everyone else, or the server moves a player who snaps back. " +
			"Ask the authority to make the change, with an RPC.",
		Quiet: "An RPC makes the same change on the authority; the authority runs the same code, so that the others only predict or interpolate; " +
			"the value is set as the node starts, or before it is spawned; it is not known who owns the synchronizer. " +
			"If authority over a whole player takes the server's synchronizer with it, `spawn-state-lost` reports that instead. " +
			"It is a note if the server fills in a member by a deferred call, and the owner sets its own as it starts.",
		Example: rule.Example{
			Shared: playerGame,
			Bad: ownedPlayer + `
func hurt() -> void:
	if multiplayer.is_server():
		health -= 10
`,
			Good: ownedPlayer + `
func hurt() -> void:
	if multiplayer.is_server():
		lose_health.rpc_id(get_multiplayer_authority())

@rpc("any_peer", "call_local", "reliable")
func lose_health() -> void:
	if multiplayer.get_remote_sender_id() == 1:
		health -= 10
`,
		},
	}, checkNonAuthorityWrite, model.Ops, model.Tree, model.Pairing, model.Runs, model.Taint, model.State)
}

// intrusions finds the changes that a peer makes to what another one replicates.
type intrusions struct {
	*view
	// byClient leads from a client's own doing to a place, and byServer from anything that the server does for all.
	byClient, byServer *flow.Paths
	// found is where a script comes upon other nodes: in a group, among siblings, or by touching them.
	found      *taint.Source
	skipsSelf  func(*resolve.Func, parser.Node) bool
	fromOthers lazy.Map[*resolve.Func, *flow.Edge]
}

func checkNonAuthorityWrite(p *pass) {
	if !p.runsOnBothEnds() {
		return
	}
	in := p.intrusions()
	reported := map[*resolve.Func]bool{}
	for _, piece := range p.State.Synchronized() {
		owner := in.ownerOf(piece)
		for _, change := range piece.Writers() {
			if reported[change.Func] || p.State.OnlyAtStart(change.Place) || in.copiesReplicated(change) {
				continue
			}
			reported[change.Func] = owner == tree.ServerOwned && in.checkClientWrite(piece, change) ||
				owner == tree.PeerOwned && in.checkServerWrite(piece, change) ||
				owner != tree.ServerOwned && slices.ContainsFunc(piece.Nodes(), in.isPlayers) && in.checkRivalWrite(piece, change)
		}
	}
}

func (p *pass) intrusions() *intrusions {
	in := &intrusions{view: &view{pass: p}, skipsSelf: p.Flow.Guarded(isNotSelf)}
	// A replicated flag is the same on all peers, even if only some of them set it.
	mayTestRole := p.Flow.Guarded(func(fn *resolve.Func, test *flow.Test) bool {
		flag := p.State.ReadBy(flow.Source(fn, test.Cond))
		return p.Runs.KindOfTest(fn, test) == runs.Opaque && (flag == nil || flag.Listing().Carrier != state.Synchronizer)
	})
	in.byClient = p.CallGraph.Paths(flow.Search{
		From: api.UserAction | api.Tick | api.Overlap | api.Timer, Avoid: flow.Remote,
		Through: func(fn *resolve.Func, site parser.Node) bool {
			return p.Runs.PeersAt(fn, site)&role.Client != 0 && (p.Runs.GuardAt(fn, site) != runs.Opaque || !mayTestRole(fn, site)) && in.callsScripts(flow.CallAt(fn, site))
		},
	})
	in.byServer = p.CallGraph.Paths(flow.Search{
		From: api.AnyTrigger &^ (api.UserAction | api.Start), Avoid: flow.Remote,
		Through: func(fn *resolve.Func, site parser.Node) bool {
			server := role.Server
			if p.Tree.OwnerOfClass(fn.Class) == tree.PeerOwned {
				server &= role.Others
			}
			return p.Runs.PeersAt(fn, site)&server != 0 && !p.State.BehindOwnerTest(state.Place{Func: fn, Site: site})
		},
	})
	in.found = p.Taint.Source(taint.Sent|taint.Kept, func(origin taint.Origin) bool {
		if origin.Edge != nil {
			return origin.Edge.Trigger == api.Overlap
		}
		return origin.Call() != nil && api.FindsNodes(origin.Call().Name)
	})
	return in
}

// callsScripts reports whether a call, which may be nil, cannot be of an engine method that only shares a script's name.
func (in *intrusions) callsScripts(call *resolve.Call) bool {
	if call == nil {
		return true
	}
	callees, sure := call.Callees()
	return sure || len(callees) == 0 || !engine.AnyHas(call.Name)
}

// copiesReplicated reports whether a change only takes over a value that every peer is sent.
func (in *intrusions) copiesReplicated(change *state.Change) bool {
	if !change.Replaces || len(change.Values) != 1 || change.Member == nil {
		return false
	}
	source := in.State.ReadBy(flow.Source(change.Func, change.Values[0]))
	return source != nil && source.Listing().Carrier == state.Synchronizer
}

// ownerOf returns who has authority over all the synchronizers that list a piece.
func (in *intrusions) ownerOf(piece *state.Piece) tree.Owner {
	owner := tree.UnknownOwner
	for _, sync := range piece.Synchronizers() {
		if sync.Node == nil || owner != tree.UnknownOwner && in.Tree.OwnerOf(sync.Node) != owner || in.Tree.OwnerOf(sync.Node) == tree.UnknownOwner {
			return tree.UnknownOwner
		}
		owner = in.Tree.OwnerOf(sync.Node)
	}
	return owner
}

// isTold reports whether an RPC may change a piece on one of the peers.
func (in *intrusions) isTold(piece *state.Piece, peers role.Set) bool {
	return slices.ContainsFunc(slices.Concat(piece.Writers(), piece.Untraced()), func(change *state.Change) bool {
		return in.State.FollowsRPC(change.Place) && in.Runs.PeersAt(change.Func, change.Site)&peers != 0
	})
}

func (in *intrusions) report(piece *state.Piece, change *state.Change, format string) rule.Report {
	listing := piece.Listing()
	fate := "so no other peer gets the change"
	if listing.Entry.HasMode(netops.Always) {
		fate = "so the next update undoes the change"
	}
	name := change.Name
	if piece.Member == nil {
		name = string(change.Look)
	}
	return in.Report(change.At(), format+", "+fate, name).Related(listing.Entry.At, "%s replicates it", listing.Sync.Label())
}

// checkClientWrite looks for a client that changes the server's state by itself.
func (in *intrusions) checkClientWrite(piece *state.Piece, change *state.Change) bool {
	if in.State.SideOf(change.Place) == state.ServerOnly || in.byServer.Reach(change.Func, change.Site) {
		return false
	}
	path := in.byClient.To(change.Func, change.Site)
	if path == nil || in.isTold(piece, role.Server) || in.isOnNewNode(change) {
		return false
	}
	start, host := change.Place, in.Runs.PeersAt(change.Func, change.Site)&role.Host != 0
	for _, edge := range path {
		if edge.FromCode() {
			start = state.Place{Func: edge.From, Site: edge.Site}
		}
	}
	byPlayer := path.First().Trigger&api.UserAction != 0
	// What only clients do on every frame is interpolation, and input that every copy of a player takes is another rule's concern.
	if !host && !byPlayer || !in.Runs.SurelyAt(start.Func, start.Site, role.Client) ||
		in.State.SideOf(change.Place) == state.Shared && slices.ContainsFunc(start.Func.Class.Self().Nodes, in.isPlayers) {
		return false
	}
	if isMotion(piece) && slices.ContainsFunc(piece.Writers(), func(other *state.Change) bool { return in.byServer.Reach(other.Func, other.Site) }) {
		return false
	}
	in.report(piece, change, "a client changes `%s`, which only the server replicates").
		Related(start.At(), "a client gets there from here, with no RPC on the way").
		Help("send the server an RPC that asks for the change, and let it check the request")
	return true
}

func isMotion(piece *state.Piece) bool { return piece.Look.Places() }

// checkServerWrite looks for a server that changes a client's state.
func (in *intrusions) checkServerWrite(piece *state.Piece, change *state.Change) bool {
	peers := in.Runs.PeersAt(change.Func, change.Site)
	if in.State.SideOf(change.Place) != state.ServerOnly || change.On().Self && peers&role.Others == 0 ||
		in.isOnNewNode(change) || !in.byServer.Reach(change.Func, change.Site) || in.isTold(piece, role.Client) || in.ownerRepeats(piece, change) {
		return false
	}
	// Where the whole synchronizer went to the client by mistake, spawn-state-lost reports that cause once.
	if in.State.TakenFromServer(piece.Listing().Sync) != nil {
		return false
	}
	found := in.report(piece, change, "the server changes `%s`, which the owning client replicates").
		Help("send the owner an RPC that makes the change, or move the property to a synchronizer that the server keeps")
	if in.bothSetUp(piece, change) {
		found.Severity(finding.Note)
	}
	return true
}

// bothSetUp reports whether the server only fills in a member by a deferred call, while the owner works out its own value as it starts.
func (in *intrusions) bothSetUp(piece *state.Piece, change *state.Change) bool {
	atOnce := func(edge *flow.Edge) bool { return edge.Kind != flow.Deferred }
	return piece.Member != nil && change.Replaces && !slices.ContainsFunc(in.CallGraph.Into(change.Func), atOnce) &&
		slices.ContainsFunc(piece.Writers(), func(other *state.Change) bool {
			return other.Constant() == nil && in.State.OnlyAtStart(other.Place) && in.State.BehindOwnerTest(other.Place)
		})
}

// ownerRepeats reports whether a change only copies or repeats what the owner does itself.
func (in *intrusions) ownerRepeats(piece *state.Piece, change *state.Change) bool {
	constant := change.Constant()
	return constant != nil && slices.ContainsFunc(piece.Writers(), func(other *state.Change) bool {
		return other.Constant() == constant && in.State.SideOf(other.Place) != state.ServerOnly && !in.State.OnlyAtStart(other.Place)
	})
}

// checkRivalWrite looks for a player's own code that changes the state of another player.
func (in *intrusions) checkRivalWrite(piece *state.Piece, change *state.Change) bool {
	at := change.At()
	if !in.reachesOut(change.Place, change.Object) {
		if !change.On().Self || !in.letsOthersIn(change.Func, change.Site) {
			return false
		}
		edge := in.callByRival(change.Func)
		if edge == nil {
			return false
		}
		at = edge.At
	}
	in.report(piece, change, "one player's code changes `%s` of another player, whose owner replicates it").
		Related(at, "only the first player's peer makes this call").
		Help("send the other player's owner an RPC that makes the change")
	return true
}

func (in *intrusions) letsOthersIn(fn *resolve.Func, site parser.Node) bool {
	return in.Runs.Passing(fn, site)&role.Others&role.Client != 0 && in.Runs.GuardAt(fn, site) == runs.Understood
}

// callByRival returns the call on another player's node by which owner-only code gets to a function, or nil.
func (in *intrusions) callByRival(fn *resolve.Func) *flow.Edge {
	return in.fromOthers.Get(fn, func() *flow.Edge {
		return in.CallGraph.Ascend(fn, func(edge *flow.Edge) flow.Verdict {
			switch {
			case !edge.FromCode() || edge.Kind == flow.Sent:
			case edge.Same && in.letsOthersIn(edge.From, edge.Site):
				return flow.Follow
			case !edge.Same && edge.Call != nil && in.callsScripts(edge.Call) && in.reachesOut(placeOf(edge.Call), flow.Subject(edge.Call)):
				return flow.Stop
			}
			return flow.Skip
		}).First()
	})
}

// reachesOut reports whether code that only a node's owner runs acts on a node that it has come upon, and sends nothing.
func (in *intrusions) reachesOut(place state.Place, object resolve.Expr) bool {
	fn := place.Func
	if object.Syntax == nil || in.State.SideOf(place) != state.OwnerOnly || !slices.ContainsFunc(fn.Class.Self().Nodes, in.isPlayers) ||
		!in.found.May(object) {
		return false
	}
	graph := in.Flow.Graph(fn)
	return (in.Runs.GuardAt(fn, place.Site) == runs.Understood || in.skipsSelf(fn, place.Site)) &&
		!slices.ContainsFunc(fn.Calls, func(call *resolve.Call) bool {
			return in.Ops.SendAt(call) != nil && graph.Guard(call.Syntax) == graph.Guard(place.Site)
		})
}

// isNotSelf reads `other != self`.
func isNotSelf(fn *resolve.Func, test *flow.Test) bool {
	comparison, ok := test.Cond.(*parser.Binary)
	differs := ok && (comparison.Op == "!=" && test.Holds || comparison.Op == "==" && !test.Holds)
	return differs && (fn.Eval(comparison.X).Self || fn.Eval(comparison.Y).Self)
}
