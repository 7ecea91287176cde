package mapview

import (
	_ "embed"
	"testing"
)

//go:embed testdata/drive_cost.js
var driveCostScript string

func TestCostInChromium(t *testing.T) {
	expectSeen(t, drivePage(t, written(t, HTML, arenaMap(awkwardName)), driveCostScript), map[string][]string{
		"traffic":     {"2", "at least 1.0 KiB/s", "at least 2.0 KiB/s", "at least 1.0 KiB/s", "at least 2.0 KiB/s"},
		"moreTraffic": {"8", "at least 4.0 KiB/s", "at least 16.0 KiB/s", "at least 4.0 KiB/s", "at least 16.0 KiB/s"},
		"bars":        {"25%", "100%"},
	})
}
