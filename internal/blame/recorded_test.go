package blame

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gdnetlint/internal/console"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/lint"
	"gdnetlint/rules"
)

func readRecorded(t *testing.T, folder string) []console.Message {
	t.Helper()
	names, _ := filepath.Glob(filepath.Join(folder, "*.log")) // The pattern is valid.
	var messages []console.Message
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		logs, err := console.Read(filepath.Base(name), strings.NewReader(string(text)))
		if err != nil {
			t.Fatal(err)
		}
		messages = append(messages, logs[0].Messages()...)
	}
	return messages
}

// Each folder of testdata/logs has the start of what Godot 4.7-dev printed as `play --keep` ran the bad version of that case.
func TestRecordedLogsLeadToTheMistake(t *testing.T) {
	for name, want := range map[string]string{
		"authority-set-on-server-only":      "main.gd:16 authority-one-sided",
		"closed-peer-left-assigned":         "globals/session.gd:34 closed-peer-kept",
		"host-rpc-to-itself":                "shop/shop.gd:17 rpc-self-no-call-local",
		"raw-peer-connected-signal":         "autoload/net.gd:24 raw-peer-signal",
		"reparent-spawned-node":             "main.gd:30 spawned-node-moved",
		"rpc-on-builtin-method":             "main.gd:27 rpc-not-annotated",
		"rpc-sets-differ":                   "client/board.gd:16 rpc-set-mismatch",
		"spawn-before-clients-load-scene":   "arena/arena.gd:16 spawn-before-load",
		"spawner-without-spawn-path":        "main.tscn:14 empty-spawn-path",
		"state-rpc-outside-authority-guard": "player/player.gd:15 rpc-not-authority",
		"unnamed-parent-in-rpc-path":        "main.gd:26 auto-node-name",
		"untyped-array-to-typed-parameter":  "main.gd:24 rpc-arg-type",
	} {
		folder, bad := "testdata/logs/"+name, name+"/bad"
		result := lint.Run(lint.Options{FS: os.DirFS("../../fixtures/cases"), WorkDir: bad, Paths: []string{bad}, Rules: rules.All()})
		messages := readRecorded(t, folder)
		causes, _ := (&Source{Games: result.Games, Static: result.Findings}).Explain(messages, nil)
		if len(causes) != 1 {
			t.Errorf("%s has %d causes", folder, len(causes))
			continue
		}
		cause := causes[0]
		if got := fmt.Sprintf("%s:%d %s", cause.At.File.Path, cause.At.Line(), cause.Cited); got != bad+"/"+want || cause.Severity == finding.Note {
			t.Errorf("got a %s at %s, want %s", cause.Severity, got, want)
		}
		if alone, _ := new(Source).Explain(messages, nil); len(alone) != 1 {
			t.Errorf("%s has %d causes outside its project", folder, len(alone))
		}
	}
}
