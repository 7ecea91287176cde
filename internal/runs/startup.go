package runs

import (
	"cmp"
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/export"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// startup is what runs as the game starts: the autoloads, then the main scene.
type startup struct {
	// order numbers the classes by the turn in which their nodes get ready.
	order  map[*resolve.Class]int
	scenes map[*project.Scene]bool
	// writes assign a peer. assigning holds the code that can lead to one at once, and assigningSoon also by deferred calls.
	writes                   []*resolve.Write
	assigning, assigningSoon *flow.Leaders
	// connectors holds the callbacks of the start that are among assigningSoon.
	connectors  []*resolve.Func
	mayHavePeer *flow.Solver[flow.Vertex, bool]
}

// maxStartupNodes bounds the search of the first scene, which nested scenes can make exponential.
const maxStartupNodes = 50000

func (g *Game) findStartup() *startup { return g.startupWith(g.Ops.PeerWrites()) }

// findClientStartup is the start of a peer that is going to join. It leaves out the servers that only some starts open, as under a flag,
// and the peers of addons, such as a test tool that can connect by itself.
func (g *Game) findClientStartup() *startup {
	all := g.Ops.PeerWrites()
	writes := lists.Filter(all, func(write *resolve.Write) bool {
		if export.InAddon(write.Func.Class.Script) {
			return false
		}
		opened := lists.Filter(g.Ops.Endpoints(), func(endpoint *netops.Endpoint) bool {
			return endpoint.Func == write.Func && endpoint.On().SharesOrigin(write.Assigned())
		})
		return len(opened) == 0 || slices.ContainsFunc(opened, func(endpoint *netops.Endpoint) bool {
			return !endpoint.Serves || g.Unconditional(endpoint.Func, endpoint.Syntax)
		})
	})
	joins := func(write *resolve.Write) bool { return g.Ops.Starts(write.Func) }
	if len(writes) == len(all) || !slices.ContainsFunc(writes, joins) {
		return nil
	}
	return g.startupWith(writes)
}

func (g *Game) startupWith(writes []*resolve.Write) *startup {
	s := &startup{order: map[*resolve.Class]int{}, scenes: map[*project.Scene]bool{}, writes: writes}
	s.mayHavePeer = flow.NewBoolSolver(func(vertex flow.Vertex, get func(flow.Vertex) bool) bool { return g.solveMayHavePeer(s, vertex, get) })
	if len(s.writes) == 0 || len(g.Tree.Networks()) > 1 {
		return nil
	}
	classes, complete := s.enterAll(g)
	if !complete {
		g.NoteBound(g.Settings.File, "nodes at the start")
		return nil
	}
	var assigners []*resolve.Func
	for _, write := range s.writes {
		assigners = append(assigners, write.Func)
	}
	s.assigning, s.assigningSoon = g.CallGraph.Above(flow.Later|flow.Remote, assigners...), g.CallGraph.Above(flow.Remote, assigners...)
	for _, class := range classes {
		for _, fn := range []*resolve.Func{class.Init, class.OnReady, class.Method("_init"), class.Method("_enter_tree"), class.Method("_ready")} {
			if fn != nil && s.assigningSoon.Has(fn) {
				s.connectors = lists.AppendNew(s.connectors, fn)
			}
		}
	}
	return s
}

// enterAll numbers the classes that the game starts with, and returns them in that order.
func (s *startup) enterAll(g *Game) (classes []*resolve.Class, complete bool) {
	turn := 0
	var enter func(node *project.Node)
	enter = func(node *project.Node) {
		if turn++; node == nil || turn > maxStartupNodes {
			return
		}
		s.scenes[node.Scene], s.scenes[node.Instanced()] = true, true
		for _, child := range node.Children() {
			enter(child)
		}
		for class := range g.ClassAt(node).Lineage() {
			if turn++; s.order[class] == 0 {
				s.order[class], classes = turn, append(classes, class)
			}
		}
	}
	for _, autoload := range g.Autoloads {
		enter(autoload.Node)
	}
	for _, scene := range g.MainScenes() {
		enter(scene.Root())
	}
	return classes, turn <= maxStartupNodes
}

// NoPeerYet reports whether a place runs only as the game starts, when no peer can exist.
func (g *Game) NoPeerYet(fn *resolve.Func, site parser.Node) bool {
	return g.noPeerIn(g.startup.Get(g.findStartup), fn, site)
}

func (g *Game) noPeerIn(s *startup, fn *resolve.Func, site parser.Node) bool {
	return s != nil && !s.mayHavePeer.Get(flow.Vertex{Func: fn}) && !g.assignsPeerBefore(s, fn, site) && g.pathFromStart(fn) != nil
}

// BeforePeer returns why a place runs only as the game starts, when a future client has no peer; nil unless it does.
func (g *Game) BeforePeer(fn *resolve.Func, site parser.Node) []*flow.Evidence {
	s := g.startup.Get(g.findStartup)
	if s == nil {
		return nil
	}
	if !g.noPeerIn(s, fn, site) {
		if len(s.connectors) == 0 {
			return nil
		}
		if s = g.clientStartup.Get(g.findClientStartup); !g.noPeerIn(s, fn, site) {
			return nil
		}
	}
	evidence := []*flow.Evidence{{At: s.writes[0].At(), Says: "a peer is only assigned later, here"}}
	for _, edge := range slices.Backward(g.pathFromStart(fn)) {
		if edge.FromCode() {
			evidence = append(evidence, &flow.Evidence{At: edge.At, Says: "it is called from here as the game starts"})
		}
	}
	return evidence
}

func (g *Game) pathFromStart(fn *resolve.Func) flow.Path {
	return g.CallGraph.Ascend(fn, func(edge *flow.Edge) flow.Verdict {
		if edge.Kind == flow.Callback {
			return flow.Stop
		}
		return flow.Follow
	})
}

func (g *Game) solveMayHavePeer(s *startup, vertex flow.Vertex, mayHavePeer func(flow.Vertex) bool) bool {
	return slices.ContainsFunc(g.CallGraph.Edges(vertex), func(edge *flow.Edge) bool {
		switch {
		case edge.Kind == flow.Callback:
			return edge.Trigger&api.Start == 0 || !g.startsBeforePeer(s, vertex.Func)
		case edge.Source() == flow.Vertex{}, edge.Traits()&(flow.Unsure|flow.Remote) != 0, edge.Kind == flow.Threaded:
			return true
		case edge.Traits()&flow.Later != 0 && len(s.connectors) > 0:
			return true // A deferred call runs once every node is ready.
		}
		return mayHavePeer(edge.Source()) || edge.FromCode() && g.assignsPeerBefore(s, edge.From, edge.Site)
	})
}

// assignsPeerBefore reports whether a function may assign a peer, or wait, on the way to a site.
func (g *Game) assignsPeerBefore(s *startup, fn *resolve.Func, site parser.Node) bool {
	if g.Flow.AwaitBefore(fn, site) != nil {
		return true
	}
	graph, found := g.Flow.Graph(fn), false
	graph.Before(graph.At(site), func(step *flow.Step) bool {
		assigns := slices.ContainsFunc(s.writes, func(write *resolve.Write) bool { return write.Syntax == step.Node })
		found = found || assigns || s.assigning.HasSite(step.Node)
		return !found
	})
	return found
}

func (g *Game) startsBeforePeer(s *startup, fn *resolve.Func) bool {
	if s.order[fn.Class] == 0 || !g.onlyAtStartup(s, fn.Class) {
		return false
	}
	// The triggers of the start are in the order of their happening.
	stage := g.Flow.TriggerOf
	return !slices.ContainsFunc(s.connectors, func(connector *resolve.Func) bool {
		if connector == fn || !s.assigning.Has(connector) {
			return false
		}
		// Nodes enter the tree in another order than they get ready in.
		bothEntering := stage(connector) == api.EnterTree && stage(fn) == api.EnterTree
		return bothEntering || cmp.Or(cmp.Compare(stage(connector), stage(fn)), cmp.Compare(s.order[connector.Class], s.order[fn.Class])) <= 0
	})
}

// onlyAtStartup reports whether a class has no nodes but those that the game starts with.
func (g *Game) onlyAtStartup(s *startup, class *resolve.Class) bool {
	if slices.ContainsFunc(g.Ops.Adds(), func(add *netops.Add) bool { return netops.MayRun(add.Child, class) }) {
		return false
	}
	for _, scene := range netops.ScenesWith(class.Self().Nodes) {
		loadedLater := len(g.Ops.AddsOf(scene))+len(g.Ops.SceneChanges(scene)) > 0
		if loadedLater || !s.scenes[scene] && len(scene.Instances) == 0 {
			return false
		}
	}
	return true
}
