package netmodel

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Siblings returns why an add can give one parent a second instance of a scene while it has the first; nil if nothing shows that.
func (g *Game) Siblings(add *Add, scene *project.Scene) *Evidence {
	if g.replaces(add.Func, add.Syntax) {
		return nil
	}
	if name := g.authorityFromName(scene); name != nil && !g.Naming(add).Given {
		return &Evidence{name.At(), "the scene takes its authority from its name, so there is one for each player"}
	}
	if variesByCall(add) {
		return nil
	}
	graph := g.Flow.Graph(add.Func)
	for _, other := range g.AddsOf(scene) {
		sameParent := other.Receiver == nil && add.Receiver == nil ||
			other.Receiver != nil && add.Receiver != nil && other.Func.Text(other.Receiver) == add.Func.Text(add.Receiver)
		if other != add && other.Func == add.Func && sameParent && !g.Naming(other).Given && graph.Reaches(other.Syntax, add.Syntax) {
			return &Evidence{other.At(), "the first one is added here"}
		}
	}
	// A parent that is self, or lies below it, is another node for each object.
	return g.repeated(add.Func, add.Syntax, !sharedParent(add))
}

// variesByCall reports whether the parent can be another node each time.
func variesByCall(add *Add) bool {
	return contains(add.Func, add.Receiver, func(part resolve.Expr) bool {
		if name, ok := part.Syntax.(*parser.Ident); ok {
			local := part.Func.Local(name)
			return local != nil && (Source(part.Func, name).Syntax == part.Syntax || len(part.Value().Origins) > 0)
		}
		return false
	})
}

func sharedParent(add *Add) bool {
	return add.Name == "add_sibling" || contains(add.Func, add.Receiver, func(part resolve.Expr) bool {
		name := lastName(part.Syntax)
		return name == "get_parent" || name == "get_tree" || slices.ContainsFunc(part.Value().Nodes, func(node *project.Node) bool { return node.Scene == nil })
	})
}

// replaces reports whether code first frees something, or goes on only if something is not there yet.
func (g *Game) replaces(fn *resolve.Func, site parser.Node) bool {
	graph := g.Flow.Graph(fn)
	for _, call := range fn.Calls {
		if call.Syntax.End <= site.Range().Start && g.removesNode(call, 1) && graph.Reaches(call.Syntax, site) {
			return true
		}
	}
	return slices.ContainsFunc(graph.Tests(site), func(test *flow.Test) bool { return testsPresence(fn, test) })
}

func (g *Game) removesNode(call *resolve.Call, depth int) bool {
	if call.Name == "queue_free" || call.Name == "free" || call.Name == "remove_child" {
		return call.Receiver != nil || call.Name == "remove_child"
	}
	return depth > 0 && slices.ContainsFunc(g.Flow.Runs(call), func(callee *resolve.Func) bool {
		return slices.ContainsFunc(callee.Calls, func(inner *resolve.Call) bool { return g.removesNode(inner, depth-1) })
	})
}

// testsPresence reports whether a test is of a member that the function itself sets, or of a node with a fixed name.
func testsPresence(fn *resolve.Func, test *flow.Test) bool {
	return contains(fn, test.Cond, func(part resolve.Expr) bool {
		if call := callIn(part.Func, part.Syntax); call != nil && (call.Name == "has_node" || call.Name == "get_node_or_null") {
			_, fixed := call.Arg(0).Text()
			return fixed
		}
		v := part.Func.Variable(part.Syntax)
		return v != nil && v.Member && slices.ContainsFunc(fn.Writes, func(write *resolve.Write) bool {
			return write.Name == v.Name && write.Key == nil && write.Op == "=" && write.Assigned().Name != "float" && write.Assigned().Name != "int"
		})
	})
}

type repeatKey struct {
	fn         *resolve.Func
	sameObject bool
}

// repeated returns why a place runs many times, on one object if sameObject is set; nil if nothing shows that.
func (g *Game) repeated(fn *resolve.Func, site parser.Node, sameObject bool) *Evidence {
	graph := g.Flow.Graph(fn)
	if loop := graph.At(site).Loop; loop != nil && graph.Reaches(site, site) && !picksOne(fn, graph, site, loop) {
		return &Evidence{fn.Locate(loopHead(loop)), "this loop adds several"}
	}
	key := repeatKey{fn, sameObject}
	if _, known := g.repeats[key]; !known {
		g.repeats[key] = nil
		g.repeats[key] = g.calledRepeatedly(fn, sameObject)
	}
	return g.repeats[key]
}

// picksOne reports whether a loop only searches for the one element that equals something.
func picksOne(fn *resolve.Func, graph *flow.Graph, site parser.Node, loop parser.Stmt) bool {
	return slices.ContainsFunc(graph.Tests(site), func(test *flow.Test) bool {
		comparison, ok := test.Cond.(*parser.Binary)
		return loop.Range().Contains(test.Cond.Range()) && (test.Case != nil && test.Holds ||
			ok && (comparison.Op == "==") == test.Holds && (comparison.Op == "==" || comparison.Op == "!=") && !fn.Eval(comparison.Y).IsNull())
	})
}

