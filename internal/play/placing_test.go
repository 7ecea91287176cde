package play

import (
	"testing"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/judge"
	"gdnetlint/internal/project"
)

func TestALeaversEntryIsBlamedOnTheHandler(t *testing.T) {
	const lobby = `extends Node
var players := {}
var cooldowns := {}
func _ready():
	multiplayer.peer_disconnected.connect(_on_left)
func _on_left(id):
	for other in players:
		print(other, cooldowns[id])
`
	game := files{"project.godot": "config_version=5\n", "lobby.gd": lobby}.games(".")[0]
	s := &session{Options: Options{Server: game}}
	for name, want := range map[string]finding.Severity{"players": finding.Warning, "cooldowns": finding.Note} {
		found := finding.Finding{Severity: finding.Warning, At: game.Script("res://lobby.gd").File.Line(2)}
		s.reviewLeftover(&found, judge.Fault{Name: name})
		if found.Severity != want || found.At.Text() != "_on_left" || found.Related[0].At.Line() != 2 {
			t.Errorf("%s: got %+v, want a %s at the handler", name, found, want)
		}
	}
}

func TestOneCauseIsOneFinding(t *testing.T) {
	file := &project.File{Text: "a\nb\nc\n"}
	at := func(rule string, severity finding.Severity, line int, message string) finding.Finding {
		return finding.Finding{Rule: rule, Severity: severity, At: file.Line(line), Message: message}
	}
	var got []string
	for _, found := range joinAlike([]finding.Finding{
		at(judge.LeaverStays, finding.Warning, 1, "character"), at(judge.LeaverStays, finding.Warning, 2, "roster"), at(judge.LeaverStays, finding.Note, 3, "score"),
		at(engineError, finding.Warning, 1, "unsent"), at(engineError, finding.Error, 1, "refused"), at(engineError, finding.Error, 2, "lost"),
	}) {
		got = append(append(got, found.Message), found.Notes...)
	}
	expect(t, "findings", got, "refused", "also, unsent", "lost", "character", "also, roster", "score")
}
