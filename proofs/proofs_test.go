package proofs

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"gdnetlint/internal/config"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/fix"
	"gdnetlint/internal/lint"
	"gdnetlint/internal/manual"
	"gdnetlint/rules"
)

func (f files) fs() fs.FS {
	fsys := fstest.MapFS{}
	for name, text := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(text), Mode: 0o644}
	}
	return fsys
}

func check(t *testing.T, fsys fs.FS, selected ...*rules.Rule) lint.Result {
	t.Helper()
	options := lint.Options{FS: fsys, WorkDir: ".", Paths: []string{"."}, Rules: selected}
	if name := config.Find(fsys, "."); name != "" {
		var err error
		if options.Config, err = config.Load(fsys, name); err != nil {
			t.Fatal(err)
		}
	}
	result := lint.Run(options)
	if err := errors.Join(result.Failures...); err != nil {
		t.Fatal(err)
	}
	return result
}

// fixed returns the bad version after the rule's fixes, or nil if it offers none there.
func (p *proof) fixed(t *testing.T) files {
	t.Helper()
	outcome := fix.Plan(fix.Options{
		FS: p.bad.fs(), Unsafe: true, Check: func(fsys fs.FS) lint.Result { return check(t, fsys, p.rule) },
		Real: func(name string) string { return name }, Permit: func(string) error { return nil },
	})
	if len(outcome.Changes) == 0 {
		return nil
	}
	version := maps.Clone(p.bad)
	for _, change := range outcome.Changes {
		version[change.Name] = change.After
	}
	return version
}

// TestLinterSide is the half of each proof that needs no engine.
func TestLinterSide(t *testing.T) {
	proofs := readProofs(t)
	for _, p := range proofs {
		if len(check(t, p.bad.fs(), p.rule).Findings) == 0 {
			t.Errorf("%s: the bad version is not flagged", p.name)
		}
		for _, found := range check(t, p.good.fs(), rules.All()...).Findings {
			if found.Severity > finding.Note || found.Rule == p.rule.Name {
				t.Errorf("%s: the good version has %s: %s", p.name, found.Rule, found.Message)
			}
		}
	}
	for _, rule := range rules.All() {
		own := proofsOf(rule, proofs)
		if rule.Proved() != (len(own) > 0) {
			t.Errorf("%s has %d proofs, but its page says that proved is %v", rule.Name, len(own), rule.Proved())
		}
		if len(own) > 0 && rule.Fix != "" && !slices.ContainsFunc(own, func(p *proof) bool { return p.fixed(t) != nil }) {
			t.Errorf("no proof of %s tries its fix", rule.Name)
		}
	}
}

func proofsOf(rule *rules.Rule, proofs []*proof) []*proof {
	return slices.DeleteFunc(slices.Clone(proofs), func(p *proof) bool { return p.rule.Name != rule.Name })
}

func engineFor(t *testing.T, release bool) string {
	t.Helper()
	variable := "GODOT"
	if release {
		variable = "GODOT_RELEASE"
	}
	if os.Getenv(variable) == "" {
		t.Skipf("set %s to the path of a Godot 4 binary to run this", variable)
	}
	return os.Getenv(variable)
}

func TestEngine(t *testing.T) {
	engineFor(t, false)
	proofs := readProofs(t)
	for _, rule := range rules.All() {
		own := proofsOf(rule, proofs)
		if len(own) == 0 {
			continue
		}
		t.Run(rule.Name, func(t *testing.T) {
			t.Parallel()
			var printed []string
			for _, p := range own {
				t.Run(p.name, func(t *testing.T) { printed = append(printed, p.prove(t)) })
			}
			for _, message := range rule.GodotPrints {
				if len(printed) == len(own) && !manual.Prints(message, strings.Join(printed, "\n")) {
					t.Errorf("no bad version made the engine print %q", message)
				}
			}
		})
	}
}

// prove runs every version, and returns what the bad one printed.
func (p *proof) prove(t *testing.T) string {
	engine := engineFor(t, p.release)
	run := func(version files) map[string]output {
		if p.netfox {
			version = withNetfox(t, version)
		}
		return play(t, engine, version, p.steps)
	}
	bad, good := run(p.bad), run(p.good)
	if err := p.judge("bad", bad); err != nil {
		t.Errorf("the bad version does no harm: %v\n%s", err, transcript(bad))
	}
	if err := p.judge("good", good); err != nil {
		t.Errorf("the good version does not work: %v\n%s", err, transcript(good))
	}
	if p.judge("bad", good) == nil || p.judge("good", bad) == nil {
		t.Error("the expectations also hold with the versions swapped")
	}
	if version := p.fixed(t); version != nil {
		if outputs := run(version); p.judge("fixed", outputs) != nil {
			t.Errorf("the fixed version does not work: %v\n%s", p.judge("fixed", outputs), transcript(outputs))
		}
	}
	t.Log("bad:\n" + transcript(bad) + "good:\n" + transcript(good))
	return transcript(bad)
}

var complaint = regexp.MustCompile(`(?m)^(SCRIPT |USER )?(ERROR|WARNING):.*`)

func (p *proof) judge(version string, outputs map[string]output) error {
	expectations := p.expected[version]
	if len(expectations) == 0 {
		expectations = p.expected["good"]
	}
	for _, e := range expectations {
		out, ran := outputs[e.peer]
		holds := e.pattern.MatchString(out.text)
		switch e.verb {
		case "never prints":
			holds = !holds
		case "fails":
			holds = holds && slices.ContainsFunc(p.rule.GodotPrints, func(message string) bool { return manual.Prints(message, out.text) })
		case "crashes":
			holds = out.crashed
		}
		if !ran || !holds {
			return fmt.Errorf("expected that %s %s %s", e.peer, e.verb, strings.TrimPrefix(e.pattern.String(), "(?m)"))
		}
	}
	for name, out := range outputs {
		crashExpected := slices.ContainsFunc(expectations, func(e expectation) bool { return e.verb == "crashes" })
		if out.crashed && !crashExpected || version != "bad" && complaint.MatchString(out.text) {
			return fmt.Errorf("%s did not run cleanly", name)
		}
	}
	return nil
}

func transcript(outputs map[string]output) string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		lines := slices.DeleteFunc(strings.Split(outputs[name].text, "\n"), func(line string) bool {
			return line == "" || strings.HasPrefix(line, "  ") || strings.HasPrefix(line, "Godot Engine")
		})
		// Some errors come on every frame.
		seen := map[string]bool{}
		for _, line := range lines {
			if !seen[line] {
				seen[line] = true
				fmt.Fprintf(&text, "%s| %s\n", name, line)
			}
		}
	}
	return text.String()
}
