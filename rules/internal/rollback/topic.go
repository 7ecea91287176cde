// Package rollback holds the rules about addons that rewind a game and run its ticks again.
package rollback

import "gdnetlint/rules/internal/rule"

// Rules returns them in the order of the documentation.
func Rules() []*rule.Rule {
	return []*rule.Rule{
		rollbackPathUnresolved(),
		rollbackStateUnlisted(),
		rollbackPhysicsFactor(),
		rollbackAuthority(),
		rollbackSideEffect(),
	}
}

type pass struct{ *rule.Pass }

var notInCSharp = rule.CSharp{Never: "C# reaches netfox through a wrapper with other names, which is not read."}
