package trust

import (
	"slices"

	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
)

// betweenServers reports whether the RPCs of a class are sent only by server processes, over links of their own within one machine.
func (p *pass) betweenServers(class *resolve.Class) bool {
	sent := false
	for _, game := range p.WithPartners() {
		if !slices.ContainsFunc(p.Ops.Table(class).Names, func(name string) bool { return len(game.Ops.SendsNamed(name)) > 0 }) {
			continue
		}
		if sent = isBackend(game); !sent {
			return false
		}
	}
	return sent
}

// isBackend reports whether a project serves on one network, and on another joins nothing but its own machine.
func isBackend(game *model.Game) bool {
	mayLeaveMachine := func(endpoint *netops.Endpoint) bool {
		address, _ := endpoint.Arg(0).Text()
		return !endpoint.Serves && address != "127.0.0.1" && address != "localhost" && address != "::1"
	}
	return len(game.Tree.Networks()) > 1 && game.Ops.Serves() && game.Ops.Joins() && !slices.ContainsFunc(game.Ops.Endpoints(), mayLeaveMachine)
}
