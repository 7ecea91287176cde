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
		for _, e := range g {
			got = append(got, e.From.Path+" to "+e.To.Project+" "+e.To.Path)
		}
		if !slices.Equal(got, []string{want}) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCallersOfTheSameShareAnArrow(t *testing.T) {
	callers := []netmap.Caller{{Unit: "a", To: "server"}, {Unit: "b", To: "server"}, {Unit: "c", To: "clients"}}
	d := newDocument(&netmap.Map{Projects: []netmap.Project{{Units: []netmap.Unit{{ID: "gun", RPCs: []netmap.RPC{{Callers: callers}}}}}}})
	if arrows := d.Graph.Arrows(); len(arrows) != 2 || len(arrows[0].Callers) != 2 || arrows[1].Callers[0].Name != "c" {
		t.Errorf("got %+v", arrows)
	}
}

func TestAStubIsNeitherAReceiverNorUncalled(t *testing.T) {
	handler, stub := netmap.Place{Path: "world.gd"}, netmap.Place{Path: "master.gd"}
	d := newDocument(&netmap.Map{Projects: []netmap.Project{{Units: []netmap.Unit{
		{ID: "master", RPCs: []netmap.RPC{{Named: netmap.Named{Name: "mute", At: stub}, StubFor: []netmap.Place{handler}}}},
		{ID: "world", RPCs: []netmap.RPC{
			{Named: netmap.Named{Name: "mute", At: handler}, Callers: []netmap.Caller{{Named: netmap.Named{At: stub}, Unit: "master"}}},
			{Named: netmap.Named{Name: "unused", At: handler}},
		}},
	}}}})
	if len(d.Graph) != 1 || d.Graph[0].From.Path != "master" || d.Graph[0].To.Path != "world" || d.Uncalled() != 1 {
		t.Errorf("got %+v, and %d uncalled", d.Graph, d.Uncalled())
	}
}
