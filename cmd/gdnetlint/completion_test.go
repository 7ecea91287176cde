package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestFlagCompletions(t *testing.T) {
	for typed, want := range map[string]string{
		"--color ":                               "auto always never :4",
		"check --color ":                         "auto always never :4",
		"--godot ":                               ":4",
		"--only sender-after-aw":                 "sender-after-await :4",
		"--disable syntax-error,godot3-n":        "syntax-error,godot3-name :4",
		"--only godot3-name,godot3-n":            ":4",
		"explain sender-after-aw":                "sender-after-await :4",
		"explain syntax-error,godot3-n":          ":4",
		"explain syntax-error ":                  ":4",
		"explain play-state":                     "play-state-differs :4",
		"--only play-state":                      ":4",
		"play --window ":                         "host server client1 client2 :4",
		"play --dedicated --clients 3 --window ": "client1 client2 client3 :4",
		"play --lag ":                            ":4",
		"play --keep ":                           ":16",
		"check ":                                 ":0",
	} {
		root := newRootCommand()
		addCompletions(root)
		var stdout, stderr strings.Builder
		root.SetOut(&stdout)
		root.SetErr(&stderr)
		root.SetArgs(append([]string{cobra.ShellCompNoDescRequestCmd}, strings.Split(typed, " ")...))
		if err := root.Execute(); err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(strings.Fields(stdout.String()), " "); got != want {
			t.Errorf("%q completes to %q, want %q", typed, got, want)
		}
	}
}
