package netmodel

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// OnStart reports whether the engine runs a function once, when its node is made or enters the tree.
func OnStart(fn *resolve.Func) bool {
	return runsOnArrival(fn) || fn.Name == "_init" || fn.Kind == resolve.Initializer || fn.Kind == resolve.OnReady
}

func runsOnArrival(fn *resolve.Func) bool { return fn.Name == "_ready" || fn.Name == "_enter_tree" }

// PerFrame reports whether the engine runs a function on every frame, or on every physics frame.
func PerFrame(fn *resolve.Func) bool { return fn.Name == "_process" || fn.Name == "_physics_process" }

func takesInput(fn *resolve.Func) bool {
	return slices.Contains([]string{"_input", "_unhandled_input", "_unhandled_key_input", "_shortcut_input", "_gui_input", "_input_event"}, fn.Name)
}

// readsInput reports whether an expression asks about the local player's input.
func readsInput(fn *resolve.Func, expr parser.Expr) bool {
	return contains(fn, expr, func(part resolve.Expr) bool {
		value := part.Value()
		return value.Name == "Input" || value.Is("InputEvent") || takesInput(fn) && len(fn.Params) > 0 && fn.Variable(part.Syntax) == fn.Params[0]
	})
}

// Unconditional reports whether a place runs whenever its node enters the tree.
func (g *Game) Unconditional(fn *resolve.Func, site parser.Node) bool {
	return g.unconditional(fn, site, maxAliases)
}

func (g *Game) unconditional(fn *resolve.Func, site parser.Node, depth int) bool {
	if depth == 0 || len(g.Flow.Graph(fn).Tests(site)) > 0 {
		return false
	}
	return OnStart(fn) || slices.ContainsFunc(g.Flow.Entries(fn), func(entry *flow.Entry) bool {
		return (entry.Kind == flow.Called || entry.Kind == flow.Deferred) && entry.Same && g.unconditional(entry.From, entry.Site, depth-1)
	})
}

// EveryFrame returns the callback, _process or _physics_process, that reaches a place on every call
// with nothing but tests of the peer's role in the way; nil if there is none.
func (g *Game) EveryFrame(fn *resolve.Func, site parser.Node) *resolve.Func {
	return g.everyFrame(fn, site, maxAliases)
}

func (g *Game) everyFrame(fn *resolve.Func, site parser.Node, depth int) *resolve.Func {
	return g.frames.get(ascent{fn, site, depth}, func() *resolve.Func { return g.findFrameCallback(fn, site, depth) })
}

func (g *Game) findFrameCallback(fn *resolve.Func, site parser.Node, depth int) *resolve.Func {
	if depth == 0 || !g.nearFrames.get(func() *flow.Vicinity { return g.Flow.Below(PerFrame) }).Within(fn, depth-1) {
		return nil
	}
	graph := g.Flow.Graph(fn)
	if !graph.Live(site) {
		return nil
	}
	for _, test := range graph.Tests(site) {
		if g.split(fn, test.Cond) == undecided && !testsConnection(fn, test.Cond) {
			return nil
		}
	}
	if PerFrame(fn) {
		return fn
	}
	for _, entry := range g.Flow.Entries(fn) {
		if entry.Call != nil && entry.Sure {
			if callback := g.everyFrame(entry.From, entry.Site, depth-1); callback != nil {
				return callback
			}
		}
	}
	return nil
}

// during returns the callback, of those named, that makes a call on its own node before it returns or waits; or nil.
func (g *Game) during(call *resolve.Call, depth int, callbacks ...string) *resolve.Func {
	if call.Deferred || depth == 0 || g.Flow.AwaitBefore(call.Func, call.Syntax) != nil {
		return nil
	}
	if slices.Contains(callbacks, call.Func.Name) {
		return call.Func
	}
	for _, entry := range g.Flow.Entries(call.Func) {
		if entry.Kind == flow.Called && entry.Same && entry.Sure && entry.Call != nil {
			if callback := g.during(entry.Call, depth-1, callbacks...); callback != nil {
				return callback
			}
		}
	}
	return nil
}

// InProcess returns the _process that makes a call, itself or through a helper that nothing else runs; or nil.
func (g *Game) InProcess(call *resolve.Call) *resolve.Func {
	if slices.ContainsFunc(g.Flow.Entries(call.Func), func(entry *flow.Entry) bool {
		return entry.Call == nil || g.during(entry.Call, maxAliases, "_process") == nil || g.during(entry.Call, maxAliases, "_physics_process") != nil
	}) {
		return nil
	}
	return g.during(call, maxAliases, "_process")
}
