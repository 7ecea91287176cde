// Package replication holds the rules about changes of state that do not arrive on other peers.
package replication

import "gdnetlint/rules/internal/rule"

// Rules returns them in the order of the documentation.
func Rules() []*rule.Rule {
	return []*rule.Rule{
		unreplicatedChange(),
		oneSidedSignal(),
		nonAuthorityWrite(),
	}
}

type pass struct{ *rule.Pass }

// runsOnBothEnds reports whether the server and its clients have the same scripts, so that all who use a piece of state are in sight.
func (p *pass) runsOnBothEnds() bool {
	return p.Ops.Multiplayer() && len(p.Pairing.Links) == 0 && len(p.Tree.Networks()) == 1 &&
		(p.Tree.HostsAndJoins() || len(p.Ops.Endpoints()) == 0)
}
