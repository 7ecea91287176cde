package mapview

import (
	_ "embed"
	"testing"
)

//go:embed testdata/drive.js
var driveScript string

func TestPageInChromium(t *testing.T) {
	seen := drivePage(t, written(t, HTML, arenaMap(awkwardName)), driveScript)
	expectSeen(t, seen, map[string][]string{
		"units":     {"Hero" + awkwardName, "Chat" + awkwardName},
		"arrows":    {"To server: jump_high" + awkwardName, "To server: shout" + awkwardName},
		"elements":  {"script", "script", "script"},
		"findings":  {"in-unit"},
		"header":    {"sticky"},
		"filtered":  {"edge", "unit-0-0"},
		"unmatched": {"gaps", "no-match"},
		"gaps":      {"Not checked: 1 C# script" + awkwardName + ".", "Hidden: 2 findings" + awkwardName + ".", mayBeMore},
	})
}
