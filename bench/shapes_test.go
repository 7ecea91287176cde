//go:build unix

package bench

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// game is the text of a project's files, by path.
type game map[string]string

// write puts the files in a new folder, and returns it.
func (g game) write(b *testing.B) string {
	b.Helper()
	dir := b.TempDir()
	for name, text := range g {
		name = filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644)); err != nil {
			b.Fatal(err)
		}
	}
	return dir
}

func oneScript() game {
	return game{"project.godot": "config_version=5\n", "net.gd": "extends Node\n\n@rpc\nfunc ping():\n\tping.rpc()\n"}
}

// repeat fills in a template for 1 to count, with the number for {n} and the one before it for {prev}.
func repeat(count int, template string) string {
	var text strings.Builder
	for n := 1; n <= count; n++ {
		text.WriteString(numbered(n, template))
	}
	return text.String()
}

func numbered(n int, template string) string {
	return strings.NewReplacer("{n}", strconv.Itoa(n), "{prev}", strconv.Itoa(n-1)).Replace(template)
}

const lobbyScript = `extends Node
func _ready():
	var peer = ENetMultiplayerPeer.new()
	if "--server" in OS.get_cmdline_args():
		peer.create_server(7000)
		multiplayer.peer_connected.connect(add_player)
	else:
		peer.create_client("localhost", 7000)
	multiplayer.multiplayer_peer = peer
func add_player(id):
	var player = preload("res://player.tscn").instantiate()
	player.name = str(id)
	$Players.add_child(player, true)
`

const lobbyScene = `[gd_scene format=3]
[ext_resource type="Script" path="res://lobby.gd" id="1"]
[node name="Lobby" type="Node"]
script = ExtResource("1")
[node name="Players" type="Node" parent="."]
[node name="Spawner" type="MultiplayerSpawner" parent="."]
_spawnable_scenes = PackedStringArray("res://player.tscn")
spawn_path = NodePath("../Players")
`

const playerScript = `extends Node2D
var health = 100
func _enter_tree():
	set_multiplayer_authority(name.to_int())
@rpc("any_peer", "call_local")
func hurt(amount):
	health -= amount
func _process(delta):
	if is_multiplayer_authority() and Input.is_action_pressed("fire"):
		position.x += delta
		hurt.rpc(1)
`

// playerScene has a script and a synchronizer, and the given resources and nodes besides.
func playerScene(resources, nodes string) string {
	return `[gd_scene format=3]
[ext_resource type="Script" path="res://player.gd" id="1"]
` + resources + `[sub_resource type="SceneReplicationConfig" id="config"]
properties/0/path = NodePath(".:position")
properties/0/spawn = true
properties/0/replication_mode = 1
[node name="Player" type="Node2D"]
script = ExtResource("1")
[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("config")
` + nodes
}

// lobby is a game that hosts, joins and spawns a player, whose script ends with code.
func lobby(code string) game {
	return game{
		"project.godot": "config_version=5\n[application]\nrun/main_scene=\"res://lobby.tscn\"\n",
		"lobby.gd":      lobbyScript,
		"lobby.tscn":    lobbyScene,
		"player.gd":     playerScript + code,
		"player.tscn":   playerScene("", ""),
	}
}

const exchange = `var score_{n} = 0
signal changed_{n}(value)
@rpc("any_peer")
func ask_{n}(value: int):
	if not multiplayer.is_server():
		return
	score_{n} = value
	tell_{n}.rpc_id(multiplayer.get_remote_sender_id(), value)
@rpc
func tell_{n}(value: int):
	health = value
	changed_{n}.emit(value)
func press_{n}():
	changed_{n}.connect(hurt)
	ask_{n}.rpc_id(1, score_{n})
`

func hugeScript(exchanges int) game {
	return lobby(repeat(exchanges, exchange) + "func _input(event):\n" + repeat(exchanges, "\tpress_{n}()\n"))
}

func hugeFunction(steps int) game {
	return lobby("func _input(event):\n\tact.rpc_id(1, 5)\n@rpc(\"any_peer\")\nfunc act(local_0):\n\tvar sender = multiplayer.get_remote_sender_id()\n" +
		repeat(steps, `	var local_{n} = local_{prev} + 1
	if local_{n} > health:
		hurt.rpc_id(sender, local_{n})
	elif multiplayer.is_server():
		health = local_{n}
		hurt.rpc({n})
	else:
		await get_tree().process_frame
`))
}

