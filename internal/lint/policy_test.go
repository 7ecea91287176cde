package lint

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"gdnetlint/internal/config"
	"gdnetlint/rules"
)

const (
	emptySpawner = "[gd_scene format=3]\n[node name=\"Main\" type=\"Node\"]\n[node name=\"Spawner\" type=\"MultiplayerSpawner\" parent=\".\"]\n"
	hostHead     = "extends Node\nvar peer := ENetMultiplayerPeer.new()\n"
	badAssert    = "\tassert(peer.create_server(7000) == OK)"
	ignore       = "# gdnetlint: ignore assert-side-effect -- why"
)

func optionsFor(t *testing.T, files map[string]string, paths ...string) Options {
	t.Helper()
	fsys := fstest.MapFS{"g/project.godot": {Data: []byte("config_version=5\n")}}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	// The samples are fragments, which never get as far as assigning their peer.
	selected := slices.DeleteFunc(rules.All(), func(rule *rules.Rule) bool { return rule.Name == "peer-assignment" })
	options := Options{FS: fsys, Paths: paths, Rules: selected}
	if name := config.Find(fsys, paths[0]); name != "" {
		var err error
		if options.Config, err = config.Load(fsys, name); err != nil {
			t.Fatal(err)
		}
	}
	return options
}

func TestSuppressionScopes(t *testing.T) {
	const host = hostHead + "func host():\n"
	const builtIn = "[gd_scene format=3]\n[sub_resource type=\"GDScript\" id=\"1\"]\nscript/source = \"%s\n\"\n[node name=\"A\" type=\"Node\"]\nscript = SubResource(\"1\")\n"
	const missed = "unused-suppression assert-side-effect"
	for _, test := range []struct{ name, text, want string }{
		{"none.gd", host + badAssert, "assert-side-effect"},
		{"trailing.gd", host + badAssert + " " + ignore, ""},
		{"above.gd", host + "\t" + ignore + "\n\t# More words.\n" + badAssert, ""},
		{"crlf.gd", strings.ReplaceAll(host+"\t"+ignore+"\n"+badAssert, "\n", "\r\n"), ""},
		{"last_line.gd", host + "\tassert(\n\t\tpeer.create_server(7000) == OK\n\t) " + ignore, ""},
		{"file.gd", host + badAssert + "\n#gdnetlint:ignore-file assert-side-effect", ""},
		{"two.gd", host + badAssert + " # gdnetlint: ignore assert-side-effect, auto-node-name", "unused-suppression"},
		{"kept.gd", host + "\tpass # gdnetlint: ignore auto-node-name, unused-suppression", ""},
		{"previous.gd", host + "\tpass " + ignore + "\n" + badAssert, missed},
		{"not_the_body.gd", hostHead + ignore + "\nfunc host():\n" + badAssert, missed},
		{"annotations.gd", "extends Node\n# gdnetlint: ignore godot3-name\n@warning_ignore(\"unused_parameter\")\nremote func a():\n\tpass", ""},
		{"built_in.tscn", fmt.Sprintf(builtIn, host+badAssert+" "+ignore), ""},
		{"none.tscn", emptySpawner, "empty-spawn-path"},
		{"string.tscn", emptySpawner + `metadata/gdnetlint_ignore = "empty-spawn-path -- why"`, ""},
		{"array.tscn", emptySpawner + `metadata/gdnetlint_ignore = PackedStringArray("empty-spawn-path", "auto-node-name")`, "unused-suppression"},
	} {
		var got []string
		for _, found := range Run(optionsFor(t, map[string]string{"g/" + test.name: test.text}, "g")).Findings {
			got = append(got, found.Rule)
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s gives %v, want %q", test.name, got, test.want)
		}
	}
}

func TestPolicy(t *testing.T) {
	const off = "rules.empty-spawn-path = 'off'\n"
	for _, test := range []struct{ settings, only, want string }{
		{"", "", "a:error tests/b:error"},
		{"exclude = ['tests/', '!addons/mine/']", "", "a:error addons/mine/c:error"},
		{"exclude = ['*.tscn', '!b.tscn']", "", "tests/b:error"},
		{"exclude = ['!g/addons/', 'g/addons/mine/']", "", "a:error addons/other/d:error tests/b:error"},
		{off, "", ""},
		{off, "empty-spawn-path", "a:error tests/b:error"},
		{off + "[[overrides]]\npaths = ['tests/']\nrules.empty-spawn-path = 'note'", "", "tests/b:note"},
	} {
		files := map[string]string{config.FileName: test.settings}
		for _, name := range []string{"a", "tests/b", "addons/mine/c", "addons/other/d"} {
			files["g/"+name+".tscn"] = emptySpawner
		}
		options := optionsFor(t, files, "g")
		options.Only = []string{test.only}
		var got []string
		for _, found := range Run(options).Findings {
			got = append(got, strings.TrimSuffix(strings.TrimPrefix(found.At.File.Path, "g/"), ".tscn")+":"+found.Severity.String())
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%q gives %v, want %q", test.settings, got, test.want)
		}
	}
}

func TestFlagsWinOverTheFile(t *testing.T) {
	options := optionsFor(t, map[string]string{config.FileName: "profile = 'coop'\ngodot = '4.2'\nhost_plays = true"}, "g")
	if game := Load(options).Checked[0]; game.Profile != "coop" || game.Version.Minor != 2 || !*game.Runs.HostPlays {
		t.Errorf("from the file: %s, %s", game.Profile, game.Version)
	}
	options.Profile, options.Godot.Major, options.Godot.Minor = "competitive", 4, 5
	if game := Load(options).Checked[0]; game.Profile != "competitive" || game.Version.Minor != 5 {
		t.Errorf("from the flags: %s, %s", game.Profile, game.Version)
	}
}

func TestConfiguredPairReplacesTheAutomaticOne(t *testing.T) {
	files := map[string]string{"repo/.git/HEAD": ""}
	for root, call := range map[string]string{"repo/client": `create_client("localhost", 7000)`, "repo/near": "create_server(7000)", "far": "create_server(8000)"} {
		files[root+"/project.godot"] = "config_version=5\n[autoload]\nNet=\"*res://net.gd\"\n"
		files[root+"/net.gd"] = hostHead + "func _ready():\n\tpeer." + call + "\n\tmultiplayer.multiplayer_peer = peer\n"
	}
	for settings, want := range map[string]string{"": "repo/near", "[[pairs]]\nserver = '../far'\nclient = 'client'": "far"} {
		files["repo/"+config.FileName] = settings
		links := Load(optionsFor(t, files, "repo/client")).Checked[0].Pairing.Links
		if len(links) != 1 || links[0].Server.Game.Root != want {
			t.Errorf("%q gives %d links, want one to %s", settings, len(links), want)
		}
	}
}
