package usage

import (
	"slices"
	"strings"

	"gdnetlint/internal/engine"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
)

// starts holds the files that lead to the making of a peer: scripts, and the scenes that include them.
type starts struct {
	// ever holds all of them, and atOnce those that need no more than to be added to the tree.
	ever, atOnce map[string]bool
}

// peerMakers returns the functions that start a server or a client.
func (g *Game) peerMakers() (makers []*resolve.Func) {
	for _, endpoint := range g.Ops.Endpoints() {
		makers = append(makers, endpoint.Func)
	}
	// Unknown transports show only in the assignment.
	for _, write := range g.Writes("multiplayer_peer") {
		if peer := write.Assigned(); !peer.IsNull() && !peer.Is("OfflineMultiplayerPeer") && !isTest(write.Func.Class) {
			makers = append(makers, write.Func)
		}
	}
	return makers
}

// socketOpeners returns the functions that use ENet, TCP, UDP or a WebSocket directly, with no MultiplayerPeer.
func (g *Game) socketOpeners() (openers []*resolve.Func) {
	for _, call := range g.Calls("create_host", "create_host_bound", "connect_to_host", "connect_to_url", "listen") {
		openers = append(openers, call.Func)
	}
	return openers
}

func (g *Game) findStarts() starts {
	found := starts{map[string]bool{}, map[string]bool{}}
	leaders := g.CallGraph.Above(flow.Remote, g.peerMakers()...)
	for _, fn := range g.Funcs {
		if !leaders.Has(fn) {
			continue
		}
		for _, class := range fn.Class.Family() {
			g.addWithIncluders(found.ever, fileOf(class.Script).res)
			if fn.EngineCallback() {
				g.addWithIncluders(found.atOnce, fileOf(class.Script).res)
			}
		}
	}
	return found
}

func (g *Game) addWithIncluders(files map[string]bool, res string) {
	if !files[res] {
		files[res] = true
		for _, scene := range g.includersOf(res) {
			g.addWithIncluders(files, scene)
		}
	}
}

// startedByHand reports whether someone may run a file as a networked game: `godot server.tscn`, or `godot -s server.gd`.
func (g *Game) startedByHand(res string) bool {
	starts := g.starts.Get(g.findStarts)
	if g.Scene(res) != nil {
		return starts.ever[res] || isDemo(res)
	}
	class := g.ClassOf(g.Script(res))
	if !isMainLoop(class) || isTool(class) && flow.HasTestCases(class) {
		return false
	}
	own := text{source: class.Script.Source, script: class.Script}
	for other := range starts.atOnce {
		loads := g.namesFile(own, other, g.uidOf(other))
		if named := g.ClassOf(g.Script(other)); loads || named != nil && named.Syntax.Name != nil && len(own.find(named.Name())) > 0 {
			return true
		}
	}
	return starts.ever[res]
}

func isDemo(res string) bool {
	words := strings.FieldsFunc(strings.ToLower(res), func(r rune) bool { return r < 'a' || r > 'z' })
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"demo", "example", "sample", "tutorial"}, strings.TrimSuffix(word, "s"))
	})
}

func isMainLoop(class *resolve.Class) bool {
	return class != nil && engine.Inherits(class.Native, "MainLoop")
}

// isTool reports whether a script is run with `godot -s`, does its job and quits.
func isTool(class *resolve.Class) bool {
	return isMainLoop(class) && slices.ContainsFunc(class.Program.Calls("quit"), func(call *resolve.Call) bool {
		return class.Derives(call.Func.Class)
	})
}

func isTest(class *resolve.Class) bool { return class != nil && flow.IsTestOrEditorCode(class.Init) }

// isOffline reports whether a part that the game does not use is run all the same, as a test or a tool.
func (g *Game) isOffline(unused part) bool {
	classes := g.classesIn(unused.res)
	return slices.ContainsFunc(classes, isTest) || slices.ContainsFunc(classes, isMainLoop) || g.Scene(unused.res) != nil && flow.InTestFolder(unused.res)
}
