package config

import (
	"strings"
	"testing"
	"testing/fstest"
)

func load(text string) (*Config, error) {
	c, err := Load(fstest.MapFS{"repo/c.toml": {Data: []byte(text)}, "repo/a/project.godot": {}, "b/project.godot": {}}, "repo/c.toml")
	if err != nil {
		return nil, err
	}
	return c, c.CheckRules([]string{"some-rule"})
}

func TestValues(t *testing.T) {
	c, err := load("\uFEFFversion = 1\r\nprofile = 'coop'\r\ngodot = '4.3'\r\nhost_plays = false\r\nbaseline = 'ci/known'\r\n[[pairs]]\r\nserver = 'a/'\r\nclient = '../b'")
	if err != nil {
		t.Fatal(err)
	}
	if c.Profile != "coop" || c.Godot != "4.3" || *c.HostPlays || c.Baseline != "repo/ci/known" || c.Pairs[0] != (Pair{"repo/a", "b"}) {
		t.Errorf("got %+v", c)
	}
}

func TestPlay(t *testing.T) {
	c, err := load("[play]\nlag = 100\nloss = 0.5\nlate_join = false\nscenario = 'a.gd'")
	if err != nil {
		t.Fatal(err)
	}
	if want := (Play{Scenario: "a.gd", Clients: 2, Seed: 1, Lag: 100, Loss: 0.5}); *c.Play != want {
		t.Errorf("got %+v, want %+v", *c.Play, want)
	}
}

func TestMistakes(t *testing.T) {
	const override = "[[overrides]]\npaths = ['a']\n"
	for text, want := range map[string]string{
		"\nprofil = 'coop'":                            ":2: unknown key `profil`; did you mean `profile`?",
		"profile = 'cop'":                              ":1: `profile` cannot be `cop`; did you mean `coop`?",
		"new = 1\nversion = 2":                         ":2: the file has format version 2",
		"godot = 4.3":                                  ":1: `godot` must be a version of Godot in quotes",
		"godot = 'new'":                                ":1: `godot` must be",
		"host_plays = 'yes'":                           ":1: `host_plays` must be true or false",
		"baseline = '/a'":                              ":1: `baseline` must be a path from",
		"exclude = 'a'":                                ":1: `exclude` must be a list",
		"exclude = [\n'a',\n'./b']":                    ":3: the pattern `./b` can match nothing",
		"exclude = ['res://a']":                        "without res://",
		"[play]\nlagg = 1":                             ":2: unknown key `lagg`; did you mean `lag`?",
		"[play]\n\nclients = 33":                       ":3: `clients` must be a number from 1 to 32",
		"[play]\nclients = 1.5":                        ":2: `clients` must be a whole number",
		"[play]\nseed = -1":                            ":2: `seed` cannot be negative",
		"[play]\nlag = nan":                            ":2: `lag` must be a number of milliseconds",
		"[play]\nbudget = inf":                         ":2: `budget` must be a finite number",
		"[play]\nloss = '1%'":                          ":2: `loss` must be a number",
		"[play]\nlate_join = 'no'":                     ":2: `late_join` must be true or false",
		"play = true":                                  ":1: `play` must be a table",
		"\n[rules":                                     ":2: this is not valid TOML",
		"\xff\xfea\x00":                                "not UTF-8",
		"[rules]\nsome-rul = 'off'":                    ":2: unknown rule `some-rul`; did you mean `some-rule`?",
		"[rules]\nexclude = ['a']":                     "every key below [rules] is read as a rule",
		"[overrides]\npaths = ['a']":                   ":1: `overrides` must be a list of tables",
		"[[pairs]]\nserver = 'a'":                      ":1: this entry of `pairs` has no `client`",
		"[[pairs]]\nserver = 'gone'":                   ":2: the server folder `gone` has no project.godot",
		"\n<<<<<<< HEAD\n":                             ":2: unresolved Git conflict marker",
		"version https://git-lfs.github.com/spec/v1\n": "Git LFS pointer",
		override + "rule = {}":                         ":3: unknown key `rule`; did you mean `rules`?",
		override + "rules = {}\n" + override + "[overrides.rules]\nx = 'off'": ":7: unknown rule `x`",
	} {
		if _, err := load(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}
