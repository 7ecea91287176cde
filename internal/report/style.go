package report

import (
	"fmt"
	"strings"

	"github.com/fatih/color"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/project"
)

func (r *Report) paint(text string, attributes ...color.Attribute) string {
	if !r.Color {
		return text
	}
	style := color.New(attributes...)
	style.EnableColor() // The caller has already weighed the terminal and the environment.
	return style.Sprint(text)
}

func severityColor(severity finding.Severity) color.Attribute {
	switch severity {
	case finding.Error:
		return color.FgRed
	case finding.Warning:
		return color.FgYellow
	default:
		return color.FgCyan
	}
}

// label returns "severity[rule]", or the severity alone for a finding of no rule.
func (r *Report) label(f finding.Finding) string {
	return r.paint(strings.TrimSuffix(fmt.Sprintf("%s[%s]", f.Severity, f.Rule), "[]"), color.Bold, severityColor(f.Severity))
}

// position returns "path:line:column".
func (r *Report) position(at project.Location) string {
	line, column := at.File.Position(at.Start)
	return fmt.Sprintf("%s:%d:%d", Visible(r.Display(at.File.Path)), line, column)
}
