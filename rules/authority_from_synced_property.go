package rules

import (
	"gdnetlint/internal/finding"
)

func authorityFromSyncedProperty() *Rule {
	return define(Rule{
		Name: "authority-from-synced-property", Topic: topicAuthority, Severity: finding.Error,
		Summary: "`_enter_tree` takes the authority from a property that has not arrived",
		Harm: "On a client, a spawned node gets its spawn properties after its `_enter_tree` has run. " +
			"The call sees the property's default there, so the server and the clients disagree about the owner for good. " +
			"Carry the id in the node's name, or set it in a `spawn_function`.",
		Quiet: "A `spawn_function` or the node itself sets the property; other code, such as the property's setter, sets the authority again.",
		GodotPrints: []string{
			"The MultiplayerSynchronizer at path \"PATH\" is unable to process the pending spawn since it has no network ID. This might happen when changing the multiplayer authority during the \"_ready\" callback. Make sure to only change the authority of multiplayer synchronizers during the \"_enter_tree\" callback of their multiplayer spawner.",
		},
		Example: Example{
			Shared: playerScenes,
			Bad: addsPlayers(nameAfterPeer+"\n\tplayer.peer_id = id") + playerScript + `
var peer_id := 1

func _enter_tree() -> void:
	set_multiplayer_authority(peer_id)
`,
			Good: addsPlayers(nameAfterPeer) + ownedPlayer,
		},
	}, checkAuthorityFromSyncedProperty)
}

func checkAuthorityFromSyncedProperty(p *pass) {
	for _, handover := range p.Handovers() {
		member, missed := p.Unarrived(handover)
		if member == nil {
			continue
		}
		why := "nothing sends it to them"
		if p.Replicates(member.Name) {
			why = "spawn properties arrive after `_enter_tree`"
		}
		p.report(handover.At(), "clients take the authority from the default value of `%s`, because %s", member.Name, why).
			related(missed.At(), "this sets it only on the peer that spawns the node").
			help("name the node after its peer and pass `name.to_int()`, or set `%s` in a `spawn_function`", member.Name)
	}
}
