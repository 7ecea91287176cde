// Package upkeep holds the rules about the run itself.
package upkeep

import "gdnetlint/rules/internal/rule"

// Rules returns them in the order of the documentation.
func Rules() []*rule.Rule {
	return []*rule.Rule{
		syntaxError(),
		unusedSuppression(),
	}
}

type pass struct{ *rule.Pass }
