package mapview

import (
	_ "embed"
	"strings"
	"testing"

	"gdnetlint/internal/netmap"
)

//go:embed testdata/drive_requests.js
var driveRequestsScript string

// shopMap has requests of three kinds, a stub and a piece of state.
func shopMap() *netmap.Map {
	m := arenaMap("")
	p := &m.Projects[0]
	at, unit := netmap.Place{Path: "shop.gd", Line: 7}, p.Units[0].ID
	request := func(name, verdict string, forClients bool, effects ...netmap.Effect) netmap.Request {
		return netmap.Request{
			Named: netmap.Named{Name: name, At: at}, Unit: unit, Mode: "any_peer", Verdict: verdict, ForClients: forClients, Effects: effects,
			Nodes: []netmap.RequestNode{{Unit: unit, Node: "Bag"}},
		}
	}
	changes := func(name string) netmap.Effect {
		return netmap.Effect{Does: "changes", Named: netmap.Named{Name: name}}
	}
	p.Requests = []netmap.Request{
		request("buy", netmap.ForSender, true),
		request("give", netmap.NotChecked, true, changes("gold"), netmap.Effect{Does: "frees a node"}, changes("<b>")),
		request("wipe", netmap.NotChecked, false),
	}
	p.Units[0].RPCs[0].Callers, p.Units[0].RPCs[0].StubFor = nil, []netmap.Place{at}
	p.Units[0].State = []netmap.State{{
		Named: netmap.Named{Name: "gold", At: at}, Node: "Bag", Carrier: "rpc", LateJoiner: "no",
		Writers: []netmap.Writer{{Named: netmap.Named{Name: "pay"}, By: "server"}, {Named: netmap.Named{Name: "paid"}, By: "receivers"}},
	}}
	return m
}

func TestRequestsAndStateInChromium(t *testing.T) {
	expectSeen(t, drivePageAt(t, 390, written(t, HTML, shopMap()), driveRequestsScript), map[string][]string{
		"requests":  {"give", "buy"},
		"verdicts":  {"not checked", "for the sender"},
		"terms":     {"not checked", "for the sender"},
		"first":     {"Bag in player.tscn any_peer", "not checked", "changes gold, <b>; frees a node"},
		"apart":     {notForClients + ": 1"},
		"state":     {"Bag:gold shop.gd:7", "server (pay); receivers (paid)", "RPC", "no"},
		"stub":      {"an empty stub; calls go to shop.gd:7"},
		"overflows": {"false"},
		"filtered":  {"wipe"},
	})
}

func TestRequestsAndStateInMarkdown(t *testing.T) {
	note := written(t, Filter("").Markdown, shopMap())
	for _, want := range []string{
		"\n- **for the sender**: It looks",
		"\n| give() | Bag in player.tscn | any_peer | not checked | changes gold, \\<b\\>; frees a node |",
		"\n\n#### " + notForClients + "\n\n",
		"\n| Bag:gold | server (pay); receivers (paid) | RPC | no |",
		"**Requests:** 3 that a client can send, 2 with no check of the sender",
		"\n- **receivers**: ",
		"| an empty stub; calls go to shop.gd:7 |",
	} {
		if !strings.Contains(note, want) {
			t.Errorf("no %q in\n%s", want, note)
		}
	}
}
