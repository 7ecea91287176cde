package proofs

import (
	"fmt"
	"regexp"
	"strconv"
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
				"project.godot": fmt.Sprintf("config_version=5\n[application]\nrun/max_fps=%d\n", trafficFPS),
				"crate.tscn":    fmt.Sprintf(crateScene, setup.mode, setup.interval),
				"crate.gd":      "extends Node3D\nfunc _process(_delta):\n\tif is_multiplayer_authority():\n\t\tposition.x += 1\n",
			}
			checked := check(t, project.fs())
			built, err := netmap.Build(checked.Games, nil, netmap.Options{
				GapsOf:  checked.GapsOf,
				Players: 1, Instances: map[string]int{"crate": crates}, Display: func(name string) string { return name },
			})
			if err != nil {
				t.Fatal(err)
			}
			upload := built.Projects[0].Upload
			measured := measureUpload(t, engine, project)
			ratio := upload.Moving / measured
			t.Logf("estimated %.0f B/s, measured %.0f B/s, ratio %.3f", upload.Moving, measured, ratio)
			if ratio < 0.9 || ratio > 1.1 || len(upload.LeftOut) > 0 {
				t.Errorf("the estimate is %.3f of the measured traffic, and leaves out %q", ratio, upload.LeftOut)
			}
		})
	}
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
