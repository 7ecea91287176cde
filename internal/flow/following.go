package flow

import (
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// maxFollow bounds how many calls deep, and how many callers up, [CallGraph.Following] goes.
const maxFollow = 4

// Following visits, once each, the steps that can run after site: in fn, in the functions and
// signal handlers that calls surely run, and in the callers that control returns to.
// It does not go past a step for which visit returns false, nor into what that step calls.
// A caller goes on whatever stops the walk in its callee, as it does when the callee awaits.
func (f *CallGraph) Following(fn *resolve.Func, site parser.Node, visit func(fn *resolve.Func, step *Step) bool) {
	walk := &following{flow: f, visit: visit, passable: map[*Step]bool{}, entered: map[*resolve.Func]bool{}, left: map[*resolve.Func]bool{}}
	walk.outward(fn, site, maxFollow)
}

type following struct {
	flow          *CallGraph
	visit         func(*resolve.Func, *Step) bool
	passable      map[*Step]bool
	entered, left map[*resolve.Func]bool
}

func (w *following) outward(fn *resolve.Func, site parser.Node, height int) {
	graph := w.flow.Graph(fn)
	if returns := w.onward(graph, graph.At(site), maxFollow); !returns || height == 0 || w.left[fn] {
		return
	}
	w.left[fn] = true
	for _, caller := range w.flow.CallSites(fn) {
		w.outward(caller.From, caller.Site, height-1)
	}
}

// onward walks one function from a step, and reports whether control gets back to its caller.
func (w *following) onward(graph *Graph, start *Step, depth int) (returns bool) {
	graph.After(start, func(step *Step) bool {
		_, awaits := step.Node.(*parser.Await)
		returns = returns || awaits || step == graph.Exit
		if passable, seen := w.passable[step]; seen {
			return passable
		}
		passable := w.visit(graph.Func, step)
		w.passable[step] = passable
		if call := graph.Call(step); passable && call != nil && depth > 0 {
			for _, callee := range w.flow.Runs(call) {
				if !w.entered[callee] {
					w.entered[callee] = true
					inner := w.flow.Graph(callee)
					w.onward(inner, inner.Entry, depth-1)
				}
			}
		}
		return passable
	})
	return returns
}
