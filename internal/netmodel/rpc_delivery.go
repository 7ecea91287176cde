package netmodel

import (
	"slices"
	"strings"

	"gdnetlint/internal/resolve"
)

// NamedSends returns the running game's sends whose method is known.
func (g *Game) NamedSends() []*Send {
	return filter(g.Sends(), func(send *Send) bool { return send.Method != "" && !Offstage(send.Func) })
}

// lastENetChannel is what is left of ENet's 255 channels for RPCs.
const lastENetChannel = 253

// LastChannel returns the highest channel that an RPC can use, and the call that lowers it, if one does.
// It is not known unless every connection is made with ENet.
func (g *Game) LastChannel() (last int64, limit *Evidence, known bool) {
	for _, game := range append(g.Partners(), g) {
		for _, endpoint := range game.Endpoints() {
			if endpoint.Transport != "ENet" {
				return 0, nil, false
			}
			known = true
			// Only the client's count has an effect.
			switch count, _ := endpoint.Arg(2).Int(); {
			case endpoint.Serves:
			case count <= 0 || count >= lastENetChannel:
				last, limit = lastENetChannel, nil
			case count > last:
				last, limit = count, &Evidence{endpoint.At(), "the client sets the number of channels here"}
			}
		}
	}
	if last == 0 {
		last = lastENetChannel
	}
	return last, limit, known
}

// Astray returns where a send's node is, and where a partner has that RPC instead, if no partner can have a
// node with RPCs at the sender's path. Otherwise both are nil.
func (g *Game) Astray(send *Send) (ours, theirs *Presence) {
	class := send.On.Class
	if class == nil || g.Table(class).ByName[send.Method] == nil || !g.pinned(class) {
		return nil, nil
	}
	for _, presence := range g.Presences() {
		if !presence.Table.Class.Derives(class) {
			continue
		}
		network := networkAt(presence.Path, g.Networks())
		others := network.linked()
		if len(others) == 0 || len(network.Serves) > 0 && len(network.Connects) > 0 {
			return nil, nil
		}
		for _, other := range others {
			unpinned := func(rpc *RPC) bool { return !other.Game.pinned(rpc.Func.Class) }
			if len(other.byPath()[strings.TrimPrefix(presence.Path, network.Root)]) > 0 || slices.ContainsFunc(other.Game.rpcsNamed(send.Method), unpinned) {
				return nil, nil
			}
			for _, their := range other.Game.Presences() {
				if ours == nil && other.Game != g && their.Table.ByName[send.Method] != nil {
					ours, theirs = presence, their
				}
			}
		}
	}
	return ours, theirs
}

func (n *Network) linked() []*Network {
	var others []*Network
	for _, link := range n.Game.Links {
		switch n {
		case link.Server:
			others = append(others, link.Client)
		case link.Client:
			others = append(others, link.Server)
		}
	}
	return others
}

// pinned reports whether a class's nodes are at known paths, which no code changes.
func (g *Game) pinned(class *resolve.Class) bool {
	presences := filter(g.Presences(), func(presence *Presence) bool { return presence.Table.Class.Derives(class) })
	touches := func(on *resolve.Value) bool {
		return slices.ContainsFunc(on.Classes, class.Related) || slices.ContainsFunc(g.placesOf(on), func(place Place) bool {
			return slices.ContainsFunc(presences, func(presence *Presence) bool { return strings.HasPrefix(presence.Path, place.Path+"/") })
		})
	}
	return len(presences) > 0 &&
		!slices.ContainsFunc(presences, func(presence *Presence) bool { return strings.Contains(presence.Path, anyName) }) &&
		!slices.ContainsFunc(g.Networks(), func(network *Network) bool { return network.Root == "" }) &&
		!slices.ContainsFunc(g.Writes("name"), func(write *resolve.Write) bool { return write.Local == nil && touches(write.On()) }) &&
		!slices.ContainsFunc(g.Calls("reparent"), func(call *resolve.Call) bool { return touches(call.On()) })
}
