package spelling

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gdnetlint/internal/engine"
)

// CSharp respells a piece of GDScript in which every name that the engine has is the engine's.
func CSharp(code string) string { return respell(code, func(string) bool { return false }) }

// rewrite is a pattern with its replacement.
type rewrite struct{ from, to string }

// rewriter makes the rewrites in their order.
func rewriter(rewrites ...rewrite) func(string) string {
	patterns := sync.OnceValue(func() (all []*regexp.Regexp) {
		for _, r := range rewrites {
			all = append(all, regexp.MustCompile(r.from))
		}
		return all
	})
	return func(text string) string {
		for i, pattern := range patterns() {
			text = pattern.ReplaceAllString(text, rewrites[i].to)
		}
		return text
	}
}

// inShape turns the forms that C# writes in another way. Their names are respelled afterwards.
var inShape = rewriter(
	rewrite{`^func (\w+)$`, "$1"},
	rewrite{`^if (.+): (.+)$`, "if ($1) $2;"},
	rewrite{`^if ([^(].*?):?$`, "if ($1)"},
	rewrite{`(^|\(|&& )not `, "$1!"},
	rewrite{`\b(\w+)\.rpc\(\)`, "rpc(MethodName.$1)"},
	rewrite{`\b(\w+)\.rpc\(([^"M])`, "rpc(MethodName.$1, $2"},
	rewrite{`\b(\w+)\.rpc_id\(([\w.]+)([,)])`, "rpc_id($2, MethodName.$1$3"},
	rewrite{`^\.rpc`, "rpc"},
	rewrite{`^await (\w*multiplayer)\.(\w+)$`, "await ToSignal($1, MultiplayerApi.SignalName.$2)"},
	rewrite{`^await (.+)\.timeout$`, "await ToSignal($1, SceneTreeTimer.SignalName.Timeout)"},
	rewrite{`^await (get_tree\(\))\.(\w+)$`, "await ToSignal($1, SceneTree.SignalName.$2)"},
	rewrite{`\.connect\((.+)\)$`, " += $1"},
	rewrite{`\b(\w+)\.to_int\(\)`, "int.Parse($1)"},
	rewrite{`\bstr\((\w+)\)`, "$1.ToString()"},
	rewrite{`\berror_string\((\w+)\)`, "$1"},
	rewrite{`\b(\w+)\.new\(`, "new $1("},
	rewrite{`\b(Array|Dictionary)\[([\w, ]+)\]`, "$1<$2>"},
	rewrite{`res://[^:]+\.cs::`, ""},
)

// inProse turns what a sentence says outside its code spans, once those are C#.
var inProse = rewriter(
	rewrite{`(^| )@rpc\b`, "$1[Rpc]"},
	rewrite{`\b(the|an|two) annotation`, "$1 attribute"},
	rewrite{"\\]` annotation", "]` attribute"},
	rewrite{"^connect (?:to )?`(Multiplayer\\.\\w+)`", "subscribe with `$1 += ...`"},
	rewrite{"as the last argument of `\\[Rpc\\]`", "with `TransferChannel` in its `[Rpc]`"},
	rewrite{"make it (`TransferMode = [^`]+`)", "put $1 in its `[Rpc]`"},
	rewrite{"in a (`CallLocal = true`) RPC", "in an RPC with $1"},
	rewrite{"`_[iI]nit`", "the constructor"},
	rewrite{"mark the variable `@onready`", "assign the member in `_Ready`"},
)

// rpcArguments has what [Rpc] takes for each word of @rpc.
var rpcArguments = map[string]string{
	`"any_peer"`: "MultiplayerApi.RpcMode.AnyPeer", `"authority"`: "MultiplayerApi.RpcMode.Authority",
	`"call_local"`: "CallLocal = true", `"call_remote"`: "CallLocal = false",
	`"reliable"`:           "TransferMode = MultiplayerPeer.TransferModeEnum.Reliable",
	`"unreliable"`:         "TransferMode = MultiplayerPeer.TransferModeEnum.Unreliable",
	`"unreliable_ordered"`: "TransferMode = MultiplayerPeer.TransferModeEnum.UnreliableOrdered",
}

