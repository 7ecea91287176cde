package lsp

import (
	"fmt"
	"path"
	"strings"

	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/spelling"
)

// hoverAt describes the RPC that is declared or sent at an offset of a file.
func hoverAt(games []*model.Game, file string, offset int, m markup) (description string, at project.Location, ok bool) {
	under := func(place project.Location) bool {
		return place.File.Path == file && place.Start <= offset && offset <= place.End
	}
	for _, game := range games {
		for _, rpc := range game.Ops.RPCs() {
			at = rpc.Func.At()
			if rpc.Marked == rpc.Func && under(rpc.ConfigAt) {
				at = rpc.ConfigAt
			}
			if under(at) {
				return describeRPC(m, game, rpc), at, true
			}
		}
		for _, send := range game.Ops.Sends() {
			at = send.MethodAt
			if send.Call != nil && under(send.Call.NameAt()) {
				at = send.Call.NameAt()
			}
			if !under(at) {
				continue
			}
			if rpcs, sure := game.Ops.Declarations(send); len(rpcs) == 1 || len(rpcs) > 1 && sure {
				return describeRPC(m, game, rpcs[0]) + "\n" + describeTarget(send), at, true
			}
		}
	}
	return "", project.Location{}, false
}

func describeRPC(m markup, game *model.Game, rpc *netops.RPC) string {
	var text strings.Builder
	words := spelling.Of(rpc.Marked)
	local := m.code(words.Code("call_remote")) + ": it does not run on the sender"
	if rpc.CallLocal {
		local = m.code(words.Code("call_local")) + ": it runs on the sender too"
	}
	fmt.Fprintf(&text, "%s %s\n\n- Mode: %s\n- Local call: %s\n- Transfer: %s\n- Channel: %d\n",
		m.strong("RPC"), m.code(rpc.Name), describeMode(m, rpc), local, m.code(words.Code(rpc.Transfer)), rpc.Channel)
	counterparts := game.Wire.Counterparts(rpc.Func.Class)
	for _, other := range counterparts {
		if theirs := other.Table.ByName[rpc.Name]; theirs != nil {
			fmt.Fprintf(&text, "- Counterpart: %s, %s\n", describePlace(m, game.Of(other.Game), theirs.Func.At()), describeMode(m, theirs))
		} else if broken := brokenIn(other.Table.Class); broken != nil {
			fmt.Fprintf(&text, "- Counterpart: unknown, since %s has a syntax error\n", describePlace(m, game.Of(other.Game), broken.Locate(broken.Syntax.Errors[0].Span)))
		} else {
			fmt.Fprintf(&text, "- Counterpart: %s from %s\n", m.strong("missing"), describePlace(m, game.Of(other.Game), other.Table.Class.At()))
		}
	}
	switch {
	case len(counterparts) > 0:
	case game.Tree.HostsAndJoins():
		text.WriteString("- Counterpart: this same method on the other peers\n")
	default:
		text.WriteString("- Counterpart: unknown\n")
	}
	return text.String()
}

// brokenIn returns the script of a class, or of one of its bases, that has a syntax error, or nil.
func brokenIn(class *resolve.Class) *project.Script {
	for base := range class.Lineage() {
		if len(base.Script.Syntax.Errors) > 0 {
			return base.Script
		}
	}
	return nil
}

func describeMode(m markup, rpc *netops.RPC) string {
	switch {
	case rpc.AnyPeer:
		return m.code(spelling.Of(rpc.Marked).Code("any_peer")) + ": any peer may call it"
	case !rpc.Certain:
		return "unknown"
	}
	return m.code(spelling.Of(rpc.Marked).Code("authority")) + ": only the node's authority may call it"
}

func describeTarget(send *netops.Send) string {
	switch id, known := send.PeerID(); {
	case !known:
		return "This call goes to one peer, chosen at run time."
	case id == 0:
		return "This call goes to every other peer."
	case id == 1:
		return "This call goes to the server."
	case id < 0:
		return fmt.Sprintf("This call goes to every peer but %d.", -id)
	default:
		return fmt.Sprintf("This call goes to peer %d.", id)
	}
}

func describePlace(m markup, game *model.Game, at project.Location) string {
	return m.code(fmt.Sprintf("%s:%d", path.Join(game.Name(), strings.TrimPrefix(game.Res(at.File.Path), "res://")), at.Line()))
}
