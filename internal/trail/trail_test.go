package trail

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"gdnetlint/internal/lint"
	"gdnetlint/internal/model"
)

// base ends in the main scene's script, so that a test goes on from there.
const base = `-- project.godot --
config_version=5
[application]
run/main_scene="res://main.tscn"
[input]
jump={}
wave={}
-- main.tscn --
[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="1"]
[node name="Main" type="Control"]
script = ExtResource("1")
[node name="Button" type="Button" parent="."]
-- main.gd --
extends Control
func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	peer.create_server(7000)
	multiplayer.multiplayer_peer = peer
func join() -> void:
	var peer := ENetMultiplayerPeer.new()
	peer.create_client("127.0.0.1", 7000)
	multiplayer.multiplayer_peer = peer
`

func load(t *testing.T, archive string) *model.Game {
	t.Helper()
	fsys, err := txtar.FS(txtar.Parse([]byte(archive)))
	if err != nil {
		t.Fatal(err)
	}
	game := lint.Load(lint.Options{FS: fsys, WorkDir: ".", Paths: []string{"."}}).Checked[0]
	for _, script := range game.Scripts {
		if len(script.Syntax.Errors) > 0 {
			t.Fatalf("%s: %v", script.Res, script.Syntax.Errors)
		}
	}
	return game
}

var goalNames = strings.Fields("serves joins towards-serving towards-joining sends changes-scene leaves quits outside")

// Each function's line says what it leads to, after "# leads:".
func TestGoals(t *testing.T) {
	game := load(t, base+`signal join_asked
func _ready() -> void:
	join_asked.connect(join)
	$Button.pressed.connect(func() -> void: host()) # leads: serves
func through_helper() -> void: # leads: serves
	helper()
func helper() -> void: host() # leads: serves
func through_signal() -> void: join_asked.emit() # leads: joins
func deferred() -> void: join.call_deferred() # leads: joins
func either(hosting: bool) -> void: # leads: serves joins
	if hosting: host()
	else: join()
func open_lobby() -> void: get_tree().change_scene_to_file("res://lobby.tscn") # leads: towards-joining changes-scene
func open_world() -> void: get_tree().change_scene_to_file("res://world.tscn") # leads: serves changes-scene
func say() -> void: hear.rpc() # leads: sends
@rpc("any_peer")
func hear() -> void: get_tree().quit() # leads: quits
func hang_up() -> void: multiplayer.multiplayer_peer.close() # leads: leaves
func let_go() -> void: multiplayer.multiplayer_peer = null # leads: leaves
func browse() -> void: OS.shell_open("https://example.com") # leads: outside
func forward_port() -> void: UPNP.new().discover() # leads:
func idle() -> void: print("hello") # leads:
-- lobby.tscn --
[gd_scene format=3]
[ext_resource type="Script" path="res://lobby.gd" id="1"]
[node name="Lobby" type="Control"]
script = ExtResource("1")
[node name="Join" type="Button" parent="."]
[connection signal="pressed" from="Join" to="." method="_on_join"]
-- lobby.gd --
extends Control
func _on_join() -> void: # leads: joins
	var peer := ENetMultiplayerPeer.new()
	peer.create_client("127.0.0.1", 7000)
	multiplayer.multiplayer_peer = peer
-- world.tscn --
[gd_scene format=3]
[ext_resource type="Script" path="res://world.gd" id="1"]
[node name="World" type="Node"]
script = ExtResource("1")
-- world.gd --
extends Node
func _ready() -> void: # leads: serves
	var peer := ENetMultiplayerPeer.new()
	peer.create_server(7000)
	multiplayer.multiplayer_peer = peer
`)
	way, checked := Follow(game), 0
	for _, fn := range game.Funcs {
		if fn.Syntax == nil {
			continue
		}
		line := fn.At().File.Line(fn.At().Line()).Text()
		if _, want, marked := strings.Cut(line, "# leads:"); marked {
			checked++
			var got []string
			for bit, name := range goalNames {
				if way.Goals(fn)&(1<<bit) != 0 {
					got = append(got, name)
				}
			}
			if !slices.Equal(got, strings.Fields(want)) {
				t.Errorf("%s: got %q", line, got)
			}
		}
	}
	if checked != 17 || len(way.Elsewhere) != 2 {
		t.Errorf("checked %d functions, and found %d calls that go elsewhere", checked, len(way.Elsewhere))
	}
}

