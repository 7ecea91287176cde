// Package pairing finds the server that each client connects to, and answers what depends on both ends being known.
package pairing

import (
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/tree"
)

// Game is a project with its connections to others.
type Game struct {
	*netops.Code
	Ops  *netops.Game
	Tree *tree.Game
	// Links holds the connections between this project's peers and another's, or between its own branches.
	Links []*Link

	networked lazy.Value[map[*project.Scene]*flow.Evidence]
}

// New returns a game with those of the links that it is an end of.
func New(own *tree.Game, links []*Link) *Game {
	links = lists.Filter(links, func(link *Link) bool { return link.Server.Game == own || link.Client.Game == own })
	return &Game{Code: own.Code, Ops: own.Ops, Tree: own, Links: links}
}
