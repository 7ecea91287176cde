package mapview

import (
	"fmt"
	"io"
	"strings"
	"text/template"
	"unicode"

	"gdnetlint/internal/netmap"
)

// Markdown writes the map as a design note, with a Mermaid diagram of who calls whom.
func Markdown(w io.Writer, m *netmap.Map) error {
	t, err := template.New("note.md.tmpl").Funcs(templateWords()).
		Funcs(template.FuncMap{"md": markdownText, "mermaid": mermaidText, "label": mermaidLabel}).ParseFS(assets, "*.md.tmpl")
	if err != nil {
		return err
	}
	return t.Execute(w, newDocument(m))
}

// markdownText makes s plain text within a line or a table cell.
func markdownText(s string) string {
	var b strings.Builder
	runes := []rune(s)
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	for i, r := range runes {
		switch {
		case !unicode.IsPrint(r):
			r = ' '
		case r == '_' && inWord(i-1) && inWord(i+1): // never emphasis, and snake_case stays readable
		case strings.ContainsRune("\\`*_[]<>|&#~$", r):
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

// mermaidText makes s plain text within a quoted label.
func mermaidText(s string) string {
	var b strings.Builder
	for _, r := range s {
		switch {
		case !unicode.IsPrint(r):
			b.WriteByte(' ')
		case unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" _./", r):
			b.WriteRune(r)
		default:
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	// Mermaid takes "direction TB" for a statement even within quotes.
	return strings.ReplaceAll(b.String(), "direction ", "direction#32;")
}

// mermaidLabel names only an edge's first RPCs, since the tables have them all.
func mermaidLabel(e callEdge) string {
	const shown = 3
	lines := []string{"to " + mermaidText(e.Sent) + ":"}
	for _, name := range e.RPCs[:min(shown, len(e.RPCs))] {
		lines = append(lines, mermaidText(name))
	}
	if more := len(e.RPCs) - shown; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(lines, "<br>")
}
