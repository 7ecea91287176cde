package lint

import (
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
	"gdnetlint/rules"
)

// runRule is the whole driver: every analyzer requires the model, and its result is its findings.
func runRule(rule *rules.Rule, group []*netmodel.Game) (findings []finding.Finding, err error) {
	for _, game := range group {
		game.Focus = nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the rule %s failed on %s: %v", rule.Name, focusOf(group), cause)
		}
	}()
	pass := &analysis.Pass{Analyzer: rule.Analyzer, ResultOf: map[*analysis.Analyzer]any{}}
	for _, required := range rule.Analyzer.Requires {
		pass.ResultOf[required] = group
	}
	result, err := rule.Analyzer.Run(pass)
	if err != nil {
		return nil, fmt.Errorf("the rule %s failed: %w", rule.Name, err)
	}
	return result.([]finding.Finding), nil
}

// focusOf names the file that a rule asked about last. Rules take a group's projects in order.
func focusOf(group []*netmodel.Game) string {
	for _, game := range slices.Backward(group) {
		if game.Focus != nil {
			return game.Res(game.Focus.Path) + " in the project " + game.Name()
		}
	}
	return "the project " + group[0].Name()
}
