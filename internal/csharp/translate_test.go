package csharp

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"gdnetlint/internal/cssyntax"
	"gdnetlint/parser"
)

// translateFiles takes names and sources by turns.
func translateFiles(namesAndSources ...string) []*Class {
	var files []*File
	for i := 0; i < len(namesAndSources); i += 2 {
		source := namesAndSources[i+1]
		files = append(files, &File{Res: "res://" + namesAndSources[i], Source: source, Syntax: cssyntax.Parse(source)})
	}
	return Translate(files)
}

const ship = `using Godot; using System.Collections.Generic;
enum Mode { Idle, Run = 4, Jump }
struct Sample { public Vector3 Position; }
partial class Ship : CharacterBody3D {
	void Tested(Node3D other, Sample sample, long id, Mode mode) { %s }
	[Signal] public delegate void SankEventHandler(int by);
	public event System.Action Docked;
	public static Ship Instance { get; private set; }
	Dictionary<long, Ship> crew = new();
	Vector3 rotation;
	void Fire(int power) { }
	void Show(int seconds) { }
	Dock Dock;
}
partial class Sole<T> : Node { public static T Only; }
partial class Dock : Sole<Dock> { void Moor() { } }`

var statements = map[string]string{
	`Dock.Only.Rpc(Dock.MethodName.Moor);`:                                        `(Dock.Only as Dock).rpc('Moor')`,
	`other.Position = sample.Position;`:                                           `other.position = sample.Position`,
	`var velocity = Velocity; Velocity = velocity;`:                               `var velocity = velocity; self.velocity = velocity`,
	`Rotation = rotation;`:                                                        `super.rotation = rotation`,
	`Fire(System.Array.Empty<int>().Length);`:                                     `Fire([].size())`,
	`GetParentOrNull<Ship>().Fire(1);`:                                            `(get_parent() as Ship.cs).Fire(1)`,
	`other?.GetParent().QueueFree();`:                                             `if (other != null) {other.get_parent().queue_free()}`,
	`new System.Net.Sockets.TcpClient().Client.Fire();`:                           `?.Client.Client.Fire()`,
	`await Task.CompletedTask; await Task.Run(Show);`:                             `?; await WorkerThreadPool.add_task(Show)`,
	`Show(); Show(1);`:                                                            `show(); Show(1)`,
	`Ship.Instance.crew[id].GlobalPosition = Vector3.Zero;`:                       `Ship.cs.Instance.crew[id].global_position = Vector3.ZERO`,
	`Rpc(nameof(Fire), 1); RpcId(id, MethodName.Fire, 2);`:                        `rpc('Fire', 1); rpc_id(id, 'Fire', 2)`,
	`other.Rpc("fire", new Variant[] { 1, 2 });`:                                  `other.rpc('fire', 1, 2)`,
	`CallDeferred(Node.MethodName.AddChild, other);`:                              `call_deferred('add_child', other)`,
	`GetNode<Ship>($"Ships/{id}").Fire((int)id);`:                                 `(get_node(('Ships/' + str(id))) as Ship.cs).Fire(id)`,
	`SetMultiplayerAuthority(int.Parse(Name));`:                                   `set_multiplayer_authority(int(name))`,
	`Multiplayer.PeerConnected += p => Fire(1);`:                                  `multiplayer.peer_connected.connect(func {Fire(1)})`,
	`Sank -= Fire; EmitSignalSank(1); Docked?.Invoke();`:                          `Sank.disconnect(Fire); Sank.emit(1); Docked.emit()`,
	`await ToSignal(GetTree(), SceneTree.SignalName.ProcessFrame);`:               `await get_tree().process_frame`,
	`if (other is not Ship s) return; s.Fire(1);`:                                 `var s = other; if not other is Ship.cs {return}; s.Fire(1)`,
	`if (crew.TryGetValue(id, out var s)) s.QueueFree();`:                         `var s = crew[id]; if crew.has(id) {s.queue_free()}`,
	`crew.Add(id, this); crew.Remove(id);`:                                        `crew[id] = self; crew.erase(id)`,
	`foreach (var pair in crew) pair.Value.Fire(crew.Count);`:                     `for pair in crew {crew[pair].Fire(crew.size())}`,
	`for (int i = 0; i < 3; i++) Fire(i);`:                                        `for i in range(0, 3) {Fire(i)}`,
	`var t = new Timer { OneShot = true };`:                                       `var t = Timer.new(); t.one_shot = true`,
	`var t = new System.Timers.Timer(); t.Start();`:                               `var t = ?; t.Start()`,
	`ProcessMode = ProcessModeEnum.Disabled;`:                                     `process_mode = CharacterBody3D.PROCESS_MODE_DISABLED`,
	`if (Rpc("Fire") != Error.Ok) throw null;`:                                    `if (rpc('Fire') != OK) {push_error(null); return}`,
	`Fire(mode switch { Mode.Jump => 1, _ => 2 });`:                               `Fire((1 if (mode == 5) else 2))`,
	"\n#if GODOT_SERVER\nFire(1);\n#endif\n":                                      `if OS.has_feature('dedicated_server') {Fire(1)}`,
	`switch (id) { default: break; case 1: if (Visible) break; Fire(1); break; }`: `match id {1 {if visible {pass} else {Fire(1)}}; _ {}}`,
}

func TestStatements(t *testing.T) {
	for source, want := range statements {
		classes := translateFiles("Ship.cs", fmt.Sprintf(ship, source))
		if got := show(classes[1].Syntax.Class.Members[0].(*parser.Func).Body); got != "{"+want+"}" {
			t.Errorf("%s\n got %s\nwant {%s}", source, got, want)
		}
	}
}

func TestPartsAndPaths(t *testing.T) {
	const part, main = "partial class Zone { void Send() { Rpc(nameof(Hit)); } }", "partial class Zone : Godot.Node { void Hit() { } class Cell { } } class Helper { }"
	classes := translateFiles("Zone.Send.cs", part, "Zone.cs", main)
	var paths []string
	for _, class := range classes {
		paths = append(paths, class.Res)
	}
	if got := strings.Join(paths, " "); got != "res://Zone.cs res://Zone.cs::Cell res://Zone.cs::Helper" {
		t.Fatalf("got %s", got)
	}
	send := classes[0].Syntax.Class.Members[1].(*parser.Func)
	if text := (main + PartSeparator + part)[send.Name.Start:send.Name.End]; text != "Send" || show(send.Body) != "{rpc('Hit')}" {
		t.Errorf("got %s %s", text, show(send.Body))
	}
}

func FuzzTranslate(f *testing.F) {
	for source := range statements {
		f.Add(fmt.Sprintf(ship, source))
	}
	current, err := os.ReadFile("../cssyntax/testdata/current.cs")
	if err != nil {
		f.Fatal(err)
	}
	for end := len(current); end > 0; end -= 61 {
		f.Add(string(current[:end]))
	}
	f.Fuzz(func(t *testing.T, source string) {
		for _, class := range translateFiles("Ship.cs", source) {
			seen := map[parser.Node]bool{}
			parser.Walk(class.Syntax.Class, func(node parser.Node) bool {
				if span := node.Range(); span.Start < 0 || span.Start > span.End || span.End > len(source) {
					t.Fatalf("%s has the span %v in %d bytes", show(node), span, len(source))
				}
				if _, isType := node.(*parser.Type); seen[node] && !isType {
					t.Fatalf("%s is in two places", show(node))
				}
				seen[node] = true
				return true
			})
		}
	})
}
