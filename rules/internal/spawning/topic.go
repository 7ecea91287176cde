// Package spawning holds the rules about spawners and node names.
package spawning

import "gdnetlint/rules/internal/rule"

// Rules returns them in the order of the documentation.
func Rules() []*rule.Rule {
	return []*rule.Rule{
		autoNodeName(),
		emptySpawnPath(),
		unresolvedSpawnPath(),
		sceneNotSpawnable(),
		spawnFunction(),
		spawnOnClient(),
		spawnedNodeMoved(),
		rpcInSpawnReady(),
		spawnBeforeLoad(),
		oneSidedSceneChange(),
		divergingRandom(),
		spawnStateLost(),
		spawnLimit(),
		hostLeftOut(),
		placedUnderSpawner(),
		rpcBeforeNode(),
	}
}

type pass struct{ *rule.Pass }
