//go:build unix

package bench

import "testing"

const unitInGDScript = `class_name Unit{n} extends CharacterBody3D

signal hurt(amount: int)

@export var speed: float = 4.0
var health: int = 100
var seen: Dictionary[int, Vector3] = {}
var leader: Unit{prev}

func _ready() -> void:
	hurt.connect(on_hurt)
	multiplayer.peer_disconnected.connect(func(id: int): seen.erase(id))

func _physics_process(delta: float) -> void:
	if not is_multiplayer_authority():
		return
	var heading := Input.get_vector("left", "right", "up", "down")
	velocity = Vector3(heading.x, 0, heading.y) * speed * delta
	for child in get_children():
		if child is Node3D and child.visible:
			child.position = leader.position
	move_and_slide()

func on_hurt(amount: int) -> void:
	rpc_id(1, "report{n}", amount, position)

@rpc("any_peer", "call_local")
func report{n}(amount: int, at: Vector3) -> void:
	var sender := multiplayer.get_remote_sender_id()
	if sender != get_multiplayer_authority():
		return
	seen[sender] = at
	health -= amount
	get_node("Label").text = "Health: " + str(health)
`

const unitInCSharp = `using Godot;
using System.Collections.Generic;

public partial class Unit{n} : CharacterBody3D
{
	[Signal] public delegate void HurtEventHandler(int amount);

	[Export] public float Speed = 4.0f;
	int health = 100;
	Dictionary<long, Vector3> seen = new();
	Unit{prev} leader;

	public override void _Ready()
	{
		Hurt += OnHurt;
		Multiplayer.PeerDisconnected += id => seen.Remove(id);
	}

	public override void _PhysicsProcess(double delta)
	{
		if (!IsMultiplayerAuthority())
			return;
		var heading = Input.GetVector("left", "right", "up", "down");
		Velocity = new Vector3(heading.X, 0, heading.Y) * Speed * (float)delta;
		foreach (var child in GetChildren())
			if (child is Node3D body && body.Visible)
				body.Position = leader.Position;
		MoveAndSlide();
	}

	void OnHurt(int amount) => RpcId(1, MethodName.Report{n}, amount, Position);

	[Rpc(MultiplayerApi.RpcMode.AnyPeer, CallLocal = true)]
	void Report{n}(int amount, Vector3 at)
	{
		var sender = Multiplayer.GetRemoteSenderId();
		if (sender != GetMultiplayerAuthority())
			return;
		seen[sender] = at;
		health -= amount;
		GetNode<Label>("Label").Text = $"Health: {health}";
	}
}
`

// BenchmarkCSharp checks one game in both languages, and compares what a byte of each costs above a one-script project.
func BenchmarkCSharp(b *testing.B) {
	const scripts = 1000
	check, tiny := build(b), oneScript().write(b)
	inLanguage := func(extension, unit string) (dir string, bytes float64) {
		files := game{"project.godot": "config_version=5\n", "lobby.gd": lobbyScript}
		for n := 1; n <= scripts; n++ {
			files[numbered(n, "Unit{n}"+extension)] = numbered(n, unit)
			bytes += float64(len(numbered(n, unit)))
		}
		return files.write(b), bytes
	}
	gdDir, gdBytes := inLanguage(".gd", unitInGDScript)
	csDir, csBytes := inLanguage(".cs", unitInCSharp)
	var base, gd, cs []cost
	for b.Loop() {
		base, gd, cs = append(base, run(b, tiny, check...)), append(gd, run(b, gdDir, check...)), append(cs, run(b, csDir, check...))
	}
	least, inGD, inCS := median(base), median(gd), median(cs)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(inCS.wall, "csharp-ms")
	b.ReportMetric((inCS.wall-least.wall)/csBytes/((inGD.wall-least.wall)/gdBytes), "time-per-byte-ratio")
	b.ReportMetric((inCS.memory-least.memory)/csBytes/((inGD.memory-least.memory)/gdBytes), "memory-per-byte-ratio")
}
