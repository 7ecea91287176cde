package console

import (
	"slices"
	"strings"
	"testing"
)

func TestCSharpFrames(t *testing.T) {
	const glue = "/root/godot/modules/mono/glue/GodotSharp/GodotSharp/Core/"
	for _, test := range []struct {
		printed, kind string
		frames        []Frame
	}{
		{`ERROR: System.FormatException: The input string 'Player' was not in a correct format.
   at System.Int32.Parse(String s)
   at Game.Player._EnterTree() in C:\My Games\Arena\Player.cs:line 12
   at Godot.Node.InvokeGodotClassMethod(godot_string_name& method) in ` + glue + `Node.cs:line 2100
   at Lobby.<Join>d__4.MoveNext() in /src/arena/Lobby.cs:line 30
   at: void Godot.NativeInterop.ExceptionUtils.LogException(System.Exception) (` + glue + `NativeInterop/ExceptionUtils.cs:113)`,
			ScriptError, []Frame{{"Player.cs", 12, "_EnterTree"}, {"Lobby.cs", 30, "Join"}}},
		{`ERROR: RPC 'Buy' on yourself is not allowed by selected mode.
   at: rpcp (modules/multiplayer/scene_rpc_interface.cpp:500)
   C# backtrace (most recent call first):
       [0] Godot.Error Godot.Node.RpcId(long, Godot.StringName, Godot.Variant[]) (` + glue + `Node.cs:1900)
       [1] void Shop.Ask(int) (/src/arena/Shop.cs:8)`,
			Error, []Frame{{"Shop.cs", 8, "Ask"}}},
		{`E 0:00:01:0234   Player.cs:12 @ void Player._EnterTree(): System.FormatException: Bad input.
  <C# Error>     System.FormatException
  <Stack Trace>  Player.cs:12 @ void Player._EnterTree()`,
			ScriptError, []Frame{{"Player.cs", 12, "_EnterTree"}}},
	} {
		log := NewLog("host")
		for line := range strings.Lines(test.printed) {
			log.Line(line)
		}
		if got := log.Messages(); len(got) != 1 || got[0].Kind != test.kind || !slices.Equal(got[0].Frames, test.frames) || strings.Contains(got[0].Text, ".cs") {
			t.Errorf("%s\nis read as %+v", test.printed, got)
		}
	}
}
