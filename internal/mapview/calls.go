package mapview

import (
	"cmp"
	"maps"
	"slices"

	"gdnetlint/internal/lists"
	"gdnetlint/internal/netmap"
)

// callGraph says who calls whom.
type callGraph []callEdge

// callNode is a unit, or a script that is in none.
type callNode struct {
	Name, Path string
	// Project is empty if the map has only one.
	Project string
	// Anchor is empty for a script in no unit.
	Anchor string
}

type route struct {
	From, To callNode
	// Sent is the caller's To.
	Sent string
	// Possible is set if the calls may go to another script instead.
	Possible bool
}

type callEdge struct {
	route
	RPCs []calledRPC
}

type calledRPC struct {
	Name, Anchor string
	CallLocal    bool
}

// arrow stands for the edges that differ only in their caller.
type arrow struct {
	callEdge
	Callers []callNode
}

func (d *document) callGraph() callGraph {
	calls := map[route][]calledRPC{}
	for _, p := range d.Projects {
		for _, u := range p.Units {
			for _, rpc := range u.RPCs {
				for i, c := range slices.Concat(rpc.Callers, rpc.PossibleCallers) {
					if reaches(c, p.Role) && !repeats(c, rpc, p, u.ID) {
						r := route{d.callNode(c.Project, c.Unit), d.callNode(p.Name, u.ID), c.To, i >= len(rpc.Callers)}
						calls[r] = append(calls[r], calledRPC{rpc.Name, d.RPCAnchor(p.Name, u.ID, rpc.Named), rpc.CallLocal})
					}
				}
			}
		}
	}
	var g callGraph
	for _, r := range slices.SortedFunc(maps.Keys(calls), compareRoutes) {
		slices.SortStableFunc(calls[r], func(a, b calledRPC) int { return cmp.Compare(a.Name, b.Name) })
		g = append(g, callEdge{r, slices.CompactFunc(calls[r], func(a, b calledRPC) bool { return a.Name == b.Name && a.CallLocal == b.CallLocal })})
	}
	return g
}

func (d *document) callNode(project, unit string) callNode {
	n := callNode{Name: d.UnitName(project, unit), Path: unit, Anchor: d.Anchor(project, unit)}
	if len(d.Projects) > 1 {
		n.Project = project
	}
	return n
}

// compareRoutes puts the sure calls first, and keeps those to one receiver together.
func compareRoutes(a, b route) int {
	switch {
	case a.Possible && !b.Possible:
		return 1
	case b.Possible && !a.Possible:
		return -1
	}
	nodes := func(a, b callNode) int { return cmp.Or(cmp.Compare(a.Project, b.Project), cmp.Compare(a.Path, b.Path)) }
	return cmp.Or(nodes(a.To, b.To), nodes(a.From, b.From), cmp.Compare(a.Sent, b.Sent))
}

// Nodes returns the ends of the edges, each once.
func (g callGraph) Nodes() []callNode {
	var nodes []callNode
	for _, e := range g {
		nodes = lists.AppendNew(lists.AppendNew(nodes, e.From), e.To)
	}
	return nodes
}

// Arrows joins the edges that send the same to the same receiver, of which a large game has dozens.
func (g callGraph) Arrows() []arrow {
	var arrows []arrow
	for _, e := range g {
		i := slices.IndexFunc(arrows, func(a arrow) bool {
			return a.To == e.To && a.Sent == e.Sent && a.Possible == e.Possible && slices.Equal(a.RPCs, e.RPCs)
		})
		if i < 0 {
			i, arrows = len(arrows), append(arrows, arrow{callEdge: e})
		}
		arrows[i].Callers = append(arrows[i].Callers, e.From)
	}
	return arrows
}

// filtered keeps an edge whole if one of its ends matches, and else its RPCs that do.
func (g callGraph) filtered(f Filter) callGraph {
	var kept callGraph
	for _, e := range g {
		if !f.matches(e.From.Name) && !f.matches(e.To.Name) {
			e.RPCs = lists.Filter(e.RPCs, func(rpc calledRPC) bool { return f.matches(rpc.Name) })
		}
		if len(e.RPCs) > 0 {
			kept = append(kept, e)
		}
	}
	return kept
}

// Audience words whom the calls are sent to.
func (r route) Audience() string {
	text := "to " + cmp.Or(map[string]string{
		"server": "the server", "clients": "all clients", "all others": "all other peers", netmap.Unknown: "unknown peers",
	}[r.Sent], r.Sent)
	if r.Possible {
		text += ", perhaps this script"
	}
	return text
}

// Uncalled counts the RPCs that nothing is known to call. A stub's calls have their arrow at its handler.
func (d *document) Uncalled() int {
	uncalled := map[netmap.Named]bool{}
	for _, p := range d.Projects {
		for _, u := range p.Units {
			for _, rpc := range u.RPCs {
				if len(rpc.Callers)+len(rpc.PossibleCallers)+len(rpc.StubFor) == 0 {
					uncalled[rpc.Named] = true
				}
			}
		}
	}
	return len(uncalled)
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
