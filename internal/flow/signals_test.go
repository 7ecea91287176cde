package flow_test

import (
	"testing"
	"testing/fstest"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

func TestASceneConnectionHasItsFlags(t *testing.T) {
	const scene = `[gd_scene format=3]
[node name="Clock" type="Timer"]
[connection signal="timeout" from="." to="." method="queue_free"`
	for _, want := range []struct {
		flags             string
		deferred, oneShot bool
	}{
		{"", false, false},
		{" flags=3", true, false}, // The editor always adds CONNECT_PERSIST, which is 2.
		{" flags=6", false, true},
		{" flags=7", true, true},
		{" flags=10", false, false},
	} {
		files := fstest.MapFS{
			"project.godot": {Data: []byte("config_version=5\n")},
			"clock.tscn":    {Data: []byte(scene + want.flags + "]\n")},
		}
		program := resolve.New(project.NewFinder(files).Find(".")[0])
		connections := flow.New(program, api.For(program, project.Version{})).Connections("timeout")
		if len(connections) != 1 {
			t.Fatalf("%q: got %d connections, want 1", want.flags, len(connections))
		}
		if got := connections[0]; got.Deferred != want.deferred || got.OneShot != want.oneShot {
			t.Errorf("%q: deferred %t and one-shot %t, want %t and %t", want.flags, got.Deferred, got.OneShot, want.deferred, want.oneShot)
		}
	}
}
