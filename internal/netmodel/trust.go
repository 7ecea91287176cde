package netmodel

import (
	"slices"
	"strings"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// trust holds what is known of the RPCs that any peer can call.
type trust struct {
	consulting cached[map[*resolve.Func]bool]
}

// OpenRPCs returns the RPCs of the running game that any peer can call.
func (g *Game) OpenRPCs() []*RPC {
	return filter(g.RPCs(), func(rpc *RPC) bool {
		return rpc.AnyPeer && rpc.Certain && !rpc.Func.Syntax.Broken && !Offstage(rpc.Func)
	})
}

// ConsultsSender reports whether a function may read the sender's id, by itself or through what it runs.
func (g *Game) ConsultsSender(fn *resolve.Func) bool {
	return g.trust.consulting.get(func() map[*resolve.Func]bool {
		consulting := map[*resolve.Func]bool{}
		var queue []*resolve.Func
		add := func(fn *resolve.Func) {
			if fn != nil && !consulting[fn] {
				consulting[fn], queue = true, append(queue, fn)
			}
		}
		for _, read := range g.Calls("get_remote_sender_id", "get_rpc_sender_id") {
			add(read.Func)
		}
		for ; len(queue) > 0; queue = queue[1:] {
			add(queue[0].Outer)
			for _, entry := range g.Flow.Entries(queue[0]) {
				if entry.Kind != flow.Connected {
					add(entry.From)
					continue
				}
				emissions, _ := g.Flow.Emissions(entry.Connection.Signal)
				for _, emission := range emissions {
					add(emission.Call.Func)
				}
			}
		}
		return consulting
	})[fn]
}

// Unasked reports whether a function makes a change before anything in it can have read the sender.
func (g *Game) Unasked(fn *resolve.Func, change *Change) bool {
	for range maxChangeDepth {
		if !g.ConsultsSender(fn) {
			return true
		}
		if slices.ContainsFunc(fn.Lambdas, g.ConsultsSender) || ReadsSender(fn) {
			return false
		}
		first := slices.IndexFunc(fn.Calls, func(call *resolve.Call) bool {
			callees, _ := call.Callees()
			return slices.ContainsFunc(callees, g.ConsultsSender) || slices.ContainsFunc(g.Flow.Runs(call), g.ConsultsSender)
		})
		if first < 0 {
			return false
		}
		if call := fn.Calls[first]; fn == change.Func {
			// A helper that reads the sender right afterwards may put the change right.
			return call.Syntax.Start >= change.Site.Range().End && !slices.ContainsFunc(g.Flow.Runs(call), ReadsSender)
		}
		next := g.Flow.Runs(fn.Calls[first])
		if len(next) != 1 {
			return false
		}
		fn = next[0]
		if !slices.Contains(g.Changes(fn), change) {
			return false
		}
	}
	return false
}

// ReadsSender reports whether a function reads the sender's id in its own body.
func ReadsSender(fn *resolve.Func) bool {
	return slices.ContainsFunc(fn.Calls, func(call *resolve.Call) bool { return call.Name == "get_remote_sender_id" })
}

// ChangesBy is like [Game.Changes] for an RPC, and adds those of the RPCs that it relays to and of its likely callees.
func (g *Game) ChangesBy(rpc *RPC) []*Change {
	changes := slices.Clone(g.Changes(rpc.Func))
	for _, call := range rpc.Func.Calls {
		targets, _ := g.takers(call, nil)
		for _, target := range targets {
			// An open RPC answers for its own changes.
			if relayed := g.RPCOf(target); g.SendAt(call) == nil || relayed != nil && !relayed.AnyPeer {
				changes = append(changes, g.Changes(target)...)
			}
		}
	}
	return changes
}

// Claim is a parameter in which the caller of an RPC says who it is.
type Claim struct {
	Param *resolve.Var
	// Sent is an argument that shows it to be the caller's id; nil when the parameter's name does.
	Sent *Evidence
	// Use is where the claim is believed.
	Use *Use
}

// ClaimIn returns the identity that an RPC takes on its caller's word, or nil.
func (g *Game) ClaimIn(rpc *RPC) *Claim {
	if g.ConsultsSender(rpc.Func) {
		return nil
	}
	for index, param := range rpc.Func.Params {
		claim := &Claim{Param: param, Sent: g.ownIDSent(rpc, index)}
		if claim.Sent == nil && !namesCaller(param) {
			continue
		}
		acts := len(g.ChangesBy(rpc)) > 0
		for _, use := range g.UsesOf(param) {
			if g.addresses(use) || acts && selects(use) {
				claim.Use = use
				return claim
			}
		}
	}
	return nil
}

func namesCaller(param *resolve.Var) bool {
	if typ := param.Declared().Name; typ != "" && typ != "int" {
		return false
	}
	parts := wordsOf(param.Name)
	return len(parts) > 1 && parts[len(parts)-1] == "id" && slices.Contains([]string{"sender", "caller", "requester", "requesting", "my", "own"}, parts[0])
}

// addresses reports whether a use is the peer of an rpc_id.
func (g *Game) addresses(use *Use) bool {
	send := g.SendAt(use.Call)
	return send != nil && send.Peer == use.Syntax
}

// selects reports whether a use decides whose state is meant.
func selects(use *Use) bool {
	if use.Kind == Argument {
		return slices.Contains([]string{"get", "get_or_add", "erase", "append", "push_back", "get_node", "get_node_or_null", "find_child", "set_name", "set_multiplayer_authority", "spawn", "disconnect_peer"}, use.Call.Name)
	}
	return use.Kind == Key || use.Kind == Stored && (use.Write == nil || !cosmeticName(use.Write.Name))
}

// ownIDSent returns a place where a client passes its own id as an RPC's argument, in this project or a partner.
func (g *Game) ownIDSent(rpc *RPC, index int) *Evidence {
	for _, game := range append(g.Partners(), g) {
		sends := game.indexedSends().byMethod[rpc.Name]
		if game == g {
			sends = g.SendsOf(rpc.Func.Class, rpc.Name)
		}
		for _, send := range sends {
			if _, most := rpc.Func.Arity(); most >= 0 && len(send.Args) > most {
				continue // It is meant for another side's declaration.
			}
			if index < len(send.Args) && game.carriesOwnID(send.Args[index], maxAliases/2) && game.PeersAt(send.Func, send.Syntax)&Client != 0 {
				return &Evidence{send.Args[index].At(), "an honest client sends its own id, but nothing makes it"}
			}
		}
	}
	return nil
}

// peerOwns reports whether a node is handed to a peer whose id is not, by its name, the server's.
func (g *Game) peerOwns(node *project.Node) bool {
	return g.OwnerOf(node) == PeerOwned && slices.ContainsFunc(g.Handovers(), func(handover *Handover) bool {
		parts := wordsOf(givenName(handover.Func, handover.Args[0]))
		return !slices.Contains(parts, "server") && !slices.Contains(parts, "host") && handover.Covers(node)
	})
}

// ClientState returns the properties that decide the game among those that a synchronizer takes from a client.
func (g *Game) ClientState(sync *Synchronizer) []*Replicated {
	if sync.Node == nil {
		return nil
	}
	vital := filter(sync.Properties(), func(property *Replicated) bool {
		node, names, _ := strings.Cut(property.Path, ":")
		name, _, _ := strings.Cut(names, ":")
		kind, vital := vitalKind(name)
		return vital && property.Mode != Never && !cosmeticName(node) &&
			(kind != ChangesPosition || !cosmeticValue(g.NodeAt(sync.Target("root_path", ".."), node)))
	})
	if len(vital) == 0 || !g.peerOwns(sync.Node) {
		return nil
	}
	return vital
}
