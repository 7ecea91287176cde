package compat

import (
	"gdnetlint/internal/finding"
	"gdnetlint/rules"
)

const (
	rpcList     = "compat-rpc-list"
	signature   = "compat-rpc-signature"
	permission  = "compat-rpc-mode"
	nodePath    = "compat-node-path"
	spawnList   = "compat-spawn-list"
	replication = "compat-replication"
	tickRate    = "compat-tick-rate"
)

// Kinds returns a record for each name that findings have. They have no analyzers.
func Kinds() []*rules.Rule {
	kind := func(name, summary, harm string) *rules.Rule {
		return &rules.Rule{Name: name, Topic: rules.Compatibility, Severity: finding.Error, Summary: summary, Harm: harm}
	}
	return []*rules.Rule{
		kind(nodePath, "A networked node is moved, renamed, added or removed", "Packets name a node by its path. A peer with no node at that path drops them."),
		kind(replication, "A synchronizer's list of properties changes", "Values travel in order, with no names. A peer with another list sets the wrong properties, or drops the update."),
		kind(rpcList, "An RPC is added, removed or renamed", "A call travels as an index into the node's sorted RPC names. A peer with other names runs the wrong method, or none."),
		kind(permission, "An RPC's permission refuses the other build's calls", "The receiver's annotation decides who may call. It drops a call from any other peer."),
		kind(signature, "An RPC's parameters refuse the other build's calls", "The receiver drops a call whose arguments do not fit its own parameters."),
		kind(spawnList, "A spawner's list of scenes changes", "A spawn travels as an index into the list. A peer with another list makes the wrong scene, or none."),
		kind(tickRate, "An addon's tick rate changes", "State and input travel with the number of their tick. Peers with different rates count apart, so the one rejects or misplaces what the other sends."),
	}
}
