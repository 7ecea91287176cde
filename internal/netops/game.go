// Package netops finds a game's network operations: sends, RPC tables, endpoints, adds, changes of authority,
// spawners and synchronizers. It says what they are, and nothing of where or on which peer they happen.
package netops

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
)

// Code is a project's scripts with their control flow and their call graph. Every stage builds on it.
type Code struct {
	*resolve.Program
	Version   project.Version
	API       *api.Table
	Flow      *flow.Flow
	CallGraph *flow.CallGraph
}

// Game is a project's network operations.
type Game struct {
	*Code

	tables       lazy.Map[*resolve.Class, *Table]
	rpcs         lazy.Value[[]*RPC]
	rpcsByName   lazy.Map[string, []*RPC]
	sends        lazy.Value[[]*Send]
	sendIndex    lazy.Value[sendIndex]
	sendsByClass lazy.Map[string, *resolve.ByClass[*Send]]

	endpoints  lazy.Value[[]*Endpoint]
	sides      lazy.Value[map[*resolve.Func]role.Set]
	sceneSides lazy.Value[map[*project.Scene]role.Set]
	ending     lazy.Value[map[*resolve.Func]bool]

	handovers lazy.Value[[]*SetAuthority]
	coverage  authorityIndex

	adds         additions
	namings      lazy.Value[namings]
	sceneChanges lazy.Value[map[*project.Scene][]*resolve.Call]
	sceneAdds    lazy.Value[map[*project.Scene][]*Add]

	spawners        lazy.Value[[]*Spawner]
	spawning        spawning
	syncs           lazy.Value[[]*Synchronizer]
	replicatedNames lazy.Value[map[string]bool]

	// Rollback is nil unless the project uses an addon with synchronizers of its own.
	Rollback   *api.Rollback
	addonSyncs lazy.Value[[]*AddonSynchronizer]
	replays    lazy.Value[[]*Replay]
}

// New returns a program's operations. They complete its call graph, since RPCs are edges too.
func New(program *resolve.Program, version project.Version) *Game {
	table := api.For(program, version)
	g := &Game{Code: &Code{Program: program, Version: version, API: table, Flow: flow.New(program, table)}}
	g.Rollback = table.Rollback()
	g.CallGraph = flow.NewCallGraph(g.Flow, g)
	return g
}

// Multiplayer reports whether the project uses Godot's high-level multiplayer at all.
func (g *Game) Multiplayer() bool {
	return len(g.Endpoints())+len(g.Spawners())+len(g.Synchronizers())+len(g.AddonSynchronizers()) > 0 ||
		slices.ContainsFunc(g.Sends(), func(send *Send) bool { return !flow.IsTestOrEditorCode(send.Func) })
}
