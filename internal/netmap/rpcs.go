package netmap

import (
	"cmp"
	"slices"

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
		from := runnerOf(g, send.Func, send.Syntax)
		caller := Caller{
			Named:   Named{funcName(send.Func), b.place(send.At())},
			Project: g.Name(), Unit: send.Func.Class.Script.Res, From: from, To: receiverOf(send, from),
		}
		if u := b.unitWith(g, caller.Unit); u != nil {
			caller.Unit = u.ID
			if g.Runs.Streams(send) {
				u.leftOut = append(u.leftOut, "the RPC "+send.Method+", which a frame or a timer can repeat")
			}
		}
		targets, sure := g.Wire.Handlers(send)
		into := b.callers
		if !sure && len(targets) > 1 {
			into = b.possibleCallers
		}
		for _, rpc := range targets {
			into[rpc.Func] = append(into[rpc.Func], caller)
		}
	}
}

func funcName(fn *resolve.Func) string {
	words := spelling.Of(fn)
	return cmp.Or(words.Code(fn.Outermost().Name), words.Text(fn.Describe()))
}

// runnerOf names the peers that get to a place.
func runnerOf(g *model.Game, fn *resolve.Func, site parser.Node) string {
	reach := g.Runs.ReachAt(fn, site)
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

func modeOf(rpc *netops.RPC) string {
	switch {
	case !rpc.Certain:
		return Unknown
	case rpc.AnyPeer:
		return "any_peer"
	}
	return "authority"
}

func (b *builder) addRPCs(g *model.Game, u *unit) {
	for _, script := range u.scripts {
		table := g.Ops.Table(script.class)
		for _, name := range table.Names {
			rpc := table.ByName[name]
			entry := RPC{
				Named: Named{name, b.place(rpc.Func.At())}, Node: u.pathOf(script.node), Mode: modeOf(rpc),
				CallLocal: rpc.CallLocal, Transfer: rpc.Transfer, Channel: rpc.Channel,
				Callers: sortedCallers(b.callers[rpc.Func]), PossibleCallers: sortedCallers(b.possibleCallers[rpc.Func]),
			}
			if !rpc.Certain {
				entry.Transfer = Unknown
			}
			for _, handler := range g.Wire.StandsFor(rpc) {
				entry.StubFor = append(entry.StubFor, b.place(handler.Func.At()))
			}
			u.RPCs = append(u.RPCs, entry)
		}
	}
	slices.SortFunc(u.RPCs, func(a, b RPC) int { return cmp.Or(cmp.Compare(a.Node, b.Node), compareNamed(a.Named, b.Named)) })
}
