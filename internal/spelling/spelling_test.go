package spelling_test

import (
	"cmp"
	"strings"
	"testing"
	"testing/fstest"

	"gdnetlint/internal/lint"
	"gdnetlint/internal/project"
	"gdnetlint/internal/spelling"
)

func TestCSharp(t *testing.T) {
	for code, want := range map[string]string{
		`@rpc`:                              "[Rpc]",
		`@rpc("call_local", "any_peer", 2)`: "[Rpc(MultiplayerApi.RpcMode.AnyPeer, CallLocal = true, TransferChannel = 2)]",
		`Fire.rpc_id(1, ...)`:               "RpcId(1, MethodName.Fire, ...)",
		`Fire.rpc()`:                        "Rpc(MethodName.Fire)",
		`if not is_multiplayer_authority(): return`:   "if (!IsMultiplayerAuthority()) return;",
		`multiplayer.peer_connected.connect(Greet)`:   "Multiplayer.PeerConnected += Greet",
		`await multiplayer.connected_to_server`:       "await ToSignal(Multiplayer, MultiplayerApi.SignalName.ConnectedToServer)",
		`set_multiplayer_authority(name.to_int())`:    "SetMultiplayerAuthority(int.Parse(Name))",
		`OfflineMultiplayerPeer.new()`:                "new OfflineMultiplayerPeer()",
		`TLSOptions.client()`:                         "TlsOptions.Client()",
		`OS.has_feature("dedicated_server")`:          `OS.HasFeature("dedicated_server")`,
		`_physics_process get_camera_3d bytes_to_var`: "_PhysicsProcess GetCamera3D GD.BytesToVar",
		`Array[String]`:                               "Array<string>",
		`host_plays = false`:                          "host_plays = false",
	} {
		if got := spelling.CSharp(code); got != want || spelling.CSharp(got) != got {
			t.Errorf("%s becomes %s and then %s, want %s", code, got, spelling.CSharp(got), want)
		}
	}
}

func TestTextKeepsWhatIsTheUsers(t *testing.T) {
	const source = "using Godot;\npublic partial class Ship : Node2D {\n\tint scale;\n\tvoid Turn(float rotation) { Rotation = rotation; }\n\tvoid Dock(Node2D owner) { Look(owner.skew); }\n}\n"
	game := lint.Load(lint.Options{WorkDir: "game", Paths: []string{"game"}, FS: fstest.MapFS{
		"game/project.godot": {Data: []byte("config_version=5\n")},
		"game/Ship.cs":       {Data: []byte(source)},
		"game/ship.tscn":     {Data: []byte("[gd_scene format=3]\n[node name=\"text\" type=\"Node\"]\n")},
	}}).Checked[0]
	start := strings.Index(source, "Rotation =")
	inTurn := spelling.At(game.Program, project.Location{File: game.Scripts[0].File, Start: start, End: start + 1})
	inScene := spelling.At(game.Program, project.Location{File: game.Scenes[0].File})
	inGDScript := spelling.At(game.Program, project.Location{File: &project.File{Path: "game/a.gd"}})
	for _, test := range []struct {
		speller    spelling.Speller
		text, want string
	}{
		{inTurn, "`position` changes in `_ready`", "`Position` changes in `_Ready`"},
		{inTurn, "`rotation`, `scale`, `text`, `owner.skew`, and `owner` of `Dock`", ""},
		{inTurn, "`.:position`, `arm/name`, `name.tscn`, `application/run/max_fps`, `--max-fps`, `@Node@2`", ""},
		{inTurn, "write `position` for `Position`", ""},
		{inTurn, "this runs in `_init`", "this runs in the constructor"},
		{inScene, "`position` needs a `root_path`", "`position` needs a `RootPath`"},
		{inGDScript, "add `@rpc` to `_ready`", ""},
	} {
		if got := test.speller.Text(test.text); got != cmp.Or(test.want, test.text) {
			t.Errorf("%s becomes %s", test.text, got)
		}
	}
	if got := inTurn.Template("set `rotation` of `%s`"); got != "set `Rotation` of `%s`" {
		t.Errorf("a format becomes %s", got)
	}
}
