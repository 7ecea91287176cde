package spawning

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
	"gdnetlint/internal/tree"
	"gdnetlint/rules/internal/rule"
)

func spawnLimit() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "spawn-limit", Topic: rule.TopicSpawners, Severity: finding.Note,
		Summary: "`spawn_limit` has no effect, or is below the player count",
		Harm: "`spawn_limit` counts only against `spawn()`. Scenes that you add with `add_child` ignore it. Where it does apply, a limit below the number " +
			"of players leaves the last to join with no player.",
		Quiet: "The spawner uses `spawn()`, and the limit admits every player or the player count is not known.",
		GodotPrints: []string{
			"Spawn limit reached!",
		},
		Example: rule.Example{
			Shared: unitScene + addsUnits,
			Bad: spawnerScene + `spawn_limit = 4
`,
			Good: spawnerScene,
		},
	}, checkSpawnLimit, model.Ops, model.Tree, model.Pairing, model.Runs)
}

func checkSpawnLimit(p *pass) {
	for _, spawner := range p.Ops.Spawners() {
		if spawner.Node == nil || spawner.Hidden() || len(spawner.Writes("spawn_limit")) > 0 {
			continue
		}
		setting, ok := spawner.Node.Property("spawn_limit")
		if !ok {
			continue
		}
		limit, _ := setting.Value.Int()
		players := p.Pairing.MaxClients()
		if players > 0 && p.Runs.PlayingHost() {
			players++
		}
		perPlayer := func(scene *project.Scene) bool { return p.Tree.OwnerOf(scene.Root()) == tree.PeerOwned }
		switch {
		case limit <= 0:
		case len(spawner.FunctionWrites()) == 0 && len(spawner.Listed().Scenes) > 0:
			p.Report(setting.At(), "the `spawn_limit` of %s has no effect, since only `spawn()` heeds it", spawner.Label()).
				On(spawner.Node).Help("count the nodes before you add one, or reset the limit to 0")
		case limit < players && slices.ContainsFunc(spawner.Custom(), perPlayer):
			p.Report(setting.At(), "%s spawns at most %d nodes, but the game admits %d players", spawner.Label(), limit, players).
				On(spawner.Node).Help("raise `spawn_limit` to %d", players)
		}
	}
}
