package authority

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func unguardedInput() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "unguarded-input", Topic: rule.TopicAuthority, Severity: finding.Warning,
		Summary: "Local input drives every player's copy of a scene",
		Harm: "Each peer has an instance of the scene for every player, and Godot runs the callbacks of all of them. " +
			"With no test of who owns the instance, one player's keys move them all, or send RPCs in their names. " +
			"Return early unless `is_multiplayer_authority()`, or turn the callback off for the other players.",
		Quiet: "Anything may tell the copies apart: a test, `set_process` and its like, `process_mode`, a base class or a parent. " +
			"Input that is read only once, as in `_ready`, that only turns a camera, or that neither moves a node, adds a scene nor sends an RPC, " +
			"is not reported. Nor is input that a netfox synchronizer lists.",
		Example: rule.Example{
			Shared: rule.PlayerScenes + rule.AddsPlayers(rule.NameAfterPeer),
			Bad: rule.OwnedPlayer + `
func _physics_process(_delta: float) -> void:
	velocity.x = Input.get_axis("ui_left", "ui_right") * 200
	move_and_slide()
`,
			Good: rule.OwnedPlayer + `
func _physics_process(_delta: float) -> void:
	if not is_multiplayer_authority():
		return
	velocity.x = Input.get_axis("ui_left", "ui_right") * 200
	move_and_slide()
`,
		},
	}, checkUnguardedInput, model.Ops, model.Tree, model.Runs, model.Taint)
}

const giveAuthority = "give each player the authority over its own node, with `set_multiplayer_authority(name.to_int())` in `_enter_tree`"

func checkUnguardedInput(p *pass) {
	reported := map[parser.Node]bool{}
	steered := map[role.Set]*steerable{asClient: p.steerableBy(asClient), asHost: p.steerableBy(asHost)}
	for _, scene := range p.playerScenes() {
		done := map[*project.Node]bool{}
		for _, copies := range p.withAddedParts(p.copiesOf(scene)) {
			input := copies.localInput()
			for _, node := range copies.scripted {
				if done[node] || !steered[copies.peer].has(p.ClassAt(node)) {
					continue
				}
				effects := input.effectsOf(p.ClassAt(node))
				if done[node] = len(effects) > 0; done[node] && !reported[effects[0].site] {
					reported[effects[0].site] = true
					copies.reportInput(node, effects)
				}
			}
		}
	}
}

// reportInput makes one finding for a script, which points at each other function that needs a guard.
func (c *everyCopy) reportInput(node *project.Node, effects []effect) {
	first, name := effects[0], node.Name
	if first.node != nil {
		name = first.node.Name
	}
	found := c.Report(first.at(), "local input %s every player's `%s`, not only this peer's own", first.does, name).
		Help("act on input only where this peer owns the node, for example after `if not is_multiplayer_authority(): return`")
	if c.peer == asHost {
		found.Message = "the server has authority over every player's `" + name + "`, so the host's input moves them all and a client's moves none"
		found.Help("%s", giveAuthority)
	}
	if read, at := first.input.At(), first.at(); read.File != at.File || read.Start < at.Start || read.End > at.End {
		found.Related(first.input.At(), "the input is read here")
	}
	found.Because(c.Runs.PerPlayer(c.scene))
	shown := []*resolve.Func{first.input.Func}
	for _, other := range effects[1:] {
		if !slices.Contains(shown, other.input.Func) {
			shown = append(shown, other.input.Func)
			found.Related(other.at(), "local input acts on every player here too")
		}
	}
}
