package lint

import (
	"fmt"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/rules"
)

// ruleRun is what one rule found in a group of paired projects.
type ruleRun struct {
	findings []finding.Finding
	err      error
}

// runRule turns a panic into an error. The stages keep nothing half worked out, so the other rules go on.
func runRule(rule *rules.Rule, group []*model.Game) (run ruleRun) {
	var current *model.Game
	defer func() {
		if cause := recover(); cause != nil {
			run = ruleRun{err: fmt.Errorf("the rule %s failed on the project %s: %v", rule.Name, current.Name(), cause)}
		}
	}()
	for _, current = range group {
		result, err := current.Run(rule.Analyzer)
		if err != nil {
			return ruleRun{err: fmt.Errorf("the rule %s failed: %w", rule.Name, err)}
		}
		run.findings = append(run.findings, result.([]finding.Finding)...)
	}
	return run
}
