package pairing

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/tree"
)

// UsesRPCs returns a send to the nodes of a class, from this project or a partner; nil if there is none.
func (g *Game) UsesRPCs(class *resolve.Class) *flow.Evidence {
	table := g.Ops.Table(class)
	for _, name := range table.Names {
		if sends := g.Ops.SendsOf(class, name); len(sends) > 0 {
			return &flow.Evidence{At: sends[0].At(), Says: "`" + name + "` is sent to it by its path"}
		}
	}
	if len(g.Links) == 0 {
		return nil
	}
	// The other end has a script of its own, so only the name ties its send to this class.
	for _, name := range table.Names {
		if slices.ContainsFunc(append(g.Partners(), g.Tree), func(game *tree.Game) bool { return maySend(game.Ops, name) }) {
			return &flow.Evidence{At: table.ByName[name].Func.At(), Says: "this RPC is sent to it by its path"}
		}
	}
	return nil
}

func maySend(game *netops.Game, method string) bool {
	return slices.ContainsFunc(game.Sends(), func(send *netops.Send) bool { return send.Method == method || send.Method == "" })
}

// Networked returns an RPC in use, a synchronizer or a spawner in a scene or one that it instances; nil if it has none.
func (g *Game) Networked(scene *project.Scene) *flow.Evidence {
	return g.networked.Get(func() map[*project.Scene]*flow.Evidence {
		networked := map[*project.Scene]*flow.Evidence{}
		var queue []*project.Scene
		for _, scene := range g.Scenes {
			if evidence := g.networkedItself(scene); evidence != nil {
				networked[scene], queue = evidence, append(queue, scene)
			}
		}
		for ; len(queue) > 0; queue = queue[1:] {
			for _, instance := range queue[0].Instances {
				if outer := instance.Scene; networked[outer] == nil {
					networked[outer], queue = networked[queue[0]], append(queue, outer)
				}
			}
		}
		return networked
	})[scene]
}

func (g *Game) networkedItself(scene *project.Scene) *flow.Evidence {
	for _, decl := range scene.Decls {
		if class := decl.Class; class == "MultiplayerSynchronizer" || class == "MultiplayerSpawner" {
			return &flow.Evidence{At: scene.Locate(decl.Section.Span), Says: "its " + class + " is found by its path"}
		}
		if !decl.SetsScript() {
			continue
		}
		if evidence := g.UsesRPCs(g.ClassOf(g.Script(scene.Reference(decl.Section.Get("script"))))); evidence != nil {
			return evidence
		}
	}
	return nil
}
