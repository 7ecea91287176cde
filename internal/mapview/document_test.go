package mapview

import (
	"slices"
	"testing"

	"gdnetlint/internal/netmap"
)

func TestOneArrowForEachCall(t *testing.T) {
	holder := func(id string) netmap.Unit {
		return netmap.Unit{ID: id, RPCs: []netmap.RPC{{
			Named:   netmap.Named{Name: "fire"},
			Callers: []netmap.Caller{{Project: "game", Unit: "gun", From: "client", To: "server"}},
		}}}
	}
	for want, projects := range map[string][]netmap.Project{
		"gun to host gun": {
			{Name: "game", Role: "client", Units: []netmap.Unit{holder("gun")}},
			{Name: "host", Role: "server", Units: []netmap.Unit{holder("gun")}},
		},
		"gun to  gun": {{Name: "game", Role: "server and client", Units: []netmap.Unit{holder("level"), holder("gun")}}},
	} {
		g := newDocument(&netmap.Map{Projects: projects}).Graph
		var got []string
		for _, e := range g.Edges {
			got = append(got, g.Nodes[e.From].Path+" to "+g.Nodes[e.To].Project+" "+g.Nodes[e.To].Path)
		}
		if !slices.Equal(got, []string{want}) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
