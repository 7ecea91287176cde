package lint

import (
	"fmt"
	"slices"
	"testing"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/project"
	"gdnetlint/rules"
)

func TestReviewOfAPlayedSession(t *testing.T) {
	const script = "extends Node\nfunc f():\n\tpass # gdnetlint: ignore play-node-missing\n"
	result := Run(optionsFor(t, map[string]string{
		"g/gdnetlint.toml": "exclude = ['old.gd']\n[rules]\nplay-leaver-stays = 'off'\n[[overrides]]\npaths = ['soft.gd']\nrules = { play-state-differs = 'note' }",
		"g/main.gd":        script, "g/old.gd": script, "g/soft.gd": script, "g/addons/net/net.gd": script,
		"g/base.tscn": "[gd_scene format=3]\n[node name=\"Base\" type=\"Node\"]\nmetadata/gdnetlint_ignore = \"play-late-joiner\"\n",
		"g/level.tscn": "[gd_scene format=3]\n[ext_resource type=\"PackedScene\" path=\"res://base.tscn\" id=\"1\"]\n" +
			"[node name=\"Level\" type=\"Node\"]\n[node name=\"Door\" parent=\".\" instance=ExtResource(\"1\")]\n",
	}, "g"))
	if slices.ContainsFunc(result.Findings, func(found finding.Finding) bool { return found.Rule == rules.UnusedSuppression }) {
		t.Errorf("check objects to a suppression of play: %v", result.Findings)
	}
	game := result.Games[0]
	inScript := func(name string) project.Location { return game.Script("res://" + name).File.Line(3) }
	seen := func(rule string, at project.Location) finding.Finding {
		return finding.Finding{Rule: "play-" + rule, Severity: finding.Error, At: at}
	}
	findings, hidden := result.Review([]finding.Finding{
		seen("node-missing", inScript("main.gd")), seen("leaver-stays", inScript("main.gd")), seen("state-differs", inScript("main.gd")),
		seen("state-differs", inScript("old.gd")), seen("state-differs", inScript("soft.gd")), seen("state-differs", inScript("addons/net/net.gd")),
		seen("late-joiner", game.Scene("res://base.tscn").File.Line(2)),
		seen("late-joiner", game.Scene("res://level.tscn").File.Line(3)), seen("late-joiner", game.Scene("res://level.tscn").File.Line(4)),
		seen("expectation", (&project.File{Path: "door.gd", Text: "me.expect(false)"}).Line(1)),
	})
	var got []string
	for _, found := range findings {
		got = append(got, fmt.Sprintf("%s %s %s %s %d", found.At.File.Path, found.Rule, found.Severity, found.Symbol, len(found.Digest)))
	}
	want := []string{
		"door.gd play-expectation error  8", "g/addons/net/net.gd play-state-differs error f 8", "g/level.tscn play-late-joiner error . 8",
		"g/main.gd play-state-differs error f 8", "g/soft.gd play-state-differs note f 8",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if len(hidden) != 1 || hidden[0].Kind != finding.GapExcluded || hidden[0].Count != 1 {
		t.Errorf("hidden: %+v", hidden)
	}
}
