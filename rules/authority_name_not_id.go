package rules

import (
	"gdnetlint/internal/finding"
)

func authorityNameNotID() *Rule {
	return define(Rule{
		Name: "authority-name-not-id", Topic: topicAuthority, Severity: finding.Warning,
		Summary: "A node takes its authority from a name that is no peer id",
		Harm: "`to_int()` reads whatever digits a name has: `Player` gives 0, `Player2` gives 2 and `Player-42` gives -42. " +
			"No peer has that id, so nobody controls the node and nothing syncs. " +
			"Name the node after its peer before it enters the tree.",
		Quiet: "The name is, or may be, a peer's id, also after a prefix such as `Player_`; the script takes the name apart or tests it first; the instance is a preview or is for offline play.",
		Example: Example{
			Shared: playerScenes + ownedPlayer,
			Bad:    addsPlayers(`player.name = "Player"`),
			Good:   addsPlayers(nameAfterPeer),
		},
	}, checkAuthorityNameNotID)
}

func checkAuthorityNameNotID(p *pass) {
	for _, wrong := range p.Misnamings() {
		root := wrong.Scene.Root().Name
		var found report
		switch {
		case wrong.Write == nil:
			found = p.report(wrong.At, "`%s` takes its authority from its name, but is not named after a peer, so no player owns it", root)
		case wrong.Late:
			found = p.report(wrong.At, "`%s` is named after it is added, when it has already taken its authority from its old name", root)
		default:
			found = p.report(wrong.At, "`%s` takes its authority from its name, but %s does not read as a peer's id", root, code(wrong.Write.Func.Text(wrong.Write.Value)))
		}
		found.related(wrong.Handover.At(), "the name is read as a peer's id here").help("set its `name` to `str(peer_id)` before it enters the tree")
	}
}
