// Package connection holds the rules about starting, joining and leaving a session.
package connection

import "gdnetlint/rules/internal/rule"

// Rules returns them in the order of the documentation.
func Rules() []*rule.Rule {
	return []*rule.Rule{
		assertSideEffect(),
		roleBeforePeer(),
		offlinePeerTest(),
		uncheckedCreate(),
		peerAssignment(),
		peerArgument(),
		rawPeerSignal(),
		authNeverCompleted(),
		guessedPeerID(),
		missingDisconnectHandler(),
		uncheckedLeaverNode(),
		leaverNotRemoved(),
		signalConnectedAgain(),
		closedPeerKept(),
		lateJoinerState(),
		teardownOrder(),
	}
}

type pass struct{ *rule.Pass }
