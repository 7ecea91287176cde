package manual

import (
	"flag"
	"os"
	"strings"
	"testing"

	"gdnetlint/internal/finding"
	"gdnetlint/rules"
)

var update = flag.Bool("update", false, "rewrite docs/rules.md")

func TestRulesPageIsCurrent(t *testing.T) {
	const page = "../../docs/rules.md"
	want := Markdown(rules.All())
	if *update {
		if err := os.WriteFile(page, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	// Git on Windows may check the page out with CRLF.
	if strings.ReplaceAll(string(got), "\r\n", "\n") != want {
		t.Error("docs/rules.md is stale; run `go test ./internal/manual -update`")
	}
}

func sample() *rules.Rule {
	return &rules.Rule{
		Name: "lost-call", Topic: "Calls", Severity: finding.Warning, Summary: "A call to `a | b` is lost",
		Harm:        strings.Repeat("word\n", 20) + "\n- one\n  item\n- two\n\n```gdscript\nif a:\n\tb()\n```",
		Quiet:       "Never.",
		GodotPrints: []string{"Lost NAME."},
		Example:     rules.Example{Bad: "\n-- a.gd --\nfunc f():\n\tpass # ```\n\n-- a.tscn --\n[gd_scene]\n", Good: "-- a.gd --\npass\n"},
	}
}

func TestExplain(t *testing.T) {
	want := "lost-call (warning)\nA call to `a | b` is lost.\n\n" +
		"WHAT GOES WRONG\n " + strings.Repeat(" word", 15) + "\n " + strings.Repeat(" word", 5) + "\n\n" +
		"  - one item\n  - two\n\n    if a:\n        b()\n\n" +
		"WHEN IT STAYS QUIET\n  Never.\n\n" +
		"IN C#\n  It applies as in GDScript.\n\n" +
		"PROOF\n  Proved: a test shows the harm in a real Godot, and that the advice cures it.\n\n" +
		"WHAT GODOT PRINTS\n  Lost NAME.\n\n" +
		"BAD\n  a.gd:\n    func f():\n        pass # ```\n\n  a.tscn:\n    [gd_scene]\n\n" +
		"GOOD\n  a.gd:\n    pass\n"
	if got := Explain(sample()); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestMarkdownKeepsCodeIntact(t *testing.T) {
	got := Markdown([]*rules.Rule{sample()})
	for _, want := range []string{
		"| Calls | [`lost-call`](#lost-call) | warning | A call to `a \\| b` is lost |\n",
		"`a.gd`\n\n````gdscript\nfunc f():\n\tpass # ```\n````\n",
		"`a.tscn`\n\n```ini\n[gd_scene]\n```\n",
		"### What Godot prints\n\n```text\nLost NAME.\n```\n",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from:\n%s", want, got)
		}
	}
}

func TestListGroupsByTopic(t *testing.T) {
	got := List([]*rules.Rule{
		{Name: "a", Topic: "One", Severity: finding.Error, Summary: "First"},
		{Name: "b", Topic: "Two", Severity: finding.Note, Summary: "Second"},
		{Name: "ccc", Topic: "One", Severity: finding.Warning, Summary: "Third"},
	})
	if want := "One\n  a    error    First\n  ccc  warning  Third\n\nTwo\n  b    note     Second\n\n"; !strings.HasPrefix(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
