package netmodel

import (
	"slices"

	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// maxFlagWrites tells a flag of the peer's role, which is set in a few places, from the game's changing state.
const maxFlagWrites = 8

// splitFlag reads a member such as is_host, by what is stored in it and where.
func (g *Game) splitFlag(expr resolve.Expr) split {
	if !roleName(lastName(expr.Syntax)) {
		return undecided
	}
	flag := expr.Func.Variable(expr.Syntax)
	if flag == nil || !flag.Member {
		return undecided
	}
	result, known := g.roles.flags[flag]
	if !known {
		g.roles.flags[flag] = undecided
		result = g.flagSplit(flag)
		g.roles.flags[flag] = result
	}
	if !ownerOfName(expr).Self {
		return split{result.yes.AnyAuthority(), result.no.AnyAuthority()}
	}
	return result
}

func (g *Game) flagSplit(flag *resolve.Var) split {
	if flag.Getter != nil {
		return g.splitPredicate(flag.Getter, true)
	}
	writes, complete := flag.Writes()
	if !complete || flag.Exported() || len(writes) > maxFlagWrites {
		return undecided
	}
	var raised Peers
	if flag.Syntax.Value != nil {
		raised = g.split(flag.Func, flag.Syntax.Value).yes
	}
	for _, write := range writes {
		peers := g.split(write.Func, write.Value).yes & g.Passing(write.Func, write.Syntax) & g.sideAhead(write.Func, write.Syntax)
		if !write.On().Self {
			peers = peers.AnyAuthority()
		}
		raised |= peers
	}
	if raised == 0 || raised == Anyone {
		return undecided
	}
	if !hasWord(flag.Name, func(word string) bool { return slices.Contains(identityWords, word) }) {
		return split{raised, Anyone} // Such as is_connected: those who can raise it need not have.
	}
	return exactly(raised)
}

// identityWords occur in the names of flags that say what a peer is, and roleWords in all names that may depend on it.
var (
	identityWords = []string{"server", "host", "hosting", "client", "master", "authority", "dedicated", "headless", "local", "mine", "owner"}
	roleWords     = append([]string{
		"remote", "puppet", "online", "offline", "multiplayer", "singleplayer", "solo", "network", "networked", "net", "peer", "peers", "id", "sender",
		"connected", "joined", "mode", "role", "auth", "own", "owns", "owned", "my", "me", "controlled", "control", "leader", "admin", "turn", "sync", "rpc", "broadcast",
	}, identityWords...)
)

func roleName(name string) bool {
	return hasWord(name, func(word string) bool { return slices.Contains(roleWords, word) })
}

// starters maps the functions that start one side of the game, themselves or through a call or two, to that side.
func (g *Game) starters() map[*resolve.Func]Peers {
	return g.roles.starters.get(func() map[*resolve.Func]Peers {
		sides := map[*resolve.Func]Peers{}
		var mark func(fn *resolve.Func, site parser.Node, side Peers, depth int)
		mark = func(fn *resolve.Func, site parser.Node, side Peers, depth int) {
			if optional(g, fn, site) {
				side = Anyone
			}
			if sides[fn] |= side; depth > 0 && fn.Kind == resolve.Method {
				callers, _ := g.CallsOf(fn)
				for _, caller := range callers {
					mark(caller.Func, caller.Syntax, sides[fn], depth-1)
				}
			}
		}
		if len(g.Calls("set_multiplayer")) == 0 { // Else one process can be both.
			for _, endpoint := range g.Endpoints() {
				mark(endpoint.Func, endpoint.Syntax, endpoint.side(), 2)
			}
		}
		return sides
	})
}

// optional reports whether a site lies in a branch, as opposed to after checks that return early.
func optional(g *Game, fn *resolve.Func, site parser.Node) bool {
	return slices.ContainsFunc(fn.Enclosing(site), func(node parser.Node) bool {
		block, ok := node.(*parser.Block)
		return ok && block != fn.Syntax.Body && !slices.ContainsFunc(g.Endpoints(), func(other *Endpoint) bool {
			return other.Func == fn && other.Syntax != site // The other branch starts a side too.
		})
	})
}

func (e *Endpoint) side() Peers {
	if e.Serves {
		return Server
	}
	return Client
}

// sideAfter returns who a peer is once a call, which may be nil, has started a server or a client.
func (g *Game) sideAfter(call *resolve.Call) Peers {
	if call == nil || g.starters()[call.Func] == 0 {
		return Anyone
	}
	if endpoint := g.endpointAt(call); endpoint != nil {
		return endpoint.side()
	}
	if callees, sure := call.Callees(); sure && len(callees) == 1 && g.starters()[callees[0]] != 0 {
		return g.starters()[callees[0]]
	}
	return Anyone
}

// sideAhead returns the one side that a function goes on to start after a site, or anyone.
func (g *Game) sideAhead(fn *resolve.Func, site parser.Node) Peers {
	var side Peers
	for _, call := range fn.Calls {
		if started := g.sideAfter(call); started != Anyone && g.Flow.Graph(fn).Reaches(site, call.Syntax) {
			side |= started
		}
	}
	if side == 0 {
		return Anyone
	}
	return side
}
