package mapview

import (
	_ "embed"
	"fmt"
	"strings"
	"testing"

	"gdnetlint/internal/netmap"
	"gdnetlint/internal/report"
)

var (
	//go:embed testdata/drive.js
	driveScript string
	//go:embed testdata/drive_phone.js
	drivePhoneScript string
)

const waves = 45

// crowdMap adds a scene with many RPCs to [arenaMap]. Each has a caller of its own, and is on two nodes.
func crowdMap(suffix string) *netmap.Map {
	m := arenaMap(suffix)
	p := &m.Projects[0]
	crowd := netmap.Unit{ID: "res://crowd.tscn", Name: "Crowd", Kind: "scene"}
	for i := range waves {
		at := netmap.Place{Path: "game/a-rather-long-name-for-a-crowd.gd", Line: 1200 + i}
		rpc := netmap.RPC{Named: netmap.Named{Name: fmt.Sprintf("wave_%02d_to_everyone_in_the_room", i), At: at}, Mode: "authority", Transfer: "reliable"}
		rpc.Callers = []netmap.Caller{{Named: netmap.Named{Name: "greet", At: at}, Project: p.Name, Unit: fmt.Sprintf("res://fan%02d.gd", i), From: "server", To: "clients"}}
		switch i {
		case 0:
			rpc.CallLocal = true
		case 1:
			rpc.Callers, rpc.PossibleCallers = nil, rpc.Callers
		}
		for _, rpc.Node = range []string{"Left", "Right"} {
			crowd.RPCs = append(crowd.RPCs, rpc)
		}
	}
	p.Units = append(p.Units, crowd)
	m.Findings[0].Rule, m.Findings[0].Message = "object-decoding", "`shout` is wrong"
	m.Findings[1].Rule = "rpc-arg-count"
	return m
}

func TestPageInChromium(t *testing.T) {
	const name = awkwardName + controls
	shown, wave := report.Visible(name), "wave_17_to_everyone_in_the_room"
	arrows := []string{
		"hud.gd / shoutNAME / to the server / ChatNAME",
		"fan00.gd / wave_00_to_everyone_in_the_room call_local / to all clients / Crowd",
	}
	for i := 2; i < waves; i++ {
		arrows = append(arrows, fmt.Sprintf("fan%02d.gd / wave_%02[1]d_to_everyone_in_the_room / to all clients / Crowd", i))
	}
	arrows = append(arrows, "HeroNAME / jump_highNAME / to the server / HeroNAME", "fan01.gd / wave_01_to_everyone_in_the_room / to all clients, perhaps this script / Crowd")
	m := crowdMap(name)
	m.Projects[0].Units[1].RPCs[0].Callers[0].Unit = "res://hud.gd"
	m.Summary.Gaps = []netmap.Gap{{Message: "1 script (`a" + controls + "`)"}}
	for i := range arrows {
		arrows[i] = strings.ReplaceAll(arrows[i], "NAME", shown)
	}
	expectSeen(t, drivePageAt(t, 1280, written(t, HTML, m), driveScript), map[string][]string{
		"opening":      {"summary"},
		"summary":      {"Peers", "Findings", "Requests", "Server upload"},
		"findings":     {"1 error, 1 note"},
		"units":        {"Hero" + shown, "Chat" + shown, "Crowd"},
		"elements":     {"script", "script"},
		"gaps":         {"Not checked: 1 script (a<U+000A><U+202E><U+001B>)."},
		"controls":     {},
		"code":         {"shout", "a"},
		"arrows":       arrows,
		"strokes":      append(strings.Fields(strings.Repeat("solid ", waves+1)), "dashed"),
		"legend":       {"perhaps", "call_local"},
		"repeatedIDs":  {},
		"dead":         {},
		"rpcLink":      {"tr", "shout" + shown},
		"ruleLink":     {"object-decoding", "With object decoding on"},
		"filtered":     {wave, wave},
		"marks":        {"wave_17", "wave_17"},
		"placed":       {"2 matches", "Crowd", "RPC"},
		"count":        {`"1 of "47 arrows`},
		"otherSection": {"bag"},
		"acrossTexts":  {"crowd.gd", ":12"},
		"heading":      {"no-match", "gaps"},
		"pattern":      {"No matches"},
		"cleared":      {"true"},
		"slash":        {"filter"},
		"reloaded":     {"wave_17", wave, wave},
	})
}

func TestPageOnAPhone(t *testing.T) {
	m := crowdMap("")
	m.Projects[0].Units[0].Name = strings.Repeat("VeryLong", 12)
	m.Projects[0].Units[0].RPCs[0].Name = strings.Repeat("very_long_", 12)
	m.Projects[0].Units[0].Spawners[0].Name = strings.Repeat("Wide", 30)
	m.Projects[0].Units[0].Synchronizers[0].Name = "Components/AttributeSynchronizer/MultiplayerSynchronizer"
	m.Projects[0].Requests = nil
	expectSeen(t, drivePageAt(t, 390, written(t, HTML, m), drivePhoneScript), map[string][]string{
		"width": {"390"}, "arrows": {"47", "47 arrows"}, "labels": {"Mode", "Transfer", "Channel", "Called by"},
		"outside": {}, "clipped": {}, "smallText": {}, "broken": {}, "covered": {},
	})
}
