package report

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/playrules"
	"gdnetlint/internal/project"
	"gdnetlint/rules"
)

const (
	sarifSchema = "https://json.schemastore.org/sarif-2.1.0.json"
	// sarifFingerprint is not primaryLocationLineHash, which GitHub's upload action computes and checks itself.
	sarifFingerprint = toolName + "/v1"

	// GitHub refuses a file that passes one of these limits.
	sarifDescriptionLimit = 1024
	sarifResultLimit      = 25000
	sarifLocationLimit    = 1000
)

func writeSARIF(w io.Writer, r *Report) error {
	driver := sarifDriver{toolName, r.Version, []sarifRule{}}
	for _, rule := range r.Rules {
		driver.Rules = append(driver.Rules, sarifRuleOf(rule))
	}
	run := sarifRun{sarifTool{driver}, "unicodeCodePoints", []sarifResult{}, r.sarifInvocations()}
	entries := r.worstFirst()
	for _, e := range entries[:min(len(entries), sarifResultLimit)] {
		run.Results = append(run.Results, r.sarifResult(e))
	}
	return EncodeASCII(w, sarifLog{sarifSchema, "2.1.0", []sarifRun{run}})
}

// sarifInvocations gives each gap as a notification. The tool has still run to its end.
func (r *Report) sarifInvocations() []sarifInvocation {
	if len(r.Gaps) == 0 {
		return nil
	}
	invocation := sarifInvocation{Successful: true}
	for _, gap := range r.Gaps {
		text := sarifLiteral(Visible(finding.GapLines([]finding.Gap{gap})[0]))
		invocation.Notifications = append(invocation.Notifications, sarifNotification{sarifDescriptor{gap.Kind}, "note", sarifText{Text: text}})
	}
	return []sarifInvocation{invocation}
}

func sarifLevel(severity finding.Severity) string { return level(severity, "note", "warning", "error") }

func sarifRuleOf(rule *rules.Rule) sarifRule {
	help := cmp.Or(strings.TrimSpace(rule.Harm), rule.Summary)
	opening, _, _ := strings.Cut(help, "\n\n")
	if quiet := strings.TrimSpace(rule.Quiet); quiet != "" {
		help += "\n\nWhen it stays quiet: " + quiet
	}
	if rule.Topic != rules.Compatibility && rule.Topic != playrules.Topic {
		help += fmt.Sprintf("\n\n`%s explain %s` shows an example.", toolName, rule.Name)
	}
	return sarifRule{
		ID:               rule.Name,
		ShortDescription: sarifText{Text: shorten(rule.Summary, sarifDescriptionLimit)},
		FullDescription:  sarifText{Text: shorten(strings.ReplaceAll(opening, "\n", " "), sarifDescriptionLimit)},
		Help:             sarifText{help, help},
		Configuration:    sarifConfiguration{sarifLevel(rule.Severity)},
		Properties:       sarifProperties{[]string{rule.Topic}},
	}
}

func (r *Report) sarifResult(e entry) sarifResult {
	result := sarifResult{
		RuleID: e.Rule, Level: sarifLevel(e.Severity),
		Locations:    []sarifLocation{{Physical: r.sarifPhysical(firstLine(e.At))}},
		Fingerprints: map[string]string{sarifFingerprint: e.fingerprint},
	}
	lines := []string{sarifLiteral(e.advice())}
	for i, related := range e.Related[:min(len(e.Related), sarifLocationLimit-1)] {
		id, label := i+1, Visible(cmp.Or(related.Message, "related code"))
		result.Related = append(result.Related, sarifLocation{id, r.sarifPhysical(related.At), sarifText{Text: sarifLiteral(label)}})
		// GitHub shows a related location only if the message links to it.
		lines = append(lines, fmt.Sprintf("see: [%s](%d)", sarifLinkText(label), id))
	}
	result.Message.Text = strings.Join(lines, "\n")
	if e.Fix != nil && len(e.Fix.Edits) > 0 {
		result.Fixes = []sarifFix{r.sarifFix(e.Fix)}
	}
	return result
}

// firstLine keeps a range short, since a pull request shows an alert only if all its lines are in the diff.
func firstLine(at project.Location) project.Location {
	at.End = max(at.Start, min(at.End, at.File.Line(at.Line()).End))
	return at
}

// sarifLiteral keeps text from being read as a placeholder or a link. SARIF 2.1.0 escapes brackets only inside a link,
// so a viewer may show the backslashes elsewhere: they are kept for text that would form a link, or open the next one.
func sarifLiteral(text string) string {
	if strings.Contains(text, "](") || strings.LastIndexByte(text, '[') > strings.LastIndexByte(text, ']') {
		return sarifLinkText(text)
	}
	return sarifBraces(text)
}

func sarifLinkText(text string) string {
	return strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(sarifBraces(text))
}

func sarifBraces(text string) string { return strings.NewReplacer("{", "{{", "}", "}}").Replace(text) }

func (r *Report) sarifFix(fix *finding.Fix) sarifFix {
	var changes []sarifChange
	for _, edit := range fix.Edits {
		place := r.sarifPhysical(edit.At)
		index := slices.IndexFunc(changes, func(change sarifChange) bool { return change.Artifact == place.Artifact })
		if index < 0 {
			index, changes = len(changes), append(changes, sarifChange{Artifact: place.Artifact})
		}
		changes[index].Replacements = append(changes[index].Replacements, sarifReplacement{place.Region, sarifText{Text: edit.Text}})
	}
	return sarifFix{sarifText{Text: sarifLiteral(Visible(fix.Title))}, changes, sarifFixProperties{fix.Safe}}
}

func (r *Report) sarifPhysical(at project.Location) sarifPhysical {
	path := url.URL{Path: r.repositoryPath(at.File.Path)}
	// A bare colon could end a scheme.
	place := sarifPhysical{Artifact: sarifArtifact{strings.ReplaceAll(path.EscapedPath(), ":", "%3A")}}
	place.Region.StartLine, place.Region.StartColumn = at.File.Position(at.Start)
	place.Region.EndLine, place.Region.EndColumn = at.File.Position(at.End)
	return place
}
