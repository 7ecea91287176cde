package mapview

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"text/template"
	"unicode"

	"gdnetlint/internal/netmap"
)

// Markdown writes the rows that match as a design note, with a Mermaid diagram of who calls whom.
func (f Filter) Markdown(w io.Writer, m *netmap.Map) error {
	d := newDocument(m)
	d.Graph = d.Graph.filtered(f)
	t, err := template.New("note.md.tmpl").Funcs(templateWords()).Funcs(template.FuncMap{
		"md": markdownText, "prose": markdownProse, "mermaid": mermaidText, "label": mermaidLabel, "indexOf": slices.Index[[]callNode],
	}).ParseFS(assets, "*.md.tmpl")
	if err != nil {
		return err
	}
	if f == "" {
		return t.Execute(w, d)
	}
	var note strings.Builder
	if err := t.Execute(&note, d); err != nil {
		return err
	}
	kept, matched := f.keep(d.outline(note.String()))
	note.Reset()
	for i, l := range kept {
		note.WriteString(l.text + "\n")
		if i == 0 {
			note.WriteString("\n" + markdownProse(f.notice(matched || len(d.Graph) > 0)) + "\n")
		}
	}
	_, err = io.WriteString(w, note.String())
	return err
}

var (
	// markdownBlock is a diagram, the head of a table, or else a line.
	markdownBlock     = regexp.MustCompile("(?m)^```(?s:.*?)^```\n|^\\|.*\n\\|-.*\n|.*\n")
	itemLabel         = regexp.MustCompile(`^ *- ([A-Z][a-z ,]*: )?`)
	synchronizerTitle = regexp.MustCompile(`^Synchronizer (.*?)[,:] `)
	markup            = regexp.MustCompile(`\\(.)|<br>|\*\*`)
)

// outline reads a note's structure, for the filter.
func (d *document) outline(note string) []line {
	const paragraph, table, item = 10, 11, 12 // Below any heading.
	names := map[string]string{}
	for _, p := range d.Projects {
		names["## "+markdownText(p.Name)] = p.Name
		for _, u := range p.Units {
			names[fmt.Sprintf("### %s (%s)", markdownText(u.Name), u.Kind)] = u.Name
		}
	}
	var lines []line
	inSummary := false
	for _, block := range markdownBlock.FindAllString(note, -1) {
		l := line{text: strings.TrimSuffix(block, "\n"), depth: paragraph}
		switch plain := markup.ReplaceAllString(l.text, "$1"); {
		case block[0] == '#':
			l.depth, l.searched = strings.Index(block, " "), names[l.text]
			inSummary = l.depth == 1
			l.pinned = inSummary
		case block[0] == '>' || strings.HasPrefix(block, "```"):
			l.pinned = true
		case strings.Contains(l.text, "\n"):
			l.depth, l.columns = table, true
		case block[0] == '|':
			l.depth, l.searched = item, plain
		case synchronizerTitle.MatchString(plain):
			l.searched = synchronizerTitle.FindStringSubmatch(plain)[1]
		case itemLabel.MatchString(block) && !inSummary:
			l.depth, l.searched = item+strings.Index(block, "-"), itemLabel.ReplaceAllString(plain, "")
		}
		lines = append(lines, l)
	}
	return lines
}

// markdownProse is [markdownText] for a message, whose backticks hold code.
func markdownProse(s string) string {
	var b strings.Builder
	end := 0
	for _, span := range backticked.FindAllStringIndex(s, -1) {
		// A bar would end a table's cell even within code.
		if code := s[span[0]:span[1]]; !strings.Contains(code, "|") {
			b.WriteString(markdownText(s[end:span[0]]) + code)
			end = span[1]
		}
	}
	return b.String() + markdownText(s[end:])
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
	lines := []string{mermaidText(e.Audience()) + ":"}
	for _, rpc := range e.RPCs[:min(shown, len(e.RPCs))] {
		if rpc.CallLocal {
			rpc.Name += " (call_local)"
		}
		lines = append(lines, mermaidText(rpc.Name))
	}
	if more := len(e.RPCs) - shown; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(lines, "<br>")
}