func TestCues(t *testing.T) {
	const ready = "func _ready() -> void:\n\t"
	words := strings.Fields
	server := Cues{Arguments: words("--server")}
	for name, c := range map[string]struct {
		code           string
		server, client Cues
	}{
		"none":        {code: ready + "host()"},
		"a button":    {code: ready + "$Button.pressed.connect(host)", server: Cues{ByControl: true}},
		"an argument": {code: ready + "if \"--server\" in OS.get_cmdline_args(): host()\n\telse: join()", server: server},
		"negated":     {code: ready + "if not OS.get_cmdline_user_args().has(\"--server\"): return\n\thost()", server: server},
		"in a loop":   {code: ready + "for given in OS.get_cmdline_args():\n\t\tif given == \"--server\": host()", server: server},
		"a constant":  {code: "const FLAG := \"--server\"\n" + ready + "if FLAG in OS.get_cmdline_args(): host()", server: server},
		"a flag":      {code: "var serving: bool = \"--server\" in OS.get_cmdline_args()\n" + ready + "if serving: host()", server: server},
		"a flag that a test sets": {
			code:   ready + "var serving := false\n\tif \"--server\" in OS.get_cmdline_args(): serving = true\n\tif serving: host()",
			server: server,
		},
		"a predicate": {code: "func serves() -> bool: return \"--server\" in OS.get_cmdline_args()\n" + ready + "if serves(): host()", server: server},
		"a match": {
			code:   ready + "match OS.get_cmdline_args()[0]:\n\t\t\"--server\": host()\n\t\t\"client\": join()",
			server: server, client: Cues{Arguments: words("client --client")},
		},
		"text that is no argument": {code: ready + "if name == \"--server\": host()"},
		"a feature":                {code: ready + "if OS.has_feature(\"dedicated_server\"): host()", server: Cues{Features: words("dedicated_server")}},
		"a feature of the engine":  {code: ready + "if OS.has_feature(\"editor\"): host()"},
		"headless": {
			code: ready + "if DisplayServer.get_name() != \"headless\": join()\n\telse: host()", server: Cues{Arguments: words("--headless"), Headless: true},
		},
		"a key and an action": {
			code:   "func _input(event: InputEvent) -> void:\n\tif event.keycode == KEY_H: host()\n\telif event.is_action_pressed(\"join\"): join()",
			server: Cues{Inputs: words("KEY_H")}, client: Cues{Inputs: words("join")},
		},
	} {
		t.Run(name, func(t *testing.T) {
			way := Follow(load(t, base+c.code))
			if got, want := fmt.Sprintf("%+v %+v", way.Server, way.Client), fmt.Sprintf("%+v %+v", c.server, c.client); got != want {
				t.Errorf("got %s\nwant %s", got, want)
			}
		})
	}
}

func TestInputs(t *testing.T) {
	const process = "func _process(_delta: float) -> void:\n\t"
	for name, c := range map[string]struct{ code, want string }{
		"actions and keys":   {process + "print(Input.get_axis(\"left\", \"right\"), Input.is_action_pressed(\"jump\"), Input.is_key_pressed(KEY_E))", "left right jump KEY_E"},
		"chosen at run time": {process + "print(Input.is_action_pressed(get_meta(\"action\")))", "jump wave"},
		"less those that end the game": {
			process + "if Input.is_action_pressed(\"jump\"): print(1)\n\tif Input.is_action_pressed(\"ui_cancel\"): get_tree().quit()\n" +
				"\tif Input.is_key_pressed(KEY_Q): leave()\nfunc leave() -> void: multiplayer.multiplayer_peer.close()", "jump",
		},
		"less an addon's": {"-- addons/console/console.gd --\nextends Node\n" + process + "print(Input.is_action_pressed(\"console\"), KEY_F1)", ""},
	} {
		t.Run(name, func(t *testing.T) {
			if got := strings.Join(Follow(load(t, base+c.code)).Inputs, " "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
