package trust

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/taint"
	"gdnetlint/parser"
)

// claim is a parameter in which the caller of an RPC says who it is.
type claim struct {
	param *resolve.Var
	// sent is an argument that shows it to be the caller's id; nil when only the parameter's name does.
	sent *flow.Evidence
	// use is where the claim is believed.
	use *taint.Use
	// doubtful is set when neither a send nor the name says whose id it is.
	doubtful bool
}

// claims finds the identities that RPCs take on their callers' word.
type claims struct {
	*pass
	changeBy       func(*resolve.Func) *taint.Change
	reply, believe func(taint.Start) *taint.Use
}

func (p *pass) claims() *claims {
	trace := p.traceOfID()
	replies := func(use *taint.Use) bool { return p.addresses(use.Call, use.Syntax) }
	return &claims{
		pass:     p,
		changeBy: p.Taint.FindChange(taint.ChangeSearch{Wants: anyChange, Relays: taint.IsClosed}),
		reply:    trace.Find(replies),
		believe:  trace.Find(func(use *taint.Use) bool { return replies(use) || use.Selects() }),
	}
}

func anyChange(*taint.Change) bool { return true }

// traceOfID follows an id for as long as it is the subject of the call that brought it.
func (p *pass) traceOfID() *taint.Trace {
	return p.Taint.Trace(taint.Search{Avoid: taint.Kept, Stops: (*taint.Use).Nested})
}

// in returns an RPC's claim, or nil.
func (c *claims) in(rpc *netops.RPC) *claim {
	if c.Runs.ConsultsSender(rpc.Func) {
		return nil
	}
	for index, param := range rpc.Func.Params {
		start := taint.FromVar(param)
		if c.believe(start) == nil && c.reply(start) == nil {
			continue
		}
		found := &claim{param: param, sent: c.ownIDSent(rpc, index)}
		// A name alone only chooses between this rule and unchecked-sender, where something changes.
		switch named := found.sent != nil || soundsLikeCaller(param); {
		case named && c.changeBy(rpc.Func) != nil:
			found.use = c.believe(start)
		case found.sent != nil || len(rpc.Func.Params) == 1 && !c.sentInSight(rpc):
			// An RPC that is given nothing but an address, and answers there, takes it for its caller's.
			found.use, found.doubtful = c.reply(start), !named
		}
		if found.use != nil {
			return found
		}
	}
	return nil
}

// sentInSight reports whether any code may send an RPC.
func (p *pass) sentInSight(rpc *netops.RPC) bool {
	return slices.ContainsFunc(p.WithPartners(), func(game *model.Game) bool {
		return len(game.Ops.SendsNamed(rpc.Name)) > 0 || game.Ops.SendsAnyMethod()
	})
}

// addresses reports whether an argument of a call, which may be nil, is the peer of an rpc_id.
func (p *pass) addresses(call *resolve.Call, argument parser.Expr) bool {
	send := p.Ops.SendAt(call)
	return send != nil && send.Peer == argument
}

// ownIDSent returns a place where a client passes its own id as an RPC's argument, in this project or a partner.
func (p *pass) ownIDSent(rpc *netops.RPC, index int) *flow.Evidence {
	if typ := rpc.Func.Params[index].Declared().Name; !slices.Contains([]string{"", "int", "String", "StringName"}, typ) {
		return nil
	}
	least, most := rpc.Arity()
	for _, game := range p.WithPartners() {
		sends := game.Ops.SendsNamed(rpc.Name)
		if game == p.Game {
			sends = p.Ops.SendsOf(rpc.Func.Class, rpc.Name)
		}
		for _, send := range sends {
			// A send with another count is meant for another side's declaration, or has its arguments out of place.
			if index >= len(send.Args) || send.Counted && len(send.Args) < least || most >= 0 && len(send.Args) > most {
				continue
			}
			if id := send.Args[index]; isOwnID(game.Taint, id) && game.Runs.PeersAt(send.Func, send.Syntax)&role.Client != 0 {
				return &flow.Evidence{At: id.At(), Says: "an honest client sends its own id, but nothing makes it"}
			}
		}
	}
	return nil
}

// isOwnID also accepts a member that is given `get_unique_id()` on the spot, since another transport may set it in its own way.
func isOwnID(values *taint.Game, id resolve.Expr) bool {
	if own := values.OwnID(); own.Only(id) || !own.May(id) {
		return own.Only(id)
	}
	source := netops.Unconverted(id)
	member := source.Func.Variable(source.Syntax)
	if member == nil || !member.Member {
		return false
	}
	writes, _ := member.Writes()
	return slices.ContainsFunc(writes, func(write *resolve.Write) bool {
		return write.On().Self && values.Ops.IsOwnID(resolve.Expr{Func: write.Func, Syntax: write.Value})
	})
}

// wayOf returns the evidence for a use of an RPC's parameter.
func wayOf(use *taint.Use) []*flow.Evidence {
	param := use.Hops()[0].Holder
	return append([]*flow.Evidence{{At: param.Func.Locate(param.Ident), Says: "any peer chooses this value"}}, use.Handovers()...)
}
