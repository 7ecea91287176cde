package replication

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/state"
	"gdnetlint/internal/taint"
	"gdnetlint/internal/tree"
	"gdnetlint/parser"
)

// view knows which nodes other players see, and which changes of them they miss.
type view struct {
	*pass
	sharedScenes lazy.Map[*project.Scene, bool]
	private      lazy.Map[*project.Node, bool]
	showing      lazy.Map[*project.Node, bool]
	later        lazy.Value[*flow.Paths]
	elsewhere    lazy.Map[sided, *repeats]
}

type sided struct {
	piece *state.Piece
	side  state.Side
}

// repeats is what the peers that a side leaves out do to a piece themselves.
type repeats struct {
	anything, atStart bool
	constants         map[any]bool
}

func isOneSided(side state.Side) bool { return side == state.ServerOnly || side == state.OwnerOnly }

func who(side state.Side) (runner, others string) {
	if side == state.ServerOnly {
		return "the server", "clients"
	}
	return "the owner", "other players"
}

func is(node *project.Node, classes ...string) bool {
	return slices.ContainsFunc(classes, resolve.Type{Name: node.Class()}.Is)
}

// within reports whether a node or one above it matches, in any scene that has it.
func within(node *project.Node, matches func(*project.Node) bool) bool {
	appearances, _ := node.Appearances()
	return slices.ContainsFunc(appearances, func(at *project.Node) bool { return under(at, matches) })
}

// under is [within] for one appearance.
func under(node *project.Node, matches func(*project.Node) bool) bool {
	for ; node != nil && node.Scene != nil; node = node.Parent {
		if matches(node) {
			return true
		}
	}
	return false
}

// isShared reports whether a node lies in a scene that takes part in the network.
func (v *view) isShared(node *project.Node) bool {
	return slices.ContainsFunc(netops.ScenesWith([]*project.Node{node}), func(scene *project.Scene) bool {
		return v.sharedScenes.Get(scene, func() bool {
			return v.Pairing.Networked(scene) != nil || v.Ops.SpawnedBy(scene) != nil || v.Tree.PeerOwned(scene.Root())
		})
	})
}

// isPlayers reports whether a node is part of something that each player has one of.
func (v *view) isPlayers(node *project.Node) bool {
	return within(node, func(at *project.Node) bool {
		return at.Parent == nil && v.Runs.PerPlayer(at.Scene) != nil || v.Tree.OwnerOf(at) == tree.PeerOwned
	})
}

// isOnScreen reports whether a node belongs to a peer's own screen, and not to the world.
func (v *view) isOnScreen(node *project.Node) bool {
	appearances, _ := node.Appearances()
	if !slices.ContainsFunc(appearances, func(at *project.Node) bool {
		return (len(at.Lifted()) == 0 || at.Scene != nil && v.Ops.SpawnedBy(at.Scene) != nil) && !under(at, v.startsScreen)
	}) {
		return true
	}
	carriedAround := func(at *project.Node) bool {
		return is(at, "SubViewport") || is(at, "Node2D") && !v.Tree.IsPermanent(at)
	}
	return is(node, "Control") && !within(node, carriedAround)
}

// startsScreen reports whether what lies below a node is a view or a HUD. A camera whose turning is replicated is a head, and others see what it holds.
func (v *view) startsScreen(node *project.Node) bool {
	if is(node, "Camera3D") {
		turning := v.State.Look(node, api.Rotation)
		return turning == nil || turning.Listing().Carrier != state.Synchronizer
	}
	return is(node, "CanvasLayer", "Window", "Camera2D", "SpringArm3D") || is(node, "CanvasItem") && node.Parent != nil && is(node.Parent, "Node3D")
}

// isPrivate reports whether some kinds of peer hide a node, or one above it, for good.
func (v *view) isPrivate(node *project.Node) bool {
	return within(node, func(at *project.Node) bool {
		return v.private.Get(at, func() bool {
			piece := v.State.Look(at, api.Visible)
			return piece != nil && slices.ContainsFunc(piece.Writers(), v.hidesByRole)
		})
	})
}

func (v *view) hidesByRole(change *state.Change) bool {
	if len(change.Values) > 0 && v.asksRole(resolve.Expr{Func: change.Func, Syntax: change.Values[0]}) {
		return true
	}
	if v.State.OnlyAtStart(change.Place) {
		return v.Runs.RunsByRole(change.Func, change.Site)
	}
	// Hiding it on every peer but the owner's, whenever that is done.
	return change.Constant() == false && v.onlyForOthers(change.Place)
}

