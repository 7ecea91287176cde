package mapview

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"gdnetlint/internal/netmap"
)

// mayBeMore follows the requests of a project that the map shows in part.
const mayBeMore = "There may be more: this map leaves out part of the project."

// document is a map arranged for the page and the design note.
type document struct {
	*netmap.Map
	Graph callGraph
	// Elsewhere holds the findings that belong to no unit of the map.
	Elsewhere []netmap.Finding
	byUnit    map[unitKey][]netmap.Finding
	anchors   map[unitKey]string
}

type unitKey struct{ project, unit string }

// callGraph says who calls whom. An edge's ends are indexes into Nodes.
type callGraph struct {
	Nodes []callNode `json:"nodes"`
	Edges []callEdge `json:"edges"`
}

type callNode struct {
	Name string `json:"name"`
	Path string `json:"path"`
	// Project is empty if the map has only one.
	Project string `json:"project"`
	// Anchor is empty for a script in no unit.
	Anchor string `json:"anchor"`
}

type callEdge struct {
	From int      `json:"from"`
	To   int      `json:"to"`
	Sent string   `json:"sent"`
	RPCs []string `json:"rpcs"`
}

func newDocument(m *netmap.Map) *document {
	// Servers come first, since they have the upload and the requests.
	var servers, others []netmap.Project
	for _, p := range m.Projects {
		if p.Upload != nil {
			servers = append(servers, p)
		} else {
			others = append(others, p)
		}
	}
	sorted := *m
	sorted.Projects = slices.Concat(servers, others)
	d := &document{Map: &sorted, byUnit: map[unitKey][]netmap.Finding{}, anchors: map[unitKey]string{}}
	names := map[unitKey]string{}
	for i, p := range d.Projects {
		for j, u := range p.Units {
			d.anchors[unitKey{p.Name, u.ID}] = fmt.Sprintf("unit-%d-%d", i, j)
			names[unitKey{p.Name, u.ID}] = u.Name
		}
	}
	for _, f := range m.Findings {
		if key := (unitKey{f.Project, f.Unit}); d.anchors[key] != "" {
			d.byUnit[key] = append(d.byUnit[key], f)
		} else {
			d.Elsewhere = append(d.Elsewhere, f)
		}
	}
	d.Graph = d.callGraph(names)
	return d
}

func (d *document) callGraph(names map[unitKey]string) callGraph {
	g := callGraph{Nodes: []callNode{}, Edges: []callEdge{}}
	indexes := map[unitKey]int{}
	node := func(key unitKey) int {
		if _, seen := indexes[key]; !seen {
			indexes[key] = len(g.Nodes)
			n := callNode{Name: cmp.Or(names[key], path.Base(key.unit)), Path: key.unit, Anchor: d.anchors[key]}
			if len(d.Projects) > 1 {
				n.Project = key.project
			}
			g.Nodes = append(g.Nodes, n)
		}
		return indexes[key]
	}
	type route struct {
		from, to int
		sent     string
	}
	calls := map[route][]string{}
	for _, p := range d.Projects {
		for _, u := range p.Units {
			for _, rpc := range u.RPCs {
				for _, c := range rpc.Callers {
					if !reaches(c, p.Role) || repeats(c, rpc, p, u.ID) {
						continue
					}
					r := route{node(unitKey{c.Project, c.Unit}), node(unitKey{p.Name, u.ID}), c.To}
					calls[r] = append(calls[r], rpc.Name)
				}
			}
		}
	}
	for _, r := range slices.SortedFunc(maps.Keys(calls), func(a, b route) int {
		return cmp.Or(a.from-b.from, a.to-b.to, cmp.Compare(a.sent, b.sent))
	}) {
		g.Edges = append(g.Edges, callEdge{r.from, r.to, r.sent, slices.Compact(slices.Sorted(slices.Values(calls[r])))})
	}
	return g
}

// reaches is false for the sender's own declaration of an RPC in a game with separate server and client projects.
func reaches(c netmap.Caller, role string) bool {
	switch role {
	case "client":
		return c.To != "server"
	case "server":
		return c.To == "server" || c.To != "clients" && c.From != "server"
	}
	return true
}

// repeats is true for a script's call to itself, met again in another scene that holds the script. One arrow is enough.
func repeats(c netmap.Caller, rpc netmap.RPC, p netmap.Project, unit string) bool {
	return c.At.Path == rpc.At.Path && c.Project == p.Name && c.Unit != unit && slices.ContainsFunc(p.Units, func(u netmap.Unit) bool {
		return u.ID == c.Unit && slices.ContainsFunc(u.RPCs, func(own netmap.RPC) bool { return own.Named == rpc.Named })
	})
}

// FindingsIn returns the findings of a unit.
func (d *document) FindingsIn(project, unit string) []netmap.Finding {
	return d.byUnit[unitKey{project, unit}]
}

// Anchor returns the id of a unit's element on the page.
func (d *document) Anchor(project, unit string) string {
	return d.anchors[unitKey{project, unit}]
}

// Undercounts reports whether the upload leaves out some of a unit's traffic.
func (*document) Undercounts(upload *netmap.Upload, unitName string) bool {
	return slices.ContainsFunc(upload.LeftOut, func(what string) bool { return strings.HasPrefix(what, unitName+": ") })
}

// templateWords are the phrases that the page and the note share.
func templateWords() map[string]any {
	return map[string]any{
		"join":      strings.Join,
		"base":      path.Base,
		"place":     func(p netmap.Place) string { return fmt.Sprintf("%s:%d", p.Path, p.Line) },
		"addonSync": describeAddonSynchronizer,
		"rate":      boundedRate,
		"mayBeMore": func() string { return mayBeMore },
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

func describeAddonSynchronizer(sync netmap.AddonSynchronizer) string {
	text := fmt.Sprintf("%s's %s, %d ticks a second", sync.Addon, sync.Class, sync.TickRate)
	if sync.Partial {
		text += "; code may add properties"
	}
	return text
}

// boundedRate words bytes a second, as rate in page.js does. With something left out, the figure is a lower bound.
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
