package lsp

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/fix"
	"gdnetlint/internal/lint"
	"gdnetlint/internal/project"
)

var errStale = errors.New("the file has changed since it was analysed")

func (s *server) codeActions(params documentParams) ([]codeAction, error) {
	actions := []codeAction{}
	path, err := s.pathOf(params.TextDocument.URI)
	if path == "" || s.client.TextDocument.CodeAction.CodeActionLiteralSupport == nil {
		return actions, err
	}
	s.catchUp()
	v := s.newView()
	findings := v.findings()[path]
	offer := func(action codeAction, t *target, edits []finding.Edit) {
		var ok bool
		if action.Edit, ok = v.workspaceEdit(t, edits); ok {
			actions = append(actions, action)
		}
	}
	var chosen []reported
	for _, found := range findings {
		// Whole lines count, since the cursor is seldom on the very word.
		at := found.diagnostic.Range
		if wants(params.Context.Only, kindQuickFix) && at.Start.Line <= params.Range.End.Line && params.Range.Start.Line <= at.End.Line {
			chosen = append(chosen, found)
		}
	}
	for _, found := range chosen {
		if found.Fix == nil {
			continue
		}
		// An editor may apply a preferred action without showing its title.
		action := codeAction{Title: found.Fix.Title, Kind: kindQuickFix, Diagnostics: []diagnostic{found.diagnostic}, IsPreferred: found.Fix.Safe}
		if !found.Fix.Safe {
			action.Title += " (can change behaviour)"
		}
		offer(action, found.target, found.Fix.Edits)
	}
	for _, found := range chosen {
		action := codeAction{Title: "Suppress " + found.Rule + " here", Kind: kindQuickFix, Diagnostics: []diagnostic{found.diagnostic}}
		offer(action, found.target, suppression(found.Finding))
	}
	safe := slices.IndexFunc(findings, func(found reported) bool { return found.Fix != nil && found.Fix.Safe })
	if safe >= 0 && wants(params.Context.Only, kindFixAll) {
		t := findings[safe].target
		offer(codeAction{Title: "Apply all safe gdnetlint fixes in this file", Kind: kindFixAll}, t, s.fixAll(t, t.name(path)))
	}
	return actions, nil
}

func wants(only []string, kind string) bool {
	return len(only) == 0 || slices.ContainsFunc(only, func(asked string) bool { return strings.HasPrefix(kind+".", asked+".") })
}

// fixAll returns what --fix would do for one file's findings.
func (s *server) fixAll(t *target, name string) []finding.Edit {
	// The rounds share the target's cache, which must keep none of the texts that they try.
	tried := map[string]bool{}
	dropTried := func() {
		for name := range tried {
			t.cache.Changed(name)
		}
	}
	defer dropTried()
	t.analysed = false // Each round takes the last models apart.
	outcome := fix.Plan(fix.Options{
		FS: t.withBuffers(s.documents),
		Check: func(fsys fs.FS) lint.Result {
			dropTried()
			result := t.check(fsys)
			result.Findings = slices.DeleteFunc(result.Findings, func(found finding.Finding) bool { return found.At.File.Path != name })
			return result
		},
		Permit: func(name string) error {
			if doc := s.documents[t.volume.Path(name)]; doc != nil && doc.analysed != doc.current.content {
				return errStale
			}
			tried[name] = true
			return nil
		},
	})
	var edits []finding.Edit
	for _, change := range outcome.Changes {
		file := &project.File{Path: change.Name, Text: change.Before}
		before, after := strings.TrimPrefix(change.Before, project.BOM), strings.TrimPrefix(change.After, project.BOM)
		skipped := len(change.Before) - len(before)
		for _, edit := range changesBetween(before, after) {
			edits = append(edits, finding.Edit{At: project.Location{File: file, Start: skipped + edit.Start, End: skipped + edit.End}, Text: edit.New})
		}
	}
	return edits
}

// isCurrent reports whether an analysed text is the one that the client would edit.
func (s *server) isCurrent(t *target, file *project.File) bool {
	if doc := s.documents[t.volume.Path(file.Path)]; doc != nil {
		return doc.current.content == file.Text
	}
	saved, err := fs.ReadFile(t.volume.FS, file.Path)
	// An editor would save the bytes that it cannot decode as other ones.
	return err == nil && string(saved) == file.Text && utf8.Valid(saved)
}

// workspaceEdit fails if there are no edits, or if one is to a stale text.
func (v view) workspaceEdit(t *target, edits []finding.Edit) (workspaceEdit, bool) {
	byPath := map[string][]textEdit{}
	for _, edit := range slices.SortedStableFunc(slices.Values(edits), func(a, b finding.Edit) int { return cmp.Or(a.At.Start-b.At.Start, a.At.End-b.At.End) }) {
		path := t.volume.Path(edit.At.File.Path)
		if byPath[path] == nil && !v.isCurrent(t, edit.At.File) {
			return workspaceEdit{}, false
		}
		place, _ := v.locate(t, edit.At) // A current text has every place.
		byPath[path] = append(byPath[path], textEdit{place.Range, edit.Text})
	}
	result := workspaceEdit{Changes: map[string][]textEdit{}}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		if !v.client.Workspace.WorkspaceEdit.DocumentChanges {
			result.Changes[v.uriOf(path)] = byPath[path]
			continue
		}
		change := documentEdit{Edits: byPath[path]}
		change.TextDocument.URI = v.uriOf(path)
		if doc := v.documents[path]; doc != nil {
			change.TextDocument.Version = new(doc.version)
		}
		result.DocumentChanges = append(result.DocumentChanges, change)
	}
	return result, len(edits) > 0
}
