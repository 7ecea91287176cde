package authority

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/runs"
	"gdnetlint/internal/tree"
	"gdnetlint/parser"
)

// everyCopy says which code one kind of peer runs for each player's copy of a scene, its own player's or not.
type everyCopy struct {
	*pass
	scene *project.Scene
	nodes []*project.Node
	// peer is who runs it: a client or, where the server keeps the authority over all players, the host.
	peer role.Set
	*sceneScripts
	entered *flow.Solver[flow.Vertex, bool]
	// identifying holds the predicates that ask which copy this is.
	identifying *flow.Solver[*resolve.Func, bool]
	passed      map[parser.Node]bool
	showing     lazy.Map[*project.Decl, bool]
}

const (
	asClient = role.Client & role.Others
	asHost   = role.Host & role.Authority
)

// sceneScripts is the code of a scene's nodes.
type sceneScripts struct {
	// scripted holds one node for each script of the scene that nothing can switch off.
	scripted []*project.Node
	// heirs holds the classes of those nodes, under each class that they are or derive from.
	heirs map[*resolve.Class][]*resolve.Class
	// present holds all of the scene's scripts and their bases.
	present map[*resolve.Class]bool
}

func (p *pass) scriptsOf(nodes []*project.Node) *sceneScripts {
	scripts := &sceneScripts{heirs: map[*resolve.Class][]*resolve.Class{}, present: map[*resolve.Class]bool{}}
	seen := map[*resolve.Class]bool{}
	parts := &disabling{pass: p}
	for _, node := range nodes {
		class := p.ClassAt(node)
		if class == nil || seen[class] {
			continue
		}
		seen[class] = true
		live := class.Complete() && !parts.mayBeDisabled(node)
		if live {
			scripts.scripted = append(scripts.scripted, node)
		}
		for base := range class.Lineage() {
			if scripts.present[base] = true; live {
				scripts.heirs[base] = append(scripts.heirs[base], class)
			}
		}
	}
	return scripts
}

// copiesOf returns the points of view from which a scene's copies can be told to act alike, a client's first.
func (p *pass) copiesOf(scene *project.Scene) []*everyCopy {
	nodes := sceneNodes(scene.Root())
	scripts := p.scriptsOf(nodes)
	peers := []role.Set{asClient}
	if p.Tree.OwnerOf(scene.Root()) == tree.ServerOwned && p.Runs.SureKinds(p.ClassAt(scene.Root()))&role.Host != 0 {
		peers = append(peers, asHost)
	}
	var views []*everyCopy
	for _, peer := range peers {
		c := &everyCopy{pass: p, scene: scene, nodes: nodes, peer: peer, sceneScripts: scripts, passed: map[parser.Node]bool{}}
		c.entered = flow.NewBoolSolver(func(to flow.Vertex, entered func(flow.Vertex) bool) bool {
			return c.mayEnter(to.Func) && slices.ContainsFunc(p.CallGraph.Edges(to), func(edge *flow.Edge) bool { return c.taken(edge, entered) })
		})
		c.identifying = flow.NewBoolSolver(func(predicate *resolve.Func, get func(*resolve.Func) bool) bool {
			return identity{c, get}.returnedBy(predicate)
		})
		views = append(views, c)
	}
	return views
}

// reaches reports whether every copy gets to a place.
func (c *everyCopy) reaches(fn *resolve.Func, site parser.Node) bool {
	return c.entered.Get(flow.Vertex{Func: fn}) && c.passes(fn, site)
}

// takes reports whether every copy goes along an edge.
func (c *everyCopy) takes(edge *flow.Edge) bool { return c.taken(edge, c.entered.Get) }

// has reports whether a class's code is that of a node of the scene.
func (c *everyCopy) has(class *resolve.Class) bool {
	return c.present[class]
}

// hasLive is [everyCopy.has] for the nodes that nothing can switch off.
func (c *everyCopy) hasLive(class *resolve.Class) bool {
	return len(c.heirs[class]) > 0
}

// mayEnter leaves out the parts that may be off, and the relatives of the scene's scripts: a `LocalPlayer` beside its `Puppet`.
func (c *everyCopy) mayEnter(fn *resolve.Func) bool {
	if fn == nil {
		return true
	}
	if c.has(fn.Class) {
		return c.hasLive(fn.Class)
	}
	overridden := fn.Outermost().Overridden()
	return !flow.IsTestOrEditorCode(fn) && (overridden == nil || !c.has(overridden.Class))
}

