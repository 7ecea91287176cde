package netmap

import (
	"cmp"
	"slices"
	"strings"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/spelling"
	"gdnetlint/parser"
)

// findCallers also reads the partners that lie outside the mapped path.
func (b *builder) findCallers(games []*model.Game) {
	seen := map[*model.Game]bool{}
	for _, mapped := range games {
		for _, g := range append([]*model.Game{mapped}, mapped.Partners()...) {
			if !seen[g] {
				seen[g] = true
				b.addCallers(g)
			}
		}
	}
}

func sortedCallers(callers []Caller) []Caller {
	callers = append([]Caller{}, callers...)
	slices.SortStableFunc(callers, func(a, b Caller) int { return compareNamed(a.Named, b.Named) })
	return slices.Compact(callers)
}

func (b *builder) addCallers(g *model.Game) {
	for _, send := range g.Ops.NamedSends() {
		from := senderOf(g, send)
		words := spelling.Of(send.Func)
		caller := Caller{
			Named:   Named{cmp.Or(words.Code(send.Func.Outermost().Name), words.Text(send.Func.Describe())), b.place(send.At())},
			Project: g.Name(), Unit: send.Func.Class.Script.Res, From: from, To: receiverOf(send, from),
		}
		if u := b.unitWith(g, caller.Unit); u != nil {
			caller.Unit = u.ID
			if g.Runs.Streams(send) {
				u.leftOut = append(u.leftOut, "the RPC "+send.Method+", which a frame or a timer can repeat")
			}
		}
		targets, sure := g.Wire.Receivers(send)
		into := b.callers
		if !sure {
			if targets = g.Wire.PossibleReceivers(send); len(targets) > 1 {
				into = b.possibleCallers
			}
		}
		if own, sure := g.Ops.Declarations(send); sure {
			targets = slices.Concat(targets, own)
		}
		for _, rpc := range targets {
			into[rpc.Func] = append(into[rpc.Func], caller)
		}
	}
}

func senderOf(g *model.Game, send *netops.Send) string {
	reach := g.Runs.ReachAt(send.Func, send.Syntax)
	switch {
	case reach.May == 0:
		return Unknown
	case reach.May&^role.Server == 0:
		return "server"
	case reach.May&^role.Client == 0:
		return "client"
	case reach.May&^role.Authority == 0:
		return "authority"
	case reach.Surely(role.Server) && reach.Surely(role.Client):
		return "any peer"
	}
	return Unknown
}

func receiverOf(send *netops.Send, from string) string {
	switch id, known := send.PeerID(); {
	case known && id == 1:
		return "server"
	case known && id <= 0 && from == "server":
		return "clients"
	case known && id <= 0:
		return "all others"
	case send.Peer != nil:
		return "one peer"
	}
	return Unknown
}

func (b *builder) addRPCs(g *model.Game, u *unit) {
	for _, script := range u.scripts {
		table := g.Ops.Table(script.class)
		for _, name := range table.Names {
			rpc := table.ByName[name]
			entry := RPC{
				Named: Named{name, b.place(rpc.Func.At())}, Node: u.pathOf(script.node), Mode: "authority",
				CallLocal: rpc.CallLocal, Transfer: rpc.Transfer, Channel: rpc.Channel,
				Callers: sortedCallers(b.callers[rpc.Func]), PossibleCallers: sortedCallers(b.possibleCallers[rpc.Func]),
			}
			if !rpc.Certain {
				entry.Mode, entry.Transfer = Unknown, Unknown
			} else if rpc.AnyPeer {
				entry.Mode = "any_peer"
			}
			u.RPCs = append(u.RPCs, entry)
		}
	}
	slices.SortFunc(u.RPCs, func(a, b RPC) int { return cmp.Or(cmp.Compare(a.Node, b.Node), compareNamed(a.Named, b.Named)) })
}

func (b *builder) requests(g *model.Game) []Request {
	requests := []Request{}
	for _, u := range b.units[g] {
		for _, script := range u.scripts {
			table, owner := g.Ops.Table(script.class), b.authority(g, script.node).Owner
			for _, name := range table.Names {
				rpc := table.ByName[name]
				request := Request{Named: Named{name, b.place(rpc.Func.At())}, Unit: u.ID, Parameters: []string{}, Sender: Unknown}
				switch {
				case rpc.Func.Flaw().Kind != 0:
					continue // The engine cannot call it.
				case !rpc.Certain:
				case rpc.AnyPeer:
					request.Sender = senderCheck(g, rpc.Func)
				case owner == "player":
					request.Sender = "owner only"
				case owner == "server":
					continue
				}
				for i := range rpc.Func.Params {
					request.Parameters = append(request.Parameters, describeParam(rpc.Func, i))
				}
				requests = append(requests, request)
			}
		}
	}
	order := func(a, b Request) int { return cmp.Or(cmp.Compare(a.Unit, b.Unit), compareNamed(a.Named, b.Named)) }
	slices.SortStableFunc(requests, order)
	return slices.CompactFunc(requests, func(a, b Request) bool { return order(a, b) == 0 && a.Sender == b.Sender })
}

// describeParam gives a parameter of C# as it is written.
func describeParam(fn *resolve.Func, index int) string {
	if fn.Class.IsCSharp() {
		return strings.Join(strings.Fields(fn.Text(fn.Syntax.Params[index])), " ")
	}
	param := fn.Params[index]
	if typ := netops.ParamType(param); typ.Name != "" {
		return param.Name + ": " + typ.String()
	}
	return param.Name
}

// senderCheck says "checked" only for a comparison of the sender's id. Other uses of the id may or may not restrict it.
func senderCheck(g *model.Game, fn *resolve.Func) string {
	switch {
	case !g.Runs.ConsultsSender(fn):
		if !slices.ContainsFunc(g.Flow.RunFrom(fn), isBroken) {
			return "not checked"
		}
	case slices.ContainsFunc(g.Flow.RunFrom(fn), comparesSender):
		return "checked"
	}
	return Unknown
}

func comparesSender(fn *resolve.Func) bool {
	compared := func(id, other parser.Expr) bool {
		source := flow.Source(fn, id)
		syntax, isCall := source.Syntax.(*parser.Call)
		if !isCall {
			return false
		}
		// A comparison with 0 only asks whether the call is a local one.
		call := source.Func.CallAt(syntax)
		return call != nil && call.Name == "get_remote_sender_id" && fn.Eval(other).Const != int64(0)
	}
	found := false
	if fn.Syntax != nil {
		parser.Walk(fn.Syntax, func(node parser.Node) bool {
			if test, ok := node.(*parser.Binary); ok && slices.Contains([]string{"==", "!=", "in", "not in"}, test.Op) {
				found = found || compared(test.X, test.Y) || compared(test.Y, test.X)
			}
			_, isLambda := node.(*parser.Lambda)
			return !isLambda
		})
	}
	return found
}
