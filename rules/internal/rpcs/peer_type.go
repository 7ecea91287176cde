package rpcs

import (
	"gdnetlint/internal/netops"
	"gdnetlint/rules/internal/rule"
)

// hasUnfitPeer reports whether what a send has for a peer id is certainly no int. The engine converts nothing there, not even a float.
// In C# the compiler sees to it.
func hasUnfitPeer(send *netops.Send) bool {
	if send.Peer == nil || send.Doubtful || send.Func.Class.IsCSharp() {
		return false
	}
	peer := send.To().Value()
	return peer.Name != "" && peer.Name != "int" && !peer.IsNull()
}

func reportUnfitPeer(p *pass, send *netops.Send) rule.Report {
	peer := send.To()
	help := "give a peer's id first, or use `rpc` to send to everyone"
	switch value := peer.Value(); {
	case value.Name == "NodePath", value.Is("Node"):
		help = "give a peer's id first, such as the node's `get_multiplayer_authority()`"
	case value.Name == "float", value.Name == "String", value.Name == "StringName":
		help = "give a peer's id first; if this holds one, convert it with `int()`"
	}
	return p.Report(send.At(), "%s is sent to %s, which is %s and no peer id, so the call fails on the sender",
		send.Label(), rule.Code(peer.Text()), rule.Article(peer.Value().Type.String())).Help("%s", help)
}
