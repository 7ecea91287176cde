package play

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"gdnetlint/internal/console"
	"gdnetlint/internal/export"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/record"
)

// figures is what is measured along the way.
type figures struct {
	began time.Time
	// seconds is how long traffic was measured for, and up and down the bytes of each client in that time.
	seconds  float64
	up, down map[*peer]int64
	// received holds the bytes that all clients got by source, and used the RPCs and spawners that any peer has seen at work.
	received map[record.Source]int64
	used     map[string]bool
	delays   []float64
	cut      bool
}

func (s *session) clients() []*peer {
	return s.those(func(p *peer) bool { return p.joined && !p.serves() })
}

func (s *session) startMeasuring() {
	f := &s.figures
	s.countTraffic()
	f.began, f.up, f.down = time.Now(), map[*peer]int64{}, map[*peer]int64{}
	for _, p := range s.clients() {
		f.up[p], f.down[p] = s.exchange.sent(p)
	}
}

func (s *session) stopMeasuring() {
	f := &s.figures
	f.seconds = time.Since(f.began).Seconds()
	for p := range f.up {
		up, down := s.exchange.sent(p)
		f.up[p], f.down[p] = up-f.up[p], down-f.down[p]
	}
	f.received = s.countTraffic()
}

// countTraffic notes what has been used, and returns what the clients have received since it was last called.
func (s *session) countTraffic() map[record.Source]int64 {
	received := map[record.Source]int64{}
	if s.figures.used == nil {
		s.figures.used = map[string]bool{}
	}
	for _, p := range s.peers {
		var counted struct {
			Bytes map[string]int64
			Used  []string
		}
		p.ask(&counted, "traffic")
		for _, label := range counted.Used {
			s.figures.used[p.build.keyOf(label)] = true
		}
		for label, bytes := range counted.Bytes {
			if !p.serves() {
				received[p.build.sourceOf(label)] += bytes
			}
		}
	}
	return received
}

// sourceOf reads the probe's "rpc INDEX" or "sync SCENE PATH".
func (b *build) sourceOf(label string) record.Source {
	kind, rest, _ := strings.Cut(label, " ")
	if index, err := strconv.Atoi(rest); kind == "rpc" && err == nil {
		return record.Source{Kind: "rpc", Name: b.RPCs[index].Name}
	}
	file, within, inScene := strings.Cut(rest, "scn ")
	if scene := b.game.Scene(file + "scn"); inScene && scene != nil && scene.Root() != nil {
		rest = path.Join(scene.Root().Name, within)
	}
	return record.Source{Kind: "synchronizer", Name: strings.TrimSpace(rest)}
}

// keyOf gives an RPC by its name, since a paired project has a stub for each.
func (b *build) keyOf(label string) string {
	if strings.HasPrefix(label, "rpc ") {
		return "rpc " + b.sourceOf(label).Name
	}
	return label
}

// watchCharacter has every peer note when a player's character starts to move. The function that it returns takes the differences.
func (s *session) watchCharacter(actor *peer) (measure func()) {
	character, peers := s.judge.StillCharacter(actor.name), s.those((*peer).inSession)
	if character == "" || len(s.figures.delays) >= mostSamples {
		return func() {}
	}
	each(peers, func(_ int, p *peer) { p.ask(nil, "watch", character) })
	return func() {
		moved := make([]float64, len(peers))
		each(peers, func(i int, p *peer) {
			var at string
			p.ask(&at, "watch", "")
			moved[i], _ = strconv.ParseFloat(at, 64) // A peer that has gone did not see it move.
		})
		if slices.Contains(moved, 0) {
			return
		}
		first := slices.Min(moved)
		for i, p := range peers {
			if p != actor && moved[i] > first && p.role != record.DedicatedServer {
				s.figures.delays = append(s.figures.delays, (moved[i]-first)*1000)
			}
		}
	}
}

func median(samples []float64) float64 {
	if len(samples) == 0 {
		return 0
	}
	return round(slices.Sorted(slices.Values(samples))[len(samples)/2])
}

func round(number float64) float64 { return math.Round(number*100) / 100 }

func (f *figures) rate(bytes int64) float64 {
	if f.seconds == 0 {
		return 0
	}
	return round(float64(bytes) / 1024 / f.seconds)
}

func (s *session) peerFigures() []record.Peer {
	f := &s.figures
	peers := []record.Peer{}
	for _, p := range s.those(func(p *peer) bool { return p.joined }) {
		up, down := f.up[p], f.down[p]
		if p.serves() {
			for client := range f.up {
				up, down = up+f.down[client], down+f.up[client]
			}
		}
		peers = append(peers, record.Peer{Name: p.name, Role: p.role, RoundTrip: median(p.roundTrips), Up: f.rate(up), Down: f.rate(down)})
	}
	return peers
}

func (f *figures) sources() []record.Source {
	sources := []record.Source{}
	for source, bytes := range f.received {
		source.Rate = f.rate(bytes / int64(max(1, len(f.up))))
		sources = append(sources, source)
	}
	slices.SortFunc(sources, func(a, b record.Source) int { return cmp.Or(cmp.Compare(b.Rate, a.Rate), cmp.Compare(a.Name, b.Name)) })
	return sources
}

// coverage sorts the game's own RPCs and spawners into those that were at work and those that were not.
func (s *session) coverage(messages []console.Message) (rpcs, spawners record.Coverage) {
	rpcsUsed, spawnersUsed := map[string]bool{}, map[string]bool{}
	for _, b := range slices.Compact([]*build{s.server, s.client}) {
		if b == nil {
			continue
		}
		for _, rpc := range b.RPCs {
			refused := func(message console.Message) bool {
				return message.Network() && (strings.Contains(message.Text, "'"+rpc.Name+"'") || strings.Contains(message.Text, "::"+rpc.Name+"'"))
			}
			if used := s.figures.used["rpc "+rpc.Name] || slices.ContainsFunc(messages, refused); used || !export.InAddon(rpc.Func.Class.Script) && !flow.IsTestOrEditorCode(rpc.Func) {
				rpcsUsed[rpc.Name] = used
			}
		}
		for _, spawner := range b.game.Ops.Spawners() {
			key := "spawner  MultiplayerSpawner"
			if spawner.Node != nil {
				key = "spawner " + spawner.Node.Scene.Res + " " + spawner.Node.Path()
			}
			name := strings.Trim(spawner.Label(), "`")
			spawnersUsed[name] = spawnersUsed[name] || s.figures.used[key]
		}
	}
	return sortOut(rpcsUsed), sortOut(spawnersUsed)
}

func sortOut(used map[string]bool) record.Coverage {
	coverage := record.Coverage{Reached: []string{}, NotReached: []string{}}
	for _, name := range slices.Sorted(maps.Keys(used)) {
		if used[name] {
			coverage.Reached = append(coverage.Reached, name)
		} else {
			coverage.NotReached = append(coverage.NotReached, name)
		}
	}
	return coverage
}
