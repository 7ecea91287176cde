// Package trust holds the rules about who sent an RPC, and how far it is trusted.
package trust

import "gdnetlint/rules/internal/rule"

// Rules returns them in the order of the documentation.
func Rules() []*rule.Rule {
	return []*rule.Rule{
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
	}
}

type pass struct{ *rule.Pass }
