package netops

import (
	"gdnetlint/internal/api"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// SceneChanges returns the calls that can make a scene the current one.
func (g *Game) SceneChanges(scene *project.Scene) []*resolve.Call {
	return g.sceneChanges.Get(func() map[*project.Scene][]*resolve.Call {
		changes := map[*project.Scene][]*resolve.Call{}
		for _, call := range g.API.Calls(g.Program, api.ChangesScene) {
			for _, target := range ChangedTo(call).Scenes {
				changes[target] = append(changes[target], call)
			}
		}
		return changes
	})[scene]
}

// ChangedTo returns the scenes that a change of scene goes to, as a PackedScene.
func ChangedTo(call *resolve.Call) *resolve.Value {
	switch target := call.Arg(0); {
	case target.Is("Node"):
		return &resolve.Value{Scenes: InstancesIn(target), Partial: target.Partial}
	case call.Name == "change_scene_to_file":
		return call.Func.Load(target)
	default:
		return target
	}
}

// AddsOf returns the calls that can add an instance of a scene.
func (g *Game) AddsOf(scene *project.Scene) []*Add {
	return g.sceneAdds.Get(func() map[*project.Scene][]*Add {
		added := map[*project.Scene][]*Add{}
		for _, add := range g.Adds() {
			for _, scene := range add.Scenes {
				added[scene] = append(added[scene], add)
			}
		}
		return added
	})[scene]
}
