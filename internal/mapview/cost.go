package mapview

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gdnetlint/internal/netmap"
)

func costWords() map[string]any {
	return map[string]any{
		"addonSync": describeAddonSynchronizer,
		"rate":      boundedRate,
		"whole": func(n *int) string {
			if n == nil {
				return netmap.Unknown
			}
			return strconv.Itoa(*n)
		},
		"fps": func(n *float64) string {
			if n == nil {
				return netmap.Unknown
			}
			return fmt.Sprintf("%.4g fps", *n)
		},
		"interval": func(seconds *float64) string {
			switch {
			case seconds == nil:
				return netmap.Unknown
			case *seconds == 0:
				return "every frame"
			}
			return fmt.Sprintf("%.4g s", *seconds)
		},
	}
}

// costSummary is what the opening summary says of a server's upload.
func costSummary(p netmap.Project, m *netmap.Map) string {
	return fmt.Sprintf("%s with %d players", boundedRate(p.Upload.Moving, p.Upload.LeftOut), m.Players)
}

// costData is data.cost in cost.js.
func (d *document) costData() any {
	uploads := make([]*netmap.Upload, len(d.Projects))
	for i, p := range d.Projects {
		uploads[i] = p.Upload
	}
	return map[string]any{"players": d.Players, "uploads": uploads}
}

// Undercounts reports whether the upload leaves out some of a unit's traffic.
func (*document) Undercounts(upload *netmap.Upload, unitName string) bool {
	return slices.ContainsFunc(upload.LeftOut, func(what string) bool { return strings.HasPrefix(what, unitName+": ") })
}

func describeAddonSynchronizer(sync netmap.AddonSynchronizer) string {
	text := fmt.Sprintf("%s's %s, %d ticks a second", sync.Addon, sync.Class, sync.TickRate)
	if sync.Partial {
		text += "; code may add properties"
	}
	return text
}

// boundedRate words bytes a second, as rate in cost.js does. With something left out, the figure is a lower bound.
func boundedRate(bytes float64, leftOut []string) string {
	text := fmt.Sprintf("%.0f B/s", bytes)
	if bytes >= 1024 {
		text = fmt.Sprintf("%.1f KiB/s", bytes/1024)
	}
	switch {
	case len(leftOut) == 0:
		return text
	case bytes == 0:
		return netmap.Unknown
	}
	return "at least " + text
}

func (t terminal) cost(p netmap.Project, m *netmap.Map) {
	fps := netmap.Unknown
	if p.ServerFPS != nil {
		fps = fmt.Sprintf("%g fps", *p.ServerFPS)
	}
	t.row(fmt.Sprintf("Server frame rate: %s (%s)", fps, p.FPSBasis))
	t.row(fmt.Sprintf("Server upload at --players %d: %s", m.Players, t.traffic(p.Upload.Traffic)))
	for _, what := range p.Upload.LeftOut {
		t.row("  not counted: " + what)
	}
}

func (t terminal) costFacts(u netmap.Unit) {
	instances := u.Instances.Basis
	if u.Instances.Count != nil && instances != "one" {
		instances = fmt.Sprintf("%d (%s)", *u.Instances.Count, instances)
	}
	t.row("  instances:", instances)
	if len(u.Synchronizers)+len(u.AddonSynchronizers) > 0 {
		t.row("  traffic:", t.traffic(u.Traffic)+" (one instance to one peer)")
	}
}

func (t terminal) costUnit(u netmap.Unit) {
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
		t.columns("    PROPERTY", "TYPE", "ROLE", "AUTHORITY")
	}
	for _, p := range sync.Properties {
		t.row("    "+p.Name, p.Type, p.Role, t.authority(p.Authority))
	}
}

func (t terminal) synchronizer(sync netmap.Synchronizer) {
	t.row()
	t.row(fmt.Sprintf("  %s (authority: %s)", sync.Name, t.authority(sync.Authority)))
	if len(sync.Properties) > 0 {
		t.columns("    PROPERTY", "TYPE", "MODE", "INTERVAL", "ON SPAWN", "BYTES")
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
