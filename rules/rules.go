// Package rules lists gdnetlint's rules. Each lies in a file of its name, in the folder of its topic under internal.
//
// A rule puts questions to the stages of the model that it requires, and holds the logic that only it needs.
// It never matches source text, and says nothing where the model's answer is unknown.
package rules

import (
	"slices"

	"gdnetlint/rules/internal/authority"
	"gdnetlint/rules/internal/connection"
	"gdnetlint/rules/internal/lobbies"
	"gdnetlint/rules/internal/replication"
	"gdnetlint/rules/internal/rollback"
	"gdnetlint/rules/internal/rpcs"
	"gdnetlint/rules/internal/rule"
	"gdnetlint/rules/internal/setup"
	"gdnetlint/rules/internal/spawning"
	"gdnetlint/rules/internal/synchronizers"
	"gdnetlint/rules/internal/trust"
	"gdnetlint/rules/internal/upkeep"
)

// Rule is an analyzer with the one record that feeds explain, the docs and every output.
type Rule = rule.Rule

// Example is a small project in two versions.
type Example = rule.Example

// CSharp says how a rule bears on C#.
type CSharp = rule.CSharp

// Profiles says in which profiles a rule runs, and how gravely.
type Profiles = rule.Profiles

// The values of [Profiles].
const (
	EveryProfile = rule.EveryProfile
	// Trust is for a rule about cheating, which a game among friends may accept.
	Trust = rule.Trust
	// Competitive is for a rule that only a game among strangers needs.
	Competitive = rule.Competitive
)

// Needs is what a fault needs in order to do harm.
type Needs = rule.Needs

// The values of [Needs].
const (
	NeedsRunning = rule.NeedsRunning
	NeedsLoading = rule.NeedsLoading
	NeedsNothing = rule.NeedsNothing
)

// Compatibility is the topic of the records that name the findings of compat. They are not rules.
const Compatibility = rule.Compatibility

// UnusedSuppression names the one rule whose findings come from the driver, since only that sees what the other rules found.
const UnusedSuppression = upkeep.UnusedSuppression

// All returns every rule, in the order of the documentation.
func All() []*Rule {
	return slices.Concat(
		trust.Rules(),
		rpcs.Rules(),
		connection.Rules(),
		lobbies.Rules(),
		spawning.Rules(),
		synchronizers.Rules(),
		replication.Rules(),
		authority.Rules(),
		rollback.Rules(),
		setup.Rules(),
		upkeep.Rules(),
	)
}
