package rules

import (
	"gdnetlint/internal/finding"
)

func authorityFromOwnID() *Rule {
	return define(Rule{
		Name: "authority-from-own-id", Topic: topicAuthority, Severity: finding.Error,
		Summary: "Every peer makes itself the authority of a shared node",
		Harm: "`get_unique_id()` is the id of the peer that runs the line. " +
			"When every peer passes it, each believes that it owns the node, controls it, and rejects what the others send. " +
			"Pass the id of the owner, which is the same on every peer.",
		Quiet: "A test lets only the owner do it; the node is made for the local player alone; other code sets the authority as well.",
		GodotPrints: []string{
			"Ignoring sync data from non-authority or for missing node.",
		},
		Example: Example{
			Shared: playerScenes + addsPlayers(nameAfterPeer),
			Bad: playerScript + `
func _enter_tree() -> void:
	set_multiplayer_authority(multiplayer.get_unique_id())
`,
			Good: ownedPlayer,
		},
	}, checkAuthorityFromOwnID)
}

func checkAuthorityFromOwnID(p *pass) {
	for _, handover := range p.Handovers() {
		if harmed := p.ClaimedByAll(handover); harmed != nil {
			p.report(handover.At(), "every peer runs this with its own %s, so each takes itself for the authority and rejects the others", code(handover.ID().Text())).
				because(harmed).help("pass the owner's id, which is the same on every peer: for example, name the node after it and pass `name.to_int()`")
		}
	}
}
