package netops

import (
	"slices"
	"strings"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// Add is a call that puts a newly made node into the tree.
type Add struct {
	*resolve.Call
	Child *resolve.Value
	// Scenes holds the scenes that the child is known to be able to be an instance of.
	Scenes []*project.Scene
	// Readable is set unless force_readable_name is certainly off.
	Readable bool

	naming lazy.Value[Naming]
}

// Parent returns the node that the child is added to.
func (a *Add) Parent() *resolve.Value {
	if a.Name == "add_sibling" {
		return a.Func.Program().NodeAt(a.On(), "..")
	}
	return a.On()
}

// additions holds the adds. Most of a game's are of plain engine nodes, such as the labels of a menu, which few questions concern.
type additions struct {
	byCall       lazy.Map[*resolve.Call, *Add]
	all, notable lazy.Value[[]*Add]
	byOrigin     lazy.Value[map[resolve.Expr][]*Add]
}

// AllAdds is [Game.Adds] with those of plain nodes too.
func (g *Game) AllAdds() []*Add {
	return g.adds.all.Get(func() []*Add { return g.addsAmong(g.Calls("add_child", "add_sibling")) })
}

// Adds returns the calls of add_child and add_sibling whose node the model saw being made. It leaves out
// a plain engine node that is made in the same function, so it has every add of a scene or of a script's class.
func (g *Game) Adds() []*Add {
	return g.adds.notable.Get(func() []*Add {
		return g.addsAmong(lists.Filter(g.Calls("add_child", "add_sibling"), func(call *resolve.Call) bool { return !addsPlainNode(call) }))
	})
}

func addsPlainNode(call *resolve.Call) bool {
	if len(call.Args) == 0 || call.Name != "add_child" && call.Name != "add_sibling" {
		return false
	}
	class := call.Func.EngineObject(call.Args[0])
	return class != "" && !strings.HasPrefix(class, "Multiplayer")
}

func (g *Game) addsAmong(calls []*resolve.Call) []*Add {
	var adds []*Add
	for _, call := range calls {
		if add := g.adds.byCall.Get(call, func() *Add { return readAdd(call) }); add != nil {
			adds = append(adds, add)
		}
	}
	return adds
}

func readAdd(call *resolve.Call) *Add {
	child := call.Arg(0)
	if len(child.Origins) == 0 || flow.IsTestOrEditorCode(call.Func) {
		return nil
	}
	return &Add{Call: call, Child: child, Scenes: InstancesIn(child), Readable: len(call.Args) > 1 && call.Arg(1).Const != false}
}

// AddsFrom returns the adds, plain ones too, of the node that an expression makes.
func (g *Game) AddsFrom(origin resolve.Expr) []*Add {
	return slices.Concat(g.adds.byOrigin.Get(func() map[resolve.Expr][]*Add {
		byOrigin := map[resolve.Expr][]*Add{}
		for _, add := range g.Adds() {
			for _, origin := range add.Child.Origins {
				byOrigin[origin] = append(byOrigin[origin], add)
			}
		}
		return byOrigin
	})[origin], g.PlainAddsFrom(origin.Func, origin))
}

// PlainAddsFrom returns where a function or its lambdas add the plain node that an expression makes.
func (g *Game) PlainAddsFrom(fn *resolve.Func, origin resolve.Expr) []*Add {
	adds := lists.Filter(g.addsAmong(lists.Filter(fn.Calls, addsPlainNode)), func(add *Add) bool { return slices.Contains(add.Child.Origins, origin) })
	for _, lambda := range fn.Lambdas {
		adds = append(adds, g.PlainAddsFrom(lambda, origin)...)
	}
	return adds
}

// InstancesIn returns the scenes whose root a value is known to be able to be.
func InstancesIn(value *resolve.Value) []*project.Scene {
	var scenes []*project.Scene
	for _, node := range value.Nodes {
		if node.Parent == nil && node.Scene != nil {
			scenes = append(scenes, node.Scene)
		}
	}
	return scenes
}
