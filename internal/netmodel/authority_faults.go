package netmodel

import (
	"slices"
	"strings"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// ID returns the expression that gives the new authority.
func (h *Handover) ID() resolve.Expr { return resolve.Expr{Func: h.Func, Syntax: h.Args[0]} }

// member returns the variable of the node's own script that the id is read from, or nil.
func (h *Handover) member() *resolve.Var {
	id := unconverted(h.ID())
	if v := id.Func.Variable(id.Syntax); v != nil && v.Member && !v.Syntax.Const && ownerOfName(id).Self {
		return v
	}
	return nil
}

// toPeer reports whether a handover can give a node to a client.
func (g *Game) toPeer(h *Handover) bool {
	if h.ToServer || g.ownID(h.ID()) && g.PeersAt(h.Func, h.Syntax)&Client == 0 {
		return false
	}
	if v := h.member(); v != nil && v.Syntax.Value != nil && v.Func.Eval(v.Syntax.Value).Const == int64(1) {
		writes, _ := v.Writes()
		return len(writes) > 0
	}
	return true
}

// rivals returns the other handovers that can give a node to a client.
func (g *Game) rivals(h *Handover, node *project.Node) []*Handover {
	return filter(g.Handovers(), func(other *Handover) bool {
		return other != h && !other.ToServer && (other.untraced() || other.Covers(node))
	})
}

// TooLate returns the synchronizer whose authority a handover changes in _ready, while a client is still spawning its root.
func (g *Game) TooLate(h *Handover) (*Synchronizer, *Spawner) {
	ready := g.during(h.Call, maxAliases, "_ready")
	if ready == nil || !g.toPeer(h) || g.during(h.Call, maxAliases, "_enter_tree") != nil || g.PeersAt(h.Func, h.Syntax)&Client == 0 {
		return nil, nil
	}
	for _, sync := range g.Synchronizers() {
		for _, node := range sync.Appearances() {
			if node.Scene == nil || !h.Covers(node) || !runsIn(ready.Class, node.Scene) || !sync.Root().Holds(node.Scene.Root()) {
				continue
			}
			// Setting the authority that it already has does nothing.
			settled := slices.ContainsFunc(g.rivals(h, node), func(other *Handover) bool {
				return g.inSpawnFunction(other.Func) || other.Func.Property != nil || g.during(other.Call, maxAliases, "_enter_tree", "_init") != nil
			})
			if spawner := g.SpawnedBy(node.Scene); spawner != nil && !settled {
				return sync, spawner
			}
		}
	}
	return nil, nil
}

// dependent returns a node that a handover reaches and whose traffic depends on peers agreeing about its authority.
func (g *Game) dependent(h *Handover) (*project.Node, *Evidence) {
	for _, sync := range g.Synchronizers() {
		if sync.Node != nil && h.Covers(sync.Node) {
			return sync.Node, &Evidence{sync.At(), "each peer accepts this synchronizer's data only from the authority that it knows"}
		}
	}
	for _, target := range h.Target.Nodes {
		nodes := []*project.Node{target}
		if h.Recursive {
			nodes = sceneNodes(target)
		}
		for _, node := range nodes {
			table := g.Table(g.ClassAt(node))
			for _, name := range table.Names {
				if rpc := table.ByName[name]; rpc.Certain && !rpc.AnyPeer && len(g.SendsOf(table.Class, name)) > 0 {
					return node, &Evidence{rpc.Func.At(), "each peer accepts `" + name + "` only from the authority that it knows"}
				}
			}
		}
	}
	return nil, nil
}

// OneSided returns the side, Server or Client, that alone makes a handover, and what suffers from it; nil if nothing is known to.
func (g *Game) OneSided(h *Handover) (Peers, *Evidence) {
	if !g.Whole() || g.HasCSharp() || g.handedOnUnseen(h.Name) || !g.toPeer(h) || g.inSpawnFunction(h.Func) {
		return 0, nil
	}
	reach, side := g.ReachAt(h.Func, h.Syntax), Server
	if reach.May&Server == 0 {
		side = Client
	}
	if reach.May == 0 || reach.May&^side != 0 {
		return 0, nil
	}
	node, harmed := g.dependent(h)
	if node == nil || side == Server && !g.shared(node) {
		return 0, nil
	}
	// A client may also set up a scene of its own, at the path that the server uses.
	if slices.ContainsFunc(g.Handovers(), func(other *Handover) bool {
		concerns := other.untraced() || other.Covers(node) || len(other.Target.Origins) > 0 && !g.spawned(node)
		return other != h && !other.ToServer && concerns && g.PeersAt(other.Func, other.Syntax)&^side != 0
	}) {
		return 0, nil
	}
	return side, harmed
}

// handedOnUnseen reports whether a method may be run in a way that is no call of it, as by propagate_call.
func (g *Game) handedOnUnseen(method string) bool {
	return slices.ContainsFunc(g.References(method), func(reference resolve.Expr) bool {
		holder, ok := reference.Func.Parent(reference.Syntax).(*parser.Call)
		return !ok || lastName(holder.Fun) != "has_method"
	})
}

func (g *Game) spawned(node *project.Node) bool {
	return slices.ContainsFunc(scenesWith([]*project.Node{node}), func(scene *project.Scene) bool { return g.SpawnedBy(scene) != nil })
}

// shared reports whether clients are known to have a node that they did not make for themselves alone.
func (g *Game) shared(node *project.Node) bool {
	return g.fixture(node) || g.spawned(node) || slices.ContainsFunc(scenesWith([]*project.Node{node}), func(scene *project.Scene) bool {
		return g.fixture(scene.Root()) || g.PerPlayer(scene) != nil && slices.ContainsFunc(g.AddsOf(scene), func(add *Add) bool {
			return g.SurelyAt(add.Func, add.Syntax, Client)
		})
	})
}

// ClaimedByAll returns what suffers when every peer makes a handover with its own id; nil if that is not known to happen.
func (g *Game) ClaimedByAll(h *Handover) *Evidence {
	if !g.ownID(h.ID()) || len(g.Flow.Graph(h.Func).Tests(h.Syntax)) > 0 {
		return nil
	}
	atStart := len(h.Target.Origins) == 0 || h.Target.Self
	if atStart = atStart && g.Unconditional(h.Func, h.Syntax); !atStart && !g.isSpawnFunction(h.Func) && !g.runByAll(h.Func) {
		return nil
	}
	node, harmed := g.dependent(h)
	if node == nil || !g.shared(node) || len(g.rivals(h, node)) > 0 {
		return nil
	}
	// Before it connects, a client's id is 1.
	if g.BeforePeer(h.Call) != nil {
		return nil
	}
	return harmed
}

func (g *Game) isSpawnFunction(fn *resolve.Func) bool {
	return g.inSpawnFunction(fn) && slices.ContainsFunc(g.Flow.Entries(fn), func(entry *flow.Entry) bool { return entry.Kind == flow.Assigned })
}

// runByAll reports whether a function is an RPC that is broadcast and also runs on its sender.
func (g *Game) runByAll(fn *resolve.Func) bool {
	rpc := g.RPCOf(fn)
	return rpc != nil && rpc.CallLocal && slices.ContainsFunc(g.SendsOf(fn.Class, fn.Name), func(send *Send) bool { return !send.Targeted })
}

// Unarrived returns the member that a handover reads in _enter_tree while clients still have its default, and a write that they miss.
func (g *Game) Unarrived(h *Handover) (*resolve.Var, *resolve.Write) {
	member := h.member()
	if member == nil || member.Getter != nil || g.during(h.Call, maxAliases, "_enter_tree") == nil || g.PeersAt(h.Func, h.Syntax)&Client == 0 {
		return nil, nil
	}
	// A node further down may enter the tree after the synchronizer that fills it.
	spawnedRoot := slices.ContainsFunc(h.Func.Class.Self().Nodes, func(node *project.Node) bool {
		return node.Parent == nil && node.Scene != nil && g.SpawnedBy(node.Scene) != nil
	})
	if !spawnedRoot || len(g.Flow.Entries(h.Func)) > 1 || h.Func.Name == "_enter_tree" && len(g.Flow.Entries(h.Func)) > 0 ||
		slices.ContainsFunc(h.Target.Nodes, func(node *project.Node) bool {
			return slices.ContainsFunc(g.rivals(h, node), func(other *Handover) bool { return g.PeersAt(other.Func, other.Syntax)&Client != 0 })
		}) {
		return nil, nil
	}
	var missed *resolve.Write
	for _, write := range g.Writes(member.Name) {
		on := write.On()
		switch {
		case write.Func == member.Setter || !g.mayBeOfClass(on, member.Func.Class):
		case g.inSpawnFunction(write.Func), (on.Self || on.Partial) && g.PeersAt(write.Func, write.Syntax)&Client != 0:
			return nil, nil
		case missed == nil && !on.Partial:
			missed = write
		}
	}
	if missed == nil {
		return nil, nil
	}
	return member, missed
}

// Replicates reports whether a synchronizer may write a property of that name.
func (g *Game) Replicates(name string) bool {
	return len(g.Calls("add_property")) > 0 || slices.ContainsFunc(g.Synchronizers(), func(sync *Synchronizer) bool {
		return slices.ContainsFunc(sync.Properties(), func(property *Replicated) bool { return strings.HasSuffix(property.Path, ":"+name) })
	})
}
