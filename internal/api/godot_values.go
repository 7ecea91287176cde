package api

import (
	"slices"
	"strings"
	"sync"

	"gdnetlint/internal/resolve"
)

// Transfer is what a built-in function or method does with the values that it is given.
type Transfer uint8

// The transfers.
const (
	_ Transfer = iota
	// Converts gives its argument in another type, as `str(x)` does, and Combines its receiver and arguments in one value.
	Converts
	Combines
	// Recasts gives its receiver in another form: `x.to_int()`, `x.strip_edges()`, `list.duplicate()`.
	Recasts
	// Splits gives the pieces of its receiver.
	Splits
	// Appends adds its last argument to an array, and Merges the contents of its first to any container.
	Appends
	Merges
	// Removes takes elements out of a container and returns none.
	Removes
	// LooksUp gives the entry for its first argument, Picks some element, and Pops one that it removes.
	LooksUp
	Picks
	Pops
	ListsKeys
	ListsValues
	// Iterates gives each element to a callable.
	Iterates
	// Clamps gives a number or a vector of limited size.
	Clamps
)

// Sink is what a peer can do by choosing an argument.
type Sink uint8

// The sinks.
const (
	NoSink Sink = iota
	Loads
	Calls
	Sets
	Decodes
	Executes
	Opens
)

// The pseudo-classes of a [ValueRow].
const (
	// global is for a function that is called by its bare name.
	global = "@global"
	// builtIn is for a method of text, a container or another value that is no object.
	builtIn = "@builtin"
	// anyObject is for a method that every object has.
	anyObject = "@object"
)

// AnyArg is the [ValueRow.Arg] of a sink in which every argument counts.
const AnyArg = -1

// ValueRow is what a call does with values.
type ValueRow struct {
	class    string
	Transfer Transfer
	// Numeric is set when the result cannot be text.
	Numeric bool

	// Sink is the power of whoever chooses the argument at Arg.
	Sink Sink
	Arg  int
	// Whole is set when fixed text around the chosen part takes the power away, as in `call("_on_" + event)`.
	Whole bool
	// Switched is set when the power is there only if the next argument is `true`.
	Switched bool
}

var valueRows = sync.OnceValue(func() map[string][]*ValueRow {
	byName := map[string][]*ValueRow{}
	add := func(class, names string, row ValueRow) {
		row.class = class
		for name := range strings.FieldsSeq(names) {
			byName[name] = append(byName[name], &row)
		}
	}
	godotTransfers(add)
	godotSinks(add)
	return byName
})

func godotTransfers(add func(class, names string, row ValueRow)) {
	add(global, "int float Vector2 Vector2i Vector3 Vector3i", ValueRow{Transfer: Converts, Numeric: true})
	add(global, "str String StringName NodePath Array PackedStringArray PackedInt32Array bytes_to_var", ValueRow{Transfer: Converts})
	add("JSON", "parse_string", ValueRow{Transfer: Converts})
	add("Marshalls", "base64_to_raw base64_to_utf8", ValueRow{Transfer: Converts})
	add("ProjectSettings", "globalize_path localize_path", ValueRow{Transfer: Converts})
	add(builtIn, "path_join format join", ValueRow{Transfer: Combines})
	add(builtIn, "to_int to_float", ValueRow{Transfer: Recasts, Numeric: true})
	add(builtIn, `duplicate slice strip_edges to_lower to_upper to_snake_case trim_prefix trim_suffix simplify_path left right substr
		get_string_from_utf8 get_string_from_ascii to_utf8_buffer decompress decompress_dynamic`, ValueRow{Transfer: Recasts})
	add(builtIn, "split rsplit", ValueRow{Transfer: Splits})
	add(builtIn, "append push_back push_front insert", ValueRow{Transfer: Appends})
	add(builtIn, "append_array merge assign", ValueRow{Transfer: Merges})
	add(builtIn, "erase clear remove_at", ValueRow{Transfer: Removes})
	add(builtIn, "get get_or_add", ValueRow{Transfer: LooksUp})
	add(builtIn, "front back pick_random", ValueRow{Transfer: Picks})
	add(builtIn, "pop_front pop_back pop_at", ValueRow{Transfer: Pops})
	add(builtIn, "keys", ValueRow{Transfer: ListsKeys})
	add(builtIn, "values", ValueRow{Transfer: ListsValues})
	add(builtIn, "map filter any all", ValueRow{Transfer: Iterates})
	add(global, "clamp clampi clampf min mini minf sign signi signf", ValueRow{Transfer: Clamps})
	add(builtIn, "clamp clampf limit_length normalized sign", ValueRow{Transfer: Clamps})
}

func godotSinks(add func(class, names string, row ValueRow)) {
	add(global, "load", ValueRow{Sink: Loads})
	add("ResourceLoader", "load load_threaded_request", ValueRow{Sink: Loads})
	add("SceneTree", "change_scene_to_file", ValueRow{Sink: Loads})
	add("ProjectSettings", "load_resource_pack", ValueRow{Sink: Loads})
	add(anyObject, "call callv call_deferred", ValueRow{Sink: Calls, Whole: true})
	add(global, "Callable", ValueRow{Sink: Calls, Arg: 1, Whole: true})
	add("SceneTree", "call_group", ValueRow{Sink: Calls, Arg: 1, Whole: true})
	add("Node", "propagate_call", ValueRow{Sink: Calls, Whole: true})
	add("Object", "set set_deferred set_indexed", ValueRow{Sink: Sets, Whole: true})
	add(global, "str_to_var bytes_to_var_with_objects", ValueRow{Sink: Decodes})
	add("Marshalls", "base64_to_variant", ValueRow{Sink: Decodes, Switched: true})
	add("Expression", "parse", ValueRow{Sink: Executes})
	add("JavaScriptBridge", "eval", ValueRow{Sink: Executes})
	add("OS", "execute execute_with_pipe create_process", ValueRow{Sink: Executes, Arg: AnyArg})
	add("OS", "shell_open", ValueRow{Sink: Executes, Whole: true})
	add("FileAccess", "open open_compressed get_file_as_string get_file_as_bytes", ValueRow{Sink: Opens})
	add("DirAccess", "open remove remove_absolute rename_absolute copy_absolute", ValueRow{Sink: Opens})
	add("ConfigFile", "load save", ValueRow{Sink: Opens})
	add("ResourceSaver", "save", ValueRow{Sink: Opens, Arg: 1})
}

var noValueRow = &ValueRow{}

// Values returns what a call, which may be nil, does with values. It is an empty row if the table has none.
func Values(call *resolve.Call) *ValueRow {
	if call == nil {
		return noValueRow
	}
	rows := valueRows()[call.Name]
	if index := slices.IndexFunc(rows, func(row *ValueRow) bool { return row.fits(call) }); index >= 0 {
		return rows[index]
	}
	return noValueRow
}

func (r *ValueRow) fits(call *resolve.Call) bool {
	switch r.class {
	case global:
		return call.Receiver == nil && call.Func.Class.Method(call.Name) == nil
	case builtIn:
		return call.Receiver != nil && !call.On().IsObject()
	case anyObject:
		// A Callable's `callv` takes one argument.
		return call.On().IsObject() || call.Name == "callv" && len(call.Args) == 2
	}
	return call.Engine(r.class)
}
