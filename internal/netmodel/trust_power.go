package netmodel

import (
	"slices"
	"sort"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Power is what a peer can do by choosing a value.
type Power uint8

// The powers.
const (
	NoPower Power = iota
	Loads
	// LoadsMedia is for a path whose fixed ending is that of an image or a sound.
	LoadsMedia
	Calls
	Sets
	Decodes
	Executes
	Opens
)

// PowerOf returns what the peer that chooses a value can do through a use of it.
func PowerOf(use *Use) Power {
	if use.Kind != Argument || use.Numeric {
		return NoPower
	}
	call, first := use.Call, use.Index == 0
	when := func(applies bool, power Power) Power {
		if applies {
			return power
		}
		return NoPower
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
	return NoPower
}

func endsAsMedia(use *Use) bool {
	return use.Joined && contains(use.Func, use.Syntax, func(part resolve.Expr) bool {
		text, ok := part.Syntax.(*parser.String)
		return ok && slices.Contains([]string{".png", ".jpg", ".jpeg", ".svg", ".webp", ".wav", ".ogg", ".mp3"}, project.Ext(text.Value))
	})
}

// AppliedUnchecked returns where the server changes state by a number or a vector in an RPC's parameter that nothing limits; nil if it does not.
func (g *Game) AppliedUnchecked(param *resolve.Var) (*Use, *Change) {
	if typ := param.Declared(); typ.Name != "" && !isNumeric(typ) || namesChoice(param) || !g.Serves() && len(g.Endpoints()) > 0 {
		return nil, nil
	}
	for _, use := range g.UsesOf(param) {
		for _, change := range g.changesBy(use) {
			stores := use.Kind == Stored && use.Write != nil && use.Write == change.Write
			if !stores && (use.Kind != Argument || use.Index != 0 || change.Site != use.Call.Syntax || change.Kind != ChangesPosition) {
				continue
			}
			measured := use.Numeric && (change.Kind != ChangesOther || namesAmount(change.Name)) || change.Kind == ChangesHealth || change.Kind == ChangesScore || change.Kind == ChangesPosition
			onServer := !slices.ContainsFunc(use.hops(), func(hop resolve.Expr) bool { return g.Passing(hop.Func, hop.Syntax)&Server == 0 })
			if measured && onServer && !g.Limited(use) && !g.fromServerOnly(use) && (!stores || !bounded(use.Write)) {
				return use, change
			}
		}
	}
	return nil, nil
}

// changesBy returns the changes that start where the assignment or the call of a use does.
func (g *Game) changesBy(use *Use) []*Change {
	var start int
	switch {
	case use.Write != nil:
		start = use.Write.Syntax.Range().Start
	case use.Call != nil:
		start = use.Call.Syntax.Start
	default:
		return nil
	}
	changes := g.OwnChanges(use.Func)
	from := func(offset int) int {
		return sort.Search(len(changes), func(i int) bool { return changes[i].Site.Range().Start >= offset })
	}
	return changes[from(start):from(start+1)]
}

// namesAmount reports whether a variable's name says that a larger value is an advantage.
func namesAmount(name string) bool {
	parts := wordsOf(name)
	return len(parts) > 0 && slices.Contains([]string{
		"speed", "direction", "dir", "motion", "movement", "velocity", "force", "damage", "strength", "power", "range", "cooldown", "mana", "stamina", "energy", "level",
	}, parts[len(parts)-1])
}

// namesChoice reports whether a parameter picks one of several things, so that its size means nothing.
func namesChoice(param *resolve.Var) bool {
	if typ := param.Param.Type; typ != nil && param.Declared().Name == "int" && typ.Names[0].Name != "int" {
		return true
	}
	parts := wordsOf(param.Name)
	return len(parts) > 0 && slices.Contains([]string{"id", "peer", "index", "idx", "slot", "type", "kind", "state", "mode", "team", "seed", "tick", "seq", "sequence", "frame"}, parts[len(parts)-1])
}

// fromServerOnly reports whether the sender is compared with the server's id, or left to a helper, on the way to a use.
func (g *Game) fromServerOnly(use *Use) bool {
	return g.anyTestBefore(use, func(fn *resolve.Func, test *flow.Test) bool {
		return g.comparesSenderToServer(fn, test.Cond, maxAliases/2)
	})
}

func (g *Game) comparesSenderToServer(fn *resolve.Func, cond parser.Expr, depth int) bool {
	return contains(fn, cond, func(part resolve.Expr) bool {
		switch syntax := part.Syntax.(type) {
		case *parser.Binary:
			server := func(id parser.Expr) bool {
				call := callIn(part.Func, id)
				return part.Func.Eval(id).Const == int64(1) || call != nil && call.Name == "get_multiplayer_authority" && g.trustedPeer(part.Func, id)
			}
			return g.isSender(part.Func, syntax.X) && server(syntax.Y) || g.isSender(part.Func, syntax.Y) && server(syntax.X)
		case *parser.Call:
			return depth > 0 && slices.ContainsFunc(likelyCallees(part.Func.CallAt(syntax)), func(callee *resolve.Func) bool {
				return slices.ContainsFunc(callee.Returns, func(stmt *parser.Return) bool { return g.comparesSenderToServer(callee, stmt.Value, depth-1) })
			})
		}
		return false
	})
}

// DebugOnly reports whether only a debug build or the editor gets to a place.
func (g *Game) DebugOnly(fn *resolve.Func, node parser.Node) bool {
	return g.debugOnly(fn, node, maxAliases/2)
}

func (g *Game) debugOnly(fn *resolve.Func, node parser.Node, depth int) bool {
	if slices.ContainsFunc(g.Flow.Graph(fn).Tests(node), func(test *flow.Test) bool {
		call := callIn(fn, test.Cond)
		if call == nil {
			return false
		}
		if feature := call.Arg(0).Const; call.Name == "has_feature" {
			return test.Holds && (feature == "debug" || feature == "editor") || !test.Holds && (feature == "release" || feature == "template")
		}
		return test.Holds && (call.Name == "is_debug_build" || call.Name == "is_editor_hint")
	}) {
		return true
	}
	entries := g.Flow.Entries(fn)
	return depth > 0 && len(entries) > 0 && !slices.ContainsFunc(entries, func(entry *flow.Entry) bool {
		return entry.From == nil || !g.debugOnly(entry.From, entry.Site, depth-1)
	})
}
