package flow

import (
	"gdnetlint/internal/api"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Vertex is a function or a signal. With signals as vertices, n emitters and n handlers take 2n edges and not n².
// The zero Vertex stands for the engine.
type Vertex struct {
	Func *resolve.Func
	Hub  *Hub
}

// EdgeKind tells how control gets along an [Edge].
type EdgeKind uint8

// The kinds of [Edge]. The first five come from a vertex, and the rest from the engine.
const (
	// Called runs at once: `f()`, `sig.emit()`, a property's setter or getter, or `list.map(f)`.
	Called EdgeKind = iota
	// Deferred runs later on the same peer: `f.call_deferred()` or `tween.tween_callback(f)`.
	Deferred
	// Threaded runs on another thread: `thread.start(f)`.
	Threaded
	// Handled leads from a script's signal to a handler: `died.connect(f)`.
	Handled
	// Sent leads from a send to the RPC, which may run on other peers: `f.rpc()`.
	Sent

	// Callback is the engine's own call of `_ready` or the like.
	Callback
	// Fired is a signal that the engine, or unknown code, emits: `button.pressed.connect(f)`.
	Fired
	// Assigned is a callable that the engine keeps: `spawner.spawn_function = f`.
	Assigned
	// Animated is an animation's method track.
	Animated
	// Received is the arrival of an RPC, or of a replicated property's value.
	Received
	// Escaped is a callable that is handed to code which the model does not follow.
	Escaped
	// Uncalled is the only edge into a function that nothing is known to run.
	Uncalled
)

// Edge is one way into a function, or to the emission of a signal.
type Edge struct {
	Kind EdgeKind
	To   Vertex
	// From and Site say where the call is made or, as with `connect`, arranged. They are nil if code does neither.
	From *resolve.Func
	Site parser.Node
	At   project.Location
	// Trigger is set if the edge can be the first of a path: it comes from the engine, or starts a thread.
	Trigger api.Trigger
	// Sure is not set when only a name suggests that this target is meant.
	Sure bool
	// Same is set when the target runs on the same object as From.
	Same bool

	Call       *resolve.Call
	Connection *Connection
	Write      *resolve.Write
}

// Source returns the vertex that control comes from.
func (e *Edge) Source() Vertex {
	switch {
	case e.Kind == Handled:
		return Vertex{Hub: e.Connection.Hub}
	case e.Kind < Callback:
		return Vertex{Func: e.From}
	}
	return Vertex{}
}

// FromCode reports whether control comes from the edge's Site.
func (e *Edge) FromCode() bool { return e.Source().Func != nil }

// Trait is a set of the ways in which a step along an edge is less than a plain call on self.
type Trait uint8

// The traits.
const (
	// Unsure goes by a name alone.
	Unsure Trait = 1 << iota
	// Later leaves the caller's stack, as a deferred call does.
	Later
	// Awaited is made after an `await`.
	Awaited
	// OtherObject goes to another object.
	OtherObject
	// Remote is an RPC.
	Remote
)

// Traits returns the edge's own traits. Awaited belongs to its Site; see [Flow.AwaitBefore].
func (e *Edge) Traits() Trait {
	var traits Trait
	if !e.Sure {
		traits |= Unsure
	}
	if e.Kind == Deferred || e.Kind == Threaded || e.Connection != nil && e.Connection.Deferred {
		traits |= Later
	}
	if e.Kind < Callback && !e.Same || e.Kind == Handled && !e.Connection.OnOwner {
		traits |= OtherObject
	}
	if e.Kind == Sent {
		traits |= Remote
	}
	return traits
}

// Evidence is a place in the project, and what it shows.
type Evidence struct {
	At   project.Location
	Says string
}
