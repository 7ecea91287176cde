package play

import (
	"fmt"
	"path"
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
)

// opensInCSharp refuses a game in which C# opens a peer. That one would not be redirected, and so would use the real network.
func opensInCSharp(game *model.Game) error {
	for _, endpoint := range game.Ops.Endpoints() {
		if at := endpoint.At(); endpoint.Func.Class.IsCSharp() && !flow.IsTestOrEditorCode(endpoint.Func) {
			return fmt.Errorf("play does not build .NET, and cannot redirect a peer that C# opens, as at %s:%d; check, map, who and compat do read C#", path.Base(at.File.Path), at.Line())
		}
	}
	return nil
}

// startsWithCSharp refuses a game whose autoload or main scene needs C#. The errors of its absence would pass for the game's.
func startsWithCSharp(game *model.Game) error {
	atStart := func(node *project.Node) bool {
		return node.Scene == nil || slices.Contains(game.MainScenes(), node.Scene)
	}
	for _, class := range game.Classes {
		if class.IsCSharp() && slices.ContainsFunc(class.Nodes(), atStart) {
			return fmt.Errorf("play does not build .NET, and the game starts with %s; check, map, who and compat do read C#", class.Script.Res)
		}
	}
	return nil
}

// remarkOnCSharp says what a session of a game in both languages leaves out.
func (s *session) remarkOnCSharp() {
	if s.Server.CSharpFiles+s.Client.CSharpFiles > 0 {
		s.remark("The game's C# was neither built nor watched, so its RPCs and variables were not played.")
	}
}
