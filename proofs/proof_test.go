package proofs

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"gdnetlint/rules"
)

// files maps a path in the project to its text.
type files map[string]string

// proof is one file of testdata: a project in two versions, what to do with it, and what must come of that.
type proof struct {
	name string
	rule *rules.Rule
	// release is set when the mistake needs a release build to show.
	release bool
	// netfox is set when the engine needs that addon's files.
	netfox    bool
	bad, good files
	steps     []step
	// expected is by version: bad, good or fixed.
	expected map[string][]expectation
}

// step is code for one peer. The peer's process starts with its first step.
type step struct{ peer, code string }

// expectation is a claim about one peer's output.
type expectation struct {
	peer, verb string
	pattern    *regexp.Regexp
}

var (
	stepLine        = regexp.MustCompile(`^(server|client\d?):\s*(.*)$`)
	expectationLine = regexp.MustCompile(`^(bad|good|fixed): (server|client\d?) (prints|never prints|fails|crashes)\s*(.*)$`)
)

func readProofs(t *testing.T) []*proof {
	t.Helper()
	names, err := filepath.Glob("testdata/*.txtar")
	if err != nil {
		t.Fatal(err)
	}
	var proofs []*proof
	for _, name := range names {
		p, err := readProof(name)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		proofs = append(proofs, p)
	}
	return proofs
}

func readProof(file string) (*proof, error) {
	archive, err := txtar.ParseFile(file)
	if err != nil {
		return nil, err
	}
	p := &proof{name: strings.TrimSuffix(filepath.Base(file), ".txtar"), bad: files{}, good: files{}, expected: map[string][]expectation{}}
	ruleName, _, _ := strings.Cut(p.name, ".")
	all := rules.All()
	index := slices.IndexFunc(all, func(rule *rules.Rule) bool { return rule.Name == ruleName })
	if index < 0 {
		return nil, fmt.Errorf("there is no rule %s", ruleName)
	}
	p.rule = all[index]
	for line := range strings.Lines(string(archive.Comment)) {
		if err := p.readLine(strings.TrimSpace(line)); err != nil {
			return nil, err
		}
	}
	for _, file := range archive.Files {
		if name, only := strings.CutPrefix(file.Name, "bad/"); only {
			p.bad[name] = string(file.Data)
		} else if name, only := strings.CutPrefix(file.Name, "good/"); only {
			p.good[name] = string(file.Data)
		} else {
			p.bad[file.Name], p.good[file.Name] = string(file.Data), string(file.Data)
		}
	}
	for _, version := range []files{p.bad, p.good} {
		if !slices.ContainsFunc(slices.Collect(maps.Keys(version)), func(name string) bool { return strings.HasSuffix(name, "project.godot") }) {
			version["project.godot"] = "config_version=5\n"
		}
	}
	if len(p.expected["bad"]) == 0 || len(p.expected["good"]) == 0 {
		return nil, fmt.Errorf("a proof states both the harm and the intended effect")
	}
	return p, nil
}

func (p *proof) readLine(line string) error {
	if parts := stepLine.FindStringSubmatch(line); parts != nil {
		p.steps = append(p.steps, step{parts[1], parts[2]})
		return nil
	}
	if parts := expectationLine.FindStringSubmatch(line); parts != nil {
		pattern, err := regexp.Compile("(?m)" + parts[4])
		p.expected[parts[1]] = append(p.expected[parts[1]], expectation{parts[2], parts[3], pattern})
		return err
	}
	switch {
	case line == "example":
		example := p.rule.Example
		p.bad.add(example.Shared + example.Bad)
		p.good.add(example.Shared + example.Good)
	case line == "netfox":
		p.netfox = true
	case line == "release":
		p.release = true
	case line != "" && line[0] != '#':
		return fmt.Errorf("cannot read the line %q", line)
	}
	return nil
}

func (f files) add(archive string) {
	for _, file := range txtar.Parse([]byte(archive)).Files {
		f[file.Name] = string(file.Data)
	}
}
