package spawning

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
)

// pathAdds returns the adds that can bear on a path which peers address: [netops.Game.Adds], and those of the plain nodes above an addressed one.
func (p *pass) pathAdds(ancestors ancestry) []*netops.Add {
	adds := slices.Clone(p.Ops.Adds())
	for origin := range ancestors {
		adds = append(adds, p.Ops.PlainAddsFrom(origin.Func, origin)...)
	}
	return adds
}

// addressed returns what makes peers address the added node, or one below it, by its path; nil if nothing is known to.
func (p *pass) addressed(add *netops.Add, ancestors ancestry) *flow.Evidence {
	if evidence := p.addressedItself(add); evidence != nil {
		return evidence
	}
	for _, origin := range add.Child.Origins {
		if below := ancestors[origin]; below != nil {
			return &flow.Evidence{At: below.At(), Says: "a networked node is added below it here"}
		}
	}
	return nil
}

func (p *pass) addressedItself(add *netops.Add) *flow.Evidence {
	for _, scene := range add.Scenes {
		if evidence := p.Pairing.Networked(scene); evidence != nil {
			return evidence
		}
	}
	if len(add.Scenes) == 0 {
		for _, class := range add.Child.Classes {
			if evidence := p.Pairing.UsesRPCs(class); evidence != nil {
				return evidence
			}
		}
		if add.Child.Is("MultiplayerSpawner") {
			return &flow.Evidence{At: add.Child.Origins[0].At(), Says: "clients find a spawner by its path"}
		}
		// One in a spawned scene is found through the spawn instead.
		if add.Child.Is("MultiplayerSynchronizer") && len(p.Ops.Spawners()) == 0 {
			return &flow.Evidence{At: add.Child.Origins[0].At(), Says: "peers find a synchronizer by its path"}
		}
	}
	return nil
}

// ancestry maps what makes each node above an addressed one to the add just below it.
type ancestry = map[resolve.Expr]*netops.Add

func (p *pass) findAncestors() ancestry {
	below := ancestry{}
	queue := lists.Filter(p.Ops.Adds(), func(add *netops.Add) bool { return p.addressedItself(add) != nil })
	for ; len(queue) > 0; queue = queue[1:] {
		for _, origin := range queue[0].Parent().Origins {
			if below[origin] == nil {
				below[origin] = queue[0]
				queue = append(queue, p.Ops.AddsFrom(origin)...)
			}
		}
	}
	return below
}
