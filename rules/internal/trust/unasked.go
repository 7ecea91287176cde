package trust

import (
	"cmp"
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/taint"
	"gdnetlint/parser"
)

// unaskedChanges finds the changes that an RPC makes before anything can have read its sender.
type unaskedChanges struct {
	*stakes
	firstAsk lazy.Map[*resolve.Func, ask]
	// The searches, in the order in which their results are preferred.
	gravest, mattering, any func(*resolve.Func) *taint.Change
	stored, displayed       func(taint.Start) *taint.Use
}

// ask is where a function first may read the sender. Its call is nil if all of the function may depend on that.
type ask struct {
	call *resolve.Call
	// direct is set if a callee reads the sender itself, and may then put right what came before.
	direct, oneCallee bool
}

func (p *pass) unaskedChanges() *unaskedChanges {
	u := &unaskedChanges{stakes: p.stakes()}
	find := func(wants func(*taint.Change) bool) func(*resolve.Func) *taint.Change {
		return p.Taint.FindChange(taint.ChangeSearch{Wants: wants, Through: u.unasked, Relays: isClosed})
	}
	u.gravest = find(func(change *taint.Change) bool { return u.matters(change) && u.grave(change) })
	u.mattering, u.any = find(u.matters), find(anyChange)
	trace := p.Taint.Trace(taint.Search{Avoid: taint.Kept, Stops: func(use *taint.Use) bool {
		return !u.unasked(use.Func, use.Syntax) || p.relaysOpenly(use.Call)
	}})
	u.stored, u.displayed = trace.Find(u.storesAsState), trace.Find(shows)
	return u
}

// by returns the change that says most about an RPC, or nil, and whether there is evidence that it bears on the game.
func (u *unaskedChanges) by(fn *resolve.Func) (change *taint.Change, matters bool) {
	if change = u.any(fn); change == nil {
		return nil, false
	}
	if grave := u.gravest(fn); grave != nil {
		return grave, true
	}
	for _, param := range fn.Params {
		// What is kept and also displayed is a chat line or a nickname.
		if use := u.stored(taint.FromVar(param)); use != nil && (use.Numeric || u.displayed(taint.FromVar(param)) == nil) {
			return u.Taint.ChangeBy(use), true
		}
	}
	if mattering := u.mattering(fn); mattering != nil {
		return mattering, true
	}
	return change, false
}

// grave reports whether a change that matters is worth a warning.
func (u *unaskedChanges) grave(change *taint.Change) bool {
	return !change.SoundsCosmetic && (ofWorld(change) || u.proven(change.Member) || soundsVital(change.Name))
}

// storesAsState reports whether the caller's value becomes a whole number of the game, or goes into a container.
func (u *unaskedChanges) storesAsState(use *taint.Use) bool {
	change := u.Taint.ChangeBy(use)
	if change == nil || change.Member == nil || use.Kind == taint.Key || api.Values(use.Call).Transfer == api.Removes {
		return false
	}
	held := cmp.Or(change.Member.Declared().Name, change.Member.Func.Eval(change.Member.Syntax.Value).Name)
	return held == "Array" || held == "Dictionary" || held == "int" && !u.of(change.Member).chooses
}

// relaysOpenly reports whether a call, which may be nil, sends an RPC that answers for itself.
func (p *pass) relaysOpenly(call *resolve.Call) bool {
	send := p.Ops.SendAt(call)
	return send != nil && slices.ContainsFunc(p.Taint.Receivers(send), func(fn *resolve.Func) bool {
		rpc := p.Ops.RPCOf(fn)
		return rpc == nil || !isClosed(rpc)
	})
}

// unasked reports whether a place runs before anything in its function can have read the sender.
func (u *unaskedChanges) unasked(fn *resolve.Func, site parser.Node) bool {
	if !u.Runs.ConsultsSender(fn) {
		return true
	}
	first := u.firstAsk.Get(fn, func() ask { return u.findAsk(fn) })
	switch {
	case first.call == nil:
		return false
	case first.call.Syntax.Contains(site.Range()):
		return first.oneCallee
	}
	return site.Range().End <= first.call.Syntax.Start && !first.direct
}

func (u *unaskedChanges) findAsk(fn *resolve.Func) ask {
	if slices.ContainsFunc(fn.Lambdas, u.Runs.ConsultsSender) || u.readsSender(fn) {
		return ask{}
	}
	viaAccessor := func(edge *flow.Edge) bool {
		return edge.Call == nil && edge.To.Func != nil && u.Runs.ConsultsSender(edge.To.Func)
	}
	if slices.ContainsFunc(u.Flow.Out(flow.Vertex{Func: fn}), viaAccessor) {
		return ask{}
	}
	for _, call := range fn.Calls {
		callees, _ := call.Callees()
		if run := u.Flow.Runs(call); slices.ContainsFunc(callees, u.Runs.ConsultsSender) || slices.ContainsFunc(run, u.Runs.ConsultsSender) {
			return ask{call, slices.ContainsFunc(run, u.readsSender), len(run) == 1}
		}
	}
	return ask{}
}

// readsSender reports whether a function reads the sender's id in its own body.
func (p *pass) readsSender(fn *resolve.Func) bool {
	return slices.ContainsFunc(fn.Calls, func(call *resolve.Call) bool { return p.API.Does(call, api.ReadsSender) })
}
