package flow

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/engine"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Signal is a signal of an object.
type Signal struct {
	On   *resolve.Value
	Name string
}

// Connection ties a signal to a handler, in code or in a scene.
type Connection struct {
	Signal
	Hub *Hub
	// Trigger is what makes the engine emit the signal.
	Trigger api.Trigger
	// Row is what the library table knows of the signal.
	Row *api.Row
	// OnOwner is set when the signal is of the object that makes the connection or, in a scene, of its target.
	OnOwner bool
	// Call and Handler are nil for a connection in a scene.
	Call     *resolve.Call
	Handler  parser.Expr
	Handlers []*resolve.Func
	Deferred bool
	OneShot  bool
	At       project.Location
}

// Engine reports whether the signal is certainly that of an engine class.
func (s Signal) Engine(class string) bool { return s.On.Is(class) && s.On.Class.Signal(s.Name) == nil }

// Engine is like [Signal.Engine], and takes an addon's signal for the one of the MultiplayerAPI that it passes on.
func (c *Connection) Engine(class string) bool {
	return c.Signal.Engine(class) || c.Row.Like != "" && class == "MultiplayerAPI"
}

// MayBe reports whether two signals can be the same.
func (s Signal) MayBe(other Signal) bool {
	if s.Name != other.Name {
		return false
	}
	if s.On.Class != nil && other.On.Class != nil {
		return s.On.Class.Related(other.On.Class)
	}
	return !s.fromEngine() && !other.fromEngine() || s.fromEngine() && other.fromEngine()
}

func (s Signal) fromEngine() bool {
	member, _ := engine.Lookup(s.On.Name, s.Name)
	return member.Kind == engine.Signal
}

// signalOf reads sig.verb(...) and object.verb("sig", ...), and returns the arguments that follow the signal.
func signalOf(call *resolve.Call) (signal Signal, args []parser.Expr, ok bool) {
	on := call.On()
	if on.Member != nil && on.Name == "Signal" {
		return Signal{on.Member.On, on.Member.Name}, call.Args, true
	}
	if name, isText := call.Arg(0).Text(); isText && call.Name != "emit" {
		return Signal{on, name}, call.Args[1:], true
	}
	switch receiver := call.Receiver.(type) {
	case *parser.Selector:
		return Signal{call.Func.Eval(receiver.X), receiver.Name.Name}, call.Args, on.Name == ""
	case *parser.Ident:
		return Signal{call.Func.Class.Self(), receiver.Name}, call.Args, on.Name == "" && call.Func.Variable(receiver) == nil
	}
	return Signal{}, nil, false
}

// ConnectionAt returns what a call of connect ties together, or nil if the signal is unknown.
func (f *Flow) ConnectionAt(call *resolve.Call) *Connection {
	if call.Name != "connect" {
		return nil
	}
	signal, args, ok := signalOf(call)
	if !ok || len(args) == 0 {
		return nil
	}
	connection := f.connectionTo(signal, call.At())
	connection.Call, connection.Handler, connection.OnOwner = call, args[0], signal.On.Self
	connection.Handlers, _ = call.Func.Eval(args[0]).Funcs()
	for _, flags := range args[1:] {
		parser.Walk(flags, func(node parser.Node) bool {
			name := ""
			switch node := node.(type) {
			case *parser.Ident:
				name = node.Name
			case *parser.Selector:
				name = node.Name.Name
			}
			connection.Deferred = connection.Deferred || name == "CONNECT_DEFERRED"
			connection.OneShot = connection.OneShot || name == "CONNECT_ONE_SHOT"
			return true
		})
	}
	return connection
}

func (f *Flow) sceneConnection(call *resolve.SceneCall) *Connection {
	signal := Signal{resolve.Unknown(), call.Signal}
	if call.Source != nil {
		signal.On = f.program.NodeValue(call.Source)
	}
	connection := f.connectionTo(signal, call.At)
	connection.Handlers, connection.Deferred, connection.OnOwner = f.sceneCallees(call), call.Deferred, call.Source == call.Target
	connection.OneShot = call.OneShot
	return connection
}

func (f *Flow) connectionTo(signal Signal, at project.Location) *Connection {
	row := f.api.Signal(signal.On, signal.Name)
	trigger := row.Trigger
	switch {
	case trigger != 0:
	case signal.fromEngine():
		trigger = api.Engine
	default:
		trigger = api.Unknown
	}
	return &Connection{Signal: signal, Hub: f.Hub(signal), Trigger: trigger, Row: row, At: at}
}

func (f *Flow) sceneCallees(call *resolve.SceneCall) []*resolve.Func {
	if call.Target == nil {
		return f.program.Methods(call.Method)
	}
	var callees []*resolve.Func
	appearances, _ := call.Target.Appearances()
	for _, node := range appearances {
		if fn := f.program.ClassAt(node).Method(call.Method); fn != nil && !slices.Contains(callees, fn) {
			callees = append(callees, fn)
		}
	}
	return callees
}

// Emission is a call that emits a signal.
type Emission struct {
	Signal
	Call *resolve.Call
	Args []parser.Expr
}

// EmissionAt returns the signal that a call emits, or nil.
func EmissionAt(call *resolve.Call) *Emission {
	if call.Name == "emit" || call.Name == "emit_signal" {
		if signal, args, ok := signalOf(call); ok {
			return &Emission{signal, call, args}
		}
	}
	return nil
}
