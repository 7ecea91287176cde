package project

import (
	"slices"
	"testing"
	"testing/fstest"
)

func TestALaunchScriptBelongsToTheNearestProjects(t *testing.T) {
	finder := NewFinder(fstest.MapFS{
		"chess/game/project.godot": {},
		"chess/deploy/run.sh":      {},
		"racer/game/project.godot": {},
		"racer/deploy/run.sh":      {},
		"tools/all.sh":             {},
	})
	_, launchers := finder.Nearby(finder.Find("chess/game")[0], ".")
	if want := []string{"chess/deploy/run.sh", "tools/all.sh"}; !slices.Equal(launchers, want) {
		t.Errorf("got %v, want %v", launchers, want)
	}
}
