package pairing

import (
	"gdnetlint/internal/flow"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

func (g *Game) UsesRPCs(class *resolve.Class) *flow.Evidence {
	table := g.Ops.Table(class)
	for _, name := range table.Names {
		if sends := g.Ops.SendsOf(class, name); len(sends) > 0 {
			return &flow.Evidence{At: sends[0].At(), Says: "`" + name + "` is sent to it by its path"}
		}
	}
	// A stub that only the other project calls.
	if len(table.Names) > 0 && len(g.Links) > 0 {
		return &flow.Evidence{At: table.ByName[table.Names[0]].Func.At(), Says: "this RPC is sent to it by its path"}
	}
	return nil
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
