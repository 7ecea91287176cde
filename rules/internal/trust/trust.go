package trust

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/taint"
	"gdnetlint/internal/tree"
)

// openRPCs returns the RPCs of the running game that any peer can call.
func (p *pass) openRPCs() []*netops.RPC {
	return lists.Filter(p.Ops.RPCs(), func(rpc *netops.RPC) bool {
		return rpc.AnyPeer && rpc.Certain && !rpc.Func.Syntax.Broken && !flow.IsTestOrEditorCode(rpc.Func)
	})
}

// changesBy is like [Game.Changes] for an RPC, and adds those of the RPCs that it relays to and of its likely callees.
func (p *pass) changesBy(rpc *netops.RPC) []*taint.Change {
	changes := slices.Clone(p.Taint.Changes(rpc.Func))
	for _, call := range rpc.Func.Calls {
		targets := taint.LikelyCallees(call)
		if send := p.Ops.SendAt(call); send != nil {
			targets = p.Taint.Receivers(send)
		}
		for _, target := range targets {
			// An open RPC answers for its own changes.
			if relayed := p.Ops.RPCOf(target); p.Ops.SendAt(call) == nil || relayed != nil && !relayed.AnyPeer {
				changes = append(changes, p.Taint.Changes(target)...)
			}
		}
	}
	return changes
}

func (p *pass) usesOf(start taint.Start) []*taint.Use {
	return p.Taint.Trace(taint.Search{Avoid: taint.Kept, Stops: (*taint.Use).Nested}).Uses(start)
}

// wayOf returns the evidence for a use of an RPC's parameter.
func wayOf(use *taint.Use) []*flow.Evidence {
	param := use.Hops()[0].Holder
	return append([]*flow.Evidence{{At: param.Func.Locate(param.Ident), Says: "any peer chooses this value"}}, use.Handovers()...)
}

// claim is a parameter in which the caller of an RPC says who it is.
type claim struct {
	Param *resolve.Var
	// Sent is an argument that shows it to be the caller's id; nil when the parameter's name does.
	Sent *flow.Evidence
	// Use is where the claim is believed.
	Use *taint.Use
}

// claimIn returns the identity that an RPC takes on its caller's word, or nil.
func (p *pass) claimIn(rpc *netops.RPC) *claim {
	if p.Runs.ConsultsSender(rpc.Func) {
		return nil
	}
	for index, param := range rpc.Func.Params {
		claim := &claim{Param: param, Sent: p.ownIDSent(rpc, index)}
		if claim.Sent == nil && !namesCaller(param) {
			continue
		}
		acts := len(p.changesBy(rpc)) > 0
		for _, use := range p.usesOf(taint.FromVar(param)) {
			if p.addresses(use) || acts && selects(use) {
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
	parts := netops.WordsOf(param.Name)
	return len(parts) > 1 && parts[len(parts)-1] == "id" && slices.Contains([]string{"sender", "caller", "requester", "requesting", "my", "own"}, parts[0])
}

// addresses reports whether a use is the peer of an rpc_id.
func (p *pass) addresses(use *taint.Use) bool {
	send := p.Ops.SendAt(use.Call)
	return send != nil && send.Peer == use.Syntax
}

// selects reports whether a use decides whose state is meant.
func selects(use *taint.Use) bool {
	if use.Kind == taint.Argument {
		return slices.Contains([]string{"get", "get_or_add", "erase", "append", "push_back", "get_node", "get_node_or_null", "find_child", "set_name", "set_multiplayer_authority", "spawn", "disconnect_peer"}, use.Call.Name)
	}
	return use.Kind == taint.Key || use.Kind == taint.Stored && (use.Write == nil || !taint.CosmeticName(use.Write.Name))
}

// ownIDSent returns a place where a client passes its own id as an RPC's argument, in this project or a partner.
func (p *pass) ownIDSent(rpc *netops.RPC, index int) *flow.Evidence {
	for _, game := range p.WithPartners() {
		sends := game.Ops.SendsNamed(rpc.Name)
		if game == p.Game {
			sends = p.Ops.SendsOf(rpc.Func.Class, rpc.Name)
		}
		for _, send := range sends {
			if _, most := rpc.Func.Arity(); most >= 0 && len(send.Args) > most {
				continue // It is meant for another side's declaration.
			}
			if index < len(send.Args) && game.Taint.OwnID().Only(send.Args[index]) && game.Runs.PeersAt(send.Func, send.Syntax)&role.Client != 0 {
				return &flow.Evidence{At: send.Args[index].At(), Says: "an honest client sends its own id, but nothing makes it"}
			}
		}
	}
	return nil
}

// peerOwns reports whether a node is handed to a peer whose id is not, by its name, the server's.
func (p *pass) peerOwns(node *project.Node) bool {
	return p.Tree.OwnerOf(node) == tree.PeerOwned && slices.ContainsFunc(p.Ops.AuthorityCalls(), func(handover *netops.SetAuthority) bool {
		parts := netops.WordsOf(netops.GivenName(handover.Func, handover.Args[0]))
		return !slices.Contains(parts, "server") && !slices.Contains(parts, "host") && handover.Affects(node)
	})
}