// showsSomething reports whether a node or one below it is drawn, other than on its own peer's screen.
func (v *view) showsSomething(node *project.Node) bool {
	return v.showing.Get(node, func() bool {
		if v.startsScreen(node) || is(node, "RayCast2D", "RayCast3D") {
			return false
		}
		drawn := is(node, "Sprite2D", "AnimatedSprite2D", "Polygon2D", "Line2D", "Light2D", "GPUParticles2D", "CPUParticles2D", "VisualInstance3D", "Control")
		return drawn || node.Opaque() || slices.ContainsFunc(node.Children(), v.showsSomething)
	})
}

// everyPiece returns the first of the pieces that a change can be of, if all of them match; otherwise nil.
func (v *view) everyPiece(change *state.Change, matches func(*state.Piece) bool) *state.Piece {
	pieces := v.State.ChangedBy(change)
	if len(pieces) == 0 || slices.ContainsFunc(pieces, func(piece *state.Piece) bool { return !matches(piece) }) {
		return nil
	}
	return pieces[0]
}

// missed reports whether nothing makes a change, which only one side runs, on the other peers too.
func (v *view) missed(change *state.Change, piece *state.Piece, side state.Side) bool {
	switch piece.Listing().Carrier {
	case state.Synchronizer:
		return false
	case state.SpawnData:
		if v.isOnNewNode(change) || !change.On().Self {
			return false
		}
	default:
	}
	others := v.repeatsOf(piece, side)
	constant := change.Constant()
	if others.anything || v.isOnNewNode(change) && others.atStart || others.constants[constant] || constant == nil && len(others.constants) > 1 {
		return false
	}
	return piece.Doubt().Carrier == state.Nothing && len(piece.Tracks()) == 0
}

func (v *view) repeatsOf(piece *state.Piece, side state.Side) *repeats {
	return v.elsewhere.Get(sided{piece, side}, func() *repeats {
		found := &repeats{constants: map[any]bool{}}
		for _, change := range slices.Concat(piece.Writers(), piece.Suspects()) {
			other := v.State.SideAfterStart(change.Place)
			found.atStart = found.atStart || other != state.Shared && v.State.SideOf(change.Place) == state.Shared
			switch {
			case other == side, other == state.Nobody, other == state.ServerOnly:
			case change.Constant() != nil:
				found.constants[change.Constant()] = true
			default:
				found.anything = true
			}
		}
		return found
	})
}

// isOnNewNode reports whether a change only sets up a node that has just been made: directly, as it starts, or in a method that its maker calls.
func (v *view) isOnNewNode(change *state.Change) bool {
	later := v.later.Get(func() *flow.Paths {
		return v.CallGraph.Paths(flow.Search{From: api.AnyTrigger &^ api.Start, Avoid: flow.Remote, Through: func(fn *resolve.Func, site parser.Node) bool {
			if write := fn.WriteAt(site); write != nil {
				return !isNew(resolve.Expr{Func: fn, Syntax: write.Receiver})
			}
			call := flow.CallAt(fn, site)
			return call == nil || !isNew(flow.Subject(call))
		}})
	})
	return isNew(change.Object) || !later.Reach(change.Func, change.Site)
}

// isNew reports whether a function has made an object itself, or may have it straight from the one that did.
func isNew(object resolve.Expr) bool {
	if object.Syntax == nil || !object.Value().IsObject() {
		return false
	}
	source := flow.Source(object.Func, object.Syntax)
	local, maker := source.Func.LocalIn(source.Syntax), flow.CallAt(source.Func, source.Syntax)
	handedOver := local != nil && local.Param != nil || maker != nil && (maker.Name == "spawn" || len(taint.LikelyCallees(maker)) > 0)
	return slices.ContainsFunc(object.Value().Origins, func(origin resolve.Expr) bool { return handedOver || origin.Func == object.Func })
}

func (v *view) asksRole(value resolve.Expr) bool {
	return flow.Contains(value.Func, value.Syntax, func(part resolve.Expr) bool {
		guard := v.API.Call(flow.CallAt(part.Func, part.Syntax)).Guard
		return guard == api.IsServer || guard == api.IsAuthority || guard == api.OwnID
	})
}

func (v *view) onlyForOthers(place state.Place) bool {
	passing := v.Runs.Passing(place.Func, place.Site)
	return passing&role.Authority == 0 || passing&role.Server == 0
}
