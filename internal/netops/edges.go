package netops

import (
	"strings"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
)

// RPCEdges returns the ways into a method over the network: the arrival of a call, and each send of it.
func (g *Game) RPCEdges(fn *resolve.Func) []*flow.Edge {
	rpc := g.RPCOf(fn)
	if rpc == nil && !g.Configured(fn.Class.Self(), fn.Name) {
		return nil
	}
	edges := []*flow.Edge{{Kind: flow.Received, Trigger: api.RPC, At: fn.At(), Sure: true}}
	for _, send := range g.SendsOf(fn.Class, fn.Name) {
		if rpc != nil && fn.Class.IsCSharp() && send.Counted && g.Table(fn.Class).ByName[fn.Name].For(send) != rpc {
			continue // It runs another overload.
		}
		sure := send.Call != nil && (send.On.Class != nil || len(g.Methods(fn.Name)) == 1)
		edges = append(edges, &flow.Edge{Kind: flow.Sent, From: send.Func, Site: send.Syntax, At: send.At(), Call: send.Call, Sure: sure, Same: send.On.Self})
	}
	return edges
}

// SendOn returns the send that a Sent edge stands for.
func (g *Game) SendOn(edge *flow.Edge) *Send { return g.indexedSends().bySyntax[edge.Site] }

// anyProperty stands among the replicated names for one that code chooses at run time.
const anyProperty = "*"

// Replicates reports whether a synchronizer may write a property of that name.
func (g *Game) Replicates(property string) bool {
	names := g.replicatedNames.Get(func() map[string]bool {
		names := map[string]bool{}
		add := func(path string) {
			for _, name := range strings.Split(path, ":")[1:] {
				names[name] = true
			}
		}
		for _, sync := range g.Synchronizers() {
			for _, node := range sync.Appearances() {
				for _, replicated := range g.ConfigOf(node) {
					add(replicated.Path)
				}
			}
		}
		for _, sync := range g.AddonSynchronizers() {
			for _, replicated := range sync.Properties(api.Sends) {
				add(replicated.Path)
			}
		}
		for _, call := range g.Calls("add_property") {
			if path, known := call.Arg(0).Text(); known {
				add(path)
			} else if call.On().MayBe("SceneReplicationConfig") && !g.API.InAddon(call.Func.Class) {
				names[anyProperty] = true
			}
		}
		return names
	})
	return names[property] || names[anyProperty]
}
