package mapview

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"gdnetlint/internal/netmap"
)

// document is a map arranged for the page and the design note.
type document struct {
	*netmap.Map
	Graph callGraph
	// Elsewhere holds the findings that belong to no unit of the map.
	Elsewhere  []netmap.Finding
	byUnit     map[unitKey][]netmap.Finding
	anchors    map[unitKey]string
	rpcAnchors map[rpcKey]string
}

type unitKey struct{ project, unit string }

type rpcKey struct {
	unitKey
	rpc netmap.Named
}

// part is what the templates "requests" and "cost" are given.
type part struct {
	netmap.Project
	Document *document
	// Index is the project's, in Document.Projects.
	Index int
}

// card is what the templates "state", "cost-facts" and "cost-unit" are given.
type card struct {
	netmap.Unit
	Part *part
}

// Parts returns a part for each project.
func (d *document) Parts() []*part {
	var parts []*part
	for i, p := range d.Projects {
		parts = append(parts, &part{p, d, i})
	}
	return parts
}

// Cards returns a card for each unit.
func (p *part) Cards() []card {
	var cards []card
	for _, u := range p.Units {
		cards = append(cards, card{u, p})
	}
	return cards
}

// RPCAnchor returns the id of an RPC's row on the page.
func (d *document) RPCAnchor(project, unit string, rpc netmap.Named) string {
	return d.rpcAnchors[rpcKey{unitKey{project, unit}, rpc}]
}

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
	d := &document{Map: &sorted, byUnit: map[unitKey][]netmap.Finding{}, anchors: map[unitKey]string{}, rpcAnchors: map[rpcKey]string{}}
	names := map[unitKey]string{}
	for i, p := range d.Projects {
		for j, u := range p.Units {
			d.anchors[unitKey{p.Name, u.ID}] = fmt.Sprintf("unit-%d-%d", i, j)
			names[unitKey{p.Name, u.ID}] = u.Name
			for k, rpc := range u.RPCs {
				d.rpcAnchors[rpcKey{unitKey{p.Name, u.ID}, rpc.Named}] = fmt.Sprintf("rpc-%d-%d-%d", i, j, k)
			}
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

// templateWords are the phrases that the page and the note share.
func templateWords() map[string]any {
	words := map[string]any{
		"join":  strings.Join,
		"base":  path.Base,
		"place": func(p netmap.Place) string { return fmt.Sprintf("%s:%d", p.Path, p.Line) },
	}
	maps.Copy(words, requestWords())
	maps.Copy(words, costWords())
	return words
}
