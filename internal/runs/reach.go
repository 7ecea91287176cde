package runs

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/engine"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/parser"
)

// Reach says who gets to a place. Rules stay quiet by May, and report by the other two.
type Reach struct {
	// May holds the peers that nothing rules out.
	May role.Set
	// Sure holds the peers that a known path leads there.
	Sure role.Set
	// SureOfRole holds the roles that a known path leads there, where it is not known whether as the node's authority.
	SureOfRole role.Set
}

var unknownReach = Reach{May: role.Anyone}

// Surely reports whether one of the peers is known to get there.
func (r Reach) Surely(peers role.Set) bool {
	return r.Sure&peers != 0 || r.SureOfRole&peers.WholeRoles() != 0
}

func (r Reach) join(other Reach) Reach {
	return Reach{r.May | other.May, r.Sure | other.Sure, r.SureOfRole | other.SureOfRole}
}

func (r Reach) only(peers role.Set) Reach {
	return Reach{r.May & peers, r.Sure & peers, r.SureOfRole & peers.WholeRoles()}
}

// sureOnlyOf leaves May as it is.
func (r Reach) sureOnlyOf(peers role.Set) Reach {
	return Reach{r.May, r.Sure & peers, r.SureOfRole & peers.WholeRoles()}
}

// onOtherNode is the reach as it is for code on another node, whose authority may be another peer.
func (r Reach) onOtherNode() Reach {
	return Reach{May: r.May.Roles(), SureOfRole: r.Sure.Roles() | r.SureOfRole}
}

// PeersAt returns the peers that nothing rules out at a place. It is far cheaper than [Game.ReachAt].
func (g *Game) PeersAt(fn *resolve.Func, node parser.Node) role.Set {
	return reacher{g, false, g.may.Get}.at(fn, node).May
}

// ReachAt returns who gets to a place.
func (g *Game) ReachAt(fn *resolve.Func, node parser.Node) Reach { return g.reacher().at(fn, node) }

// ReachOfSend returns who makes a send. For `button.pressed.connect(begin.rpc)`, that is whoever presses the button.
func (g *Game) ReachOfSend(send *netops.Send) Reach { return g.reacher().ofSend(send) }

// ReachAlong returns who takes an edge, as seen from the node that its target runs on.
func (g *Game) ReachAlong(edge *flow.Edge) Reach { return g.reacher().along(edge) }

// Kinds returns the kinds of peer that there are in the network of a class's nodes.
func (g *Game) Kinds(class *resolve.Class) Reach { return g.kindsAt(class) }

// SurelyAt reports whether one of the peers is known to get to a place. It asks the cheap questions first.
func (g *Game) SurelyAt(fn *resolve.Func, node parser.Node, peers role.Set) bool {
	peers &= g.kindsAt(fn.Class).Sure
	return peers != 0 && g.PeersAt(fn, node)&peers != 0 && g.ReachAt(fn, node).Surely(peers)
}

// reacher works out reach from that of the vertices before. The keys of get are a [flow.Vertex], and a *project.Scene for who loads it.
type reacher struct {
	game *Game
	// sure is not set while only May is wanted, which needs no judging of opaque guards.
	sure bool
	get  func(key any) Reach
}

func (g *Game) reacher() reacher { return reacher{g, true, g.sure.Get} }

func (g *Game) newReachSolver(sure bool) *flow.Solver[any, Reach] {
	return flow.NewSolver(func(key any, get func(any) Reach) Reach {
		r := reacher{g, sure, get}
		if scene, ok := key.(*project.Scene); ok {
			return r.loaders(scene)
		}
		return r.entry(key.(flow.Vertex))
	}, Reach.join)
}

func (r reacher) entry(vertex flow.Vertex) (reach Reach) {
	top := r.limit(vertex, Reach{role.Anyone, role.Anyone, role.Anyone})
	for _, edge := range r.game.CallGraph.Edges(vertex) {
		reach = reach.join(r.limit(vertex, r.along(edge)))
		if reach.May == top.May && reach.Sure == top.Sure && top.SureOfRole&^(reach.SureOfRole|reach.Sure.Roles()) == 0 {
			return top
		}
	}
	return reach
}

func (r reacher) limit(vertex flow.Vertex, reach Reach) Reach {
	if !r.sure {
		reach = reach.sureOnlyOf(0)
	}
	if vertex.Func == nil {
		return reach
	}
	return r.game.possibleAt(vertex.Func.Class, reach)
}

func (r reacher) at(fn *resolve.Func, node parser.Node) Reach {
	if r.game.Passing(fn, node) == 0 {
		return Reach{}
	}
	return r.guarded(r.get(flow.Vertex{Func: fn}), fn, node)
}

// guarded narrows those who enter a function to those who get to one of its places.
func (r reacher) guarded(reach Reach, fn *resolve.Func, node parser.Node) Reach {
	g := r.game
	passing := g.guards.passing(fn, node)
	if reach = reach.only(g.Passing(fn, node)).sureOnlyOf(passing); reach.Sure|reach.SureOfRole == 0 {
		return reach
	}
	reach = r.resumed(reach, fn, node)
	opacity := g.opacityAt(fn, node)
	certain := reach.sureOnlyOf(role.Anyone &^ opacity.peers)
	if opacity.kind == OwnPlayer {
		certain.SureOfRole |= reach.onOtherNode().SureOfRole & role.Players & passing.WholeRoles()
	}
	return certain
}

