// Package rpcs holds the rules about RPC declarations and calls.
package rpcs

import "gdnetlint/rules/internal/rule"

// Rules returns them in the order of the documentation.
func Rules() []*rule.Rule {
	return []*rule.Rule{
		rpcAnnotation(),
		rpcSignature(),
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
		rpcNeverSent(),
		appliedTwice(),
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
	}
}

type pass struct{ *rule.Pass }
