package spawning

import (
	"cmp"
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/runs"
	"gdnetlint/parser"
)

// siblings returns why an add can give one parent a second instance of a scene while it has the first; nil if nothing shows that.
func (p *pass) siblings(add *netops.Add, scene *project.Scene) *flow.Evidence {
	if p.replaces(add.Func, add.Syntax, scene) {
		return nil
	}
	if name := p.Ops.AuthorityFromName(scene); name != nil && !p.Ops.Naming(add).Given {
		return &flow.Evidence{At: name.At(), Says: "the scene takes its authority from its name, so there is one for each player"}
	}
	if variesByCall(add) {
		return nil
	}
	graph := p.Flow.Graph(add.Func)
	for _, other := range p.Ops.AddsOf(scene) {
		sameParent := other.Receiver == nil && add.Receiver == nil ||
			other.Receiver != nil && add.Receiver != nil && other.Func.Text(other.Receiver) == add.Func.Text(add.Receiver)
		if other != add && other.Func == add.Func && sameParent && !p.Ops.Naming(other).Given && graph.Reaches(other.Syntax, add.Syntax) {
			return &flow.Evidence{At: other.At(), Says: "the first one is added here"}
		}
	}
	// A parent that is self, or lies below it, is another node for each object.
	return p.repeated(add, scene, !sharedParent(add))
}

// variesByCall reports whether the parent can be another node each time.
func variesByCall(add *netops.Add) bool {
	return flow.Contains(add.Func, add.Receiver, func(part resolve.Expr) bool {
		if name, ok := part.Syntax.(*parser.Ident); ok {
			local := part.Func.Local(name)
			return local != nil && (flow.Source(part.Func, name).Syntax == part.Syntax || len(part.Value().Origins) > 0)
		}
		return false
	})
}

func sharedParent(add *netops.Add) bool {
	return add.Name == "add_sibling" || flow.Contains(add.Func, add.Receiver, func(part resolve.Expr) bool {
		name := flow.LastName(part.Syntax)
		return name == "get_parent" || name == "get_tree" || slices.ContainsFunc(part.Value().Nodes, func(node *project.Node) bool { return node.Scene == nil })
	})
}

// repeated returns why an add runs many times, on one object if sameObject is set; nil if nothing shows that.
func (p *pass) repeated(add *netops.Add, scene *project.Scene, sameObject bool) (evidence *flow.Evidence) {
	if evidence = p.inLoop(add, add.Func, add.Syntax); evidence != nil {
		return evidence
	}
	p.CallGraph.Ascend(add.Func, func(edge *flow.Edge) flow.Verdict {
		// A call on another object may be on a new one each time.
		fresh := edge.FromCode() && !edge.Same && edge.To.Func != nil && !p.isAutoload(edge.To.Func.Class)
		oneShot := edge.Connection != nil && edge.Connection.OneShot
		if !edge.Sure || oneShot || sameObject && fresh {
			return flow.Skip
		}
		var verdict flow.Verdict
		if evidence, verdict = p.repeatedBy(edge, add, scene); evidence != nil {
			return flow.Stop
		}
		return verdict
	})
	return evidence
}

// inLoop returns the loop around a place that makes an add of the same scene several times, or nil.
func (p *pass) inLoop(add *netops.Add, fn *resolve.Func, site parser.Node) *flow.Evidence {
	graph := p.Flow.Graph(fn)
	if graph.At(site).Loop == nil || !graph.Reaches(site, site) {
		return nil
	}
	for _, outer := range fn.Enclosing(site) {
		head := outer.Range()
		switch loop := outer.(type) {
		case *parser.For:
			if eachSceneOnce(add, fn, loop, site) {
				continue
			}
			head.End = loop.In.Range().End
		case *parser.While:
			head.End = loop.Cond.Range().End
		default:
			continue
		}
		if picksOne(graph, site, outer) {
			return nil
		}
		return &flow.Evidence{At: fn.Locate(head), Says: "this loop adds several"}
	}
	return nil
}

