package lsp

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/report"
)

// tellGaps says what is left out, if that has changed for any target since the user was last told.
func (s *server) tellGaps() {
	targets := slices.Collect(maps.Values(s.targets))
	anyGame := slices.ContainsFunc(targets, func(t *target) bool { return len(t.games) > 0 })
	var gaps []finding.Gap
	changed, listed := false, map[string]bool{}
	for _, path := range slices.Sorted(maps.Keys(s.targets)) {
		t, keys := s.targets[path], ""
		for _, gap := range t.gaps {
			// A folder beside a game may hold anything, such as its web site.
			if gap.Kind == finding.GapEmptyPath && anyGame {
				continue
			}
			key := gapKey(gap)
			keys += key
			if len(targets) > 1 {
				gap.Message += " in `" + filepath.Base(t.options.WorkDir) + "`" // Its paths start there.
			}
			// Paired and nested folders share gaps.
			if !listed[key] {
				gaps, listed[key] = append(gaps, gap), true
			}
		}
		changed = changed || keys != s.toldGaps[path]
		s.toldGaps[path] = keys
	}
	switch {
	case !changed:
	case len(gaps) > 0:
		s.show(gapsLevel(gaps), report.Visible(strings.Join(finding.GapLines(gaps), " ")))
	case !slices.ContainsFunc(targets, func(t *target) bool { return t.failed }):
		s.show(messageInfo, "Nothing is left out any more.")
	}
}

// gapKey leaves out the message, whose line numbers and half-typed names change with every automatic save.
func gapKey(gap finding.Gap) string { return fmt.Sprintf("%s %d %q\n", gap.Kind, gap.Count, gap.Files) }

func gapsLevel(gaps []finding.Gap) int {
	if slices.ContainsFunc(gaps, func(gap finding.Gap) bool { return !gap.Hidden }) {
		return messageWarning
	}
	return messageInfo
}

// didSave tells, once for each buffer, that a text which does not parse is not the one that was checked.
func (s *server) didSave(params documentParams) error {
	path, _ := s.pathOf(params.TextDocument.URI) // A bad URI names no buffer.
	if doc := s.documents[path]; doc != nil && doc.analysed != doc.current.content && !doc.toldStale {
		doc.toldStale = true
		s.show(messageWarning, report.Visible(fmt.Sprintf("Not checked: the latest changes to `%s`, which has a syntax error.", filepath.Base(path))))
	}
	return nil
}
