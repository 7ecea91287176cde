package flow

import (
	"slices"

	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// EntryKind tells how a function comes to run.
type EntryKind uint8

// The kinds of [Entry].
const (
	// Called runs at once: a call, a property's accessor, or a callable given to map or the like.
	Called EntryKind = iota
	// Deferred runs later on the same peer: call_deferred, or a tween's callback.
	Deferred
	// Threaded runs on another thread.
	Threaded
	// Connected runs when a signal is emitted.
	Connected
	// Assigned is stored in an engine property, such as spawn_function.
	Assigned
	// Animated is called by an animation's method track.
	Animated
	// Escaped is handed to code that the model does not follow.
	Escaped
)

// Entry is one way into a function. The engine's callbacks and incoming RPCs have none.
type Entry struct {
	Kind EntryKind
	// From and Site say where the call is made or arranged. They are nil for an entry in a scene.
	From *resolve.Func
	Site parser.Node
	At   project.Location
	// Sure is not set when only the name suggests that this function is meant.
	Sure bool
	// Same is set when the function runs on the same object as From.
	Same bool

	Call       *resolve.Call
	Connection *Connection
	Write      *resolve.Write
}

// Entries returns the ways into a function.
func (f *Flow) Entries(fn *resolve.Func) []*Entry {
	entries, known := f.entries[fn]
	if known {
		return entries
	}
	switch fn.Kind {
	case resolve.Method:
		entries = f.methodEntries(fn)
	case resolve.Lambda:
		entries = f.uses(resolve.Expr{Func: fn.Outer, Syntax: fn.Literal}, true, true, 0)
	case resolve.Setter:
		entries = setterEntries(fn.Property)
	case resolve.Getter:
		entries = []*Entry{{Kind: Escaped, At: fn.At()}}
	}
	f.entries[fn] = entries
	return entries
}

func callEntry(call *resolve.Call, sure, same bool) *Entry {
	entry := &Entry{From: call.Func, Site: call.Syntax, At: call.At(), Call: call, Sure: sure, Same: same}
	if call.Deferred || call.Name == "call_deferred" {
		entry.Kind = Deferred
	}
	return entry
}

func setterEntries(property *resolve.Var) []*Entry {
	// Scenes, animations and synchronizers set properties too.
	entries := []*Entry{{Kind: Escaped, At: property.Func.Locate(property.Ident)}}
	writes, _ := property.Writes()
	for _, write := range writes {
		if write.Key == nil && write.Func != property.Setter && write.Func != property.Getter {
			entries = append(entries, &Entry{From: write.Func, Site: write.Syntax, At: write.At(), Write: write, Sure: true, Same: write.On().Self})
		}
	}
	return entries
}

func (f *Flow) methodEntries(fn *resolve.Func) []*Entry {
	var entries []*Entry
	sure, possible := f.program.CallsOf(fn)
	for i, call := range slices.Concat(sure, possible) {
		entries = append(entries, callEntry(call, i < len(sure), call.On().Self && call.Name != "new"))
	}
	for _, mention := range f.program.Mentions(fn.Name) {
		entries = append(entries, f.mentionEntries(fn, mention)...)
	}
	for _, call := range f.program.SceneCalls(fn.Name) {
		entry := &Entry{Kind: Animated, At: call.At, Sure: call.Target != nil}
		if call.Signal != "" {
			entry.Kind, entry.Connection = Connected, f.sceneConnection(call)
		}
		if slices.Contains(f.sceneCallees(call), fn) {
			entries = append(entries, entry)
		}
	}
	for _, v := range fn.SetterOf {
		entries = append(entries, setterEntries(v)...)
	}
	return entries
}

func (f *Flow) mentionEntries(fn *resolve.Func, mention resolve.Expr) []*Entry {
	reference := mention // For Callable(x, "f"), it becomes the whole call.
	if _, isString := mention.Syntax.(*parser.String); isString {
		syntax, _ := mention.Func.Parent(mention.Syntax).(*parser.Call)
		if syntax == nil {
			return []*Entry{{Kind: Escaped, From: mention.Func, Site: mention.Syntax, At: mention.At()}}
		}
		switch call := mention.Func.CallAt(syntax); call.Name {
		case fn.Name, "has_method", "rpc", "rpc_id", "rpc_config", "print", "emit_signal", "is_action_pressed", "is_action_just_pressed", "play":
			return nil
		case "Callable":
			reference.Syntax = syntax
		case "call_group":
			return []*Entry{callEntry(call, false, false)}
		default:
			return []*Entry{{Kind: Escaped, From: mention.Func, Site: syntax, At: mention.At()}}
		}
	}
	value := reference.Value()
	funcs, sure := value.Funcs()
	if value.Name == "" && mention.Func.Variable(mention.Syntax) == nil {
		funcs = f.program.Methods(fn.Name)
	}
	if !slices.Contains(funcs, fn) {
		return nil
	}
	entries := f.uses(reference, sure, value.Member != nil && value.Member.On.Self, 0)
	// f.call(x) is among the calls already.
	return slices.DeleteFunc(entries, func(entry *Entry) bool { return entry.Call != nil && entry.Call.Name == fn.Name })
}

// maxAliases bounds how many local variables a callable is followed through.
const maxAliases = 3

// uses follows a callable from where it is written to what is done with it.
func (f *Flow) uses(callable resolve.Expr, sure, same bool, aliases int) []*Entry {
	fn := callable.Func
	entry := &Entry{Kind: Escaped, From: fn, Site: callable.Syntax, At: callable.At(), Sure: sure, Same: same}
	path := fn.Enclosing(callable.Syntax)
	for len(path) >= 2 && isMethodCall(path[0], path[1], "bind", "bindv", "unbind") {
		path = path[2:]
	}
	if len(path) == 0 {
		return []*Entry{entry}
	}
	switch parent := path[0].(type) {
	case *parser.Selector:
		if len(path) >= 2 && isMethodCall(parent, path[1], "call", "callv", "call_deferred") {
			return []*Entry{callEntry(fn.CallAt(path[1].(*parser.Call)), sure, same)}
		}
		if name := parent.Name.Name; name != "call" && name != "call_deferred" {
			return nil // An RPC, or a question about the callable.
		}
	case *parser.Call:
		if !entry.passTo(fn.CallAt(parent)) {
			return nil
		}
	case *parser.Assign:
		entry.assignBy(parent)
	case *parser.Var:
		if local := fn.DeclaredBy(parent.Name); local != nil && aliases < maxAliases && len(local.Reads()) > 0 {
			var entries []*Entry
			for _, read := range local.Reads() {
				entries = append(entries, f.uses(read, sure, same, aliases+1)...)
			}
			return entries
		}
	}
	return []*Entry{entry}
}

func isMethodCall(inner, outer parser.Node, names ...string) bool {
	selector, _ := inner.(*parser.Selector)
	call, _ := outer.(*parser.Call)
	return selector != nil && call != nil && call.Fun == selector && slices.Contains(names, selector.Name.Name)
}

// passTo completes the entry for a callable that is an argument. It reports whether the callable can run at all.
func (e *Entry) passTo(call *resolve.Call) bool {
	if call == nil {
		return true
	}
	e.Site, e.At = call.Syntax, call.At()
	switch call.Name {
	case "disconnect", "is_connected":
		return false
	case "connect":
		if e.Connection = ConnectionAt(call); e.Connection != nil {
			e.Kind = Connected
		}
	case "start", "add_task", "add_group_task":
		if call.Engine("Thread") || call.Engine("WorkerThreadPool") {
			e.Kind = Threaded
		}
	default:
		if e.assignBy(call.Syntax); callsAtOnce(call.Name) {
			e.Kind = Called
		} else if slices.Contains(tweenMethods, call.Name) {
			e.Kind = Deferred
		}
	}
	return true
}

// The methods that run a callable which they are given: later, or at once.
var (
	tweenMethods     = []string{"tween_callback", "tween_method"}
	iteratingMethods = []string{"map", "filter", "any", "all", "reduce", "sort_custom", "find_custom", "bsearch_custom"}
)

func callsAtOnce(method string) bool { return slices.Contains(iteratingMethods, method) }

func (e *Entry) assignBy(syntax parser.Node) {
	if write := e.From.WriteAt(syntax); write != nil && write.Local == nil && (write.Name == "spawn_function" || write.Name == "auth_callback") {
		e.Kind, e.Write, e.Site = Assigned, write, syntax
	}
}

// Runs returns the scripts' functions that a call surely can run before it returns:
// its callees, the handlers of a signal that it emits, and a callable given to map or the like.
func (f *Flow) Runs(call *resolve.Call) []*resolve.Func {
	if call.Deferred || call.Name == "call_deferred" {
		return nil
	}
	var funcs []*resolve.Func
	if emission := EmissionAt(call); emission != nil {
		for _, connection := range f.Listeners(emission) {
			if !connection.Deferred {
				funcs = append(funcs, connection.Handlers...)
			}
		}
		return funcs
	}
	if callees, sure := call.Callees(); sure {
		funcs = callees
	}
	if callsAtOnce(call.Name) {
		if callees, sure := call.Arg(0).Funcs(); sure {
			funcs = slices.Concat(funcs, callees)
		}
	}
	return funcs
}
