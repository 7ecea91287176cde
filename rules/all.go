package rules

// All returns every rule, in the order of the documentation.
func All() []*Rule {
	return []*Rule{
		senderAfterAwait(),
		rpcSetMismatch(),
		rpcObjectArg(),
		assertSideEffect(),
		autoNodeName(),
		emptySpawnPath(),
		godot3Name(),
		uncappedHeadlessFPS(),
		syntaxError(),
		unusedSuppression(),
	}
}
