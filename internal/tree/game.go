// Package tree knows the running tree: where a node can be, who has authority over it, and which MultiplayerAPI it belongs to.
package tree

import (
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// Game is a project's running tree.
type Game struct {
	*netops.Code
	Ops *netops.Game

	owners      lazy.Map[*project.Node, Owner]
	classOwners lazy.Map[*resolve.Class, Owner]
	roots       lazy.Map[rootKey, []Place]
	networks    lazy.Value[[]*Network]
	presences   lazy.Value[[]*RPCNode]
}

// New returns the tree that a game's operations build.
func New(ops *netops.Game) *Game { return &Game{Code: ops.Code, Ops: ops} }
