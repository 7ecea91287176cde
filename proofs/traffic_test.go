package proofs

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"gdnetlint/internal/netmap"
)

const (
	// trafficFPS is so low that a loaded machine keeps it up.
	trafficFPS    = 5
	trafficFrames = 45
	crates        = 50
)

const crateScene = `[gd_scene format=3]
[ext_resource type="Script" path="res://crate.gd" id="1"]
[sub_resource type="SceneReplicationConfig" id="1"]
properties/0/path = NodePath(".:position")
properties/0/replication_mode = %d
[node name="Crate" type="Node3D"]
script = ExtResource("1")
[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_interval = %g
replication_config = SubResource("1")
`

var trafficSettings = fmt.Sprintf("config_version=5\n[application]\nrun/max_fps=%d\n", trafficFPS)

var measuredBytes = regexp.MustCompile(`(?m)^sent (\d+)$`)

// TestTrafficEstimate holds the upload that map gives against what ENet counts, frame for frame.
func TestTrafficEstimate(t *testing.T) {
	engine := engineFor(t, false)
	for _, setup := range []struct {
		name     string
		mode     int
		interval float64
	}{{"always", 1, 0}, {"always with an interval", 1, 0.5}, {"on change", 2, 0}} {
		t.Run(setup.name, func(t *testing.T) {
			t.Parallel()
			project := files{
				"project.godot": trafficSettings,
				"crate.tscn":    fmt.Sprintf(crateScene, setup.mode, setup.interval),
				"crate.gd":      "extends Node3D\nfunc _process(_delta):\n\tif is_multiplayer_authority():\n\t\tposition.x += 1\n",
			}
			upload := estimateUpload(t, project)
			measured := measureUpload(t, engine, project)
			ratio := upload.Moving / measured
			t.Logf("estimated %.0f B/s, measured %.0f B/s, ratio %.3f", upload.Moving, measured, ratio)
			if ratio < 0.9 || ratio > 1.1 || len(upload.LeftOut) > 0 {
				t.Errorf("the estimate is %.3f of the measured traffic, and leaves out %q", ratio, upload.LeftOut)
			}
		})
	}
}

// TestTrafficRange requires what ENet counts to be in the range that map gives, and near the end that the game is at.
func TestTrafficRange(t *testing.T) {
	engine := engineFor(t, false)
	const (
		// A second synchronizer is hidden until the script shows it.
		hiddenPart = `[node name="Part" type="Node3D" parent="."]
[node name="Sync" type="MultiplayerSynchronizer" parent="Part"]
public_visibility = false
replication_config = SubResource("1")
`
		values = `properties/1/path = NodePath(".:count")
properties/2/path = NodePath(".:share")
properties/3/path = NodePath(".:title")
[node name="Crate"`
		low, high = 0, 1
		// ENet's pings and their acknowledgements, in bytes a second, are no part of the range.
		pings = 50
	)
	plain := fmt.Sprintf(crateScene, 1, 0.0)
	varying := strings.Replace(plain, `[node name="Crate"`, values, 1)
	for _, setup := range []struct {
		name, scene, script string
		near                int
	}{
		{"hidden", plain + hiddenPart, "", low},
		{"shown", plain + hiddenPart, "func _ready():\n\t$Part/Sync.public_visibility = true\n", high},
		{"disabled", plain + "process_mode = 4\n", "", low},
		{"small values", varying, "var count := 1\nvar share := 0.5\nvar title := \"\"\n", low},
		{"large values", varying, "var count := 1 << 40\nvar share := 0.1\nvar title := \"x\".repeat(100)\n", high},
	} {
		t.Run(setup.name, func(t *testing.T) {
			t.Parallel()
			project := files{"project.godot": trafficSettings, "crate.tscn": setup.scene, "crate.gd": "extends Node3D\n" + setup.script}
			ends, measured := estimateUpload(t, project).Range.Idle, measureUpload(t, engine, project)
			t.Logf("estimated %.0f to %.0f B/s, measured %.0f B/s", ends[low], ends[high], measured)
			if ratio := ends[setup.near] / measured; measured < ends[low] || measured > ends[high]+pings || ratio < 0.9 || ratio > 1.1 {
				t.Errorf("the measured traffic is outside the range, or more than 10%% from %.0f B/s", ends[setup.near])
			}
		})
	}
}

func estimateUpload(t *testing.T, project files) *netmap.Upload {
	t.Helper()
	checked := check(t, project.fs())
	built, err := netmap.Build(checked.Games, nil, netmap.Options{
		GapsOf:  checked.GapsOf,
		Players: 1, Instances: map[string]int{"crate": crates}, Display: func(name string) string { return name },
	})
	if err != nil {
		t.Fatal(err)
	}
	return built.Projects[0].Upload
}

// measureUpload returns the server's bytes a frame, times the frame rate.
func measureUpload(t *testing.T, engine string, project files) float64 {
	t.Helper()
	// The peers connect at a higher rate, to save time.
	populate := fmt.Sprintf(`Engine.max_fps = 60 ;; for i in %d: add("res://crate.tscn", "Crate" + str(i)) ;; `, crates)
	outputs := play(t, engine, project, []step{
		{"server", populate + "host()"},
		{"client", populate + "await join()"},
		{"server", `var enet: ENetConnection = multiplayer.multiplayer_peer.host` +
			// ENet would otherwise drop unreliable packets when load delays the round trips.
			` ;; enet.get_peers()[0].throttle_configure(5000, 32, 0)` +
			` ;; Engine.max_fps = ProjectSettings.get_setting("application/run/max_fps") ;; await frames(6)` +
			` ;; enet.pop_statistic(ENetConnection.HOST_TOTAL_SENT_DATA)` +
			fmt.Sprintf(` ;; await frames(%d)`, trafficFrames) +
			` ;; print("sent ", int(enet.pop_statistic(ENetConnection.HOST_TOTAL_SENT_DATA))) ;; Engine.max_fps = 60`},
	})
	sent := measuredBytes.FindStringSubmatch(outputs["server"].text)
	if sent == nil {
		t.Fatalf("the server measured nothing:\n%s", transcript(outputs))
	}
	bytes, err := strconv.ParseFloat(sent[1], 64)
	if err != nil {
		t.Fatal(err)
	}
	return bytes / trafficFrames * trafficFPS
}
