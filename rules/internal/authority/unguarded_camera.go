package authority

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func unguardedCamera() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "unguarded-camera", Topic: rule.TopicAuthority, Severity: finding.Warning,
		Summary: "Every player's copy of a scene makes its camera current",
		Harm: "Each peer has an instance of the scene for every player. " +
			"If each makes its camera current, everyone ends up looking through the player who appeared last. " +
			"Make the camera current only in the instance that the peer owns.",
		Quiet: "A test guards it; other code can switch cameras afterwards or frees the camera; the camera is in a SubViewport.",
		Example: rule.Example{
			Shared: rule.PlayerScenes + rule.AddsPlayers(rule.NameAfterPeer),
			Bad: rule.OwnedPlayer + `
func _ready() -> void:
	$Camera.make_current()
`,
			Good: rule.OwnedPlayer + `
func _ready() -> void:
	if is_multiplayer_authority():
		$Camera.make_current()
`,
		},
	}, checkUnguardedCamera, model.Ops, model.Tree, model.Runs, model.Wire)
}

func checkUnguardedCamera(p *pass) {
	for _, takeover := range p.takeovers() {
		advice := "do this only where this peer owns the player, for example under `if is_multiplayer_authority():`"
		if takeover.Saved {
			advice = "turn `Current` off in the scene, and call `make_current()` only where this peer owns the player"
		}
		p.Report(takeover.At, "`%s` becomes current in every player's instance, so peers look through whoever appeared last", takeover.Camera.Label()).
			On(takeover.Camera).Because(p.Runs.PerPlayer(takeover.Scene)).Help("%s", advice)
	}
}

// takeover is a camera of a per-player scene that becomes current in every instance.
type takeover struct {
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

func (p *pass) cameraSwitches() []cameraSwitch {
	var switches []cameraSwitch
	for _, call := range p.Calls("make_current", "clear_current") {
		switches = append(switches, cameraSwitch{call.Func, call.Syntax, call.On(), call.Name == "make_current"})
	}
	for _, write := range p.Writes("current") {
		switches = append(switches, cameraSwitch{write.Func, write.Syntax, write.On(), write.Assigned().Const == true})
	}
	for _, write := range p.Writes("enabled") {
		if write.On().Is("Camera2D") && write.Assigned().Const != true {
			switches = append(switches, cameraSwitch{write.Func, write.Syntax, write.On(), false})
		}
	}
	return lists.Filter(switches, func(s cameraSwitch) bool { return s.camera.MayBe("Camera3D") || s.camera.MayBe("Camera2D") })
}

// takeovers returns the cameras that take the view whenever any player's instance appears, with nothing to give it back.
func (p *pass) takeovers() []*takeover {
	var found []*takeover
	copies := p.copies()
	for _, scene := range p.playerScenes() {
		for _, node := range sceneNodes(scene.Root()) {
			if class := node.Class(); class != "Camera3D" && class != "Camera2D" || p.mayBeDisabled(node) || inViewport(node) {
				continue
			}
			taken := p.takeover(scene, node, copies)
			if taken != nil && !slices.ContainsFunc(found, func(known *takeover) bool { return known.At == taken.At }) {
				found = append(found, taken)
			}
		}
	}
	return found
}

func (p *pass) takeover(scene *project.Scene, camera *project.Node, copies []*copy) *takeover {
	var found *takeover
	for _, change := range p.cameraSwitches() {
		own, atStart := change.camera.Holds(camera), p.Runs.OnStart(change.fn)
		open := slices.ContainsFunc(copies, func(c *copy) bool {
			return c.Scene == scene && c.runs[change.fn] && c.Open(change.fn, change.site)
		})
		switch {
		case own && change.on && open && p.Runs.Unconditional(change.fn, change.site):
			found = &takeover{At: change.fn.Locate(change.site), Scene: scene, Camera: camera}
		case change.on && atStart && !change.camera.Partial:
			// It runs once, so it cannot undo what a later player's camera does.
		case own || change.camera.Partial || change.on:
			return nil
		}
	}
	if setting, ok := camera.Property("current"); found == nil && ok && setting.Value.IsTrue() && camera.Class() == "Camera3D" {
		return &takeover{setting.At(), scene, camera, true}
	}
	return found
}

func inViewport(node *project.Node) bool {
	return node != nil && (node.Class() == "SubViewport" || inViewport(node.Parent))
}
