package lsp

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/project"
)

// view turns places in the analysed texts into places in the client's. It lasts for one message.
type view struct {
	*server
	layouts map[*project.File]layout
}

// layout is a file as the client has it, and the changes that lead there from the analysed text.
type layout struct {
	uri     string
	text    text
	changes []udiff.Edit
}

func (s *server) newView() view { return view{s, map[*project.File]layout{}} }

func (v view) layout(t *target, file *project.File) layout {
	shown, known := v.layouts[file]
	if known {
		return shown
	}
	path := t.volume.Path(file.Path)
	shown.uri = v.uriOf(path)
	if doc := v.documents[path]; doc != nil {
		shown.text, shown.changes = doc.current, changesBetween(file.Text, doc.current.content)
	} else {
		shown.text = newText(file.Text)
		if strings.HasPrefix(file.Text, project.BOM) {
			shown.text.starts[0] = len(project.BOM) // Editors hide it.
		}
	}
	v.layouts[file] = shown
	return shown
}

// locate fails for a place that the user is retyping.
func (v view) locate(t *target, at project.Location) (location, bool) {
	if at.File == nil {
		return location{}, false
	}
	shown := v.layout(t, at.File)
	start, end, ok := shift(shown.changes, at.Start, at.End)
	return location{shown.uri, span{shown.text.position(start, v.encoding), shown.text.position(end, v.encoding)}}, ok
}

// reported is a finding as the client sees it.
type reported struct {
	finding.Finding
	target     *target
	diagnostic diagnostic
}

// findings returns each file's findings. Those of a file inside a target come from that target alone, under its settings.
func (v view) findings() map[string][]reported {
	byPath := map[string][]reported{}
	for _, root := range slices.Sorted(maps.Keys(v.targets)) {
		t := v.targets[root]
		for _, found := range t.findings {
			path := t.volume.Path(found.At.File.Path)
			owner := v.owner(path)
			repeats := func(other reported) bool { return finding.Compare(other.Finding, found) == 0 }
			if owner != t && (owner != nil || slices.ContainsFunc(byPath[path], repeats)) {
				continue
			}
			if shown, ok := v.diagnostic(t, found); ok {
				byPath[path] = append(byPath[path], reported{found, t, shown})
			}
		}
	}
	return byPath
}

func (v view) diagnostic(t *target, found finding.Finding) (diagnostic, bool) {
	place, ok := v.locate(t, found.At)
	shown := diagnostic{Range: place.Range, Severity: severityHint, Code: found.Rule, Source: serverName, Message: found.Message}
	switch found.Severity {
	case finding.Error:
		shown.Severity = severityError
	case finding.Warning:
		shown.Severity = severityWarning
	}
	if found.Help != "" {
		shown.Message += "\nhelp: " + found.Help
	}
	if !v.client.TextDocument.PublishDiagnostics.RelatedInformation {
		return shown, ok
	}
	for _, evidence := range found.Related {
		if place, ok := v.locate(t, evidence.At); ok {
			shown.Related = append(shown.Related, related{place, evidence.Message})
		}
	}
	return shown, ok
}

// publish sends the lists that have changed, and those of buffers that have a new version.
func (s *server) publish() {
	next := map[string]publishParams{}
	for path, doc := range s.documents {
		next[path] = publishParams{URI: doc.uri, Version: new(doc.version), Diagnostics: []diagnostic{}}
	}
	for path, findings := range s.newView().findings() {
		list := next[path]
		list.URI = s.uriOf(path)
		for _, found := range findings {
			list.Diagnostics = append(list.Diagnostics, found.diagnostic)
		}
		next[path] = list
	}
	for _, path := range slices.Sorted(maps.Keys(s.published)) {
		if old := s.published[path]; old.URI != next[path].URI && len(old.Diagnostics) > 0 {
			s.send(publishParams{URI: old.URI, Diagnostics: []diagnostic{}})
		}
	}
	for _, path := range slices.Sorted(maps.Keys(next)) {
		if !reflect.DeepEqual(next[path], s.published[path]) {
			s.send(next[path])
		}
	}
	s.published, s.unpublished = next, false
}

func (s *server) send(list publishParams) {
	if !s.client.TextDocument.PublishDiagnostics.VersionSupport {
		list.Version = nil
	}
	s.notify("textDocument/publishDiagnostics", list)
}
