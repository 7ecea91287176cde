package netops

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// Replay is a method of the game that an addon runs for each tick, and again for the same tick after a rewind.
type Replay struct {
	*resolve.Func
	// Fresh is the parameter that is true only on a tick's first run.
	Fresh *resolve.Var
	// Runs holds the nodes that it is known to run on.
	Runs []Simulation
}

// Simulation is a node, and the setup that rewinds it.
type Simulation struct {
	*Setup
	On *project.Node
}

// Replays returns the methods at which replayed code starts. All that they run is replayed too.
func (g *Game) Replays() []*Replay {
	return g.replays.Get(func() (replays []*Replay) {
		if g.Rollback == nil {
			return nil
		}
		for _, kind := range g.Rollback.Replays {
			for _, fn := range g.Methods(kind.Method) {
				if !g.IsGameCode(fn) || kind.Base != "" && !fn.Class.Extends(kind.Base) {
					continue
				}
				// With fewer parameters, it is the game's own method of that name.
				if kind.Fresh < len(fn.Params) {
					replays = append(replays, &Replay{Func: fn, Fresh: fn.Params[kind.Fresh], Runs: g.simulationsOf(fn)})
				}
			}
		}
		return replays
	})
}

// Gatherers returns the functions that an addon runs only on the frames that have a tick, to read the player's input.
func (g *Game) Gatherers() (funcs []*resolve.Func) {
	if g.Rollback == nil {
		return nil
	}
	for _, fn := range g.Methods(g.Rollback.GatherMethod) {
		if fn.Class.Extends(g.Rollback.GatherBase) {
			funcs = append(funcs, fn)
		}
	}
	for _, call := range g.Calls("connect") {
		if flow.LastName(call.Receiver) == g.Rollback.GatherSignal {
			if handlers, sure := call.Arg(0).Funcs(); sure {
				funcs = append(funcs, handlers...)
			}
		}
	}
	return lists.Filter(funcs, g.IsGameCode)
}

func (g *Game) simulationsOf(fn *resolve.Func) (found []Simulation) {
	for _, sync := range g.AddonSynchronizers() {
		for _, setup := range sync.Setups() {
			for _, node := range setup.Simulated() {
				if g.ClassAt(node).Method(fn.Name) == fn {
					found = append(found, Simulation{setup, node})
				}
			}
		}
	}
	return found
}

// Simulated returns the nodes with a script that the setup replays: its root and those below, down to another's root.
func (s *Setup) Simulated() []*project.Node {
	return s.simulated.Get(func() (nodes []*project.Node) {
		if s.List(api.Rewinds) == nil {
			return nil
		}
		var below, others []*project.Node
		FindBelow(s.Root, func(node *project.Node) bool {
			below = append(below, node)
			if kind := s.Synchronizer.game.kindAt(node); kind != nil && kind.List(api.Rewinds) != nil {
				if setting, ok := node.Property(kind.Root); ok && node.Find(setting.Value.Arg()) != s.Root {
					others = append(others, node.Find(setting.Value.Arg()))
				}
			}
			return false
		})
		for _, node := range below {
			above := node
			for above != s.Root && !slices.Contains(others, above) {
				above = above.Parent
			}
			if above == s.Root && s.Synchronizer.game.ClassAt(node) != nil {
				nodes = append(nodes, node)
			}
		}
		return nodes
	})
}
