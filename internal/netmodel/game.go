package netmodel

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Game is the model of one project.
type Game struct {
	*resolve.Program
	Flow    *flow.Flow
	Version project.Version
	// Profile is the user's choice of how much cheating matters: "coop", "competitive", or anything else for the standard one.
	Profile string
	// HostPlays is what the user says of whether the server also has a player; nil leaves it to the model.
	HostPlays *bool
	// Links holds the connections between this project's peers and another's, or between its own branches.
	Links []*Link

	// The rest are answers, by the topic of the files that work them out.

	// node
	adds       additions
	placements placements
	networked  map[*project.Scene]*Evidence
	repeats    map[repeatKey]*Evidence
	// reach, guard and callbacks
	roles      roles
	frames     memo[ascent, *resolve.Func]
	nearFrames cached[*flow.Vicinity]
	// authority
	handovers cached[[]*Handover]
	coverage  coverage
	owners    memo[*project.Node, Owner]
	players   players
	// connection
	endpoints cached[[]*Endpoint]
	networks  cached[[]*Network]
	phases    phases
	effects   *flow.Solver[*resolve.Func, *resolve.Call]
	rpcState  memo[*resolve.Var, bool]
	greeters  cached[[]*resolve.Func]
	catchUps  memo[*resolve.Class, bool]
	// rpc
	tables        map[*resolve.Class]*Table
	rpcs          cached[[]*RPC]
	rpcsByName    memo[string, []*RPC]
	sends         cached[[]*Send]
	sendIndex     cached[sendIndex]
	sendsByClass  memo[string, *resolve.ByClass[*Send]]
	placedClasses cached[map[*resolve.Class]bool]
	joins         memo[ascent, *flow.Connection]
	nearJoins     cached[*flow.Vicinity]
	// sender, trust and trace
	senders *flow.Solver[*resolve.Func, SenderState]
	trust   trust
	states  states
	traces  memo[*resolve.Var, []*Use]
	// spawn and synchronizer
	spawners     cached[[]*Spawner]
	spawning     spawning
	arrivals     memo[arrival, *resolve.Func]
	nearArrivals cached[*flow.Vicinity]
	syncs        cached[[]*Synchronizer]
	// pairing
	presences cached[[]*Presence]
	meetings  cached[[]*Meeting]
	// export
	builds   cached[[]*Build]
	headless cached[*Evidence]
}

// Evidence is a place in the project, and what it shows.
type Evidence struct {
	At   project.Location
	Says string
}

// NewGame loads a project and returns its model.
func NewGame(found *project.Project, version project.Version) *Game {
	program := resolve.New(found)
	g := &Game{
		Program:   program,
		Flow:      flow.New(program),
		Version:   version,
		tables:    map[*resolve.Class]*Table{},
		networked: map[*project.Scene]*Evidence{},
		repeats:   map[repeatKey]*Evidence{},
	}
	g.effects = flow.NewSolver(g.findEffect)
	g.senders = flow.NewSolver(g.senderOnEntry)
	g.roles.init(g)
	return g
}

// ascent is a search up through a function's callers, with so many levels to go.
type ascent struct {
	fn    *resolve.Func
	site  parser.Node
	depth int
}

// Multiplayer reports whether the project uses Godot's high-level multiplayer at all.
func (g *Game) Multiplayer() bool {
	return len(g.Endpoints())+len(g.Spawners())+len(g.Synchronizers()) > 0 ||
		slices.ContainsFunc(g.Sends(), func(send *Send) bool { return !Offstage(send.Func) })
}

func filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func appendNew[T comparable](items []T, item T) []T {
	if slices.Contains(items, item) {
		return items
	}
	return append(items, item)
}