// repeatedBy returns why an edge is taken many times or, if nothing shows that, whether what leads to it matters.
func (p *pass) repeatedBy(edge *flow.Edge, add *netops.Add, scene *project.Scene) (*flow.Evidence, flow.Verdict) {
	from, site := edge.From, edge.Site
	switch {
	case edge.Kind == flow.Fired:
		return p.recurs(edge.Connection), flow.Skip
	case !edge.FromCode():
		return nil, flow.Follow
	case p.replaces(from, site, scene) || p.waitsForTally(from, site) || p.withoutPeers(from, site):
		return nil, flow.Skip
	case edge.Kind == flow.Sent:
		// Each of the peers that a loop sends to gets the call once.
		if _, fixed := p.Ops.SendOn(edge).PeerID(); !fixed {
			return nil, flow.Skip
		}
	}
	if p.Flow.TriggerOf(from)&(api.Tick|api.Input) == 0 {
		return cmp.Or(p.inLoop(add, from, site), p.calledAgain(edge)), flow.Follow
	}
	// Most of what these do happens once, when a state changes. Firing a weapon does not.
	if slices.ContainsFunc(p.Flow.Graph(from).Tests(site), func(test *flow.Test) bool { return test.Holds && runs.ReadsInput(from, test.Cond) }) {
		return &flow.Evidence{At: from.Locate(site), Says: "the player's input leads here again and again"}, flow.Stop
	}
	return p.calledAgain(edge), flow.Skip
}

// calledAgain returns a call if its function has just made the same one. With arguments, the two could add different scenes.
func (p *pass) calledAgain(second *flow.Edge) *flow.Evidence {
	fn := second.To.Func
	if fn == nil || len(fn.Params) > 0 || !second.Same || second.Kind == flow.Sent {
		return nil
	}
	graph := p.Flow.Graph(second.From)
	for _, first := range p.CallGraph.Into(fn) {
		if first != second && first.Kind == second.Kind && first.From == second.From && first.Same &&
			slices.Equal(graph.Tests(first.Site), graph.Tests(second.Site)) && graph.Reaches(first.Site, second.Site) {
			return &flow.Evidence{At: second.From.Locate(second.Site), Says: "it is called a second time here"}
		}
	}
	return nil
}

// recurs returns why the engine emits a signal many times; nil if nothing shows that.
func (p *pass) recurs(connection *flow.Connection) *flow.Evidence {
	if connection.Trigger == api.Join && p.Pairing.MaxClients() != 1 {
		return &flow.Evidence{At: connection.At, Says: "this runs for each peer that connects"}
	}
	if connection.Trigger == api.Timer && connection.Engine("Timer") && p.repeats(connection.On) {
		return &flow.Evidence{At: connection.At, Says: "this runs each time the timer fires"}
	}
	return nil
}

// repeats reports whether a Timer, in a scene or made in code, is known to have `one_shot` off.
func (p *pass) repeats(timer *resolve.Value) bool {
	if timer.Partial || len(timer.Nodes)+len(timer.Origins) == 0 {
		return false
	}
	same := func(other *resolve.Value) bool {
		return other.Partial || other.SharesOrigin(timer) || slices.ContainsFunc(timer.Nodes, other.Holds)
	}
	return !slices.ContainsFunc(p.Writes("one_shot"), func(write *resolve.Write) bool { return same(write.On()) && write.Assigned().Const != false }) &&
		!slices.ContainsFunc(timer.Nodes, func(node *project.Node) bool {
			oneShot, set := node.Property("one_shot")
			return set && oneShot.Value.IsTrue()
		})
}

// isAutoload reports whether a class is an autoload's, and so has one object in the whole game.
func (p *pass) isAutoload(class *resolve.Class) bool {
	return slices.ContainsFunc(p.Autoloads, func(autoload *project.Autoload) bool { return p.ClassAt(autoload.Node).Derives(class) })
}