// manyGuards has a send behind each of a long row of early returns.
func manyGuards(guards int) game {
	return lobby("func _input(event):\n\tact.rpc_id(1, 5)\n@rpc(\"any_peer\")\nfunc act(value):\n" +
		repeat(guards, "\tif value == {n}:\n\t\treturn\n\thealth = value\n\thurt.rpc(value)\n"))
}

// manySubclasses gives one base class many heirs with the same names in them, each spawned from a scene of its own.
func manySubclasses(count int) game {
	g := lobby("signal hit(amount)\nfunc attack(target):\n\tpass\n")
	g["player.gd"] = "class_name Player\n" + g["player.gd"]
	for n := 1; n <= count; n++ {
		g[numbered(n, "hero_{n}.gd")] = `extends Player
func _ready():
	hit.connect(on_hit)
func _input(event):
	attack(self)
func attack(target: Player):
	super(target)
	hit.emit(1)
	target.hurt.rpc(1)
	ask.rpc_id(1, 2)
func on_hit(amount):
	health -= amount
@rpc("any_peer")
func ask(amount):
	on_hit(amount)
`
		g[numbered(n, "hero_{n}.tscn")] = strings.Replace(playerScene("", ""), "player.gd", numbered(n, "hero_{n}.gd"), 1)
		g["lobby.gd"] += numbered(n, `func add_hero_{n}(id):
	var hero = preload("res://hero_{n}.tscn").instantiate()
	hero.name = str(id)
	$Players.add_child(hero, true)
`)
	}
	return g
}

func deepInheritance(depth int) game {
	g := lobby("")
	g["level_0.gd"] = "class_name Level0\n" + playerScript
	for n := 1; n <= depth; n++ {
		g[numbered(n, "level_{n}.gd")] = numbered(n, "class_name Level{n}\nextends Level{prev}\n"+exchange+"func _input(event):\n\tsuper(event)\n\tpress_{n}()\n")
	}
	g["player.gd"] = numbered(depth, "extends Level{n}\n")
	return g
}

// denseCalls has each function call ten others, so that nearly all lie on one cycle.
func denseCalls(functions int) game {
	var code strings.Builder
	for n := range functions {
		if n%10 == 0 {
			code.WriteString("@rpc(\"any_peer\")\n")
		}
		fmt.Fprintf(&code, "func step_%d(value):\n\thealth = value\n\tif multiplayer.is_server():\n\t\thurt.rpc(value)\n\t\tstep_%d.rpc(value)\n", n, n/10*10)
		for call := 1; call <= 10; call++ {
			fmt.Fprintf(&code, "\tif value > %d:\n\t\tvalue = step_%d(value)\n", call, (n*call+call*call)%functions)
		}
		code.WriteString("\treturn value\n")
	}
	return lobby(code.String() + "func _input(event):\n\tstep_1(1)\n")
}

// nestedScenes instances each scene twice in the next, so that the whole tree has over 2^depth nodes.
func nestedScenes(depth int) game {
	g := lobby("")
	g["part_0.tscn"] = playerScene("", "")
	for n := 1; n <= depth; n++ {
		g[numbered(n, "part_{n}.gd")] = playerScript + numbered(n, exchange+`func _input(event):
	press_{n}()
	$Left.hurt.rpc(1)
	if multiplayer.is_server():
		$Right.add_child(preload("res://part_{prev}.tscn").instantiate(), true)
`)
		g[numbered(n, "part_{n}.tscn")] = strings.Replace(numbered(n, playerScene(
			"[ext_resource type=\"PackedScene\" path=\"res://part_{prev}.tscn\" id=\"2\"]\n",
			`[node name="Left" parent="." instance=ExtResource("2")]
[node name="Right" parent="." instance=ExtResource("2")]
[node name="Spawner" type="MultiplayerSpawner" parent="."]
_spawnable_scenes = PackedStringArray("res://part_{prev}.tscn")
spawn_path = NodePath("../Right")
`)), "player.gd", numbered(n, "part_{n}.gd"), 1)
	}
	g["player.tscn"] = g[numbered(depth, "part_{n}.tscn")]
	g["lobby.tscn"] = strings.Replace(lobbyScene, "[node", "[ext_resource type=\"PackedScene\" path=\"res://player.tscn\" id=\"2\"]\n[node", 1) +
		"[node name=\"World\" parent=\".\" instance=ExtResource(\"2\")]\n"
	return g
}

