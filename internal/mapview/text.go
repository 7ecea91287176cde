// Package mapview writes a network map for people to read.
package mapview

import (
	"cmp"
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
		t.project(p, m.Players)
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

type terminal struct{ *tabwriter.Writer }

func (t terminal) row(cells ...string) {
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(report.Visible(cell), "\t", `\t`)
	}
	fmt.Fprintln(t, strings.TrimRight(strings.Join(cells, "\t"), "\t"))
}

func (t terminal) project(p netmap.Project, players int) {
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
	fps := netmap.Unknown
	if p.ServerFPS != nil {
		fps = fmt.Sprintf("%g fps", *p.ServerFPS)
	}
	t.row(fmt.Sprintf("Server frame rate: %s (%s)", fps, p.FPSBasis))
	t.row(fmt.Sprintf("Server upload at --players %d: %s", players, t.traffic(p.Upload.Traffic)))
	for _, what := range p.Upload.LeftOut {
		t.row("  not counted: " + what)
	}
}

func (t terminal) requests(p netmap.Project) {
	switch {
	case len(p.Requests) > 0:
		t.row("What a client can ask of the server")
		t.row("  REQUEST", "SENDER", "AT")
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

func (t terminal) unit(u netmap.Unit) {
	t.row()
	t.row(fmt.Sprintf("%s (%s, %s)", u.Name, u.Kind, u.ID))
	t.row("  authority:", t.authority(u.Authority))
	for _, spawner := range u.Spawners {
		t.row("  spawned by:", spawner.Name+", "+t.place(spawner.At))
	}
	instances := u.Instances.Basis
	if u.Instances.Count != nil && instances != "one" {
		instances = fmt.Sprintf("%d (%s)", *u.Instances.Count, instances)
	}
	t.row("  instances:", instances)
	if len(u.Synchronizers)+len(u.AddonSynchronizers) > 0 {
		t.row("  traffic:", t.traffic(u.Traffic)+" (one instance to one peer)")
	}
	if len(u.RPCs) > 0 {
		t.row()
		t.row("  RPC", "MODE", "TRANSFER", "CHANNEL", "CALLED FROM")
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
	for _, sync := range u.Synchronizers {
		t.synchronizer(sync)
	}
	for _, sync := range u.AddonSynchronizers {
		t.addonSynchronizer(sync)
	}
}

func (t terminal) addonSynchronizer(sync netmap.AddonSynchronizer) {
	t.row()
	t.row(fmt.Sprintf("  %s (%s)", sync.Name, describeAddonSynchronizer(sync)))
	if len(sync.Properties) > 0 {
		t.row("    PROPERTY", "TYPE", "ROLE", "AUTHORITY")
	}
	for _, p := range sync.Properties {
		t.row("    "+p.Name, p.Type, p.Role, t.authority(p.Authority))
	}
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

func (t terminal) synchronizer(sync netmap.Synchronizer) {
	t.row()
	t.row(fmt.Sprintf("  %s (authority: %s)", sync.Name, t.authority(sync.Authority)))
	if len(sync.Properties) > 0 {
		t.row("    PROPERTY", "TYPE", "MODE", "INTERVAL", "ON SPAWN", "BYTES")
	}
	for _, p := range sync.Properties {
		interval, spawn, bytes := netmap.Unknown, "no", ""
		switch {
		case p.Mode == "never":
			interval = "-"
		case p.Interval == nil:
		case *p.Interval == 0:
			interval = "every frame"
		default:
			interval = fmt.Sprintf("%g s", *p.Interval)
		}
		if p.Spawn {
			spawn = "yes"
		}
		if p.Bytes != nil {
			bytes = fmt.Sprint(*p.Bytes)
		}
		t.row("    "+p.Name, p.Type, p.Mode, interval, spawn, cmp.Or(bytes, netmap.Unknown))
	}
}

func (terminal) place(at netmap.Place) string { return fmt.Sprintf("%s:%d", at.Path, at.Line) }

func (t terminal) authority(a netmap.Authority) string {
	if a.At == nil {
		return a.Owner
	}
	return a.Owner + ", " + t.place(*a.At)
}

func (terminal) traffic(traffic netmap.Traffic) string {
	figures := fmt.Sprintf("%.1f KiB/s idle, %.1f KiB/s moving", traffic.Idle/1024, traffic.Moving/1024)
	switch {
	case len(traffic.LeftOut) == 0:
		return figures
	case traffic.Moving == 0:
		return netmap.Unknown
	}
	return "at least " + figures
}
