package flow

import (
	"slices"

	"gdnetlint/internal/lazy"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Hub is a signal as a vertex of the call graph. It stands for the signals of that name on all objects of one class.
type Hub struct {
	Signal

	flow        *Flow
	emissions   lazy.Value[[]*Emission]
	connections lazy.Value[[]*Connection]
	handlers    lazy.Value[[]*resolve.Func]
	emitted     lazy.Value[bool]
}

// hubKey holds all that [Signal.MayBe] goes by.
type hubKey struct {
	name  string
	class *resolve.Class
	// native is the engine class of the object, for a signal of the engine.
	native string
}

// Hub returns the vertex of a signal.
func (f *Flow) Hub(signal Signal) *Hub {
	key := hubKey{name: signal.Name, class: signal.On.Class}
	if signal.fromEngine() {
		key.native = signal.On.Name
	}
	return f.hubs.Get(key, func() *Hub {
		on := &resolve.Value{Type: resolve.Type{Name: key.native, Class: key.class}, Partial: true}
		return &Hub{Signal: Signal{on, key.name}, flow: f}
	})
}

// Emissions returns the calls that can emit the signal.
func (h *Hub) Emissions() []*Emission {
	return h.emissions.Get(func() []*Emission { return h.flow.emissionsNamed(h.Name).matching(h.Signal) })
}

// Connections returns the connections that the signal can set off.
func (h *Hub) Connections() []*Connection {
	return h.connections.Get(func() []*Connection { return h.flow.connectionsNamed(h.Name).matching(h.Signal) })
}

func (h *Hub) promptHandlers() []*resolve.Func {
	return h.handlers.Get(func() (handlers []*resolve.Func) {
		for _, edge := range h.flow.Out(Vertex{Hub: h}) {
			if !edge.Connection.Deferred {
				handlers = append(handlers, edge.To.Func)
			}
		}
		return handlers[:len(handlers):len(handlers)]
	})
}

// signalIndex holds the connections or the emissions of one name.
type signalIndex[T interface{ signal() Signal }] struct {
	all     []T
	byClass *resolve.ByClass[T]
}

func (s Signal) signal() Signal { return s }

func newSignalIndex[T interface{ signal() Signal }](all []T) *signalIndex[T] {
	return &signalIndex[T]{all, resolve.NewByClass(all, func(item T) ([]*resolve.Class, bool) {
		class := item.signal().On.Class
		return []*resolve.Class{class}, class == nil
	})}
}

func (x *signalIndex[T]) matching(signal Signal) []T {
	candidates := x.all
	if signal.On.Class != nil {
		candidates = x.byClass.Related(signal.On.Class)
	}
	var found []T
	for _, item := range candidates {
		if item.signal().MayBe(signal) {
			found = append(found, item)
		}
	}
	return found
}

// Connections returns every connection to a signal of that name, on any object, and to the addons' signals that pass it on.
// It leaves out those that the table's addons make for themselves.
func (f *Flow) Connections(name string) []*Connection {
	all := f.connectionsNamed(name).all
	if len(f.api.Addons) == 0 {
		return all
	}
	for _, alias := range f.api.Like(name) {
		all = slices.Concat(all, lists.Filter(f.connectionsNamed(alias).all, func(c *Connection) bool { return c.Row.Like == name }))
	}
	return lists.Filter(all, func(c *Connection) bool { return c.Call == nil || !f.api.InAddon(c.Call.Func.Class) })
}

func (f *Flow) connectionsNamed(name string) *signalIndex[*Connection] {
	return f.connections.Get(name, func() *signalIndex[*Connection] {
		var all []*Connection
		for _, call := range f.signalCalls.Get(f.indexSignalCalls)[name] {
			if connection := f.ConnectionAt(call); connection != nil && connection.Name == name {
				all = append(all, connection)
			}
		}
		for _, call := range f.program.SceneConnections(name) {
			all = append(all, f.sceneConnection(call))
		}
		return newSignalIndex(all)
	})
}

func (f *Flow) emissionsNamed(name string) *signalIndex[*Emission] {
	return f.emissions.Get(name, func() *signalIndex[*Emission] {
		var all []*Emission
		for _, call := range f.signalCalls.Get(f.indexSignalCalls)[name] {
			if emission := EmissionAt(call); emission != nil && !f.toldByTable(emission) {
				all = append(all, emission)
			}
		}
		return newSignalIndex(all)
	})
}

// toldByTable reports whether an addon emits a signal whose row says when and where, so that its own code need not be followed.
func (f *Flow) toldByTable(emission *Emission) bool {
	row := f.api.Signal(emission.On, emission.Name)
	return row.Addon != nil && row.Trigger != 0 && row.Addon.Owns(emission.Call.Func.Class)
}

// indexSignalCalls lists the calls of connect, emit and emit_signal by the name of the signal that they can concern.
func (f *Flow) indexSignalCalls() map[string][]*resolve.Call {
	byName := map[string][]*resolve.Call{}
	for _, call := range f.program.Calls("connect", "emit", "emit_signal") {
		name := LastName(Source(call.Func, call.Receiver).Syntax)
		if call.Name != "emit" && len(call.Args) > 0 {
			if literal, ok := call.Args[0].(*parser.String); ok {
				name = literal.Value
			}
		}
		byName[name] = append(byName[name], call)
	}
	return byName
}
