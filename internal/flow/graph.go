package flow

import (
	"sync/atomic"

	"gdnetlint/internal/lazy"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Graph is a function's control flow. Each call, await, lambda and statement is a step, in order of evaluation.
type Graph struct {
	Func        *resolve.Func
	Steps       []*Step
	Entry, Exit *Step

	branches bool
	// at is filled when first needed, in a graph that is too large to search.
	at lazy.Value[map[parser.Node]*Step]
	// unseen is all false. A search borrows it, so that a short one in a long function stays cheap.
	unseen atomic.Pointer[[]bool]
}

// Step is one thing that a function does, or one outcome of a test.
type Step struct {
	Index int
	// Node is nil for a test, and for the entry and the exit.
	Node       parser.Node
	Test       *Test
	Next, Prev []*Step
	// Loop is the innermost for or while around the step, or nil.
	Loop parser.Stmt

	// bypass, if not nil, is what precedes the statements just before this step that control always gets through.
	bypass []*Step
	guard  lazy.Value[*Guard]
	// Most steps have one neighbour each way, which then needs no allocation.
	next, prev [1]*Step
}

// Test is an outcome of a condition. "and", "or" and "not" are already taken apart.
type Test struct {
	Cond  parser.Expr
	Holds bool
	// Case is set when Cond is the subject of a match, and Holds says whether the case fits.
	Case *parser.Case

	past lazy.Value[*Guard]
}

// Graph returns a function's control flow.
func (f *Flow) Graph(fn *resolve.Func) *Graph {
	return fn.Derived.Get(func() any { return build(fn) }).(*Graph)
}

// Branches reports whether the function has any test.
func (g *Graph) Branches() bool { return g.branches }

// At returns the step at which a node of the function is evaluated.
func (g *Graph) At(node parser.Node) *Step {
	if step := g.stepOf(node); step != nil {
		return step
	}
	for _, outer := range g.Func.Enclosing(node) {
		if step := g.stepOf(outer); step != nil {
			return step
		}
	}
	return g.Entry
}

func (g *Graph) stepOf(node parser.Node) *Step {
	const fewSteps = 128
	if len(g.Steps) <= fewSteps {
		for _, step := range g.Steps {
			if step.Node == node && node != nil {
				return step
			}
		}
		return nil
	}
	return g.at.Get(func() map[parser.Node]*Step {
		at := make(map[parser.Node]*Step, len(g.Steps))
		for _, step := range g.Steps {
			if step.Node != nil {
				at[step.Node] = step
			}
		}
		return at
	})[node]
}

// Call returns the step's call, or nil if it is something else.
func (g *Graph) Call(step *Step) *resolve.Call {
	if syntax, ok := step.Node.(*parser.Call); ok {
		return g.Func.CallAt(syntax)
	}
	return nil
}

// After visits each step that can run after start, nearest first. It does not go past one for which visit returns false.
func (g *Graph) After(start *Step, visit func(*Step) bool) {
	g.search(start, func(step *Step) []*Step { return step.Next }, visit)
}

// Before is like [Graph.After], backwards.
func (g *Graph) Before(start *Step, visit func(*Step) bool) {
	g.search(start, func(step *Step) []*Step { return step.Prev }, visit)
}

func (g *Graph) search(start *Step, neighbours func(*Step) []*Step, visit func(*Step) bool) {
	borrowed := g.unseen.Swap(nil)
	if borrowed == nil {
		borrowed = new(make([]bool, len(g.Steps)))
	}
	seen := *borrowed
	queue := append(make([]*Step, 0, 32), start)
	low, high := start.Index, start.Index
	for i := 0; i < len(queue); i++ {
		for _, step := range neighbours(queue[i]) {
			if !seen[step.Index] {
				low, high = min(low, step.Index), max(high, step.Index)
				if seen[step.Index] = true; visit(step) {
					queue = append(queue, step)
				}
			}
		}
	}
	clear(seen[low : high+1])
	g.unseen.Store(borrowed)
}

// Reaches reports whether to can run after from.
func (g *Graph) Reaches(from, to parser.Node) bool {
	target, found := g.At(to), false
	g.After(g.At(from), func(step *Step) bool {
		found = found || step == target
		return !found
	})
	return found
}

// Live reports whether any path from the entry leads to the node.
func (g *Graph) Live(node parser.Node) bool {
	step := g.At(node)
	return step == g.Entry || len(step.Prev) > 0
}

// Unavoidable reports whether every path from the entry to node passes a step that matches.
func (g *Graph) Unavoidable(node parser.Node, matches func(*Step) bool) bool {
	avoided := g.At(node) == g.Entry
	g.Before(g.At(node), func(step *Step) bool {
		avoided = avoided || step == g.Entry
		return !avoided && !matches(step)
	})
	return !avoided
}
