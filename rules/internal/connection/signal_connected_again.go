package connection

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/runs"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func signalConnectedAgain() *rule.Rule {
	const hosts = `-- net.gd --
extends Node

func leave() -> void:
	multiplayer.multiplayer_peer.close()
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()

func _unhandled_key_input(_event: InputEvent) -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000) != OK:
		return
	multiplayer.multiplayer_peer = peer
`
	const greets = "\tmultiplayer.peer_connected.connect(func(id: int) -> void: print(\"Welcome, \", id))\n"
	return rule.Define(rule.Rule{
		Name: "signal-connected-again", Topic: rule.TopicConnection, Severity: finding.Warning,
		Summary: "Each hosting or joining connects a multiplayer signal once more",
		Harm: "`multiplayer` keeps its connections when its peer is replaced. In the second session a lambda is connected twice, and so runs twice. " +
			"For a method it is a note: Godot prints an error and keeps the first connection. Connect the signal once, in `_ready`.",
		Quiet: "The signal is disconnected, or tested with `is_connected`; the connection is one-shot, or behind a flag; the node goes with its scene; " +
			"nothing ends a session but quitting; the game makes its own MultiplayerAPI.",
		Fix:         "Connects a method only if it is not connected yet. It is safe.",
		GodotPrints: []string{"Signal 'SIGNAL' is already connected to given callable 'CALLABLE' in that object."},
		Example: rule.Example{
			Shared: `-- project.godot --
config_version=5

[autoload]

Net="*res://net.gd"
`,
			Bad:  hosts + greets,
			Good: hosts + "\nfunc _ready() -> void:\n" + greets,
		},
	}, checkSignalConnectedAgain, model.Ops, model.Runs)
}

func checkSignalConnectedAgain(p *pass) {
	if len(p.Calls("set_multiplayer")) > 0 {
		return
	}
	byPlayer := p.CallGraph.Paths(flow.Search{From: api.UserAction, Avoid: flow.Unsure | flow.Remote, Through: p.Flow.Unguarded(testsOwnFlag)})
	var again []*flow.Connection
	for _, signal := range []string{"peer_connected", "peer_disconnected", "connected_to_server", "connection_failed", "server_disconnected"} {
		for _, connection := range p.Flow.Connections(signal) {
			call := connection.Call
			if call == nil || !connection.Engine("MultiplayerAPI") || connection.OneShot || !p.outlivesSessions(call.Func.Class) {
				continue
			}
			if path := byPlayer.To(call.Func, call.Syntax); p.startsSession(call.Func, path) && handledHere(connection) && !p.undone(connection) {
				again = append(again, connection)
			}
		}
	}
	if len(again) == 0 {
		return
	}
	end := p.sessionEnd()
	for end != nil && len(again) > 0 {
		// The methods that one function connects make one finding.
		first := again[0]
		together := func(other *flow.Connection) bool {
			return other == first || other.Call.Func == first.Call.Func && !makesLambda(first) && !makesLambda(other)
		}
		p.reportConnectedAgain(lists.Filter(again, together), runs.Witness(byPlayer.To(first.Call.Func, first.Call.Syntax).First()), end)
		again = slices.DeleteFunc(again, together)
	}
}

// handledHere reports whether a handler lives as long as the node that connects it. That of another object may go with its scene.
func handledHere(connection *flow.Connection) bool {
	return len(connection.Handlers) == 1 && connection.Handlers[0].Class.Related(connection.Call.Func.Class)
}

// makesLambda reports whether a connection gets a new callable each time.
func makesLambda(connection *flow.Connection) bool {
	handler := connection.Handlers[0]
	return handler.Kind == resolve.Lambda && handler.Outermost() == connection.Call.Func.Outermost()
}

func (p *pass) reportConnectedAgain(connections []*flow.Connection, evidence ...*flow.Evidence) {
	slices.SortFunc(connections, func(a, b *flow.Connection) int { return a.At.Start - b.At.Start })
	first, harm := connections[0], "the second time Godot prints that it is already connected"
	if makesLambda(first) {
		harm = "in the second session its lambda runs twice"
	}
	found := p.Report(first.Call.At(), "`%s` is connected each time that a session starts, so %s", first.Name, harm).
		Because(evidence...).Help("connect it once, in `_ready`, or disconnect it when the session ends")
	if makesLambda(first) {
		return
	}
	var edits []rule.Edit
	for _, connection := range connections {
		found.Related(connection.Call.At(), "so is `%s`", connection.Name)
		edits = append(edits, connectOnce(connection))
	}
	found.Severity(finding.Note).Fix("Connect it only if it is not connected", edits...)
}

