package lint

import (
	"maps"
	"strings"
	"testing"

	"gdnetlint/internal/finding"
)

const (
	mainScene = "config_version=5\n[application]\nrun/main_scene=\"res://main.tscn\"\n"
	hosting   = "func host():\n\tvar peer := ENetMultiplayerPeer.new()\n\tpeer.create_server(7000)\n\tmultiplayer.multiplayer_peer = peer\n"
	joining   = "func join():\n\tvar peer := ENetMultiplayerPeer.new()\n\tpeer.create_client(\"::1\", 7000)\n\tmultiplayer.multiplayer_peer = peer\n"
	link      = "extends Node\nfunc _input(event):\n\tif event.is_echo(): host()\n\telse: join()\n@rpc\nfunc ping(): pass\n" + hosting + joining
	mistake   = "\tassert(Link.rpc(\"ping\") == OK)\n"
	onReady   = "extends Node\nfunc _ready():\n" + mistake
	inGreet   = "extends Node\nfunc greet():\n" + mistake
	asTool    = "extends SceneTree\nfunc _initialize():\n" + mistake + "\tquit()\n"
)

func sceneWith(script string) string {
	return "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://" + script + "\" id=\"1\"]\n[node name=\"A\" type=\"Node\"]\nscript = ExtResource(\"1\")\n"
}

func running(line string) string { return "extends Node\nfunc _ready():\n\t" + line + "\n" }

type files = map[string]string

// judged returns what becomes of a small game's one mistake: "stays", "dropped", or the kind of what is unused.
func judged(t *testing.T, rule string, extra files) string {
	t.Helper()
	own := files{
		"project.godot": mainScene + "[autoload]\nLink=\"*res://link.gd\"\n",
		"link.gd":       link, "main.tscn": sceneWith("main.gd"), "main.gd": "extends Node\n",
	}
	maps.Copy(own, extra)
	all := files{}
	for name, text := range own {
		all["g/"+name] = text
	}
	options := optionsFor(t, all, "g")
	options.Addons = true
	result := Run(options)
	for _, failure := range result.Failures {
		t.Error(failure)
	}
	for _, found := range result.Findings {
		switch says := strings.Contains(found.Message, "never runs in the game"); {
		case found.Rule != rule:
		case found.Unused == nil && found.Severity > finding.Note && !says:
			return "stays"
		case found.Unused != nil && found.Severity == finding.Note && found.Unused.Severity > finding.Note && says:
			return found.Unused.Kind
		}
	}
	for _, found := range result.Withheld {
		if found.Rule == rule {
			return "dropped"
		}
	}
	return "not found"
}