func (c *everyCopy) taken(edge *flow.Edge, entered func(flow.Vertex) bool) bool {
	arranged := func() bool {
		connectsAsMade := edge.Connection != nil && c.Flow.TriggerOf(edge.From) == api.Construct && c.has(edge.From.Class)
		return (connectsAsMade || entered(flow.Vertex{Func: edge.From})) && c.passes(edge.From, edge.Site)
	}
	switch fn := edge.To.Func; {
	case !edge.Sure:
		return false
	case edge.Kind == flow.Callback:
		return c.getsCallback(fn)
	case edge.Kind == flow.Called, edge.Kind == flow.Deferred:
		return arranged()
	case edge.Connection == nil, fn == nil, !c.has(fn.Class), edge.From != nil && !arranged():
		return false
	case edge.Kind == flow.Handled && !c.isOutside(edge.Connection.On):
		return entered(edge.Source()) && c.Runs.PeersAt(fn, fn.Syntax)&c.peer != 0
	}
	// A timer, or a signal from outside such as an autoload's, gets to every copy that listens.
	const shared = api.Tick | api.Timer | api.Delay | api.Arrival
	fromOutside := edge.Kind == flow.Handled || edge.Trigger&shared != 0
	return fromOutside && c.Runs.ReachAt(edge.To.Func, edge.To.Func.Syntax).Surely(c.peer.Roles())
}

// isOutside reports whether an object is one for the whole game, as an autoload is.
func (p *pass) isOutside(object *resolve.Value) bool {
	return !object.Partial && len(object.Nodes) > 0 && !slices.ContainsFunc(object.Nodes, func(node *project.Node) bool {
		return !p.Tree.IsPermanent(node)
	})
}

func (c *everyCopy) getsCallback(fn *resolve.Func) bool {
	if c.isClick(fn) {
		return false
	}
	runs := slices.ContainsFunc(c.heirs[fn.Class], func(class *resolve.Class) bool {
		return class.Method(fn.Name) == fn || fn.Kind == resolve.OnReady
	})
	return runs && c.Runs.CallbackReach(fn).Sure&c.peer != 0
}

// isClick reports whether a callback comes only to the node under the mouse, as `_gui_input` and `_input_event` do.
func (p *pass) isClick(fn *resolve.Func) bool {
	return p.Flow.TriggerOf(fn) == api.Input && p.API.Callback(fn.Name).SetBy == ""
}

// passes reports whether a function's own tests let every copy through to a place.
func (c *everyCopy) passes(fn *resolve.Func, site parser.Node) bool {
	passed, known := c.passed[site]
	if !known {
		passed = c.Runs.Passing(fn, site)&c.peer != 0 && !c.Runs.OnlyOffline(fn, site) && !fn.Syntax.Broken &&
			!slices.ContainsFunc(c.Flow.Graph(fn).Tests(site), func(test *flow.Test) bool { return c.tellsApart(fn, test) })
		c.passed[site] = passed
	}
	return passed
}

// tellsApart reports whether a test may come out differently for the peer's own copy and for the rest.
func (c *everyCopy) tellsApart(fn *resolve.Func, test *flow.Test) bool {
	switch {
	case c.Runs.TestsServer(fn, test):
		return c.peer == asHost // What only the host may do, it may mean to do to all.
	case c.Runs.TestsConnection(fn, test.Cond) && c.Runs.KindOfTest(fn, test) == runs.Understood:
		return false
	case c.Runs.TestsRole(fn, test):
		// The test counts even where some modes get around it: `if online and not is_multiplayer_authority(): return`.
		return c.peer != asHost || c.Tree.OwnerOfClass(fn.Class) != tree.ServerOwned
	case c.Runs.KindOfTest(fn, test) != runs.Understood && !c.testsQuantity(fn, test):
		return true
	}
	return identity{c, c.identifying.Get}.tested(fn, test)
}

// testsQuantity reports whether a test only asks if a direction or an amount is zero, as `if direction:` does.
func (c *everyCopy) testsQuantity(fn *resolve.Func, test *flow.Test) bool {
	subject := resolve.Expr{Func: fn, Syntax: test.Cond}
	if comparison, ok := test.Cond.(*parser.Binary); ok {
		subject.Syntax = comparison.X
	}
	if fn.LocalIn(subject.Syntax) == nil {
		return false
	}
	return runs.IsQuantity(subject.Value().Name) && !c.Runs.VariesByRole(resolve.Expr{Func: fn, Syntax: test.Cond})
}
