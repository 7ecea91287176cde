// Package synchronizers holds the rules about synchronizers.
package synchronizers

import "gdnetlint/rules/internal/rule"

// Rules returns them in the order of the documentation.
func Rules() []*rule.Rule {
	return []*rule.Rule{
		syncRootPath(),
		syncPathUnresolved(),
		syncObjectProperty(),
		syncConfigMissing(),
		syncIntervalMode(),
		replicationOrderMismatch(),
		syncTooLarge(),
	}
}

type pass struct{ *rule.Pass }
