package mapview

import (
	"slices"

	"gdnetlint/internal/lists"
	"gdnetlint/internal/netmap"
	"gdnetlint/internal/playrules"
	"gdnetlint/rules"
)

// severities are in order, the worst first.
var severities = []string{"error", "warning", "note"}

// WorstFirst returns all findings.
func (d *document) WorstFirst() []netmap.Finding {
	return slices.SortedStableFunc(slices.Values(d.Findings), func(a, b netmap.Finding) int {
		return slices.Index(severities, a.Severity) - slices.Index(severities, b.Severity)
	})
}

// FindingsIn returns the findings of a unit.
func (d *document) FindingsIn(project, unit string) []netmap.Finding {
	return d.byUnit[unitKey{project, unit}]
}

// Rules returns the rules that have a finding.
func (d *document) Rules() []*rules.Rule {
	return lists.Filter(slices.Concat(rules.All(), playrules.All()), func(rule *rules.Rule) bool {
		return slices.ContainsFunc(d.Findings, func(f netmap.Finding) bool { return f.Rule == rule.Name })
	})
}
