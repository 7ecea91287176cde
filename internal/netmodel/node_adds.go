package netmodel

import (
	"slices"

	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Add is a call that puts a newly made node into the tree.
type Add struct {
	*resolve.Call
	Child *resolve.Value
	// Scenes holds the scenes that the child is known to be able to be an instance of.
	Scenes []*project.Scene
	// Readable is set unless force_readable_name is certainly off.
	Readable bool

	naming cached[Naming]
}

// Parent returns the node that the child is added to.
func (a *Add) Parent() *resolve.Value {
	if a.Name == "add_sibling" {
		return a.Func.Program().NodeAt(a.On(), "..")
	}
	return a.On()
}

// Naming says whether code names a node.
type Naming struct {
	// Given is set when code names the node, or may.
	Given bool
	// Write is the assignment, if there is just one.
	Write *resolve.Write
	// Fixed is the name, if it is always the same.
	Fixed string
}

// Adds returns the calls of add_child and add_sibling whose node the model saw being made.
func (g *Game) Adds() []*Add {
	return g.adds.get(func() []*Add {
		var adds []*Add
		for _, call := range g.Calls("add_child", "add_sibling") {
			child := call.Arg(0)
			if len(child.Origins) == 0 || Offstage(call.Func) {
				continue
			}
			add := &Add{Call: call, Child: child, Readable: len(call.Args) > 1 && call.Arg(1).Const != false}
			add.Scenes = instancesIn(child)
			adds = append(adds, add)
		}
		return adds
	})
}

// instancesIn returns the scenes whose root a value is known to be able to be.
func instancesIn(value *resolve.Value) []*project.Scene {
	var scenes []*project.Scene
	for _, node := range value.Nodes {
		if node.Parent == nil && node.Scene != nil {
			scenes = append(scenes, node.Scene)
		}
	}
	return scenes
}

// Naming returns how the added node gets its name.
func (g *Game) Naming(add *Add) Naming {
	return add.naming.get(func() Naming {
		var writes []*resolve.Write
		for _, write := range g.namingsFor(add) {
			on := write.On()
			switch {
			case on.SharesOrigin(add.Child), on.Self && mayRun(add.Child, on.Class):
				writes = append(writes, write)
			case on.Partial && on.MayBe("Node") && !on.Self && g.mayName(write, add):
				return Naming{Given: true}
			}
		}
		if len(writes) != 1 {
			return Naming{Given: len(writes) > 0}
		}
		fixed, _ := writes[0].Assigned().Text()
		return Naming{Given: true, Write: writes[0], Fixed: fixed}
	})
}

// namings holds the writes of a node's name: by what makes the node and, where that may not be all, in a list.
type namings struct {
	byOrigin map[resolve.Expr][]*resolve.Write
	vague    []*resolve.Write
}

// namingsFor returns the writes of a name that may concern an added node.
func (g *Game) namingsFor(add *Add) []*resolve.Write {
	all := g.placements.namings.get(func() namings {
		all := namings{byOrigin: map[resolve.Expr][]*resolve.Write{}}
		for _, write := range g.Writes("name") {
			if on := write.On(); on.Self || on.Partial {
				all.vague = append(all.vague, write)
				continue
			}
			for _, origin := range write.On().Origins {
				all.byOrigin[origin] = append(all.byOrigin[origin], write)
			}
		}
		return all
	})
	var writes []*resolve.Write
	for _, origin := range add.Child.Origins {
		for _, write := range all.byOrigin[origin] {
			writes = appendNew(writes, write)
		}
	}
	return append(writes, all.vague...)
}

// mayRun reports whether a node can run a class's code. One whose script is known exactly runs no subclass's.
func mayRun(node *resolve.Value, class *resolve.Class) bool {
	return slices.ContainsFunc(node.Classes, func(own *resolve.Class) bool {
		return own.Derives(class) || !node.Exact && class.Related(own)
	})
}

// mayName reports whether a write to the name of an unknown node is close enough to an add to concern its node.
func (g *Game) mayName(write *resolve.Write, add *Add) bool {
	if slices.ContainsFunc(add.Child.Classes, write.On().Class.Related) {
		return true
	}
	if write.Func == add.Func {
		return len(write.On().Origins) == 0
	}
	sure, possible := g.CallsOf(write.Func)
	return slices.ContainsFunc(slices.Concat(sure, possible), func(call *resolve.Call) bool {
		return slices.ContainsFunc(call.Args, func(arg parser.Expr) bool { return call.Func.Eval(arg).SharesOrigin(add.Child) })
	})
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
				queue = append(queue, filter(g.Adds(), func(add *Add) bool { return slices.Contains(add.Child.Origins, origin) })...)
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