func checkUses(t *testing.T, rule string, base files, tests map[string]map[string]files) {
	t.Helper()
	for want, cases := range tests {
		for name, extra := range cases {
			all := files{}
			maps.Copy(all, base)
			maps.Copy(all, extra)
			if got := judged(t, rule, all); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}

func TestWhatKeepsAScriptUsed(t *testing.T) {
	checkUses(t, "assert-side-effect", files{"parts/old.gd": "class_name Old " + onReady, "parts/old.gd.uid": "uid://old\n"}, map[string]map[string]files{
		"script": {
			"nothing":                 {},
			"a comment":               {"main.gd": running("pass # Old, res://parts/old.gd")},
			"an override":             {"gdnetlint.toml": "[[overrides]]\npaths = ['parts/old.gd']\nrules = { auto-node-name = 'off' }\n"},
			"prose":                   {"README.md": "res://parts/old.gd", "todo.txt": "res://parts/old.gd"},
			"a game on plain sockets": {"link.gd": running("ENetConnection.new().create_host()") + "@rpc\nfunc ping(): pass\n"},
			"a namesake":              {"old.gd": "extends Node\n", "main.gd": running(`load("res://old.gd")`)},
			"an unused script":        {"older.gd": "extends Old\n"},
			"a unit test":             {"check.gd": "extends GutTest\nvar old: Old\n"},
			"a test scene":            {"tests/a.tscn": sceneWith("parts/old.gd")},
			"an offline tool":         {"tool.gd": "extends SceneTree\nfunc _init():\n\tOld.new()\n\tquit()\n"},
			"a pattern of pictures":   {"main.gd": running(`load("res://parts/" + name + ".png")`)},
			"a test of a path's kind": {"main.gd": running(`name.begins_with("res://")`)},
		},
		"stays": {
			"a path":               {"main.gd": running(`load("res://parts/old.gd")`)},
			"a relative path":      {"main.gd": running(`preload("parts/old.gd")`)},
			"another letter case":  {"main.gd": running(`load("res://Parts/Old.gd")`)},
			"a uid":                {"main.gd": running(`load("uid://old")`)},
			"a uid of no file":     {"main.gd": running(`load("uid://other")`), "parts/old.gd.uid": ""},
			"a type":               {"main.gd": "extends Node\nvar old: Old\n"},
			"a subclass":           {"main.gd": "extends Old\n"},
			"an unused scene":      {"client.tscn": sceneWith("parts/old.gd")},
			"a resource":           {"a.tres": "[gd_resource format=3]\n[ext_resource type=\"Script\" path=\"res://parts/old.gd\" id=\"1\"]\n[resource]\n"},
			"C#":                   {"A.cs": `GD.Load("res://parts/old.gd");`},
			"data":                 {"parts.json": `{"folder": "res://parts"}`},
			"a text that is read":  {"parts.txt": "res://parts/old.gd", "main.gd": running(`FileAccess.get_file_as_string("res://parts.txt")`)},
			"a launch script":      {"run.sh": "godot -s parts/old.gd"},
			"a folder":             {"main.gd": running(`DirAccess.get_files_at("res://parts")`)},
			"its own folder":       {"main.gd": running(`DirAccess.open(scene_file_path.get_base_dir())`)},
			"a format":             {"main.gd": running(`load("res://parts/%s.gd" % name)`)},
			"a sum":                {"main.gd": running(`load(folder() + "/" + name + ".gd")`)},
			"a list of classes":    {"main.gd": running(`ProjectSettings.get_global_class_list()`)},
			"a plugin":             {"parts/plugin.cfg": "[plugin]\n"},
			"a binary scene":       {"level.scn": "RSCC"},
			"a missing scene":      {"main.gd": running(`load("res://scenes/old.tscn")`)},
			"no main scene":        {"project.godot": "config_version=5\n[autoload]\nLink=\"*res://link.gd\"\n"},
			"no used peer":         {"project.godot": mainScene},
			"a configured level":   {"gdnetlint.toml": "rules.assert-side-effect = 'warning'\n"},
			"only an unused host":  {"link.gd": running("join()") + joining, "server.gd": running("host()") + hosting},
			"a server's main loop": {"serve.gd": "extends SceneTree\nfunc _init():\n\tOld.new()\n\tENetMultiplayerPeer.new().create_server(1)\n"},
		},
	})
}

func TestWhatKeepsAFunctionUsed(t *testing.T) {
	checkUses(t, "assert-side-effect", nil, map[string]map[string]files{
		"function": {
			"nothing":             {"main.gd": inGreet},
			"itself":              {"main.gd": inGreet + "\tgreet()\n"},
			"an unused function":  {"main.gd": inGreet + "func _on_pressed():\n\tgreet()\n"},
			"an RPC nobody sends": {"main.gd": "extends Node\n@rpc\nfunc greet():\n" + mistake},
		},
		"stays": {
			"a call":            {"main.gd": inGreet + "func _ready():\n\tgreet()\n"},
			"a string":          {"main.gd": inGreet + "var handlers = [\"greet\"]\n"},
			"a built name":      {"main.gd": inGreet + "func _ready():\n\tget_parent().call(\"gre\" + name)\n"},
			"any name":          {"main.gd": inGreet + "func _input(event):\n\tcall(event.as_text())\n"},
			"a getter":          {"main.gd": inGreet + "var a: get = greet\n"},
			"a base's call":     {"main.gd": strings.Replace(inGreet, "Node", `"base.gd"`, 1), "base.gd": running("greet()") + "func greet(): pass\n"},
			"an unread base":    {"main.gd": strings.Replace(inGreet, "Node", "SteamNode", 1)},
			"a subclass's hook": {"main.gd": strings.Replace(inGreet, "greet", "_draw", 1)},
			"a connection":      {"main.gd": inGreet, "main.tscn": sceneWith("main.gd") + "[connection signal=\"ready\" from=\".\" to=\".\" method=\"greet\"]\n"},
			"C#":                {"main.gd": inGreet, "A.cs": `node.Call("greet");`},
			"an open RPC":       {"main.gd": "extends Node\n@rpc(\"any_peer\")\nfunc greet():\n" + mistake},
			"an unseen partner": {"main.gd": "extends Node\n@rpc\nfunc greet():\n" + mistake, "link.gd": running("join()") + joining},
			"an addon":          {"addons/net/api.gd": inGreet},
		},
	})
}

func TestWhatKeepsASceneUsed(t *testing.T) {
	const holder = "[gd_scene format=3]\n[node name=\"A\" type=\"Node\"]\n"
	checkUses(t, "empty-spawn-path", nil, map[string]map[string]files{
		"scene": {"nothing": {"cave.tscn": emptySpawner}},
		"stays": {
			"a spawner's list": {
				"cave.tscn": strings.Replace(emptySpawner, "format=3", `format=3 uid="uid://cave"`, 1),
				"main.tscn": holder + "_spawnable_scenes = PackedStringArray(\"uid://cave\")\n",
			},
			"a preset": {"cave.tscn": emptySpawner, "export_presets.cfg": "[preset.0]\nexport_files=PackedStringArray(\"res://cave.tscn\")\n"},
			"a demo":   {"demos/cave.tscn": emptySpawner},
			"it hosts": {
				"cave.tscn": sceneWith("cave.gd") + "[node name=\"Spawner\" type=\"MultiplayerSpawner\" parent=\".\"]\n",
				"cave.gd":   running("Link.host()"),
			},
		},
	})
}

func TestOfflineCode(t *testing.T) {
	checkUses(t, "assert-side-effect", nil, map[string]map[string]files{
		"script": {
			"a tool":              {"bake.gd": asTool},
			"a tool that CI runs": {"bake.gd": asTool, "ci.sh": "godot -s bake.gd"},
			"a test that hosts":   {"check.gd": asTool + "func test_host():\n\tLink.host()\n"},
		},
		"stays": {
			"it hosts":            {"serve.gd": asTool + "\tLink.host()\n"},
			"it loads the server": {"serve.gd": asTool + "\tchange_scene_to_file(\"res://a.tscn\")\n", "a.tscn": sceneWith("a.gd"), "a.gd": running("Link.host()")},
		},
	})
	const lateSender = "@rpc(\"any_peer\")\nfunc greet():\n\tawait ready\n\tprint(multiplayer.get_remote_sender_id())\n"
	checkUses(t, "sender-after-await", nil, map[string]map[string]files{
		"dropped": {"a unit test": {"check.gd": "extends GutTest\n" + lateSender}},
		"stays":   {"the game": {"main.gd": "extends Node\n" + lateSender}},
	})
}

func TestAScriptThatDoesNotCompileNeedsOnlyToBeLoaded(t *testing.T) {
	const broken = "extends Node\n@rpc(\"everyone\")\nfunc greet():\n\tpass\n"
	checkUses(t, "rpc-annotation", nil, map[string]map[string]files{
		"script": {"unused": {"old.gd": broken}},
		"stays": {
			"in an unused function": {"main.gd": broken},
			"used by a test":        {"old.gd": broken, "check.gd": "extends GutTest\nvar old = load(\"res://old.gd\")\n"},
		},
	})
	checkUses(t, "syntax-error", nil, map[string]map[string]files{"stays": {"unused": {"old.gd": "func (\n"}}})
}
