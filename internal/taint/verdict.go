package taint

import (
	"slices"

	"gdnetlint/internal/lists"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Verdict says what an RPC that any peer can call makes of its sender, as the server runs it.
type Verdict uint8

// The verdicts.
const (
	Undecided Verdict = iota
	// Unchecked does the same whoever asks.
	Unchecked
	// Inert is unchecked, and has no effect.
	Inert
	// ForSender looks the sender up, chooses by its id what to change, or only answers it.
	ForSender
	// Checked acts only after a test that the sender is a certain peer, or one of a chosen few.
	Checked
	// ServerAlone acts only after a test that no client passes.
	ServerAlone
)

// Judgement is a verdict with the place that shows it, if one does.
type Judgement struct {
	Verdict Verdict
	At      project.Location
	// Compares is set if the sender's id is compared with anything but 0, whatever comes of that.
	Compares bool
}

// JudgeSender gives the verdict on an RPC. One with a [Game.UnaskedChange] is always Unchecked.
func (g *Game) JudgeSender(fn *resolve.Func) Judgement {
	if change := g.UnaskedChange(fn); change != nil {
		return Judgement{Verdict: Unchecked, At: change.At()}
	}
	run := g.runThrough(ChangeSearch{Through: g.OnServer}, fn)
	if slices.ContainsFunc(run, func(fn *resolve.Func) bool { return fn.Syntax != nil && fn.Syntax.Broken }) {
		return Judgement{}
	}
	h := g.newHearing(fn, run)
	found := h.judge()
	found.Compares = slices.ContainsFunc(h.uses, func(use *Use) bool { return h.gateOf(use) > ownCall })
	return found
}

// hearing is what one RPC does with its sender's id.
type hearing struct {
	*Game
	rpc *resolve.Func
	run []*resolve.Func
	// read is set if anything in run reads the id.
	read bool
	uses []*Use
	// gates holds the comparisons and the tests of membership that the id is in.
	gates map[parser.Expr]*Use
}

func (g *Game) newHearing(rpc *resolve.Func, run []*resolve.Func) *hearing {
	h := &hearing{Game: g, rpc: rpc, run: run, gates: map[parser.Expr]*Use{}}
	inRun := lists.SetOf(run)
	var reads []Start
	for _, read := range g.Runs.SenderReads() {
		if inRun[read.Func] && g.OnServer(read.Func, read.Syntax) {
			h.read, reads = true, append(reads, FromCall(read))
		}
	}
	trace := g.Trace(Search{Avoid: Kept | Sent, Stops: func(use *Use) bool { return !inRun[use.Func] || !g.OnServer(use.Func, use.Syntax) }})
	h.uses = trace.Uses(reads...)
	h.uses = append(h.uses, trace.Uses(h.dispatched()...)...)
	for _, use := range h.uses {
		if h.gateOf(use) != noGate {
			h.gates[testOf(use)] = use
		}
	}
	return h
}

// dispatched returns the parameters that get the id from a call with more overrides than a trace follows.
func (h *hearing) dispatched() (params []Start) {
	for _, use := range h.uses {
		if use.Kind != Argument || use.Joined || use.Nested() || len(LikelyCallees(use.Call)) > 0 {
			continue
		}
		callees, sure := use.Call.Callees()
		for _, callee := range callees {
			if sure && use.Index >= 0 && use.Index < len(callee.Params) {
				params = append(params, FromVar(callee.Params[use.Index]))
			}
		}
	}
	return params
}

func (h *hearing) judge() Judgement {
	if !h.read {
		switch {
		case !slices.ContainsFunc(h.run, func(fn *resolve.Func) bool { return !h.inert(fn) }):
			return Judgement{Verdict: Inert}
		case h.Runs.ConsultsSender(h.rpc) && !slices.ContainsFunc(h.Flow.RunFrom(h.rpc), h.readsSender):
			return Judgement{} // Only a name suggests that it runs what reads the id.
		}
		return Judgement{Verdict: Unchecked}
	}
	if test := h.shutBy(ownCall, server); test != nil {
		return Judgement{Verdict: ServerAlone, At: test.At()}
	}
	if test := h.shutBy(ownCall, server, onePeer); test != nil {
		return Judgement{Verdict: Checked, At: test.At()}
	}
	if use := h.first(h.actsFor); use != nil {
		return Judgement{Verdict: ForSender, At: use.At()}
	}
	if test := h.shutBy(ownCall, server, onePeer, chosenFew); test != nil {
		return Judgement{Verdict: Checked, At: test.At()}
	}
	return h.judgeUngated()
}

// judgeUngated is for an RPC that reads the id, and acts neither behind a test of it nor on what it selects.
func (h *hearing) judgeUngated() Judgement {
	if use := h.first(func(use *Use) bool { return h.gateOf(use) >= chosenFew }); use != nil {
		return Judgement{Verdict: ForSender, At: use.At()}
	}
	if use := h.first(func(use *Use) bool { return h.escapes(use) || h.gateOf(use) == onePeer }); use != nil {
		return Judgement{At: use.At()}
	}
	for _, fn := range h.run {
		for _, change := range h.OwnChanges(fn) {
			if fn.Kind != resolve.Getter && h.OnServer(fn, change.Site) {
				return Judgement{Verdict: Unchecked, At: change.At()}
			}
		}
	}
	if use := h.first(h.answers); use != nil {
		return Judgement{Verdict: ForSender, At: use.At()}
	}
	if slices.ContainsFunc(h.run, func(fn *resolve.Func) bool { return !h.inert(fn) }) {
		return Judgement{Verdict: Unchecked}
	}
	return Judgement{Verdict: Inert}
}

func (h *hearing) first(matches func(*Use) bool) *Use {
	if i := slices.IndexFunc(h.uses, matches); i >= 0 {
		return h.uses[i]
	}
	return nil
}

// actsFor reports whether the id decides whose state is meant, or tells other peers who acted.
func (h *hearing) actsFor(use *Use) bool {
	if send := h.Ops.SendAt(use.Call); send != nil {
		return !h.answers(use)
	}
	// An element of a literal is judged where the literal goes.
	return use.Selects() && (use.Kind != Stored || use.Write != nil && !use.Joined) && (use.Kind != Argument || !h.followed(use.Call))
}

// answers reports whether the id is the address of a send.
func (h *hearing) answers(use *Use) bool {
	send := h.Ops.SendAt(use.Call)
	return send != nil && send.Peer == use.Syntax
}

// escapes reports whether the id, and not just a text with it, goes where the model does not follow.
func (h *hearing) escapes(use *Use) bool {
	switch {
	case use.Joined:
		return false
	case use.Kind == Tested:
		_, matched := use.Func.Parent(use.Syntax).(*parser.Match)
		return matched
	}
	return use.Kind == Argument && !use.Call.Global() && !h.followed(use.Call) && !use.Shows() &&
		h.Ops.SendAt(use.Call) == nil
}
