package netmodel

import (
	"slices"
	"strings"

	"gdnetlint/internal/resolve"
)

// AdmitsLatecomers reports whether the game serves more than one client, and neither shuts its doors nor moves everyone from a lobby to a match.
func (g *Game) AdmitsLatecomers() bool {
	if len(g.Writes("refuse_new_connections")) > 0 || g.MaxClients() == 1 || !g.Serves() {
		return false
	}
	var broadcast []*resolve.Func
	for _, rpc := range g.RPCs() {
		if slices.ContainsFunc(g.SendsOf(rpc.Func.Class, rpc.Name), func(send *Send) bool { return !send.Targeted }) {
			broadcast = append(broadcast, rpc.Func)
		}
	}
	broadcast = g.RunFrom(broadcast...)
	return !slices.ContainsFunc(g.Calls("change_scene_to_file", "change_scene_to_packed"), func(call *resolve.Call) bool { return slices.Contains(broadcast, call.Func) })
}

// CatchesUp reports whether an RPC of the class goes to a single client, or is sent when a peer joins.
func (g *Game) CatchesUp(class *resolve.Class) bool {
	greeters := g.greeters.get(func() []*resolve.Func {
		return g.RunFrom(slices.Concat(g.HandlersOf("peer_connected"), g.HandlersOf("connected_to_server"))...)
	})
	return g.catchUps.get(class, func() bool {
		return slices.ContainsFunc(g.Table(class).Names, func(name string) bool {
			return slices.ContainsFunc(g.SendsOf(class, name), func(send *Send) bool {
				_, fixed := send.PeerID()
				return !fixed || slices.Contains(greeters, send.Func)
			})
		})
	})
}

// OnlyByRPC reports whether nothing but occasional RPCs changes a member after its node has started, and no synchronizer has it.
func (g *Game) OnlyByRPC(member *resolve.Var) bool {
	return member != nil && g.rpcState.get(member, func() bool { return g.onlyByRPC(member) })
}

func (g *Game) onlyByRPC(member *resolve.Var) bool {
	writes, _ := member.Writes()
	return !slices.ContainsFunc(writes, func(write *resolve.Write) bool {
		if g.RPCOf(write.Func) == nil {
			return !OnStart(write.Func)
		}
		return slices.ContainsFunc(g.SendsOf(write.Func.Class, write.Func.Name), func(send *Send) bool { return PerFrame(send.Func) })
	}) &&
		!slices.ContainsFunc(g.Synchronizers(), func(sync *Synchronizer) bool {
			return slices.ContainsFunc(sync.Properties(), func(property *Replicated) bool { return strings.HasSuffix(property.Path, ":"+member.Name) })
		})
}
