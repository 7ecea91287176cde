package authority

import (
	"slices"
	"strings"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/taint"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func unguardedCamera() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "unguarded-camera", Topic: rule.TopicAuthority, Severity: finding.Warning,
		Summary: "Every player's copy of a scene makes its camera current",
		Harm: "Each peer has an instance of the scene for every player. " +
			"If each makes its camera current, everyone ends up looking through the player who appeared last. " +
			"If no code chooses a camera, the first player's stays current, which is a note. " +
			"Make the camera current only in the instance that the peer owns.",
		Quiet: "A test guards it; other code can switch cameras afterwards or frees the camera; the camera is in a SubViewport. " +
			"A camera that no code touches is left alone if a level has one of its own.",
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
	}, checkUnguardedCamera, model.Ops, model.Tree, model.Runs, model.Taint)
}

func checkUnguardedCamera(p *pass) {
	scenes := p.playerScenes()
	if len(scenes) == 0 {
		return
	}
	switches, reported := p.cameraSwitches(), map[project.Location]bool{}
	report := func(at project.Location, scene *project.Scene, camera *project.Node, message string) rule.Report {
		if reported[at] {
			return rule.Report{Finding: &finding.Finding{}} // Another scene shares the place.
		}
		reported[at] = true
		return p.Report(at, "`%s` %s", camera.Label(), message).On(camera).Because(p.Runs.PerPlayer(scene))
	}
	const takesView = "becomes current in every player's instance, so peers look through whoever appeared last"
	for _, scene := range scenes {
		for _, camera := range p.camerasOf(scene) {
			made, by, undone := p.madeCurrent(scene, camera, switches)
			saved, isSaved := camera.Property("current")
			switch {
			case undone:
			case by == asClient:
				report(made, scene, camera, takesView).
					Help("do this only where this peer owns the player, for example under `if is_multiplayer_authority():`")
			case by == asHost:
				report(made, scene, camera, "is used in every player's instance on the host and in none on a client, as the server has authority over all").
					Help("%s", giveAuthority)
			case isSaved && saved.Value.IsTrue() && camera.Class() == "Camera3D":
				report(saved.At(), scene, camera, takesView).Because(p.currentReplicated(camera)).
					Help("turn `Current` off in the scene, and call `make_current()` only where this peer owns the player")
			case p.leftToEngine(camera, switches):
				report(camera.At(), scene, camera, "is in every player's instance and no code chooses one, so peers look through whoever appeared first").
					Severity(finding.Note).Because(p.placeToChoose(scene)).Help("call its `make_current()` in `_ready` where this peer owns the player")
			}
		}
	}
}

// placeToChoose returns the `_ready` of a player's script, or nil. A finding in a scene says nothing of where the line is missing.
func (p *pass) placeToChoose(scene *project.Scene) *flow.Evidence {
	if class := p.ClassAt(scene.Root()); class != nil && class.Method("_ready") != nil {
		return &flow.Evidence{At: class.Method("_ready").At(), Says: "this runs for every player, and leaves the camera alone"}
	}
	return nil
}

// currentReplicated returns the entry of a synchronizer that spreads a camera's `current` to the other peers, or nil.
func (p *pass) currentReplicated(camera *project.Node) *flow.Evidence {
	for _, sync := range p.Ops.Synchronizers() {
		for _, property := range sync.Properties() {
			if property.Name == "current" && property.Node != nil && property.Node.Overlaps(camera) {
				return &flow.Evidence{At: property.At, Says: "it is also replicated, which undoes each peer's own choice"}
			}
		}
	}
	return nil
}

// camerasOf returns the cameras of a scene that compete for the window.
func (p *pass) camerasOf(scene *project.Scene) []*project.Node {
	return lists.Filter(sceneNodes(scene.Root()), func(node *project.Node) bool {
		return isCamera(node) && !inViewport(node) && !(&disabling{pass: p}).mayBeDisabled(node)
	})
}

func isCamera(node *project.Node) bool {
	return node.Class() == "Camera3D" || node.Class() == "Camera2D"
}

func inViewport(node *project.Node) bool {
	return node != nil && (node.Class() == "SubViewport" || inViewport(node.Parent))
}

