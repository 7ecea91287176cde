package flow

import (
	"slices"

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
func ConnectionAt(call *resolve.Call) *Connection {
	if call.Name != "connect" {
		return nil
	}
	signal, args, ok := signalOf(call)
	if !ok || len(args) == 0 {
		return nil
	}
	connection := &Connection{Signal: signal, Call: call, Handler: args[0], At: call.At()}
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
	connection := &Connection{Signal: Signal{resolve.Unknown(), call.Signal}, Deferred: call.Deferred, At: call.At}
	if call.Source != nil {
		connection.On = f.program.NodeValue(call.Source)
	}
	connection.Handlers = f.sceneCallees(call)
	return connection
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

// bySignalName returns the calls of connect, emit and emit_signal that can concern a signal of that name.
func (f *Flow) bySignalName(name string) []*resolve.Call {
	if f.pending == nil {
		f.pending = map[string][]*resolve.Call{}
		for _, call := range f.program.Calls("connect", "emit", "emit_signal") {
			key := ""
			switch receiver := call.Receiver.(type) {
			case *parser.Ident:
				key = receiver.Name
			case *parser.Selector:
				key = receiver.Name.Name
			}
			if call.Name != "emit" && len(call.Args) > 0 {
				if literal, ok := call.Args[0].(*parser.String); ok {
					key = literal.Value
				}
			}
			f.pending[key] = append(f.pending[key], call)
		}
	}
	return f.pending[name]
}

// Connections returns every connection to a signal of that name, on any object.
func (f *Flow) Connections(name string) []*Connection {
	connections, known := f.bySignal[name]
	if known {
		return connections
	}
	for _, call := range f.bySignalName(name) {
		if connection := ConnectionAt(call); connection != nil && connection.Name == name {
			connections = append(connections, connection)
		}
	}
	for _, call := range f.program.SceneConnections(name) {
		connections = append(connections, f.sceneConnection(call))
	}
	f.bySignal[name] = connections
	return connections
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

// Emissions returns the calls that can emit a signal. They are not complete if it
// is the engine's, or if the signal or its emit method is handed around.
func (f *Flow) Emissions(signal Signal) (emissions []*Emission, complete bool) {
	for _, call := range f.bySignalName(signal.Name) {
		if emission := EmissionAt(call); emission != nil && emission.MayBe(signal) {
			emissions = append(emissions, emission)
		}
	}
	if len(emissions) == 0 || signal.fromEngine() {
		return emissions, false
	}
	for _, mention := range f.program.Mentions(signal.Name) {
		if selector, ok := mention.Func.Parent(mention.Syntax).(*parser.Selector); ok && selector.Name.Name == "emit" {
			if !slices.ContainsFunc(emissions, func(emission *Emission) bool { return emission.Call.Receiver == mention.Syntax }) {
				return emissions, false
			}
		}
	}
	return emissions, true
}

// Listeners returns the connections that an emission can set off.
func (f *Flow) Listeners(emission *Emission) []*Connection {
	var listeners []*Connection
	for _, connection := range f.Connections(emission.Name) {
		if connection.MayBe(emission.Signal) {
			listeners = append(listeners, connection)
		}
	}
	return listeners
}
