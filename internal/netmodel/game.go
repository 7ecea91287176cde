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

	tables                              map[*resolve.Class]*Table
	sends                               cached[[]*Send]
	sendIndex                           cached[sendIndex]
	sendsByClass                        memo[string, *resolve.ByClass[*Send]]
	endpoints                           cached[[]*Endpoint]
	networks                            cached[[]*Network]
	presences                           cached[[]*Presence]
	meetings                            cached[[]*Meeting]
	adds                                additions
	spawners                            cached[[]*Spawner]
	spawning                            spawning
	syncs                               cached[[]*Synchronizer]
	players                             players
	handovers                           cached[[]*Handover]
	coverage                            coverage
	headless                            cached[*Evidence]
	builds                              cached[[]*Build]
	placements                          placements
	phases                              phases
	networked                           map[*project.Scene]*Evidence
	effects                             *flow.Solver[*resolve.Func, *resolve.Call]
	senders                             *flow.Solver[*resolve.Func, SenderState]
	states                              states
	traces                              memo[*resolve.Var, []*Use]
	trust                               trust
	repeats                             map[repeatKey]*Evidence
	roles                               roles
	rpcs                                cached[[]*RPC]
	rpcsByName                          memo[string, []*RPC]
	placedClasses                       cached[map[*resolve.Class]bool]
	rpcState                            memo[*resolve.Var, bool]
	owners                              memo[*project.Node, Owner]
	arrivals                            memo[arrival, *resolve.Func]
	frames                              memo[ascent, *resolve.Func]
	joins                               memo[ascent, *flow.Connection]
	nearArrivals, nearFrames, nearJoins cached[*flow.Vicinity]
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

// cached holds an answer that is worked out once. While it is being worked out, it is the zero value.
type cached[T any] struct {
	value T
	asked bool
}

func (c *cached[T]) get(compute func() T) T {
	if !c.asked {
		c.asked = true
		c.value = compute()
	}
	return c.value
}

// memo holds an answer for each key, worked out once.
type memo[K comparable, V any] map[K]V

func (m *memo[K, V]) get(key K, compute func() V) V {
	value, known := (*m)[key]
	if !known {
		if value = compute(); *m == nil {
			*m = memo[K, V]{}
		}
		(*m)[key] = value
	}
	return value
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
