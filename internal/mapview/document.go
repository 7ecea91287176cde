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
	Elsewhere      []netmap.Finding
	byUnit         map[unitKey][]netmap.Finding
	names, anchors map[unitKey]string
	rpcAnchors     map[rpcKey]string
	// played is set below a session, which has its own list of findings.
	played bool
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

// Anchor returns the id of one of the project's sections on the page.
func (p *part) Anchor(section string) string { return fmt.Sprintf("%s-%d", section, p.Index) }

// method is an RPC, once for all the nodes of a unit that have it.
type method struct {
	netmap.RPC
	Nodes []string
}

func methodsOf(u netmap.Unit) []method {
	var methods []method
	for _, rpc := range u.RPCs {
		i := slices.IndexFunc(methods, func(m method) bool { return m.Named == rpc.Named })
		if i < 0 {
			i, methods = len(methods), append(methods, method{RPC: rpc})
		}
		methods[i].Nodes = append(methods[i].Nodes, rpc.Node)
	}
	return methods
}

func newDocument(m *netmap.Map) *document {
	m = visible(m)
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
	d := &document{
		Map: &sorted, byUnit: map[unitKey][]netmap.Finding{},
		names: map[unitKey]string{}, anchors: map[unitKey]string{}, rpcAnchors: map[rpcKey]string{},
	}
	for i, p := range d.Projects {
		for j, u := range p.Units {
			d.anchors[unitKey{p.Name, u.ID}] = fmt.Sprintf("unit-%d-%d", i, j)
			d.names[unitKey{p.Name, u.ID}] = u.Name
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
	d.Graph = d.callGraph()
	return d
}

// UnitName returns the name of a unit, or of the file if it is none.
func (d *document) UnitName(project, unit string) string {
	return cmp.Or(d.names[unitKey{project, unit}], path.Base(unit))
}

// Anchor returns the id of a unit's element on the page.
func (d *document) Anchor(project, unit string) string {
	return d.anchors[unitKey{project, unit}]
}

// templateWords are the phrases that the page and the note share.
func templateWords() map[string]any {
	words := map[string]any{
		"join":    strings.Join,
		"methods": methodsOf,
		"howMany": howMany,
		"base":    path.Base,
		"place":   func(p netmap.Place) string { return fmt.Sprintf("%s:%d", p.Path, p.Line) },
	}
	maps.Copy(words, requestWords())
	maps.Copy(words, costWords())
	return words
}
