package judge

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gdnetlint/internal/record"
)

// To record a session again:
//
//	gdnetlint play GAME --keep DIR && gzip -9n <DIR/moments.jsonl >testdata/NAME.jsonl.gz
//
// For coop-NAME, GAME is ../play/testdata/coop/game with patches/NAME.patch, and is played with --scenario ../play/testdata/coop/scenario.gd.
// coop-clean has no patch, and coop-blind no scenario either. The others are small games with the one mistake that they are named after,
// and with it mended; any game with that mistake will do in their place.
var recorded = map[string][]string{
	"coop-clean":                    nil,
	"coop-blind":                    nil,
	"coop-bolt-direction-not-sent":  {"warning play-state-differs client1 Main/LevelRoot/Cellar/Projectiles/Bolt position"},
	"coop-camera-by-root-authority": {"error play-foreign-control client1 Main/LevelRoot/Cellar/Players/ID/Camera enabled"},
	"coop-change-scene-on-server":   {"error play-node-missing client1 Vault"},
	"coop-client-calls-interact": {
		"error play-node-missing client1 Main/LevelRoot/Cellar",
		"warning play-state-differs client1 Main/LevelRoot/Cellar/Door is_open",
	},
	"coop-door-by-rpc":              {"warning play-late-joiner late Main/LevelRoot/Cellar/Door visible"},
	"coop-level-not-in-spawn-list":  {"error play-node-missing client1 Main/LevelRoot/Vault"},
	"coop-random-in-spawn-function": {"warning play-state-differs host Main/LevelRoot/Cellar/Enemies/Enemy modulate"},
	"coop-roster-keeps-leaver":      {"warning play-leaver-stays host Lobby players"},
	"coop-signal-only-on-server":    {"warning play-state-differs client1 Main/LevelRoot/Cellar/Players/ID/HealthBar value"},

	"authority-set-on-server-only.bad":        {"error play-authority-differs client1 Main/Players/ID/MultiplayerSynchronizer"},
	"camera2d-left-enabled.bad":               {"error play-foreign-control client1 Main/Players/1/Camera2D enabled"},
	"late-joiner-misses-door-state.bad":       {"warning play-late-joiner late Main/Door/Leaf visible"},
	"owner-only-animation-not-replicated.bad": {"warning play-state-differs host Main/Players/ID/Sprite flip_h"},
	"reparent-spawned-node.bad":               {"error play-node-missing client1 Main/Ferry/Deck/Barrel"},
	"synchronized-texture.bad":                {"warning play-state-differs client1 Main/Banner/Cloth texture"},
	"tool-added-to-player-in-code.bad":        {"warning play-foreign-control client1 Main/Players/1/Ladle position"},
}

func TestRecordedSessions(t *testing.T) {
	for name, want := range recorded {
		t.Run(name, func(t *testing.T) {
			expectFaults(t, readMoments(t, name), want...)
			if mistake, isBad := strings.CutSuffix(name, ".bad"); isBad {
				expectFaults(t, readMoments(t, mistake+".good"))
			}
		})
	}
}

func readMoments(t *testing.T, name string) (moments []record.Moment) {
	t.Helper()
	file, err := os.Open(filepath.Join("testdata", name+".jsonl.gz"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	for decoder := json.NewDecoder(text); decoder.More(); {
		var moment record.Moment
		if err := decoder.Decode(&moment); err != nil {
			t.Fatal(err)
		}
		moments = append(moments, moment)
	}
	return moments
}

func replay(moments []record.Moment) *Judge {
	j := New()
	for _, moment := range moments {
		j.Observe(moment)
	}
	return j
}

var clientID = regexp.MustCompile(`\d{6,}`)

// expectFaults also replays the session several times, since each time walks its maps in another order.
func expectFaults(t *testing.T, moments []record.Moment, want ...string) {
	t.Helper()
	faults := replay(moments).Faults()
	var got []string
	for _, f := range faults {
		at := clientID.ReplaceAllString(strings.TrimPrefix(f.Node.Path, "/root/"), "ID")
		got = append(got, strings.Join(strings.Fields(fmt.Sprintln(f.Severity, f.Rule, f.Peer, at, f.Name)), " "))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q\n%+v", got, want, faults)
	}
	for range 5 {
		if again := replay(moments).Faults(); !reflect.DeepEqual(again, faults) {
			t.Fatalf("one replay gives\n%+v\nand another\n%+v", faults, again)
		}
	}
}
