package trust

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/runs"
	"gdnetlint/internal/taint"
	"gdnetlint/parser"
)

// replyTo returns a send in the same function that is addressed to the result of a call, or nil.
func (p *pass) replyTo(read *resolve.Call) *netops.Send {
	index := slices.IndexFunc(read.Func.Calls, func(call *resolve.Call) bool {
		send := p.Ops.SendAt(call)
		return send != nil && send.Peer != nil && flow.CallIn(send.Func, send.Peer) == read
	})
	if index < 0 {
		return nil
	}
	return p.Ops.SendAt(read.Func.Calls[index])
}

// expectsNoSender reports whether code is ready for a read of the sender to give 0: it tests the id, or reads it as one choice of several.
func (p *pass) expectsNoSender(read *resolve.Call) bool {
	if _, chosen := read.Func.Parent(read.Syntax).(*parser.Ternary); chosen {
		return true
	}
	return slices.ContainsFunc(p.traceOfID().Uses(taint.FromCall(read)), func(use *taint.Use) bool {
		if use.Kind == taint.Argument {
			return use.Call.Name == "max" || use.Call.Name == "maxi"
		}
		comparison, ok := use.Func.Parent(use.Syntax).(*parser.Binary)
		if use.Kind != taint.Tested || !ok {
			return use.Kind == taint.Tested
		}
		if comparison.Op == "in" || comparison.Op == "not in" {
			_, literal := comparison.Y.(*parser.Array)
			return literal
		}
		equality := comparison.Op == "==" || comparison.Op == "!="
		return !equality || use.Func.Eval(comparison.X).Const == int64(0) || use.Func.Eval(comparison.Y).Const == int64(0)
	})
}

// outsideRPC returns a way to a place on which no RPC is being handled, and whether all ways are such.
// It returns nil if an RPC is known to get there.
func (p *pass) outsideRPC(fn *resolve.Func, node parser.Node) (way *flow.Evidence, always bool) {
	state := p.Runs.SenderAt(fn, node)
	if state&(runs.SenderValid|runs.SenderLost) != 0 || state&runs.SenderAbsent == 0 || flow.IsTestOrEditorCode(fn) {
		return nil, false
	}
	return p.Runs.WayOutsideRPC(fn), state == runs.SenderAbsent
}