// resumed keeps, past `await planted`, the peers on which something is known to emit `planted`.
func (r reacher) resumed(reach Reach, fn *resolve.Func, node parser.Node) Reach {
	graph := r.game.Flow.Graph(fn)
	for _, await := range fn.Awaits {
		signal := fn.Eval(await.X)
		if signal.Name != "Signal" || signal.Member == nil || !graph.Unavoidable(node, func(step *flow.Step) bool { return step.Node == await }) {
			continue
		}
		switch on, name := signal.Member.On, signal.Member.Name; {
		case !engine.Has(on.Name, name):
			hub := r.game.Flow.Hub(flow.Signal{On: on, Name: name})
			reach = reach.sureOnlyOf(r.get(flow.Vertex{Hub: hub}).onOtherNode().SureOfRole)
		case on.Is("Timer") && r.game.API.Signal(on, name).Trigger == api.Timer:
			reach = reach.sureOnlyOf(r.timed(on, reach).SureOfRole)
		}
	}
	return reach
}

// along returns who takes an edge, as seen from the node that its target runs on.
func (r reacher) along(edge *flow.Edge) Reach {
	var reach Reach
	switch {
	case edge.Kind == flow.Callback:
		return r.callback(edge.To.Func, edge.Trigger)
	case edge.Kind == flow.Sent:
		return r.sent(edge)
	case edge.Kind == flow.Received && edge.Trigger == api.RPC:
		return r.game.sentByUnknown(edge.To.Func)
	case edge.Kind == flow.Animated && edge.Sure:
		return r.animated(edge.To.Func.Class)
	case edge.Trigger&(api.Unknown|api.Replicated|api.Animation) != 0 && edge.Connection == nil:
		return unknownReach
	case edge.From == nil:
		reach = r.residents(edge.To.Func.Class)
	case edge.Same && edge.Connection != nil && r.game.Flow.TriggerOf(edge.From) == api.Construct:
		// Whoever else makes such objects, those who have the node have made this connection.
		reach = r.guarded(r.limit(flow.Vertex{Func: edge.From}, r.residents(edge.From.Class)), edge.From, edge.Site)
	case edge.Same:
		reach = r.at(edge.From, edge.Site)
	default:
		reach = r.at(edge.From, edge.Site).onOtherNode()
	}
	if !edge.Sure || reach.Sure|reach.SureOfRole != 0 && r.game.calleeByRole(edge.Call) {
		reach = reach.sureOnlyOf(0)
	}
	if edge.Connection == nil || reach.May == 0 {
		return reach
	}
	return r.signalled(edge, reach)
}

// calleeByRole reports whether the peer's role can decide which function a call, which may be nil, runs.
func (g *Game) calleeByRole(call *resolve.Call) bool {
	if call == nil || call.Receiver == nil {
		return false
	}
	callees, _ := call.Callees()
	return len(callees) != 1 && g.VariesByRole(resolve.Expr{Func: call.Func, Syntax: call.Receiver})
}

// maxTrail keeps a finding's evidence readable.
const maxTrail = 4

// Trail returns how one of the peers gets to a place, from there backwards.
func (g *Game) Trail(fn *resolve.Func, node parser.Node, peers role.Set) []*flow.Evidence {
	var trail []*flow.Evidence
	r, vertex := g.reacher(), flow.Vertex{Func: fn}
	for seen := map[flow.Vertex]bool{}; vertex != (flow.Vertex{}) && len(trail) < maxTrail; {
		seen[vertex] = true
		edges := g.CallGraph.Edges(vertex)
		index := slices.IndexFunc(edges, func(edge *flow.Edge) bool {
			reach := r.limit(vertex, r.along(edge))
			if vertex.Func != nil {
				reach = r.guarded(reach, vertex.Func, node)
			}
			return !seen[edge.Source()] && reach.Surely(peers)
		})
		if index < 0 {
			break
		}
		edge := edges[index]
		if edge.Kind != flow.Handled {
			trail = append(trail, Witness(edge))
		}
		if edge.Kind == flow.Sent {
			break
		}
		if edge.Source() == (flow.Vertex{}) && edge.From != nil {
			// Who made the connection is part of why the handler runs there.
			vertex = flow.Vertex{Func: edge.From}
		} else {
			vertex = edge.Source()
		}
		node, peers = edge.Site, peers.Roles()
	}
	return trail
}

// Witness says what an edge shows, for a finding's evidence.
func Witness(edge *flow.Edge) *flow.Evidence {
	var says string
	switch fn := edge.To.Func; {
	case edge.Connection != nil:
		says = "`" + edge.Connection.Name + "` is connected here"
	case fn == nil:
		says = "`" + edge.To.Hub.Name + "` is emitted here"
	case edge.Kind == flow.Callback && fn.Kind == resolve.Method && !fn.EngineCallback():
		says = "an addon calls " + fn.Describe()
	case edge.Kind == flow.Callback:
		says = "Godot calls " + fn.Describe() + " on every peer that has this node"
	case edge.Kind == flow.Sent:
		says = fn.Describe() + " is sent from here"
	case edge.Kind == flow.Received:
		says = "another peer sets this off"
	case edge.Kind == flow.Animated:
		says = "an animation calls " + fn.Describe()
	case edge.Kind == flow.Escaped:
		says = fn.Describe() + " is handed to code that is not followed"
	case edge.Kind == flow.Uncalled:
		says = "nothing is known to call " + fn.Describe()
	default:
		says = fn.Describe() + " is called here"
	}
	return &flow.Evidence{At: edge.At, Says: says}
}
