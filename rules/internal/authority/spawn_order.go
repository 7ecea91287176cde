package authority

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// spawnSync is a synchronizer that takes part in the spawn of its scene.
type spawnSync struct {
	*netops.Synchronizer
	node *project.Node
}

// spawnSyncs returns the synchronizers that are rooted at a scene's root, in the order in which they enter the tree.
func (p *pass) spawnSyncs(scene *project.Scene) (syncs []spawnSync) {
	byNode := map[*project.Node]*netops.Synchronizer{}
	for _, sync := range p.Ops.Synchronizers() {
		if sync.Root().Holds(scene.Root()) {
			for _, node := range sync.Appearances() {
				byNode[node] = sync
			}
		}
	}
	for _, node := range sceneNodes(scene.Root()) {
		if sync := byNode[node]; sync != nil {
			syncs = append(syncs, spawnSync{sync, node})
		}
	}
	return syncs
}

// checkSetInSetter finds the setter of a spawn property that hands over a synchronizer which is needed to bring the property.
func (p *pass) checkSetInSetter(h *netops.SetAuthority, earlier *flow.Paths) {
	member := h.Func.Property
	if len(h.Func.SetterOf) == 1 {
		member = h.Func.SetterOf[0]
	}
	if member == nil || flow.SetterOf(member) != h.Func || p.Flow.AwaitBefore(h.Func, h.Syntax) != nil || p.Flow.Graph(h.Func).Guard(h.Syntax) != nil {
		return
	}
	for _, spawn := range p.Ops.Spawns() {
		setFirst := slices.ContainsFunc(spawn.WritesTo(), func(write *resolve.Write) bool {
			return flow.Written(write) == member && !spawn.Precedes(write.Syntax)
		})
		if spawn.Add == nil || !setFirst {
			continue
		}
		syncs := p.spawnSyncs(spawn.Scenes[0])
		handed := slices.IndexFunc(syncs, func(sync spawnSync) bool { return h.Affects(sync.node) })
		carrier := slices.IndexFunc(syncs, func(sync spawnSync) bool {
			return slices.ContainsFunc(sync.Properties(), func(property *netops.Replicated) bool { return property.Var == member && property.Spawn })
		})
		if handed < 0 || handed > carrier || p.alreadySet(h, syncs[handed].node, earlier) || p.takenBack(syncs[handed].node) {
			continue
		}
		found := p.Report(h.At(), "the setter of `%s` hands over %s before the spawn has brought `%s` to clients, so they keep the server as its authority",
			member.Name, syncs[handed].Label(), member.Name).Related(syncs[carrier].At(), "this synchronizer carries `%s`", member.Name)
		if h.Affects(syncs[carrier].node) {
			found.Help("leave the synchronizer that carries `%s` with the server, or name the node after its peer and read the name in `_enter_tree`", member.Name)
		} else {
			found.Help("move %s below %s in the scene", syncs[handed].Label(), syncs[carrier].Label())
		}
		return
	}
}

// takenBack reports whether some code gives a node to the server again.
func (p *pass) takenBack(node *project.Node) bool {
	return slices.ContainsFunc(p.Ops.AuthorityCalls(), func(other *netops.SetAuthority) bool { return other.ToServer && other.Affects(node) })
}

// checkSetOnSpawned finds clients that only make, in a spawner's `spawned` signal, the handover that the server made before the spawn.
func (p *pass) checkSetOnSpawned(h *netops.SetAuthority, earlier *flow.Paths) {
	if p.Runs.TriggersOf(h.Func) != api.Spawned {
		return
	}
	path := p.promptlyFrom(api.Spawned).To(h.Func, h.Syntax)
	if path == nil || path.First().Connection == nil {
		return
	}
	for _, spawn := range p.Ops.Spawns() {
		if spawn.Add == nil || !spawn.Spawner.Is(path.First().Connection.On) {
			continue
		}
		for _, sync := range p.spawnSyncs(spawn.Scenes[0]) {
			rivals := p.rivals(h, sync.node)
			first := slices.IndexFunc(rivals, func(other *netops.SetAuthority) bool {
				return other.Func == spawn.Func && other.Affects(sync.node) && !spawn.Precedes(other.Syntax)
			})
			if first >= 0 && !p.alreadySet(h, sync.node, earlier) && !p.takenBack(sync.node) {
				p.Report(h.At(), "clients only learn the authority of %s in `spawned`, after it has started, so each of them gets an error", sync.Label()).
					Related(rivals[first].At(), "the server hands it over before the spawn").Related(sync.At(), "this synchronizer is part of the spawn").
					Help("name the node after its peer, and set the authority from the name in its `_enter_tree`")
				return
			}
		}
	}
}
