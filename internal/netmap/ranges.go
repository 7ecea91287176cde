package netmap

import (
	"cmp"
	"slices"

	"gdnetlint/internal/lists"
)

// end says how an estimate treats what it does not know.
type end uint8

const (
	// counted leaves it out.
	counted end = iota
	low
	high
)

const (
	assumedFPS = 60
	// assumedGrowth is how many bytes above its smallest size a value with no largest one is taken to reach.
	assumedGrowth = 100
	// The engine does not send a synchronizer whose values take more bytes than these.
	mostAlwaysState, mostChangeState = 1350, 65535
)

// at returns the estimate for one end of the range, with no frame rate unknown.
func (e estimate) at(end end) estimate {
	e.end, e.serverFPS, e.clientFPS = end, cmp.Or(e.serverFPS, assumedFPS), cmp.Or(e.clientFPS, assumedFPS)
	return e
}

// pick returns the one of two figures that belongs at the estimate's end.
func (e estimate) pick(a, b float64) float64 {
	if e.end == low {
		return min(a, b)
	}
	return max(a, b)
}

// eitherOwner reports whether the server and a client can both be the sender of a feed.
func (u *unit) eitherOwner(f feed) bool {
	return f.owner == Unknown || f.owner == "player" && !u.perPlayer
}

// likeLevel reports whether a unit is taken to exist once at most.
func (u *unit) likeLevel() bool {
	return u.hasSpawner && !slices.ContainsFunc(u.ends[high], func(f feed) bool { return f.owner != "server" })
}

// settled returns a unit as it is at the estimate's end, with its number and its owners decided.
func (e estimate) settled(u *unit, players int) *unit {
	settled := &unit{Unit: Unit{ID: u.ID, Instances: u.Instances}, current: u.current, perPlayer: u.perPlayer}
	if u.Instances.Basis == Unknown {
		switch {
		case e.end == low:
			settled.Instances.Count = new(0)
		case u.likeLevel():
			settled.Instances.Count = new(1)
		default:
			settled.Instances.Basis = "per player"
		}
	}
	costWith := func(f feed, owner string) float64 {
		f.owner = owner
		settled.feeds = []feed{f}
		loads, _ := e.loads(settled, players)
		return e.total(loads).Moving
	}
	feeds := slices.Clone(u.ends[e.end])
	for i, f := range feeds {
		if !u.eitherOwner(f) {
			continue
		}
		feeds[i].owner = "player"
		if served := costWith(f, "server"); e.pick(served, costWith(f, "player")) == served {
			feeds[i].owner = "server"
		}
	}
	settled.feeds = feeds
	return settled
}

// spans returns the range of the server's upload, in all and by unit ID.
func (e estimate) spans(players int) (all Spans, byUnit map[string]Spans) {
	byUnit = map[string]Spans{}
	for i, end := range []end{low, high} {
		at := e.at(end)
		at.units = nil
		for _, u := range e.sendingUnits() {
			at.units = append(at.units, at.settled(u, players))
		}
		share, _ := at.share(players)
		all.Idle[i], all.Moving[i] = share.Idle, share.Moving
		for id, figures := range share.Units {
			spans := byUnit[id]
			spans.Idle[i], spans.Moving[i] = figures[0], figures[1]
			byUnit[id] = spans
		}
	}
	// The costliest scene at one end need not be the costliest at the other.
	for id, spans := range byUnit {
		byUnit[id] = spans.ordered()
	}
	return all.ordered(), byUnit
}

func (s Spans) ordered() Spans {
	s.Idle[1], s.Moving[1] = max(s.Idle[0], s.Idle[1]), max(s.Moving[0], s.Moving[1])
	return s
}

func (e estimate) sendingUnits() []*unit {
	return lists.Filter(e.units, func(u *unit) bool { return len(u.ends[high]) > 0 })
}

func (e estimate) uploadRange(players int) *Range {
	if len(e.sendingUnits()) == 0 {
		return nil
	}
	r := &Range{}
	r.Spans, _ = e.spans(players)
	r.Assumptions, r.Open = e.uploadAssumptions()
	r.Open = r.Open || len(e.outsideRange()) > 0
	return r
}

func (e estimate) outsideRange() []string {
	var leftOut []string
	for _, u := range e.units {
		for _, what := range u.leftOut {
			if u.exists() {
				leftOut = append(leftOut, u.Name+": "+what)
			}
		}
	}
	return sortedSet(leftOut)
}

// exists is false if the user says that there is no instance.
func (u *unit) exists() bool { return u.Instances.Count == nil || *u.Instances.Count > 0 }

func (e estimate) instanceRange(u *unit) *Range {
	if len(u.ends[high]) == 0 {
		return nil
	}
	r := &Range{Open: len(u.assumed[unboundedSize])+len(u.leftOut) > 0, Assumptions: e.instanceAssumptions(u)}
	for i, end := range []end{low, high} {
		at := e.at(end)
		var loads []load
		for _, f := range u.ends[end] {
			fps := cmp.Or(at.fpsOf(f.owner), at.pick(at.serverFPS, at.clientFPS))
			loads = append(loads, load{at.laneOf(f, fps, false), u.ID, float64(f.bytes), 1})
		}
		share := at.total(loads)
		r.Idle[i], r.Moving[i] = share.Idle, share.Moving
	}
	return r
}
