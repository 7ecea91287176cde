package taint

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Sink is what a peer can do by choosing a value.
type Sink uint8

// The powers.
const (
	NoSink Sink = iota
	Loads
	// LoadsMedia is for a path whose fixed ending is that of an image or a sound.
	LoadsMedia
	Calls
	Sets
	Decodes
	Executes
	Opens
)

// SinkOf returns what the peer that chooses a value can do through a use of it.
func SinkOf(use *Use) Sink {
	if use.Kind != Argument || use.Numeric {
		return NoSink
	}
	call, first := use.Call, use.Index == 0
	when := func(applies bool, power Sink) Sink {
		if applies {
			return power
		}
		return NoSink
	}
	switch call.Name {
	case "load", "load_threaded_request":
		if first && (call.Global() || call.Engine("ResourceLoader")) {
			if endsAsMedia(use) {
				return LoadsMedia
			}
			return Loads
		}
		return when(first && call.Engine("ConfigFile"), Opens)
	case "change_scene_to_file":
		return when(call.Engine("SceneTree"), Loads)
	case "call", "callv", "call_deferred":
		return when(first && !use.Joined && (call.On().IsObject() || call.Name == "callv" && len(call.Args) == 2), Calls)
	case "Callable":
		return when(use.Index == 1 && !use.Joined, Calls)
	case "set", "set_deferred", "set_indexed":
		return when(first && !use.Joined && call.Engine("Object"), Sets)
	case "str_to_var", "bytes_to_var_with_objects":
		return when(call.Global(), Decodes)
	case "base64_to_variant":
		return when(first && call.Arg(1).Const == true, Decodes)
	case "parse":
		return when(first && call.Engine("Expression"), Executes)
	case "execute", "execute_with_pipe", "create_process", "shell_open":
		return when(call.Engine("OS") && (call.Name != "shell_open" || !use.Joined), Executes)
	case "open", "open_compressed", "get_file_as_string", "get_file_as_bytes", "remove", "remove_absolute", "rename_absolute", "copy_absolute":
		return when(first && (call.Engine("FileAccess") || call.Engine("DirAccess")), Opens)
	case "save":
		return when(use.Index == 1 && call.Engine("ResourceSaver") || first && call.Engine("ConfigFile"), Opens)
	}
	return NoSink
}

func endsAsMedia(use *Use) bool {
	return use.Joined && flow.Contains(use.Func, use.Syntax, func(part resolve.Expr) bool {
		text, ok := part.Syntax.(*parser.String)
		return ok && slices.Contains([]string{".png", ".jpg", ".jpeg", ".svg", ".webp", ".wav", ".ogg", ".mp3"}, project.Ext(text.Value))
	})
}