// words has the names that differ by more than their case, and those that the engine's tables lack.
var words = map[string]string{
	"any_peer": "AnyPeer", "call_local": "CallLocal", "unreliable_ordered": "UnreliableOrdered", "peer_id": "peerId",
	"OK": "Error.Ok", "self": "this", "assert": "Debug.Assert", "randf_range": "GD.RandRange", "randi_range": "GD.RandRange",
	"printerr": "GD.PrintErr", "preload": "GD.Load", "is_instance_valid": "IsInstanceValid", "instance_from_id": "InstanceFromId",
	"append": "Add", "append_array": "AddRange", "push_back": "Add", "erase": "Remove", "has": "Contains",
	"String": "string", "PackedByteArray": "byte[]", "PackedInt32Array": "int[]", "PackedInt64Array": "long[]", "PackedStringArray": "string[]",
	"PackedFloat32Array": "float[]", "PackedFloat64Array": "double[]", "PackedVector2Array": "Vector2[]", "PackedVector3Array": "Vector3[]",
	"PackedColorArray": "Color[]", "Vector2i": "Vector2I", "Vector3i": "Vector3I", "Object": "GodotObject", "RID": "Rid",
	"CONNECTION_CONNECTED": "ConnectionStatus.Connected", "CONNECTION_DISCONNECTED": "ConnectionStatus.Disconnected",
}

// otherSpellings has the methods of .NET that the model takes for a function of the engine.
var otherSpellings = map[string]string{"randi": "Next NextInt64 NewGuid", "randf": "NextDouble NextSingle"}

var (
	token   = pattern(`"[^"]*"|[.@]?[A-Za-z_]\w*`)
	acronym = pattern(`([A-Z]{3,})([A-Z][a-z]|$)`)
	// keywords are C#'s, though some class of the engine has a member of that name.
	keywords = strings.Fields("if is as in int float bool string char new null true false return await static var this out ref params async void object event base default")
	// mathFunction matches the global functions that C# has in Mathf, and not in GD.
	mathFunction = pattern(`^(abs|ceil|clamp|floor|lerp|max|min|round|sign|snapped|wrap)[fi]?$`)
)

func respell(code string, isUsers func(word string) bool) string {
	if arguments, is := strings.CutPrefix(code, "@rpc"); is && (arguments == "" || arguments[0] == '(') {
		return attribute(strings.Trim(arguments, "()"))
	}
	if argument := rpcArguments[code]; argument != "" {
		return argument
	}
	return token().ReplaceAllStringFunc(inShape(code), func(found string) string {
		word, selected := strings.CutPrefix(found, ".")
		spelled := name(word, selected)
		if spelled == word || isUsers(word) {
			return found
		}
		return strings.TrimSuffix(found, word) + spelled
	})
}

// attribute puts the mode first, since it is the only argument with no name.
func attribute(list string) string {
	var modes, named []string
	for argument := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		if spelled := cmp.Or(rpcArguments[argument], "TransferChannel = "+argument); strings.Contains(spelled, "=") && argument != "..." {
			named = append(named, spelled)
		} else if argument != "..." {
			modes = append(modes, spelled)
		}
	}
	if len(modes)+len(named) == 0 {
		return "[Rpc]"
	}
	return "[Rpc(" + strings.Join(append(modes, named...), ", ") + ")]"
}

// name returns C#'s spelling of a name of the engine, or else the word itself. selected is set after a dot.
func name(word string, selected bool) string {
	if spelled := words[word]; spelled != "" && (!selected || !strings.Contains(spelled, ".")) {
		return spelled
	}
	if engine.IsClass(word) {
		return acronym().ReplaceAllStringFunc(word, func(found string) string {
			parts := acronym().FindStringSubmatch(found)
			return parts[1][:1] + strings.ToLower(parts[1][1:]) + parts[2]
		})
	}
	if word != strings.ToLower(word) || slices.Contains(keywords, word) {
		return word
	}
	if _, global := engine.GlobalResult(word); global && !selected {
		if parts := mathFunction().FindStringSubmatch(word); parts != nil {
			return "Mathf." + pascalCase(parts[1])
		}
		return "GD." + pascalCase(word)
	}
	if _, known := engineMember(word); known || engine.AnyHas(word) {
		return pascalCase(word)
	}
	return word
}

// engineMember prefers the classes that texts are mostly about.
func engineMember(word string) (engine.Member, bool) {
	for _, class := range []string{"MultiplayerSynchronizer", "MultiplayerSpawner", "SceneMultiplayer"} {
		if member, found := engine.Lookup(class, word); found {
			return member, true
		}
	}
	return engine.AnyMember(word)
}

func pascalCase(snake string) string {
	parts := strings.Split(snake, "_")
	for i, part := range parts {
		switch part {
		case "":
			parts[i] = "_"
		case "2d", "3d":
			parts[i] = strings.ToUpper(part)
		default:
			parts[i] = strings.ToUpper(part[:1]) + part[1:]
		}
	}
	return strings.Join(parts, "")
}
