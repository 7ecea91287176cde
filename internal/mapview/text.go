// Package mapview writes a network map for people to read.
package mapview

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"gdnetlint/internal/netmap"
	"gdnetlint/internal/report"
)

// Text writes the rows that match as tables for a terminal.
func (f Filter) Text(w io.Writer, m *netmap.Map) error {
	t := terminal{new([]line)}
	if m.SinglePlayer() {
		t.label("No project here uses multiplayer.")
	}
	for _, p := range newDocument(m).Points() {
		if p.Project != "" {
			p.Text = p.Project + ": " + p.Text
		}
		t.label(p.Label+":", p.Text)
	}
	for _, p := range m.Projects {
		t.row()
		t.project(p, m)
	}
	if len(m.Findings) > 0 {
		t.row()
		t.add(line{depth: outermost}, "Findings")
	}
	for _, found := range m.Findings {
		t.row(fmt.Sprintf("  %s: %s: %s [%s]", t.place(found.At), found.Severity, found.Message, found.Rule))
	}
	last := m.Summary.Lines()
	if f != "" {
		var matched bool
		*t.lines, matched = f.keep(*t.lines)
		last = append(last, f.notice(matched))
	}
	if len(last) > 0 && len(m.Projects)+len(m.Findings) > 0 && len(*t.lines) > 0 {
		t.row()
	}
	for _, text := range last {
		t.label(text)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, l := range *t.lines {
		fmt.Fprintln(table, l.text)
	}
	return table.Flush()
}

// terminal collects lines that nest by their indentation. A filter keeps a line that matches, those above it that place it, and those within it.
type terminal struct{ lines *[]line }

// The depths of a project's line, and of a row that continues the one above it.
const outermost, innermost = -1, math.MaxInt

// label writes fixed wording, such as a title or a definition, which a filter does not search.
func (t terminal) label(cells ...string) { t.add(line{depth: depthOf(cells)}, cells...) }

// columns writes the headings of the rows that follow at the same indentation.
func (t terminal) columns(cells ...string) {
	t.add(line{depth: depthOf(cells) - 1, columns: true}, cells...)
}

// row writes a line that a filter searches, or with no cells an empty one. A first cell that ends in a colon is a label.
func (t terminal) row(cells ...string) {
	searched := cells
	if len(cells) > 1 && strings.HasSuffix(cells[0], ":") {
		searched = cells[1:]
	}
	t.add(line{depth: depthOf(cells), searched: strings.Join(searched, " ")}, cells...)
}

func (t terminal) add(l line, cells ...string) {
	l.text, l.searched = strings.TrimRight(strings.Join(visible(cells), "\t"), "\t"), report.Visible(l.searched)
	*t.lines = append(*t.lines, l)
}

// depthOf leaves room for a table's headings between two levels of indentation.
func depthOf(cells []string) int {
	if len(cells) == 0 || strings.TrimSpace(cells[0]) == "" {
		return innermost
	}
	return 2*(len(cells[0])-len(strings.TrimLeft(cells[0], " "))) + 1
}

func (t terminal) project(p netmap.Project, m *netmap.Map) {
	t.add(line{depth: outermost, searched: p.Name}, fmt.Sprintf("Project %s (role: %s)", p.Name, p.Role))
	for _, u := range p.Units {
		t.unit(u)
	}
	t.stateTerms(p)
	if p.Upload == nil {
		return
	}
	t.row()
	t.requests(p)
	t.row()
	t.cost(p, m)
}

func (t terminal) unit(u netmap.Unit) {
	t.row()
	t.add(line{depth: 1, searched: u.Name + " " + u.ID}, fmt.Sprintf("%s (%s, %s)", u.Name, u.Kind, u.ID))
	t.row("  authority:", t.authority(u.Authority))
	for _, spawner := range u.Spawners {
		t.row("  spawned by:", spawner.Name+", "+t.place(spawner.At))
	}
	t.costFacts(u)
	if len(u.RPCs) > 0 {
		t.row()
		t.columns("  RPC", "MODE", "TRANSFER", "CHANNEL", "CALLED FROM")
	}
	for _, m := range methodsOf(u) {
		t.rpc(m.RPC, len(m.Nodes))
	}
	t.state(u)
	t.costUnit(u)
}

// rpc writes one method for all the nodes that have it.
func (t terminal) rpc(rpc netmap.RPC, nodes int) {
	if rpc.Node != "." {
		rpc.Name = rpc.Node + ":" + rpc.Name
	}
	if nodes > 1 {
		rpc.Name += fmt.Sprintf(" (%d nodes)", nodes)
	}
	if rpc.CallLocal {
		rpc.Mode += ", call_local"
	}
	cells := []string{"  " + rpc.Name, rpc.Mode, rpc.Transfer, fmt.Sprint(rpc.Channel)}
	if len(rpc.Callers)+len(rpc.PossibleCallers) == 0 {
		t.row(append(cells, cmp.Or(stubNote(rpc.StubFor), "no known caller"))...)
	}
	for i, caller := range slices.Concat(rpc.Callers, rpc.PossibleCallers) {
		if i >= len(rpc.Callers) {
			caller.Name = "possibly " + caller.Name
		}
		t.row(append(cells, fmt.Sprintf("%s, %s (%s -> %s)", caller.Name, t.place(caller.At), caller.From, caller.To))...)
		cells = make([]string, len(cells))
	}
}

func (terminal) place(at netmap.Place) string { return fmt.Sprintf("%s:%d", at.Path, at.Line) }

func (t terminal) authority(a netmap.Authority) string {
	if a.At == nil {
		return a.Owner
	}
	return a.Owner + ", " + t.place(*a.At)
}