func loopHead(loop parser.Stmt) parser.Span {
	span := loop.Range()
	switch loop := loop.(type) {
	case *parser.For:
		span.End = loop.In.Range().End
	case *parser.While:
		span.End = loop.Cond.Range().End
	}
	return span
}

func (g *Game) calledRepeatedly(fn *resolve.Func, sameObject bool) *Evidence {
	through := func(from *resolve.Func, site parser.Node, same bool) *Evidence {
		if Offstage(from) || sameObject && !same && !g.single(fn.Class) || g.replaces(from, site) || g.awaitsCount(from, site) {
			return nil
		}
		if PerFrame(from) || takesInput(from) {
			// Most of what these do happens once, when a state changes. Firing a weapon does not.
			if !slices.ContainsFunc(g.Flow.Graph(from).Tests(site), func(test *flow.Test) bool { return test.Holds && readsInput(from, test.Cond) }) {
				return nil
			}
			return &Evidence{from.Locate(site), "the player's input leads here again and again"}
		}
		return g.repeated(from, site, sameObject && same)
	}
	for _, entry := range g.Flow.Entries(fn) {
		var evidence *Evidence
		switch {
		case !entry.Sure:
		case entry.Kind == flow.Called || entry.Kind == flow.Deferred:
			if evidence = through(entry.From, entry.Site, entry.Same); evidence == nil {
				evidence = g.calledAgain(fn, entry)
			}
		case entry.Kind == flow.Connected && !entry.Connection.OneShot:
			evidence = g.recurs(entry.Connection, through)
		}
		if evidence != nil {
			return evidence
		}
	}
	if g.RPCOf(fn) != nil {
		for _, send := range g.SendsOf(fn.Class, fn.Name) {
			// Each of the peers that a loop sends to gets the call once.
			if _, toOne := send.PeerID(); toOne {
				if evidence := through(send.Func, send.Syntax, send.On.Self); evidence != nil {
					return evidence
				}
			}
		}
	}
	return nil
}

// calledAgain returns a call if its function has just made the same one. With arguments, the two could add different scenes.
func (g *Game) calledAgain(fn *resolve.Func, second *flow.Entry) *Evidence {
	if len(fn.Params) > 0 || !second.Same || Offstage(second.From) || g.replaces(second.From, second.Site) {
		return nil
	}
	graph := g.Flow.Graph(second.From)
	for _, first := range g.Flow.Entries(fn) {
		if first != second && first.Kind == second.Kind && first.From == second.From && first.Same &&
			slices.Equal(graph.Tests(first.Site), graph.Tests(second.Site)) && graph.Reaches(first.Site, second.Site) {
			return &Evidence{second.From.Locate(second.Site), "it is called a second time here"}
		}
	}
	return nil
}

// awaitsCount reports whether a place runs only when some count has reached a number, as when the lobby is full.
func (g *Game) awaitsCount(fn *resolve.Func, site parser.Node) bool {
	return slices.ContainsFunc(g.Flow.Graph(fn).Tests(site), func(test *flow.Test) bool {
		comparison, ok := test.Cond.(*parser.Binary)
		return ok && test.Holds && (comparison.Op == "==" || comparison.Op == ">=") && contains(fn, comparison, func(part resolve.Expr) bool {
			return lastName(part.Syntax) == "size" || lastName(part.Syntax) == "len"
		})
	})
}

func (g *Game) recurs(connection *flow.Connection, through func(*resolve.Func, parser.Node, bool) *Evidence) *Evidence {
	if apiSignal(connection.Signal) == "peer_connected" && g.MaxClients() != 1 {
		return &Evidence{connection.At, "this runs for each peer that connects"}
	}
	if connection.Name == "timeout" && len(connection.On.Nodes) == 1 && connection.Engine("Timer") && len(g.Writes("one_shot")) == 0 {
		if oneShot, set := connection.On.Nodes[0].Property("one_shot"); !set || !oneShot.Value.IsTrue() {
			return &Evidence{connection.At, "this runs each time the timer fires"}
		}
	}
	emissions, _ := g.Flow.Emissions(connection.Signal)
	for _, emission := range emissions {
		if evidence := through(emission.Call.Func, emission.Call.Syntax, true); evidence != nil {
			return evidence
		}
	}
	return nil
}

// single reports whether a class has one object in the whole game: it is an autoload.
func (g *Game) single(class *resolve.Class) bool {
	return slices.ContainsFunc(g.Autoloads, func(autoload *project.Autoload) bool { return g.ClassAt(autoload.Node).Derives(class) })
}
