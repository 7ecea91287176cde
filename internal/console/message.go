// Package console reads what Godot prints, and folds the errors that repeat.
package console

import (
	"slices"
	"strings"
	"time"
)

// The values of [Message.Kind].
const (
	Error       = "error"
	Warning     = "warning"
	ScriptError = "script error"
	Crash       = "crash"
)

// Frame is a line of a script that was running.
type Frame struct {
	// Res is a res:// path, or only the file's name in a copy from the editor.
	Res  string `json:"res"`
	Line int    `json:"line"`
	Func string `json:"func"`
}

// Message is an error or a warning with its repeats, which may differ in their numbers.
type Message struct {
	Kind string `json:"kind"`
	// Text is the first instance's, and Where its `at:` line, as in "get_node (scene/main/node.cpp:1897)".
	Text  string `json:"text"`
	Where string `json:"where,omitempty"`
	// Variants holds the first few other texts that were folded into this one.
	Variants []string `json:"variants,omitempty"`
	// Next is the text of the message that followed the first instance. The engine reports one failure at each level that it passes.
	Next string `json:"next,omitempty"`
	// Frames is the script's backtrace, or the place of a script error. The innermost is first.
	Frames []Frame `json:"frames,omitempty"`
	Count  int     `json:"count"`
	// Peer printed the message, first during Step.
	Peer  string         `json:"peer"`
	Step  string         `json:"step,omitempty"`
	Steps map[string]int `json:"steps,omitempty"`
	// First, Last and Streak are zero for a file. Streak is the longest that the message kept coming without a pause.
	First  time.Time     `json:"first,omitzero"`
	Last   time.Time     `json:"last,omitzero"`
	Streak time.Duration `json:"streak,omitempty"`
}

// Texts returns the distinct texts that are remembered, the first one first.
func (m Message) Texts() []string { return append([]string{m.Text}, m.Variants...) }

var (
	networkSource = pattern(`modules[/\\](multiplayer|enet|websocket|webrtc)[/\\]|[/\\](multiplayer_(api|peer)|gdscript_rpc_callable)\.cpp|^(rpcp|_rpc_bind|_rpc_id_bind) `)
	networkText   = pattern(`^Multiplayer (can only|is already)|^(Signal|Attempt to disconnect) .*(SceneReplicationInterface|SceneCacheInterface|MultiplayerSpawner::|MultiplayerSynchronizer::)` +
		`|^(Signal|In Object of type .* signal) '(network_)?(peer_(dis)?connected|peer_packet|peer_authenticat\w+|connected_to_server|connection_failed|server_disconnected)'`)
	// failedLookup is what the multiplayer module prints after its own get_node has failed.
	failedLookup = pattern(`^(Parameter "node" is null|Condition "(node == nullptr|!node)" is true|Failed to get (path from RPC|cached (node|path)))`)
	// pathWithPeerID takes a long number for a client's id, which is random and has 31 bits.
	pathWithPeerID = pattern(`^Node not found: "[^"]*\d{6}`)
	loadFailure    = pattern(`^(Parse Error|Parser Error|Compile Error|Failed to load script|Failed loading (resource|scene)|Failed to instantiate (an autoload|scene)` +
		`|Failed to create an autoload|Can't autoload|Cannot (load|open) (source code from )?file '[^']*\.(gd|tscn|scn|cs)'|No loader found for resource|Attempt to open script|res://\S+ - Parse Error)`)
)

// Network reports whether Godot printed the message because of the network.
// It cannot tell for a script error, which takes the project to judge.
func (m Message) Network() bool {
	if strings.HasPrefix(m.Text, "Node not found: ") {
		return m.PacketsNode() || slices.ContainsFunc(m.Texts(), pathWithPeerID().MatchString)
	}
	return networkSource().MatchString(m.Where) || networkText().MatchString(m.Text)
}

// PacketsNode reports whether the message is a `Node not found` for a path that came in a packet, and not from the game's own get_node.
func (m Message) PacketsNode() bool {
	return strings.HasPrefix(m.Text, "Node not found: ") && failedLookup().MatchString(m.Next)
}

// LoadFailure reports whether a script or a scene did not parse, compile or load.
func (m Message) LoadFailure() bool { return m.Kind != Warning && loadFailure().MatchString(m.Text) }
