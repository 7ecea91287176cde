package lint

import (
	"fmt"
	"strings"

	"golang.org/x/tools/go/analysis"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
	"gdnetlint/rules"
)

// runRule is the whole driver: every analyzer requires the model, and its result is its findings.
func runRule(rule *rules.Rule, group []*netmodel.Game) (findings []finding.Finding, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the rule %s failed on %s: %v", rule.Name, projectsOf(group), cause)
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

func projectsOf(group []*netmodel.Game) string {
	names := make([]string, len(group))
	for i, game := range group {
		names[i] = game.Name()
	}
	return "the project " + strings.Join(names, " or ")
}
