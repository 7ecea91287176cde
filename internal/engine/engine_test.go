package engine

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestClasses(t *testing.T) {
	for claim, holds := range map[string]bool{
		"Node is a class":                   IsClass("Node"),
		"Vector3 is no class":               !IsClass("Vector3"),
		"the empty name is no class":        !IsClass(""),
		"Input is a singleton":              IsSingleton("Input"),
		"Node is no singleton":              !IsSingleton("Node"),
		"Node2D extends CanvasItem":         Parent("Node2D") == "CanvasItem",
		"Object has no parent":              Parent("Object") == "",
		"an unknown class has no parent":    Parent("Player") == "",
		"Area3D inherits Object":            Inherits("Area3D", "Object"),
		"Node inherits itself":              Inherits("Node", "Node"),
		"Node does not inherit Node3D":      !Inherits("Node", "Node3D"),
		"Node does not inherit a blank":     !Inherits("Node", ""),
		"int is a built-in type":            IsVariantType("int"),
		"Object and Variant are not":        !IsVariantType("Object") && !IsVariantType("Variant"),
		"an unknown class inherits no base": !Inherits("Player", "Node"),
	} {
		if !holds {
			t.Errorf("want: %s", claim)
		}
	}
}

func TestLookup(t *testing.T) {
	tests := []struct {
		class string
		want  Member
		args  []string
	}{
		{"Area3D", Member{Kind: Method, Class: "Node", Name: "rpc_id", Type: "int", Vararg: true}, []string{"int", "StringName"}},
		{"Node", Member{Kind: Method, Class: "Node", Name: "get_children", Type: "Array[Node]", Defaults: 1}, []string{"bool"}},
		{"Node", Member{Kind: Method, Class: "Node", Name: "_ready", Type: "void", Virtual: true}, nil},
		{"Sprite2D", Member{Kind: Property, Class: "Node2D", Name: "position", Type: "Vector2"}, nil},
		{"SceneMultiplayer", Member{Kind: Signal, Class: "MultiplayerAPI", Name: "peer_connected", Type: "Signal"}, []string{"int"}},
		{"Node", Member{Kind: Constant, Class: "Object", Name: "CONNECT_DEFERRED", Type: "int"}, nil},
	}
	for _, test := range tests {
		got, ok := Lookup(test.class, test.want.Name)
		args := got.Args()
		got.args = ""
		if !ok || got != test.want || !slices.Equal(args, test.args) {
			t.Errorf("got %+v %v, want %+v %v", got, args, test.want, test.args)
		}
	}
	for _, missing := range [][2]string{{"Node", "position"}, {"Node", ""}, {"Node", "rpc_"}, {"Node", "rpc\tm"}, {"Player", "free"}} {
		if got, ok := Lookup(missing[0], missing[1]); ok {
			t.Errorf("Lookup%q = %+v, want nothing", missing, got)
		}
	}
}

func TestEveryMemberCanBeLookedUp(t *testing.T) {
	for class := range classIndex() {
		if !Inherits(class, "Object") {
			t.Errorf("%s does not inherit Object", class)
		}
		for member := range Members(class) {
			if member.Class != class {
				break
			}
			if got, _ := Lookup(class, member.Name); got != member {
				t.Errorf("got %+v, want %+v", got, member)
			}
		}
	}
}

