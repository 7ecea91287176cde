package netmap

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gdnetlint/internal/export"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/record"
)

// AddMeasured gives the figures of a played session to the server that was played. games are those that the map was built of.
// A report names no project, and folders are renamed, so the server is known by its RPCs, spawners and synchronizers.
func (m *Map) AddMeasured(games []*model.Game, session *record.Summary) error {
	played := lists.SetOf(slices.Concat(session.RPCs.Reached, session.RPCs.NotReached, session.Spawners.Reached, session.Spawners.NotReached))
	for _, source := range session.Traffic {
		played[source.Name] = true
	}
	var fitting []string
	var upload *Upload
	var gone []string
	for i, g := range lists.Filter(games, func(g *model.Game) bool { return g.Ops.Multiplayer() }) {
		missing, fits := compareNames(g, played)
		switch p := m.Projects[i]; {
		case p.Upload == nil || !fits:
		case upload == nil || len(missing) < len(gone):
			fitting, upload, gone = []string{p.Name}, p.Upload, missing
		case len(missing) == len(gone):
			fitting = append(fitting, p.Name)
		}
	}
	switch {
	case upload == nil:
		return errors.New("it is a report of another game: its RPCs, spawners and synchronizers fit no server here")
	case len(fitting) > 1:
		return fmt.Errorf("it fits each of `%s`; map only the project that was played", strings.Join(fitting, "`, `"))
	}
	upload.Measured = measuredOf(session)
	upload.Measured.Gone = gone
	return nil
}

// compareNames returns the names of a report that a game lacks, and whether the two have most of their names in common.
func compareNames(g *model.Game, played map[string]bool) (missing []string, fits bool) {
	names := networkNames(g)
	listed, shared := 0, 0
	for name, always := range names {
		if always {
			listed++
		}
		if always && played[name] {
			shared++
		}
	}
	for _, partner := range g.Partners() {
		maps.Copy(names, networkNames(partner))
	}
	missing = []string{}
	for _, name := range slices.Sorted(maps.Keys(played)) {
		if _, has := names[name]; !has {
			missing = append(missing, name)
		}
	}
	return missing, (len(missing) == 0 || 2*len(missing) < len(played)) && (listed == 0 || 2*shared > listed)
}

// networkNames returns the names that a report of a game can have. Those that it always has are true.
func networkNames(g *model.Game) map[string]bool {
	names := map[string]bool{}
	for _, sync := range g.Ops.Synchronizers() {
		if sync.Node == nil {
			names["MultiplayerSynchronizer"] = false
		}
		for _, node := range sync.Appearances() {
			names[node.Label()] = false
		}
	}
	for _, spawner := range g.Ops.Spawners() {
		names[strings.Trim(spawner.Label(), "`")] = true
	}
	for _, class := range g.Classes {
		for name, rpc := range g.Ops.Table(class).ByName {
			names[name] = names[name] || !class.IsCSharp() && !export.InAddon(rpc.Func.Class.Script) && !flow.IsTestOrEditorCode(rpc.Func)
		}
	}
	return names
}

func measuredOf(session *record.Summary) *Measured {
	server := session.Peers[0]
	measured := &Measured{
		Upload: math.Round(server.Up * 1024), Clients: session.Joined, Dedicated: server.Role == record.DedicatedServer,
		Seconds: session.Seconds, Engine: session.Engine, Seed: session.Seed,
		Sources: append([]record.Source{}, session.Traffic...), Remarks: append([]string{}, session.Remarks...),
		NotReached: sortedSet(slices.Concat(session.RPCs.NotReached, session.Spawners.NotReached)),
	}
	for _, peer := range session.Peers {
		if peer.Role == record.Client {
			measured.RoundTrip = max(measured.RoundTrip, peer.RoundTrip)
		}
	}
	return measured
}
