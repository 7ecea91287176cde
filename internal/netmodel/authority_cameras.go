package netmodel

import (
	"slices"

	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Takeover is a camera of a per-player scene that becomes current in every instance.
type Takeover struct {
	At     project.Location
	Scene  *project.Scene
	Camera *project.Node
	// Saved is set when the scene file does it, and not code.
	Saved bool
}

// cameraSwitch is code that changes which camera is current.
type cameraSwitch struct {
	fn     *resolve.Func
	site   parser.Node
	camera *resolve.Value
	// on is set when it certainly makes the camera current.
	on bool
}

func (g *Game) cameraSwitches() []cameraSwitch {
	var switches []cameraSwitch
	for _, call := range g.Calls("make_current", "clear_current") {
		switches = append(switches, cameraSwitch{call.Func, call.Syntax, call.On(), call.Name == "make_current"})
	}
	for _, write := range g.Writes("current") {
		switches = append(switches, cameraSwitch{write.Func, write.Syntax, write.On(), write.Assigned().Const == true})
	}
	for _, write := range g.Writes("enabled") {
		if write.On().Is("Camera2D") && write.Assigned().Const != true {
			switches = append(switches, cameraSwitch{write.Func, write.Syntax, write.On(), false})
		}
	}
	return filter(switches, func(s cameraSwitch) bool { return s.camera.MayBe("Camera3D") || s.camera.MayBe("Camera2D") })
}

// Takeovers returns the cameras that take the view whenever any player's instance appears, with nothing to give it back.
func (g *Game) Takeovers() []*Takeover {
	var found []*Takeover
	for _, scene := range g.playerScenes() {
		for _, node := range sceneNodes(scene.Root()) {
			if class := node.Class(); class != "Camera3D" && class != "Camera2D" || g.mayBeDisabled(node) || inViewport(node) {
				continue
			}
			takeover := g.takeover(scene, node)
			if takeover != nil && !slices.ContainsFunc(found, func(known *Takeover) bool { return known.At == takeover.At }) {
				found = append(found, takeover)
			}
		}
	}
	return found
}

func (g *Game) takeover(scene *project.Scene, camera *project.Node) *Takeover {
	var found *Takeover
	for _, change := range g.cameraSwitches() {
		own, atStart := change.camera.Holds(camera), OnStart(change.fn)
		open := slices.ContainsFunc(g.Copies(), func(c *Copy) bool {
			return c.Scene == scene && c.runs[change.fn] && c.Open(change.fn, change.site)
		})
		switch {
		case own && change.on && open && g.Unconditional(change.fn, change.site):
			found = &Takeover{At: change.fn.Locate(change.site), Scene: scene, Camera: camera}
		case change.on && atStart && !change.camera.Partial:
			// It runs once, so it cannot undo what a later player's camera does.
		case own || change.camera.Partial || change.on:
			return nil
		}
	}
	if setting, ok := camera.Property("current"); found == nil && ok && setting.Value.IsTrue() && camera.Class() == "Camera3D" {
		return &Takeover{setting.At(), scene, camera, true}
	}
	return found
}

func inViewport(node *project.Node) bool {
	return node != nil && (node.Class() == "SubViewport" || inViewport(node.Parent))
}
