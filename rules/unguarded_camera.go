package rules

import (
	"gdnetlint/internal/finding"
)

func unguardedCamera() *Rule {
	return define(Rule{
		Name: "unguarded-camera", Topic: topicAuthority, Severity: finding.Warning,
		Summary: "Every player's copy of a scene makes its camera current",
		Harm: "Each peer has an instance of the scene for every player. " +
			"If each makes its camera current, everyone ends up looking through the player who appeared last. " +
			"Make the camera current only in the instance that the peer owns.",
		Quiet: "A test guards it; other code can switch cameras afterwards or frees the camera; the camera is in a SubViewport.",
		Example: Example{
			Shared: playerScenes + addsPlayers(nameAfterPeer),
			Bad: ownedPlayer + `
func _ready() -> void:
	$Camera.make_current()
`,
			Good: ownedPlayer + `
func _ready() -> void:
	if is_multiplayer_authority():
		$Camera.make_current()
`,
		},
	}, checkUnguardedCamera)
}

func checkUnguardedCamera(p *pass) {
	for _, takeover := range p.Takeovers() {
		advice := "do this only where this peer owns the player, for example under `if is_multiplayer_authority():`"
		if takeover.Saved {
			advice = "turn `Current` off in the scene, and call `make_current()` only where this peer owns the player"
		}
		p.report(takeover.At, "`%s` becomes current in every player's instance, so peers look through whoever appeared last", takeover.Camera.Label()).
			on(takeover.Camera).because(p.PerPlayer(takeover.Scene)).help("%s", advice)
	}
}
