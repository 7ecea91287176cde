package compat

import (
	"cmp"

	"gdnetlint/internal/model"
)

// Coverage is how much of the games a comparison took in.
type Coverage struct {
	// Games holds those that have a past in the revision.
	Games []*model.Game
	// Nodes counts the nodes with RPCs, the spawners and the synchronizers that were compared.
	Nodes, RPCs int

	revision    Revision
	comparisons []*comparison
	unmatched   []*model.Game
}

func (v *Coverage) add(c *comparison) {
	v.Games, v.comparisons = append(v.Games, c.now), append(v.comparisons, c)
	v.Nodes += len(c.nodes)
	v.RPCs += len(c.rpcs)
}

// count notes a compared node. An RPC counts once, however many nodes have its script.
func (c *comparison) count(old, now *site) {
	if !old.networked() && !now.networked() {
		return
	}
	c.nodes[cmp.Or(now.label, now.origin)] = true
	if now.table == nil {
		return
	}
	for name, rpc := range now.table.ByName {
		c.rpcs[rpc.Func.Class.Script.Res+" "+name] = true
	}
	for _, name := range without(old.names, now.names) {
		c.rpcs[old.table.ByName[name].Func.Class.Script.Res+" "+name] = true
	}
}
