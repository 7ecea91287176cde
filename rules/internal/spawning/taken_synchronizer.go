package spawning

import (
	"slices"
	"strings"

	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
)

// checkTakenSynchronizers reports, at the handover, the server's synchronizers that no spawn value has led to.
func checkTakenSynchronizers(p *pass, reported map[project.Location]bool) {
	for _, sync := range p.Ops.Synchronizers() {
		if taken := p.State.TakenFromServer(sync); taken != nil {
			reportTaken(p, sync, taken.Handover.At(), reported)
		}
	}
}

// takenSynchronizer returns the synchronizer that a node is, if it is the server's and goes to a client with a node above it; or nil.
func (p *pass) takenSynchronizer(node *project.Node) *netops.Synchronizer {
	for _, sync := range p.Ops.Synchronizers() {
		if slices.Contains(sync.Appearances(), node) && p.State.TakenFromServer(sync) != nil {
			return sync
		}
	}
	return nil
}

// maxShownChanges keeps the evidence readable.
const maxShownChanges = 3

// reportTaken makes one finding for a synchronizer, however many values are lost.
func reportTaken(p *pass, sync *netops.Synchronizer, at project.Location, reported map[project.Location]bool) {
	if reported[sync.At()] {
		return
	}
	reported[sync.At()] = true
	taken := p.State.TakenFromServer(sync)
	found := p.Report(at, "authority over the whole `%s` takes `%s` with it, so the server's changes of `%s` are never sent",
		taken.Handover.Target.Nodes[0].Name, sync.Node.Name, strings.Join(taken.Names, "`, `")).
		Related(taken.Handover.At(), "this gives all children to the client too").
		Related(sync.At(), "only its authority sends what it lists").
		Help("give the client only the node that it drives, or take `%s` back afterwards with `set_multiplayer_authority(1)`", sync.Node.Name)
	for i, change := range taken.Changes[:min(len(taken.Changes), maxShownChanges)] {
		found.Related(change.At(), "only the server changes `%s`", taken.Names[i])
	}
}
