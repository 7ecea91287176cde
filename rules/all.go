package rules

// All returns every rule, in the order of the documentation.
func All() []*Rule {
	return []*Rule{
		// Sender and trust
		senderAfterAwait(),
		senderOutsideRPC(),
		rpcCalledDirectly(),
		peerIDFromArgument(),
		uncheckedSender(),
		uncheckedValue(),
		clientOwnedState(),
		remoteCodeLoad(),
		objectDecoding(),
		unverifiedTLS(),

		// RPC declarations and calls
		rpcAnnotation(),
		rpcOverrideResets(),
		rpcNotNode(),
		rpcSetMismatch(),
		rpcNodeMissing(),
		rpcNotAnnotated(),
		rpcUnknownMethod(),
		rpcArgCount(),
		rpcArgType(),
		rpcResultUsed(),
		rpcObjectArg(),
		rpcSelfNoCallLocal(),
		rpcMissingCallLocal(),
		rpcNotAuthority(),
		rpcBeforeConnect(),
		multiplayerOutsideTree(),
		rpcFromThread(),
		rpcThenClose(),
		rpcRelayOff(),
		rpcInPeerConnected(),
		rpcEveryFrame(),
		rpcUnreliableEvent(),
		rpcSharedChannel(),

		// Connection
		assertSideEffect(),
		roleBeforePeer(),
		uncheckedCreate(),
		peerAssignment(),
		peerArgument(),
		rawPeerSignal(),
		authNeverCompleted(),
		guessedPeerID(),
		missingDisconnectHandler(),
		uncheckedLeaverNode(),
		closedPeerKept(),
		lateJoinerState(),
		teardownOrder(),

		// Spawners and node names
		autoNodeName(),
		emptySpawnPath(),
		unresolvedSpawnPath(),
		sceneNotSpawnable(),
		spawnFunction(),
		spawnOnClient(),
		spawnedNodeMoved(),
		rpcInSpawnReady(),
		spawnBeforeLoad(),
		spawnStateLost(),
		spawnLimit(),

		// Synchronizers
		syncRootPath(),
		syncPathUnresolved(),
		syncObjectProperty(),
		syncConfigMissing(),
		syncIntervalMode(),
		replicationOrderMismatch(),
		syncTooLarge(),

		// Authority
		authorityInReady(),
		authorityOneSided(),
		authorityFromOwnID(),
		authorityFromSyncedProperty(),
		authorityNameNotID(),
		unguardedInput(),
		movementInProcess(),
		unguardedCamera(),

		// Project and export
		godot3Name(),
		renamedAPI(),
		engineVersionMismatch(),
		webTransport(),
		androidInternetPermission(),
		webRTCNativeMissing(),
		uncappedHeadlessFPS(),
		serverExportMode(),
		serverStdoutFlush(),
		serverFilesInClient(),

		// About the run itself
		syntaxError(),
		unusedSuppression(),
	}
}
