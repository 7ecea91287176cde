package netmodel

import (
	"slices"
	"strings"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// absence sums up the ways into a function.
type absence struct {
	// outside is a way in on which no RPC is being handled.
	outside *Evidence
	// doubtful is set when one may be handled on another way.
	doubtful bool
}

// OutsideRPC returns a way to a place on which no RPC is being handled, and whether all ways are such.
// It returns nil if an RPC is known to get there.
func (g *Game) OutsideRPC(fn *resolve.Func, node parser.Node) (way *Evidence, always bool) {
	if state := g.SenderAt(fn, node); state.Handling != nil || state.Lost != nil || Offstage(fn) || !g.Flow.Graph(fn).Live(node) {
		return nil, false
	}
	var ways absence
	g.findAbsence(fn, &ways, map[*resolve.Func]bool{})
	return ways.outside, ways.outside != nil && !ways.doubtful
}

func (g *Game) findAbsence(fn *resolve.Func, ways *absence, seen map[*resolve.Func]bool) {
	if seen[fn] || Offstage(fn) {
		return
	}
	seen[fn] = true
	found := func(evidence *Evidence) {
		if ways.outside == nil {
			ways.outside = evidence
		}
	}
	entries := g.Flow.Entries(fn)
	switch {
	case g.RPCOf(fn) != nil:
		ways.doubtful = true
		return
	case g.runsBetweenPackets(fn):
		found(&Evidence{fn.At(), "the engine calls `" + fn.Name + "` outside any RPC"})
	case len(entries) == 0 || fn.EngineCallback():
		ways.doubtful = true
	}
	for _, entry := range entries {
		switch {
		case !entry.Sure:
			ways.doubtful = true
		case entry.Kind == flow.Called:
			g.findAbsence(entry.From, ways, seen)
		case entry.Kind == flow.Deferred || entry.Kind == flow.Connected && entry.Connection.Deferred:
			found(&Evidence{entry.At, "this runs it later, when no RPC is being handled"})
		case entry.Kind == flow.Connected && firesBetweenPackets(entry.Connection.Signal):
			found(&Evidence{entry.At, "`" + entry.Connection.Name + "` is emitted outside any RPC"})
		case entry.Kind == flow.Connected:
			emissions, complete := g.Flow.Emissions(entry.Connection.Signal)
			ways.doubtful = ways.doubtful || !complete
			for _, emission := range emissions {
				g.findAbsence(emission.Call.Func, ways, seen)
			}
		default:
			ways.doubtful = true
		}
	}
}

func (g *Game) runsBetweenPackets(fn *resolve.Func) bool {
	if !fn.EngineCallback() {
		return false
	}
	if runsOnArrival(fn) {
		// A node that an RPC or a spawner adds still sees the sender. Neither adds an autoload or the current scene.
		places := g.PlacesOfClass(fn.Class)
		return len(places) > 0 && len(fn.Class.Subclasses) == 0 && !slices.ContainsFunc(places, func(place Place) bool {
			return !strings.HasPrefix(place.Path, "/root/") || strings.Count(place.Path, "/") != 2
		}) && !slices.ContainsFunc(g.Adds(), func(add *Add) bool { return slices.Contains(add.Child.Classes, fn.Class) })
	}
	return PerFrame(fn) || takesInput(fn)
}

func firesBetweenPackets(signal flow.Signal) bool {
	switch signal.Name {
	case "peer_connected", "connected_to_server", "connection_failed", "server_disconnected", "peer_disconnected":
		return apiSignal(signal) != ""
	case "timeout", "process_frame", "physics_frame", "body_entered", "area_entered", "request_completed", "animation_finished", "pressed", "text_submitted":
		return signal.On.IsObject() && signal.On.Class.Signal(signal.Name) == nil || !signal.On.IsObject() && signal.Name == "pressed"
	}
	return false
}

// ExpectsNoSender reports whether code is ready for a read of the sender to give 0: it tests the id, or reads it as one choice of several.
func (g *Game) ExpectsNoSender(read *resolve.Call) bool {
	if _, chosen := read.Func.Parent(read.Syntax).(*parser.Ternary); chosen {
		return true
	}
	return slices.ContainsFunc(g.usesOfResult(read), func(use *Use) bool {
		if use.Kind == Argument {
			return use.Call.Name == "max" || use.Call.Name == "maxi"
		}
		comparison, ok := use.Func.Parent(use.Syntax).(*parser.Binary)
		if use.Kind != Tested || !ok {
			return use.Kind == Tested
		}
		if comparison.Op == "in" || comparison.Op == "not in" {
			_, literal := comparison.Y.(*parser.Array)
			return literal
		}
		equality := comparison.Op == "==" || comparison.Op == "!="
		return !equality || use.Func.Eval(comparison.X).Const == int64(0) || use.Func.Eval(comparison.Y).Const == int64(0)
	})
}

// ActsForSender returns where an RPC registers its sender or acts for it, with no thought of there being none; nil if it does not.
func (g *Game) ActsForSender(rpc *RPC) *Use {
	fn := rpc.Func
	reads := filter(fn.Calls, func(call *resolve.Call) bool { return onAPI(call, "get_remote_sender_id") })
	if slices.ContainsFunc(reads, g.ExpectsNoSender) {
		return nil
	}
	for _, read := range reads {
		// An id that replaces another, or that a parameter asks for, is meant for remote calls only.
		assign, _ := fn.Parent(read.Syntax).(*parser.Assign)
		if assign != nil && len(g.Flow.Graph(fn).Tests(assign)) > 0 {
			continue
		}
		uses := g.usesOfResult(read)
		if slices.ContainsFunc(uses, func(use *Use) bool { return use.Kind == Tested && use.Func == fn && !inTable(use) }) {
			continue
		}
		if index := slices.IndexFunc(uses, selects); index >= 0 {
			return uses[index]
		}
	}
	return nil
}

func inTable(use *Use) bool {
	test, ok := use.Func.Parent(use.Syntax).(*parser.Binary)
	return ok && (test.Op == "in" || test.Op == "not in")
}
