package lint_test

import (
	"slices"
	"testing"
	"testing/fstest"

	"gdnetlint/internal/config"
	"gdnetlint/internal/lint"
	"gdnetlint/rules"
)

func TestProfiles(t *testing.T) {
	const script = `extends Node2D

@rpc("any_peer")
func move(to: Vector2):
	position = to

# gdnetlint: ignore unchecked-sender
@rpc("any_peer")
func stub():
	pass
`
	judged := []string{"unchecked-sender", "unchecked-value", rules.UnusedSuppression}
	for settings, want := range map[string][]string{
		"profile = 'coop'": nil,
		"":                 {"note unchecked-sender"},
		"profile = 'coop'\n[rules]\nunchecked-value = 'error'":          {"error unchecked-value"},
		"profile = 'competitive'\n[rules]\nunused-suppression = 'note'": {"warning unchecked-sender", "warning unchecked-value", "note unused-suppression"},
	} {
		files := fstest.MapFS{"game/project.godot": {Data: []byte("config_version=5\n")}, "game/player.gd": {Data: []byte(script)}, "game/gdnetlint.toml": {Data: []byte(settings)}}
		loaded, err := config.Load(files, "game/gdnetlint.toml")
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, found := range lint.Run(lint.Options{FS: files, WorkDir: "game", Paths: []string{"game"}, Rules: rules.All(), Config: loaded}).Findings {
			if slices.Contains(judged, found.Rule) {
				got = append(got, found.Severity.String()+" "+found.Rule)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("with %q: got %q, want %q", settings, got, want)
		}
	}
}
