// Package mapview writes a network map for people to read.
package mapview

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"gdnetlint/internal/netmap"
	"gdnetlint/internal/report"
)

// Text writes the map as tables for a terminal.
func Text(w io.Writer, m *netmap.Map) error {
	t := terminal{tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)}
	if m.SinglePlayer() {
		t.row("No project here uses multiplayer.")
	}
	for i, p := range m.Projects {
		if i > 0 {
			t.row()
		}
		t.project(p, m)
	}
	if len(m.Findings) > 0 {
		t.row()
		t.row("Findings")
	}
	for _, found := range m.Findings {
		t.row(fmt.Sprintf("  %s: %s: %s [%s]", t.place(found.At), found.Severity, found.Message, found.Rule))
	}
	if len(m.Summary.Gaps) > 0 && len(m.Projects)+len(m.Findings) > 0 {
		t.row()
	}
	for _, line := range m.Summary.Lines() {
		t.row(line)
	}
	return t.Flush()
}

// terminal writes lines that nest by their indentation. A filter keeps a line that matches, those above it that place it, and those within it.
type terminal struct{ *tabwriter.Writer }

// label writes fixed wording, such as a title or a definition, which a filter does not search.
func (t terminal) label(cells ...string) { t.row(cells...) }

// columns writes the headings of the rows that follow at the same indentation.
func (t terminal) columns(cells ...string) { t.row(cells...) }

// row writes a line that a filter searches, or with no cells an empty one.
func (t terminal) row(cells ...string) {
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(report.Visible(cell), "\t", `\t`)
	}
	fmt.Fprintln(t, strings.TrimRight(strings.Join(cells, "\t"), "\t"))
}

func (t terminal) project(p netmap.Project, m *netmap.Map) {
	t.row(fmt.Sprintf("Project %s (role: %s)", p.Name, p.Role))
	for _, u := range p.Units {
		t.unit(u)
	}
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
	t.row(fmt.Sprintf("%s (%s, %s)", u.Name, u.Kind, u.ID))
	t.row("  authority:", t.authority(u.Authority))
	for _, spawner := range u.Spawners {
		t.row("  spawned by:", spawner.Name+", "+t.place(spawner.At))
	}
	t.costFacts(u)
	if len(u.RPCs) > 0 {
		t.row()
		t.columns("  RPC", "MODE", "TRANSFER", "CHANNEL", "CALLED FROM")
	}
	nodes := map[netmap.Named]int{}
	for _, rpc := range u.RPCs {
		nodes[rpc.Named]++
	}
	for _, rpc := range u.RPCs {
		if nodes[rpc.Named] > 0 {
			t.rpc(rpc, nodes[rpc.Named])
			delete(nodes, rpc.Named)
		}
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
		t.row(append(cells, "no known caller")...)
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
