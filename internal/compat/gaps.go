package compat

import (
	"fmt"
	"slices"

	"gdnetlint/internal/finding"
)

// The kinds of gap that only a comparison has. Programs read them, so they never change.
const (
	gapNewProject  = "new-project"
	gapOldProject  = "removed-project"
	gapSubmodule   = "submodule"
	gapUnreadNode  = "unread-node"
	gapUnknownNode = "unknown-node"
)

// wording is how a kind of gap is put.
type wording struct {
	kind, one, many string
	// mayBeSame is set for what can be the same in both versions. The advice is for when it is not.
	mayBeSame bool
	advice    string
}

func wordings(revision string) []wording {
	return []wording{
		{gapNewProject, "project that is not in " + revision, "projects that are not in " + revision, false, ""},
		{gapOldProject, "project that is only in " + revision, "projects that are only in " + revision, false, ""},
		{finding.GapGodot3, "Godot 3 project", "Godot 3 projects", true, ""},
		{gapSubmodule, "submodule that is not at hand", "submodules that are not at hand", true, "; check out the submodule and fetch its history"},
		{finding.GapBinaryScene, "binary scene", "binary scenes", true, "; save as .tscn"},
		{finding.GapSyntax, "file could not be read in full", "files could not be read in full", true, ""},
		{finding.GapIgnored, "file is used from an ignored folder", "files are used from ignored folders", true, ""},
		{finding.GapDangling, "reference leads nowhere", "references lead nowhere", true, ""},
		{gapUnreadNode, "added, moved or removed node whose script or scene was not read", "added, moved or removed nodes whose scripts or scenes were not read", false, ""},
		{gapUnknownNode, "changed node whose path or list is unknown", "changed nodes whose paths or lists are unknown", false, ""},
	}
}

// Gaps says what was not compared, and whether any of that could hide a breaking change.
func (v *Coverage) Gaps(sources Sources) (gaps []finding.Gap, hides bool) {
	s := &survey{sources, v.revision, map[string][]omission{}}
	for _, c := range v.comparisons {
		s.addComparison(c)
	}
	s.addProjects(v)
	for _, words := range wordings(quoted(v.revision.Name)) {
		if left := s.byKind[words.kind]; len(left) > 0 {
			gaps = append(gaps, words.gap(left))
			hides = hides || slices.ContainsFunc(left, func(o omission) bool { return o.hides })
		}
	}
	if len(v.Games)+len(gaps) == 0 {
		message := quoted(s.Display(s.Folder)) + " holds no Godot project in either revision"
		return []finding.Gap{{Kind: finding.GapEmptyPath, Count: 1, Message: message, Files: []string{s.Folder}}}, true
	}
	reads := func(c *comparison) bool { return c.now.Reads(s.Path) || c.old.Reads(s.Path) }
	if len(v.Games) > 0 && !hides && !slices.ContainsFunc(v.comparisons, reads) {
		message := quoted(s.Display(s.Path)) + " holds nothing that was compared"
		return append(gaps, finding.Gap{Kind: finding.GapEmptyPath, Count: 1, Message: message, Files: []string{s.Path}}), true
	}
	return gaps, hides
}

func (w wording) gap(left []omission) finding.Gap {
	var names, changed, files []string
	for _, o := range left {
		if names = append(names, o.name); o.hides {
			changed = append(changed, o.name)
		}
		if o.file != "" {
			files = append(files, o.file)
		}
	}
	names, changed = sortedSet(names), sortedSet(changed)
	noun, detail := w.many, list(names)
	if len(names) == 1 {
		noun = w.one
	}
	if w.mayBeSame && len(changed) > 0 {
		detail = "changed: " + list(changed) + w.advice
	} else if w.mayBeSame {
		detail = "unchanged: " + detail
	}
	return finding.Gap{Kind: w.kind, Count: len(names), Message: fmt.Sprintf("%d %s (%s)", len(names), noun, detail), Files: sortedSet(files)}
}

func sortedSet(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }
