package api

import "strings"

// Operation is what a member does.
type Operation uint8

// The operations.
const (
	_ Operation = iota

	// RunsCallable runs the callable that it is given before it returns, and DefersCallable later.
	RunsCallable
	DefersCallable
	// StoresCallable keeps a callable, to run it on its [Row.Trigger].
	StoresCallable
	StartsThread

	StartsServer
	StartsClient
	SetsAuthority
	ReadsSender

	// ChangesScene makes another scene the current one. ReloadsScene and UnloadsScene take the current one away too.
	ChangesScene
	ReloadsScene
	UnloadsScene
	AddsNode
	FreesNode
	// RemovesChild takes its argument out of the tree, and Silences keeps its receiver from emitting.
	RemovesChild
	Silences

	// ShowsControl decides whether a player can use a control, and EnablesOverlap whether an area notices bodies.
	ShowsControl
	EnablesOverlap
	// EnablesNode decides whether a node and those below it get their callbacks.
	EnablesNode

	// PollsInput tells what the local player does with the keys, the mouse or a pad.
	PollsInput
	// MovesNode changes where a node is or how it is turned. SetsVelocity does so only for a body that then Slides.
	MovesNode
	SetsVelocity
	Slides
	// Rolls gives a random result, and ReadsClock the time. ReadsChoice gives what the local player chose in a control.
	Rolls
	ReadsClock
	ReadsChoice
	// OpensWindow shows a dialog, and ParsesMarkup reads its argument as BBCode.
	OpensWindow
	ParsesMarkup
	// MakesCurrent and ClearsCurrent change which camera a viewport shows.
	MakesCurrent
	ClearsCurrent
)

// Trigger is a set of the events that make the engine run code.
type Trigger uint32

// The triggers.
const (
	// Construct is `_init` and the initializers of members.
	Construct Trigger = 1 << iota
	EnterTree
	// Ready is `_ready` and the `@onready` initializers.
	Ready
	ExitTree
	Frame
	Physics
	Input
	// Control is a player's use of a button or another control.
	Control
	// Timer is a Timer node, which can repeat. Delay is a SceneTreeTimer or the end of a Tween, which cannot.
	Timer
	Delay
	Overlap
	// Finished is the end of an animation or of a request.
	Finished
	Animation
	Thread
	// Join and Leave are another peer's coming and going.
	Join
	Leave
	// Connected, Failed and Disconnected are what becomes of a client's own connection.
	Connected
	Failed
	Disconnected
	Auth
	RPC
	SpawnFunction
	// Spawned is a spawner's making of a node that its authority spawned. Replicated is any other news from a spawner or a synchronizer.
	Spawned
	Replicated
	// Engine is any other callback or signal of the engine.
	Engine
	// Unknown is code that the model does not follow, or nothing at all.
	Unknown

	// Arrival is a node's coming into the tree, and Start also its making.
	Arrival    = EnterTree | Ready
	Start      = Construct | Arrival
	Tick       = Frame | Physics
	UserAction = Input | Control
	Session    = Join | Leave | Connected | Failed | Disconnected
	AnyTrigger = Unknown<<1 - 1
)

// String lists the triggers, as in "ready frame".
func (t Trigger) String() string {
	var names []string
	for i, name := range strings.Fields(`construct enter-tree ready exit-tree frame physics input control timer delay overlap finished
		animation thread join leave connected failed disconnected auth rpc spawn-function spawned replicated engine unknown`) {
		if t&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " ")
}

// Audience is the peers on which a library runs code.
type Audience uint8

// The audiences.
const (
	Everyone Audience = iota
	ServerAlone
	AuthorityAlone
	// Simulators are a node's authority, and any other peer that has its input or predicts it.
	Simulators
)

// Guard is what reading a member says of the peer that reads it.
type Guard uint8

// The guards.
const (
	_ Guard = iota
	IsServer
	// IsAuthority and AuthorityID are about the receiver.
	IsAuthority
	AuthorityID
	OwnID
	// HasPeer is false or null only outside a session.
	HasPeer
	ConnectionStatus
	// HasFeature and DisplayName tell a dedicated server by their argument and their result.
	HasFeature
	DisplayName
	// Launch is how this process was started, which is how many games choose their role.
	Launch
	// InEditor is false in any running game.
	InEditor
	// Differs is anything else that is not the same on every peer.
	Differs
)
