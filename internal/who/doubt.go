package who

import (
	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/runs"
	"gdnetlint/parser"
)

// Why returns the reason that there is no answer, or nil if there is one.
func (a Answer) Why() *flow.Evidence { return a.game.worded(a.why()) }

func (a Answer) why() *flow.Evidence {
	g, fn := a.game, a.Func
	says := "its callers run on different peers, which have no name in common"
	switch {
	case a.Known():
		return nil
	case !g.model.Ops.Multiplayer():
		says = "this project does not use Godot's multiplayer"
	case flow.IsTestOrEditorCode(fn):
		says = "this is a test, or runs in the editor"
	case a.Unrun:
		return g.whyUnrun(fn, a.site)
	default:
		if doubt := g.doubtAt(fn, a.site, map[flow.Vertex]bool{}); doubt != nil {
			return doubt
		}
	}
	return &flow.Evidence{At: fn.At(), Says: says}
}

func (g *Game) whyUnrun(fn *resolve.Func, site parser.Node) *flow.Evidence {
	if site != nil && g.crowdAt(fn, nil).all() != 0 {
		return &flow.Evidence{At: fn.Locate(site), Says: "no peer that enters " + fn.Describe() + " gets this far in a session"}
	}
	if rpc := g.model.Ops.RPCOf(fn); rpc != nil && g.onlyDeclares(rpc) {
		return &flow.Evidence{At: fn.At(), Says: "it only declares the RPC, which runs in the script at the other end"}
	}
	for _, edge := range g.model.CallGraph.Into(fn) {
		switch {
		case edge.From == nil:
		case edge.Kind == flow.Sent && g.solver().senders(g.model.Ops.SendOn(edge)).all() != 0:
			return &flow.Evidence{At: edge.At, Says: "this send goes to another project, or to its own sender without `call_local`, or the RPC refuses its sender"}
		default:
			return &flow.Evidence{At: edge.At, Says: "it is used here, but no peer is seen to run it that way"}
		}
	}
	return &flow.Evidence{At: fn.At(), Says: "nothing is seen to call, connect or send " + fn.Describe()}
}

// doubtAt returns the nearest place on the way to a site, which may be nil, at which peers come into doubt.
func (g *Game) doubtAt(fn *resolve.Func, site parser.Node, seen map[flow.Vertex]bool) *flow.Evidence {
	if site != nil && g.crowdAt(fn, site).doubtful() && g.model.Runs.GuardAt(fn, site) != runs.Understood {
		if test := g.sieveAt(fn, site).opaque; test != nil {
			return &flow.Evidence{At: fn.Locate(test.Cond), Says: quote(fn.Text(test.Cond)) + " may come out differently on different peers"}
		}
		if fn.Syntax.Broken {
			return &flow.Evidence{At: fn.At(), Says: fn.Describe() + " has a syntax error"}
		}
		return &flow.Evidence{At: fn.Locate(site), Says: "this is in a loop over something that only some peers may have"}
	}
	return g.doubtInto(flow.Vertex{Func: fn}, seen)
}

func (g *Game) doubtInto(vertex flow.Vertex, seen map[flow.Vertex]bool) *flow.Evidence {
	if seen[vertex] {
		return nil
	}
	seen[vertex] = true
	settled := g.crowds.Get(vertex).each
	for _, edge := range g.model.CallGraph.Edges(vertex) {
		if g.solver().along(edge).maybe&^settled == 0 {
			continue
		}
		if doubt := g.doubtOn(edge, seen); doubt != nil {
			return doubt
		}
	}
	return nil
}

func (g *Game) doubtOn(edge *flow.Edge, seen map[flow.Vertex]bool) *flow.Evidence {
	fn, s := edge.To.Func, g.solver()
	because := func(says string) *flow.Evidence { return &flow.Evidence{At: edge.At, Says: says} }
	switch {
	case edge.Kind == flow.Uncalled, edge.Kind == flow.Escaped:
		return new(g.stepOf(edge))
	case edge.Kind == flow.Received && edge.Trigger != api.RPC:
		return because("a synchronizer may set this too")
	case edge.Kind == flow.Received:
		if sends := g.unnamedSends(fn); len(sends) > 0 {
			return &flow.Evidence{At: sends[0].At(), Says: "this may send " + fn.Describe() + ", by a name that is built at run time"}
		}
		return because("another project or branch of the tree may send " + fn.Describe())
	case !g.meant(edge):
		return because("this may mean " + fn.Describe() + ", but the object's class is not known")
	case edge.Kind == flow.Sent:
		return because("the configuration of this RPC is not understood")
	case edge.FromCode():
		return g.doubtAt(edge.From, edge.Site, seen)
	case edge.From == nil && s.residents(fn).doubtful():
		return &flow.Evidence{At: fn.Class.At(), Says: "it is not known which peers have a node with this script"}
	case edge.Kind == flow.Callback && g.model.API.AddonCallback(fn).On == api.Simulators:
		return because("a peer that is not the node's authority runs " + fn.Describe() + " only if it has the input or predicts it")
	case edge.Kind == flow.Callback:
		return because("some peers may turn " + fn.Describe() + " off, or pause or remove its node")
	}
	if edge.From != nil && s.standing(edge).doubtful() {
		if doubt := g.doubtAt(edge.From, edge.Site, seen); doubt != nil {
			return doubt
		}
		return because("it is not known which peers make this connection")
	}
	switch {
	case edge.Kind == flow.Handled:
		return g.doubtInto(edge.Source(), seen)
	case edge.Connection != nil:
		return because("it is not known on which peers " + quote(edge.Connection.Name) + " is emitted")
	}
	return because("it is not known on which peers Godot calls " + fn.Describe())
}
