package trust

import (
	"cmp"
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/taint"
)

// unaskedChanges finds the changes that an RPC makes before anything can have read its sender.
type unaskedChanges struct {
	*stakes
	// The searches, in the order in which their results are preferred.
	gravest, mattering func(*resolve.Func) *taint.Change
	stored, displayed  func(taint.Start) *taint.Use
}

func (p *pass) unaskedChanges() *unaskedChanges {
	u := &unaskedChanges{stakes: p.stakes()}
	u.gravest = p.Taint.FindUnasked(func(change *taint.Change) bool { return u.matters(change) && u.grave(change) })
	u.mattering = p.Taint.FindUnasked(u.matters)
	trace := p.Taint.Trace(taint.Search{Avoid: taint.Kept, Stops: func(use *taint.Use) bool {
		return !p.Taint.Unasked(use.Func, use.Syntax) || p.relaysOpenly(use.Call)
	}})
	u.stored, u.displayed = trace.Find(u.storesAsState), trace.Find((*taint.Use).Shows)
	return u
}

// by returns the change that says most about an RPC, or nil, and whether there is evidence that it bears on the game.
func (u *unaskedChanges) by(fn *resolve.Func) (change *taint.Change, matters bool) {
	if change = u.Taint.UnaskedChange(fn); change == nil {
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
		return rpc == nil || !taint.IsClosed(rpc)
	})
}
