package mapview

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"strings"

	"gdnetlint/internal/netmap"
)

var (
	//go:embed page.html.tmpl
	pageTemplate string
	//go:embed page.css
	pageStyle string
	//go:embed page.js
	pageScript string
)

// HTML writes the map as one page that needs no other file and no network.
func HTML(w io.Writer, m *netmap.Map) error {
	return writePage(w, newDocument(m), nil, pageStyle, pageScript)
}

// writePage takes nil for a map with no session.
func writePage(w io.Writer, d *document, played *session, style, script string) error {
	t, err := template.New("page").Funcs(templateWords()).Parse(strings.TrimSpace(sessionTemplate) + pageTemplate)
	if err != nil {
		return err
	}
	uploads := make([]*netmap.Upload, len(d.Projects))
	for i, p := range d.Projects {
		uploads[i] = p.Upload
	}
	return t.Execute(w, map[string]any{
		"Document": d,
		"Session":  played,
		"Data":     map[string]any{"players": d.Players, "graph": d.Graph, "uploads": uploads},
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
