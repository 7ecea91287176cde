package mapview

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"regexp"
	"strings"

	"gdnetlint/internal/netmap"
)

//go:embed *.tmpl *.css *.js
var assets embed.FS

var (
	pageStyle  = joined("page.css", "calls.css", "requests.css", "state.css", "cost.css")
	pageScript = joined("page.js", "cost.js", "filter.js")
)

func joined(names ...string) string {
	var all []byte
	for _, name := range names {
		content, err := assets.ReadFile(name)
		if err != nil {
			panic(err)
		}
		all = append(all, content...)
	}
	return string(all)
}

// HTML writes the map as one page that needs no other file and no network.
func HTML(w io.Writer, m *netmap.Map) error {
	return writePage(w, newDocument(m), nil, pageStyle, pageScript)
}

// prose shows what a message has between backticks as code.
func prose(text string) template.HTML {
	return template.HTML(backticked.ReplaceAllString(template.HTMLEscapeString(text), "<code>$1</code>"))
}

// explanation shows the Markdown of a rule's record, which has paragraphs, list items, bold text and code.
func explanation(markdown string) template.HTML {
	text := bold.ReplaceAllString(string(prose(strings.TrimSpace(markdown))), "<b>$1</b>")
	return template.HTML("<p>" + strings.NewReplacer("\n\n- ", "</p><p>• ", "\n- ", "</p><p>• ", "\n\n", "</p><p>").Replace(text) + "</p>")
}

var bold = regexp.MustCompile(`\*\*([^*]+)\*\*`)

var backticked = regexp.MustCompile("`([^`]+)`")

// writePage takes nil for a map with no session.
func writePage(w io.Writer, d *document, played *session, style, script string) error {
	t, err := template.New("page.html.tmpl").Funcs(templateWords()).Funcs(template.FuncMap{"prose": prose, "explanation": explanation}).ParseFS(assets, "*.html.tmpl")
	if err != nil {
		return err
	}
	return t.Execute(w, map[string]any{
		"Document": d,
		"Session":  played,
		"Data":     map[string]any{"cost": d.costData()},
		"Policy":   "default-src 'none'; base-uri 'none'; form-action 'none'; style-src " + policyHash(style) + "; script-src " + policyHash(script),
		"Style":    template.CSS(style),
		"Script":   template.JS(script),
	})
}

// policyHash allows one inline source. A browser drops carriage returns before it hashes.
func policyHash(source string) string {
	sum := sha256.Sum256([]byte(strings.ReplaceAll(source, "\r\n", "\n")))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