func connectOnce(connection *flow.Connection) rule.Edit {
	call := connection.Call
	fn, script := call.Func, call.Func.Class.Script
	stmt, isStatement := fn.Parent(call.Syntax).(*parser.ExprStmt)
	_, named := connection.Handler.(*parser.Ident)
	if !isStatement || !named || call.Deferred || len(call.Args) == 0 || call.Args[0] != connection.Handler {
		return rule.Edit{}
	}
	if _, alone := rule.OwnLine(script, stmt); !alone || rule.EndOfLine(script.Source, stmt.Start) != stmt.End {
		return rule.Edit{}
	}
	return rule.Replace(script, stmt, "if not "+fn.Text(call.Receiver)+".is_connected("+fn.Text(connection.Handler)+"): "+fn.Text(stmt))
}

// testsOwnFlag reports whether a test passes only until a member is set for good: `if not hooked: hooked = true`.
func testsOwnFlag(fn *resolve.Func, test *flow.Test) bool {
	flag := fn.Variable(test.Cond)
	if flag == nil || !flag.Member {
		return false
	}
	writes, _ := flag.Writes()
	return len(writes) > 0 && !slices.ContainsFunc(writes, func(write *resolve.Write) bool { return write.Assigned().Const != !test.Holds })
}

// startsSession reports whether a path into a function is that of hosting or joining.
func (p *pass) startsSession(fn *resolve.Func, path flow.Path) bool {
	return path != nil && (p.Ops.Starts(fn) || slices.ContainsFunc(path, func(edge *flow.Edge) bool { return edge.FromCode() && p.Ops.Starts(edge.From) }))
}

// outlivesSessions reports whether a class's nodes stay for the whole run: in an autoload, or as a main scene that is never replaced.
func (p *pass) outlivesSessions(class *resolve.Class) bool {
	return slices.ContainsFunc(p.Autoloads, func(autoload *project.Autoload) bool {
		return autoload.Node != nil && p.ClassAt(autoload.Node).Derives(class)
	}) ||
		slices.ContainsFunc(p.MainScenes(), func(scene *project.Scene) bool { return scene.Root() != nil && p.ClassAt(scene.Root()).Derives(class) }) &&
			len(p.API.Calls(p.Program, api.ChangesScene, api.ReloadsScene, api.UnloadsScene)) == 0
}

// undone reports whether a connection may be taken back or looked for, or counts its references.
func (p *pass) undone(connection *flow.Connection) bool {
	const referenceCounted = 8
	if args := connection.Call.Args; len(args) > 0 && args[len(args)-1] != connection.Handler {
		if flags, known := connection.Call.Arg(len(args) - 1).Int(); !known || flags&referenceCounted != 0 {
			return true
		}
	}
	return slices.ContainsFunc(p.Calls("disconnect", "is_connected", "has_connections", "get_connections"), func(call *resolve.Call) bool {
		if signal := call.On().Member; signal != nil {
			return signal.Name == connection.Name
		}
		if name, known := call.Arg(0).Text(); known {
			return name == connection.Name
		}
		return call.Func.Class.Related(connection.Call.Func.Class) || call.Func.LocalIn(call.Receiver) != nil
	})
}

// sessionEnd returns what shows that a player can be back for a second session, or nil.
func (p *pass) sessionEnd() *flow.Evidence {
	const says = "a session ends here, and the game goes on"
	goesOn := func(fn *resolve.Func) bool {
		return p.Runs.TriggersOf(fn)&^api.ExitTree != 0 && fn.Name != "_notification" &&
			!slices.ContainsFunc(fn.Calls, func(call *resolve.Call) bool { return call.Name == "quit" })
	}
	for _, call := range p.Ops.Closes() {
		if goesOn(call.Func) {
			return &flow.Evidence{At: call.At(), Says: says}
		}
	}
	for _, write := range p.Ops.PeerAssignments() {
		if peer := write.Assigned(); (peer.IsNull() || peer.Is("OfflineMultiplayerPeer")) && goesOn(write.Func) {
			return &flow.Evidence{At: write.At(), Says: says}
		}
	}
	lost := p.CallGraph.Paths(flow.Search{From: api.Failed | api.Disconnected, Avoid: flow.Unsure})
	for _, call := range p.API.Calls(p.Program, api.ChangesScene, api.ReloadsScene) {
		if lost.Enter(call.Func) {
			return &flow.Evidence{At: call.At(), Says: says}
		}
	}
	return nil
}
