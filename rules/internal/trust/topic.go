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
		ownIDAsSender(),
		uncheckedSender(),
		uncheckedValue(),
		clientOwnedState(),
		remoteCodeLoad(),
		remoteMarkup(),
		objectDecoding(),
		unverifiedTLS(),
	}
}

type pass struct{ *rule.Pass }
