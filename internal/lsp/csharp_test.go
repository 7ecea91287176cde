package lsp

import (
	"slices"
	"strings"
	"testing"
)

func TestCSharpBuffers(t *testing.T) {
	const net, part, rule = "sharp/Net.cs", "sharp/Net.Calls.cs", "rpc-arg-count"
	e := start(t, copyOf(t, demo), utf16Units, ".")
	e.write("sharp/project.godot", "config_version=5\n[autoload]\nNet=\"*res://Net.cs\"\n")
	e.write(net, `using Godot;
public partial class Net : Node
{
    int shots;
    public override void _Input(InputEvent e)
    {
        var peer = new ENetMultiplayerPeer();
        if (e.IsEcho()) peer.CreateServer(9000); else peer.CreateClient("::1", 9000);
        Multiplayer.MultiplayerPeer = peer;
    }
    [Rpc] void Fire() { }
}
`)
	e.write(part, `public partial class Net
{
    public override void _Process(double delta)
    {
        if (!Multiplayer.IsServer()) return;
        shots++;
        Rpc(nameof(Fire), 1);
    }
}
`)
	e.report("sharp", fileCreated)
	e.open(net)
	e.open(part)
	e.expect(part, rule, true)
	e.replace(net, "Fire()", "Fire(int power)")
	e.expect(part, rule, false)
	e.replace(net, "Fire(int power)", "Fire((")
	e.expect(part, rule, false)
	e.replace(net, "Fire((", "Fire()")
	e.compareWithFreshRun()

	if got := e.hints(part, 100); !strings.Contains(got, "_Process(double delta) everyone → server") {
		t.Errorf("the hints are %q", got)
	}
	if got := e.hover(part, "shots"); !strings.Contains(got, "written by: server") {
		t.Errorf("the hover is %q", got)
	}
	actions := e.actions(part, e.expect(part, rule, true).Range)
	e.apply(actions[slices.IndexFunc(actions, func(action codeAction) bool { return action.Title == "Suppress "+rule+" here" })])
	e.expect(part, rule, false)
	if !strings.Contains(e.text(part), "        // gdnetlint: ignore "+rule+"\n        Rpc(") {
		t.Errorf("the text is:\n%s", e.text(part))
	}
}
