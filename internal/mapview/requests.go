package mapview

import (
	"fmt"
	"slices"
	"strings"

	"gdnetlint/internal/netmap"
)

// mayBeMore follows the requests of a project that the map shows in part.
const mayBeMore = "There may be more: this map leaves out part of the project."

func requestWords() map[string]any {
	return map[string]any{"mayBeMore": func() string { return mayBeMore }}
}

// requestsSummary is what the opening summary says of a server's requests.
func requestsSummary(p netmap.Project) string {
	unchecked := 0
	for _, r := range p.Requests {
		if r.Sender == "not checked" {
			unchecked++
		}
	}
	return fmt.Sprintf("%d of %d do not check their sender", unchecked, len(p.Requests))
}

func (t terminal) requests(p netmap.Project) {
	switch {
	case len(p.Requests) > 0:
		t.label("What a client can ask of the server")
		t.columns("  REQUEST", "SENDER", "AT")
	case p.Partial:
		t.row("What a client can ask of the server is unknown: this map leaves out part of the project.")
		return
	default:
		t.row("Clients can call no RPC on the server.")
	}
	var shown []netmap.Request
	for _, r := range p.Requests {
		if !slices.ContainsFunc(shown, func(s netmap.Request) bool { return s.Named == r.Named && s.Sender == r.Sender }) {
			shown = append(shown, r)
			t.row("  "+r.Name+"("+strings.Join(r.Parameters, ", ")+")", r.Sender, t.place(r.At))
		}
	}
	if p.Partial {
		t.row("  " + mayBeMore)
	}
}