// cameraSwitch is code that changes which camera is current.
type cameraSwitch struct {
	fn     *resolve.Func
	site   parser.Node
	camera *resolve.Value
	// on holds the peers for which it certainly turns the camera on.
	on role.Set
	// enables is set for `enabled = ...`, which makes a Camera2D current only if no other is.
	enables bool
}

func (p *pass) cameraSwitches() []cameraSwitch {
	var switches []cameraSwitch
	for _, call := range p.Calls(p.API.Names(api.MakesCurrent)...) {
		switches = append(switches, cameraSwitch{call.Func, call.Syntax, p.objectOf(call.Func, call.Receiver), role.Anyone, false})
	}
	for _, call := range p.Calls(p.API.Names(api.ClearsCurrent)...) {
		switches = append(switches, cameraSwitch{call.Func, call.Syntax, call.On(), 0, false})
	}
	for _, write := range slices.Concat(p.Writes("current"), p.Writes("enabled")) {
		camera, enables := write.On(), write.Name == "enabled"
		if camera.MayBe("Camera2D") || !enables && camera.MayBe("Camera3D") {
			on := p.Runs.AlwaysTrueFor(resolve.Expr{Func: write.Func, Syntax: write.Value})
			switches = append(switches, cameraSwitch{write.Func, write.Syntax, p.objectOf(write.Func, write.Receiver), on, enables})
		}
	}
	return lists.Filter(switches, func(s cameraSwitch) bool { return s.camera.MayBe("Camera3D") || s.camera.MayBe("Camera2D") })
}

// objectOf returns a receiver, also one that is kept in a container, as in `parts.camera`.
func (p *pass) objectOf(fn *resolve.Func, receiver parser.Expr) *resolve.Value {
	object := fn.Receiver(receiver)
	if receiver == nil || len(object.Nodes) > 0 {
		return object
	}
	if origins := p.Taint.Origins(resolve.Expr{Func: fn, Syntax: receiver}, taint.Sent); len(origins) == 1 && origins[0].Syntax != nil {
		if made := origins[0].Value(); !origins[0].Part && !made.Partial && len(made.Nodes) > 0 {
			return made
		}
	}
	return object
}

// madeCurrent returns the code that turns a camera on in every copy of its scene, and for whom; by is 0 if there is none.
// undone is set if other code may give the view to the right camera.
func (p *pass) madeCurrent(scene *project.Scene, camera *project.Node, switches []cameraSwitch) (at project.Location, by role.Set, undone bool) {
	var views []*everyCopy
	for _, change := range switches {
		own := change.camera.Holds(camera)
		if own && views == nil {
			views = p.copiesOf(scene)
		}
		view := slices.IndexFunc(views, func(c *everyCopy) bool {
			return own && change.on&c.peer != 0 && (!change.enables || c.peer == asHost) && c.reaches(change.fn, change.site)
		})
		switch on := change.on == role.Anyone; {
		case view >= 0:
			at, by = change.fn.Locate(change.site), views[view].peer
		case change.enables && (on || !change.camera.Is("Camera2D")):
		case on && !change.camera.Partial && p.Runs.OnStart(change.fn):
			// It runs once, so it cannot undo what a later player's camera does.
		case own, change.camera.Partial, on:
			return at, 0, true
		}
	}
	return at, by, false
}

// leftToEngine reports whether nothing chooses between a camera's copies, so that Godot keeps the first that entered the tree.
func (p *pass) leftToEngine(camera *project.Node, switches []cameraSwitch) bool {
	if enabled, ok := camera.Property("enabled"); ok && !enabled.Value.IsTrue() {
		return false
	}
	chosen := slices.ContainsFunc(switches, func(change cameraSwitch) bool {
		if change.enables {
			return change.on != role.Anyone && (change.camera.Holds(camera) || change.camera.Partial)
		}
		return change.camera.MayBe(camera.Class())
	})
	if chosen || len(p.References("make_current")) > 0 {
		return false
	}
	// A level's own camera comes first, and may be the one that is meant.
	return !slices.ContainsFunc(p.Scenes, func(scene *project.Scene) bool {
		if p.Runs.PerPlayer(scene) != nil || len(scene.Root().Lifted()) > 0 || !strings.Contains(scene.File.Text, camera.Class()) {
			return false
		}
		return slices.ContainsFunc(sceneNodes(scene.Root()), func(other *project.Node) bool {
			return other.Class() == camera.Class() && !inViewport(other) && !other.Overlaps(camera)
		})
	})
}