func manyNodes(units int) game {
	g := lobby("func _input(event):\n" + repeat(units, "\t%Unit{n}.hurt.rpc(1)\n"))
	g["unit.gd"] = playerScript
	g["player.tscn"] = playerScene("[ext_resource type=\"Script\" path=\"res://unit.gd\" id=\"2\"]\n", repeat(units, `[node name="Unit{n}" type="Node2D" parent="."]
unique_name_in_owner = true
script = ExtResource("2")
[node name="Sync" type="MultiplayerSynchronizer" parent="Unit{n}"]
replication_config = SubResource("config")
`))
	return g
}

func meshScene(megabytes int) game {
	g := lobby("")
	mesh := "[sub_resource type=\"ArrayMesh\" id=\"mesh_{n}\"]\n_surfaces = [{\n\"vertex_data\": PackedByteArray(" + strings.Repeat("128, ", 200_000) + "0)\n}]\n"
	g["player.tscn"] = playerScene(repeat(megabytes, mesh), repeat(megabytes, "[node name=\"Mesh{n}\" type=\"MeshInstance3D\" parent=\".\"]\nmesh = SubResource(\"mesh_{n}\")\n"))
	return g
}

// copiesOf makes one project of several copies of another, each with its own folder, global names and uids.
func copiesOf(b *testing.B, fsys fs.FS, copies int) game {
	b.Helper()
	original := sourcesOf(b, fsys)
	settings := original["project.godot"]
	delete(original, "project.godot")
	autoloads := strings.Join(regexp.MustCompile(`(?m)^\w+="\*(res|uid)://.*\n`).FindAllString(settings, -1), "")
	global := map[string]bool{}
	declaration := regexp.MustCompile(`\bclass_name (\w+)`)
	for _, text := range original {
		if match := declaration.FindStringSubmatch(text); match != nil {
			global[match[1]] = true
		}
	}
	for line := range strings.Lines(autoloads) {
		name, _, _ := strings.Cut(line, "=")
		global[name] = true
	}
	token := regexp.MustCompile(`res://|uid://\w+|\w+(\.(gd|tscn|tres)\b)?`)
	rename := func(n int, text string) string {
		return token.ReplaceAllStringFunc(text, func(word string) string {
			switch {
			case word == "res://":
				return numbered(n, "res://copy_{n}/")
			case global[word], strings.HasPrefix(word, "uid://"):
				return word + "x" + strconv.Itoa(n)
			}
			return word
		})
	}
	g := game{"project.godot": rename(1, settings) + "\n[autoload]\n"}
	for n := 1; n <= copies; n++ {
		for name, text := range original {
			g[numbered(n, "copy_{n}/")+name] = rename(n, text)
		}
		if n > 1 {
			g["project.godot"] += rename(n, autoloads)
		}
	}
	return g
}

func sourcesOf(b *testing.B, fsys fs.FS) game {
	b.Helper()
	sources := game{}
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		switch path.Ext(name) {
		case ".gd", ".tscn", ".tres", ".uid", ".godot":
			data, err := fs.ReadFile(fsys, name)
			sources[name] = string(data)
			return err
		}
		return nil
	})
	if err != nil {
		b.Fatal(err)
	}
	return sources
}

// signalBus is scripts that all handle one autoload's signal, and emit it from an RPC. handler is the rest of each script's handler.
func signalBus(handler string) func(count int) game {
	return func(count int) game {
		files := game{
			"project.godot":  "config_version=5\n[autoload]\nNet=\"*res://net.gd\"\n",
			"gdnetlint.toml": "profile = \"competitive\"\n",
			"net.gd": `extends Node
signal changed(value)
func _unhandled_input(event):
	var peer = ENetMultiplayerPeer.new()
	if event.is_action_pressed("host") and peer.create_server(7000) == OK:
		multiplayer.multiplayer_peer = peer
	elif event.is_action_pressed("join") and peer.create_client("localhost", 7000) == OK:
		multiplayer.multiplayer_peer = peer
`,
		}
		for n := range count {
			files[numbered(n, "listener{n}.gd")] = `extends Node
var shown
func _ready():
	Net.changed.connect(show_value)
@rpc("any_peer")
func tell(value):
	Net.changed.emit(value)
func show_value(value):
` + handler
		}
		return files
	}
}
