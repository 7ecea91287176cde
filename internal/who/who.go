// Package who answers "who runs this?" for people: the command line, the language server and the Godot plugin.
//
// Rules ask runs whether one kind of peer is sure to get somewhere. A reader wants all who do, by one name. So this
// package carries a crowd along the call graph, with the tests and callbacks as runs understands them, and names it only if
// no doubt on the way could change the name.
package who

import (
	"cmp"
	"slices"
	"strings"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/model"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Game answers for one project. It works nothing out until it is asked.
type Game struct {
	model         *model.Game
	crowds        *flow.Solver[any, crowd]
	surelyEntered lazy.Map[*resolve.Func, bool]
	sieves        lazy.Map[guardIn, sieve]
}

// New returns the answers for a game.
func New(game *model.Game) *Game {
	g := &Game{model: game}
	g.crowds = flow.NewSolver(func(key any, get func(any) crowd) crowd { return solver{g, get}.solve(key) }, crowd.join)
	return g
}

// Peers is who runs some code: all of its groups together. It is empty if that is unknown, or nobody.
type Peers []Group

func (p Peers) String() string {
	names := make([]string, len(p))
	for i, group := range p {
		names[i] = string(group)
	}
	return strings.Join(names, " + ")
}

// Answer says who runs a function, or a place in it.
type Answer struct {
	Func *resolve.Func
	// Peers is who gets to the place or, for a whole function, past the guard that it opens with.
	Peers Peers
	// Entering is who calls a function whose guard turns some of them away. Otherwise it is empty.
	Entering Peers
	// Unrun is set if nothing in sight runs the code in a session.
	Unrun bool

	game *Game
	// site is nil for the function's entry. whole is set if it stands for the function.
	site  parser.Node
	whole bool
}

// Known reports whether there is an answer.
func (a Answer) Known() bool { return len(a.Peers) > 0 }

// Label is the answer in a word or two, or "" if there is none.
func (a Answer) Label() string {
	if len(a.Entering) == 1 {
		return a.Entering.String() + " → " + a.Peers.String()
	}
	return a.Peers.String()
}

// Verdict is the label, or else "unknown" or "nobody".
func (a Answer) Verdict() string {
	if a.Unrun {
		return "nobody"
	}
	return cmp.Or(a.Label(), "unknown")
}

// OfFunc returns who runs a function.
func (g *Game) OfFunc(fn *resolve.Func) Answer {
	answer := g.OfSite(fn, nil)
	answer.whole = true
	if answer.Unrun || !g.inSession(fn) {
		return answer
	}
	var working crowd
	var widest parser.Node
	for _, step := range g.model.Flow.Graph(fn).Steps {
		if !isWork(fn, step.Node) {
			continue
		}
		if more := working.join(g.solver().at(fn, step.Node)); more != working {
			if more.all() != working.all() {
				widest = step.Node
			}
			working = more
		}
	}
	in := g.settingOf(fn.Class)
	if only := in.confine(working.all()); widest != nil && only != "" && !slices.Equal(answer.Peers, Peers{only}) {
		answer.Entering, answer.Peers, answer.site = answer.Peers, Peers{only}, widest
	}
	return answer
}

// OfSite returns who gets to a place in a function; for nil, who enters it.
func (g *Game) OfSite(fn *resolve.Func, site parser.Node) Answer {
	answer := Answer{Func: fn, game: g, site: site}
	if g.inSession(fn) {
		c := g.crowdAt(fn, site)
		answer.Peers, answer.Unrun = c.groups(g.settingOf(fn.Class)), c.all() == 0
	}
	return answer
}

func (g *Game) inSession(fn *resolve.Func) bool {
	return g.model.Ops.Multiplayer() && !flow.IsTestOrEditorCode(fn)
}

func (g *Game) crowdAt(fn *resolve.Func, site parser.Node) crowd {
	if site == nil {
		return g.crowds.Get(flow.Vertex{Func: fn})
	}
	return g.solver().at(fn, site)
}

// isWork reports whether a step does something, as opposed to asking, complaining or leaving.
func isWork(fn *resolve.Func, node parser.Node) bool {
	switch node := node.(type) {
	case *parser.Assign:
		return true
	case *parser.Return:
		switch node.Value.(type) {
		case nil, *parser.Null, *parser.Bool:
			return false
		}
		return true
	case *parser.Var:
		call := flow.CallIn(fn, node.Value)
		if call == nil {
			return false
		}
		callees, _ := call.Callees()
		return len(callees) > 0
	case *parser.ExprStmt:
		call := flow.CallIn(fn, node.X)
		return call == nil || !call.Global() || !slices.Contains([]string{"push_error", "push_warning", "printerr", "assert"}, call.Name)
	}
	return false
}
