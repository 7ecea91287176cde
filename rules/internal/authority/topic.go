// Package authority holds the rules about who owns a node.
package authority

import "gdnetlint/rules/internal/rule"

// Rules returns them in the order of the documentation.
func Rules() []*rule.Rule {
	return []*rule.Rule{
		authorityInReady(),
		authorityOneSided(),
		authorityFromOwnID(),
		authorityFromSyncedProperty(),
		authorityNameNotID(),
		unguardedInput(),
		unguardedTrigger(),
		constantRoleTest(),
		movementInProcess(),
		unguardedCamera(),
	}
}

type pass struct{ *rule.Pass }
