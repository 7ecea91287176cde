package netmodel

import (
	"cmp"
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// startup is what runs as the game starts: the autoloads, then the main scene.
type startup struct {
	// order numbers the classes by the turn in which their nodes get ready.
	order  map[*resolve.Class]int
	scenes map[*project.Scene]bool
	// connectors holds the functions among them that can assign a peer.
	connectors []*resolve.Func
	writes     []*resolve.Write
}

func (g *Game) findStartup() *startup {
	s := &startup{order: map[*resolve.Class]int{}, scenes: map[*project.Scene]bool{}, writes: g.peerWrites()}
	var classes []*resolve.Class
	turn := 0
	var enter func(node *project.Node)
	enter = func(node *project.Node) {
		if turn++; turn > maxStartupNodes {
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
		if autoload.Node != nil {
			enter(autoload.Node)
		}
	}
	for _, scene := range g.MainScenes() {
		if root := scene.Root(); root != nil {
			enter(root)
		}
	}
	for _, class := range classes {
		for _, fn := range []*resolve.Func{class.Init, class.OnReady, class.Method("_init"), class.Method("_enter_tree"), class.Method("_ready")} {
			if fn != nil && g.leadsTo(fn, s.assignsPeer) {
				s.connectors = appendNew(s.connectors, fn)
			}
		}
	}
	if turn > maxStartupNodes {
		g.NoteBound(g.Settings.File, "nodes at the start")
		return &startup{}
	}
	return s
}

// maxStartupNodes bounds the search of the first scene, which nested scenes can make exponential.
const maxStartupNodes = 50000

func (s *startup) assignsPeer(fn *resolve.Func) bool {
	return slices.ContainsFunc(s.writes, func(write *resolve.Write) bool { return write.Func == fn })
}

// beforePeer returns why a place only runs when no peer can exist; nil if nothing shows that.
func (g *Game) beforePeer(fn *resolve.Func, site parser.Node, depth int) []*Evidence {
	if depth == 0 || len(g.Networks()) > 1 || g.RPCOf(fn) != nil || g.Flow.AwaitBefore(fn, site) != nil {
		return nil
	}
	var evidence []*Evidence
	if OnStart(fn) {
		evidence = g.startsBeforePeer(fn)
	} else if !fn.EngineCallback() {
		for _, entry := range g.Flow.Entries(fn) {
			if entry.Kind != flow.Called || !entry.Sure {
				return nil
			}
			if evidence = g.beforePeer(entry.From, entry.Site, depth-1); evidence == nil {
				return nil
			}
			evidence = append(evidence, &Evidence{entry.At, "it is called from here as the game starts"})
		}
	}
	if evidence == nil || g.assignsPeerBefore(fn, site) {
		return nil
	}
	return evidence
}

func (g *Game) assignsPeerBefore(fn *resolve.Func, site parser.Node) bool {
	s, graph, found := g.phases.startup.get(g.findStartup), g.Flow.Graph(fn), false
	graph.Before(graph.At(site), func(step *flow.Step) bool {
		found = found || slices.ContainsFunc(s.writes, func(write *resolve.Write) bool { return write.Syntax == step.Node })
		if call := graph.Call(step); call != nil && !found {
			callees, _ := call.Callees()
			found = slices.ContainsFunc(slices.Concat(callees, g.Flow.Runs(call)), func(callee *resolve.Func) bool { return g.leadsTo(callee, s.assignsPeer) })
		}
		return !found
	})
	return found
}

func (g *Game) startsBeforePeer(fn *resolve.Func) []*Evidence {
	s := g.phases.startup.get(g.findStartup)
	if s.order[fn.Class] == 0 || len(s.writes) == 0 || len(g.Flow.Callers(fn)) > 0 || g.HasCSharp() || !g.onlyAtStartup(s, fn.Class) {
		return nil
	}
	for _, connector := range s.connectors {
		// Nodes enter the tree in another order than they get ready in.
		inOrder := cmp.Or(cmp.Compare(stage(connector), stage(fn)), cmp.Compare(s.order[connector.Class], s.order[fn.Class]))
		if connector != fn && (inOrder <= 0 || stage(connector) == stage(fn) && fn.Name == "_enter_tree") {
			return nil
		}
	}
	return []*Evidence{{s.writes[0].At(), "a peer is only assigned later, here"}}
}

// stage orders the functions that run as a node starts.
func stage(fn *resolve.Func) int {
	switch {
	case fn.Name == "_ready" || fn.Kind == resolve.OnReady:
		return 2
	case fn.Name == "_enter_tree":
		return 1
	}
	return 0
}

// onlyAtStartup reports whether a class has no nodes but those that the game starts with.
func (g *Game) onlyAtStartup(s *startup, class *resolve.Class) bool {
	if slices.ContainsFunc(g.Adds(), func(add *Add) bool { return mayRun(add.Child, class) }) {
		return false
	}
	for _, node := range class.Self().Nodes {
		appearances, _ := node.Appearances()
		for _, appearance := range appearances {
			if scene := appearance.Scene; scene != nil && (len(g.AddsOf(scene))+len(g.SceneChanges(scene)) > 0 || !s.scenes[scene] && len(scene.Instances) == 0) {
				return false
			}
		}
	}
	return true
}

// RoleQuestions returns the calls of is_server and get_unique_id.
func (g *Game) RoleQuestions() []*resolve.Call {
	return filter(g.Calls("is_server", "get_unique_id"), func(call *resolve.Call) bool { return onAPI(call, call.Name) && !Offstage(call.Func) })
}

// Settles reports whether the answer to a call is acted on or kept for good, by a function that takes no account of offline play.
func (g *Game) Settles(call *resolve.Call) bool {
	fn := call.Func
	// Under a condition of its own, such as "is this an online game?", it may not be asked at startup at all.
	if len(g.Flow.Graph(fn).Tests(call.Syntax)) > 0 || g.askedAgain(fn) {
		return false
	}
	for _, step := range g.Flow.Graph(fn).Steps {
		if step.Test != nil && (testsConnection(fn, step.Test.Cond) || mentionsName(fn, step.Test.Cond, "get_peers")) {
			return false
		}
	}
	for _, outer := range fn.Enclosing(call.Syntax) {
		switch outer := outer.(type) {
		case *parser.Call:
			if inner := fn.CallAt(outer); inner != nil && inner.Global() {
				return false
			}
		case *parser.Var:
			return fn.Kind == resolve.Method || len(g.Writes(outer.Name.Name)) == 0
		case *parser.Assign:
			member := fn.Variable(outer.Target)
			return member == nil || len(g.Writes(member.Name)) <= 1
		case *parser.If, *parser.Match, *parser.ExprStmt, *parser.Return:
			return true
		}
	}
	return false
}

// askedAgain reports whether all that a function does by role is to connect handlers which test the role themselves.
func (g *Game) askedAgain(fn *resolve.Func) bool {
	guarded := filter(fn.Calls, func(call *resolve.Call) bool { return g.Passing(fn, call.Syntax)&Client == 0 && !call.Global() })
	return len(guarded) > 0 && !slices.ContainsFunc(guarded, func(call *resolve.Call) bool {
		connection := flow.ConnectionAt(call)
		return connection == nil || len(connection.Handlers) != 1 || g.actors(connection.Handlers[0])&Client != 0
	}) && !slices.ContainsFunc(fn.Calls, func(call *resolve.Call) bool { return g.Passing(fn, call.Syntax)&Server == 0 })
}
