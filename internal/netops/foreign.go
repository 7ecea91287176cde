package netops

import (
	"slices"
	"strings"

	"gdnetlint/internal/engine"
	"gdnetlint/internal/project"
)

// CSharpMentions reports whether a C# script spells one of the engine's names, as `CompleteAuth` for "complete_auth".
// C# is not parsed, but a script that never spells a name does not use it.
func (g *Game) CSharpMentions(name string) bool {
	return g.HasCSharp() && g.csharpNames.Get(name, func() bool {
		var pascal strings.Builder
		for word := range strings.SplitSeq(name, "_") {
			pascal.WriteString(strings.ToUpper(word[:1]) + word[1:])
		}
		return slices.ContainsFunc(g.FilesEnding(".cs"), func(res string) bool {
			text := g.ReadText(res)
			return strings.Contains(text, pascal.String()) || strings.Contains(text, `"`+name+`"`)
		})
	})
}

// UnderForeignScript reports whether a node, or one above it, has a C# or missing script or is of a native extension's class.
// Such code may do anything to the nodes of its own branch.
func UnderForeignScript(node *project.Node) bool {
	appearances, _ := node.Appearances()
	return slices.ContainsFunc(appearances, func(node *project.Node) bool {
		for ; node != nil; node = node.Parent {
			_, readable := node.Script()
			scripted := slices.ContainsFunc(node.Layers, (*project.Decl).SetsScript) || len(node.Layers) == 0 && node.Parent != nil
			if !readable && scripted || node.Class() != "" && !engine.IsClass(node.Class()) {
				return true
			}
		}
		return false
	})
}
