// Package blame follows what happened in a running game to the source line most to blame.
package blame

import (
	"cmp"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
)

// Source is the projects that a game runs from. With no games it still folds and orders messages.
type Source struct {
	Games []*model.Game
	// Static holds the findings of check, of every severity.
	Static []finding.Finding
	// GameOf, if not nil, returns the project that a peer runs.
	GameOf func(peer string) *model.Game
	// Peers names all who took part. If it is empty, those that printed something stand for all.
	Peers []string

	makers  lazy.Map[*model.Game, []*maker]
	network lazy.Map[*model.Game, networkCode]
}

// Node is a node of a running game.
type Node struct {
	// Path is absolute.
	Path string
	// Scene is the res:// path of the nearest instanced scene at or above the node, and Within the path from its root: "." for itself.
	Scene, Within string
	// Script is a res:// path, or "".
	Script string
}

// Declared returns a node's header in its scene, else its script, else project.godot.
func (s *Source) Declared(n Node) project.Location { return s.follow(n, "").declared() }

// Added returns the line that puts a node, or the scene that holds it, into the tree; else [Source.Declared].
func (s *Source) Added(n Node) project.Location { return s.follow(n, "").added() }

// gamesOf returns the projects that a peer may be running.
func (s *Source) gamesOf(peer string) []*model.Game {
	if s.GameOf != nil && peer != "" {
		if game := s.GameOf(peer); game != nil {
			return []*model.Game{game}
		}
	}
	return s.Games
}

// settingsOf returns the start of a game's project.godot. The game may be nil.
func settingsOf(game *model.Game) project.Location {
	if game == nil {
		return project.Location{File: &project.File{}}
	}
	file := cmp.Or(game.Settings.File, &project.File{Path: game.Root})
	return file.Line(1)
}

// sameLine reports whether a place starts on one of the lines of another.
func sameLine(a, b project.Location) bool {
	if a.File == nil || b.File == nil || a.File.Path != b.File.Path {
		return false
	}
	last, _ := b.File.Position(b.End)
	return b.Line() <= a.Line() && a.Line() <= last
}
