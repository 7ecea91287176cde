package rules

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
)

func authorityOneSided() *Rule {
	return define(Rule{
		Name: "authority-one-sided", Topic: topicAuthority, Severity: finding.Error,
		Summary: "Authority is set on the server only, or on clients only",
		Harm: "Authority is never replicated: each peer keeps its own record of it. " +
			"When only one side changes it, the other still takes the server for the owner, so nobody sends the node's state, or what is sent is rejected. " +
			"Set it in code that every peer runs, such as `_enter_tree` or a `spawn_function`.",
		Quiet: "The other side may set it too, by any route; the id is the server's; no synchronizer or authority RPC depends on it; the project has C# or holds only one side of the game.",
		GodotPrints: []string{
			"Ignoring sync data from non-authority or for missing node.",
			"The MultiplayerSynchronizer at path \"PATH\" is unable to process the pending spawn since it has no network ID. This might happen when changing the multiplayer authority during the \"_ready\" callback. Make sure to only change the authority of multiplayer synchronizers during the \"_enter_tree\" callback of their multiplayer spawner.",
		},
		Example: Example{
			Shared: playerScenes,
			Bad:    addsPlayers(nameAfterPeer+"\n\tplayer.set_multiplayer_authority(id)") + playerScript,
			Good:   addsPlayers(nameAfterPeer) + ownedPlayer,
		},
	}, checkAuthorityOneSided)
}

func checkAuthorityOneSided(p *pass) {
	for _, handover := range p.Handovers() {
		side, harmed := p.OneSided(handover)
		if harmed == nil {
			continue
		}
		who, rest := "the server makes", "clients still take the server for the owner"
		if side == netmodel.Client {
			who, rest = "clients make", "the server still takes itself for the owner and rejects their data"
		}
		p.report(handover.At(), "only %s %s the authority, so %s", who, code(handover.ID().Text()), rest).
			because(harmed).because(p.Trail(handover.Func, handover.Syntax, side)...).
			help("authority is not replicated: set it on every peer, in the node's `_enter_tree` or in a `spawn_function`")
	}
}