func TestMembersWalksParents(t *testing.T) {
	var classes []string
	for member := range Members("Node2D") {
		classes = append(classes, member.Class)
	}
	if got, want := slices.Compact(classes), []string{"Node2D", "CanvasItem", "Node", "Object"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLookupsDoNotAllocate(t *testing.T) {
	allocations := testing.AllocsPerRun(10, func() {
		Lookup("CharacterBody3D", "get_children")
		Lookup("CharacterBody3D", "health")
		VariantMember("Array[int]", "size")
		Godot3("health")
	})
	if allocations != 0 {
		t.Errorf("got %v allocations", allocations)
	}
}

func TestBuiltins(t *testing.T) {
	for function, want := range map[string]string{"randi": "int", "print": "void", "load": "Resource", "clamp": "Variant", "size": ""} {
		if got, ok := GlobalResult(function); got != want || ok != (want != "") {
			t.Errorf("GlobalResult(%q) = %q, %v, want %q", function, got, ok, want)
		}
	}
	for _, test := range [][3]string{
		{"StringName", "to_int", "int"},
		{"Vector2", "cross", "float"},
		{"Vector3", "cross", "Vector3"},
		{"Vector3i", "x", "int"},
		{"Array[Node]", "size", "int"},
		{"PackedInt32Array", "slice", "PackedInt32Array"},
		{"Vector2", "z", ""},
	} {
		if got, ok := VariantMember(test[0], test[1]); got != test[2] || ok != (test[2] != "") {
			t.Errorf("VariantMember(%q, %q) = %q, %v, want %q", test[0], test[1], got, ok, test[2])
		}
	}
	for member, result := range builtinResults() {
		if member.owner != globalOwner && !IsVariantType(member.owner) {
			t.Errorf("%v has an unknown owner", member)
		}
		if !IsVariantType(result) && !IsClass(result) && result != "Variant" && result != "void" {
			t.Errorf("%v has the unknown result %s", member, result)
		}
	}
}

func TestGodot3(t *testing.T) {
	want := []Rename{{
		Old: "get_rpc_sender_id", Kind: OldMethod, On: []string{"SceneTree", "MultiplayerAPI"},
		New: "get_remote_sender_id", OnMultiplayer: true, Advice: "use `multiplayer.get_remote_sender_id`", Distinctive: true,
	}}
	if got := Godot3("get_rpc_sender_id"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	for _, valid := range []string{"rpc", "rpc_config", "multiplayer_poll", "RPC_MODE_DISABLED", "peer_connected"} {
		if got := Godot3(valid); got != nil {
			t.Errorf("Godot3(%q) = %+v, want nil", valid, got)
		}
	}
}

func TestGodot3AgreesWithClassTable(t *testing.T) {
	for _, renames := range renameIndex() {
		for _, rename := range renames {
			if strings.Contains(rename.Advice, "``") || strings.Contains(rename.Advice, ".`") {
				t.Errorf("%s has neither a new name nor advice", rename.Old)
			}
			switch rename.Kind {
			case OldKeyword:
			case OldClass:
				if IsClass(rename.Old) || rename.New != "" && !IsClass(rename.New) {
					t.Errorf("the class table contradicts %+v", rename)
				}
			default:
				checkOldMemberIsGone(t, rename)
				checkNewMemberExists(t, rename)
			}
		}
	}
}

func checkOldMemberIsGone(t *testing.T, rename Rename) {
	t.Helper()
	for class := range classIndex() {
		covered := slices.ContainsFunc(rename.On, func(on string) bool { return Inherits(class, on) })
		if _, ok := Lookup(class, rename.Old); ok && (covered || rename.Distinctive) {
			t.Errorf("%s.%s still exists", class, rename.Old)
		}
	}
}

func checkNewMemberExists(t *testing.T, rename Rename) {
	t.Helper()
	kinds := map[RenameKind]MemberKind{OldMethod: Method, OldProperty: Property, OldSignal: Signal, OldConstant: Constant}
	if len(rename.On) == 0 {
		t.Errorf("%s is on no class", rename.Old)
	}
	for _, class := range rename.On {
		if !IsClass(class) {
			t.Errorf("%s is on the unknown class %s", rename.Old, class)
		}
		if rename.OnMultiplayer {
			class = "SceneMultiplayer"
		}
		if member, _ := Lookup(class, rename.New); rename.New != "" && member.Kind != kinds[rename.Kind] {
			t.Errorf("%s.%s is missing or of another kind", class, rename.New)
		}
	}
}

func BenchmarkLookup(b *testing.B) {
	for _, name := range []string{"velocity", "rpc_id", "not_a_member"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Lookup("CharacterBody3D", name)
			}
		})
	}
}
