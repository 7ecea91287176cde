package netmodel

import (
	"slices"

	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// PathAdds returns the adds that can bear on a path which peers address: [Game.Adds], and those of the plain nodes above an addressed one.
func (g *Game) PathAdds() []*Add {
	adds := slices.Clone(g.Adds())
	for origin := range g.placements.below.get(g.findAncestors) {
		adds = append(adds, g.plainAddsFrom(origin.Func, origin)...)
	}
	return adds
}

// Addressed returns what makes peers address the added node, or one below it, by its path; nil if nothing is known to.
func (g *Game) Addressed(add *Add) *Evidence {
	if evidence := g.addressedItself(add); evidence != nil {
		return evidence
	}
	for _, origin := range add.Child.Origins {
		if below := g.placements.below.get(g.findAncestors)[origin]; below != nil {
			return &Evidence{below.At(), "a networked node is added below it here"}
		}
	}
	return nil
}

func (g *Game) addressedItself(add *Add) *Evidence {
	for _, scene := range add.Scenes {
		if evidence := g.Networked(scene); evidence != nil {
			return evidence
		}
	}
	if len(add.Scenes) == 0 {
		for _, class := range add.Child.Classes {
			if evidence := g.usesRPCs(class); evidence != nil {
				return evidence
			}
		}
		if add.Child.Is("MultiplayerSpawner") {
			return &Evidence{add.Child.Origins[0].At(), "clients find a spawner by its path"}
		}
		// One in a spawned scene is found through the spawn instead.
		if add.Child.Is("MultiplayerSynchronizer") && len(g.Spawners()) == 0 {
			return &Evidence{add.Child.Origins[0].At(), "peers find a synchronizer by its path"}
		}
	}
	return nil
}

// findAncestors maps what makes each node above an addressed one to the add just below it.
func (g *Game) findAncestors() map[resolve.Expr]*Add {
	below := map[resolve.Expr]*Add{}
	queue := filter(g.Adds(), func(add *Add) bool { return g.addressedItself(add) != nil })
	for ; len(queue) > 0; queue = queue[1:] {
		for _, origin := range queue[0].Parent().Origins {
			if below[origin] == nil {
				below[origin] = queue[0]
				queue = append(queue, g.addsFrom(origin)...)
			}
		}
	}
	return below
}

func (g *Game) usesRPCs(class *resolve.Class) *Evidence {
	table := g.Table(class)
	for _, name := range table.Names {
		if sends := g.SendsOf(class, name); len(sends) > 0 {
			return &Evidence{sends[0].At(), "`" + name + "` is sent to it by its path"}
		}
	}
	// A stub that only the other project calls.
	if len(table.Names) > 0 && len(g.Links) > 0 {
		return &Evidence{table.ByName[table.Names[0]].Func.At(), "this RPC is sent to it by its path"}
	}
	return nil
}

// Networked returns an RPC in use, a synchronizer or a spawner in a scene or one that it instances; nil if it has none.
func (g *Game) Networked(scene *project.Scene) *Evidence {
	if evidence, known := g.networked[scene]; known {
		return evidence
	}
	g.networked[scene] = nil
	for _, decl := range scene.Decls {
		var evidence *Evidence
		switch class := decl.Class; {
		case class == "MultiplayerSynchronizer" || class == "MultiplayerSpawner":
			evidence = &Evidence{scene.Locate(decl.Section.Span), "its " + class + " is found by its path"}
		case decl.SetsScript():
			evidence = g.usesRPCs(g.ClassOf(g.Script(scene.Reference(decl.Section.Get("script")))))
		}
		if evidence == nil && decl.Instance != nil {
			evidence = g.Networked(decl.Instance)
		}
		if evidence != nil {
			g.networked[scene] = evidence
			break
		}
	}
	return g.networked[scene]
}
