package netmap

import (
	"cmp"
	"math"
	"slices"
)

// The framing of replication over ENet, in bytes. UDP and IP headers are not counted.
const (
	alwaysHeader, changeHeader = 8, 16
	alwaysPacket, changePacket = 3, 1
	alwaysPayload              = 1347
	enetPacket                 = 10
	enetFragment, enetPayload  = 28, 1364
	relayHeader                = 6
	// A packet that shares a datagram needs only its own header, and a datagram that carries the time is longer.
	leastEnetPacket, mostEnetPacket = 6, 12
)

// estimate works out a game's traffic. A frame rate of 0 is unknown.
type estimate struct {
	units                []*unit
	serverFPS, clientFPS float64
	hostPlays, relays    bool
	end                  end
}

// lane is the feeds that share packets, since one peer sends them in the same frames.
type lane struct {
	rate              float64
	onChange, relayed bool
}

// laneOf rounds the interval up to whole frames.
func (e estimate) laneOf(f feed, fps float64, relayed bool) lane {
	slack := -1e-6 // 0.1 s at 30 fps is 3 frames, whatever the rounding.
	if e.end == low {
		slack = -slack // A third frame that comes a moment early makes it 4.
	}
	return lane{min(cmp.Or(f.mostChanges, fps), fps/max(1, math.Ceil(f.interval*fps+slack))), f.onChange, relayed}
}

// framing returns the bytes that it takes to send a payload in one of the lane's frames.
func (l lane) framing(payload float64, end end) float64 {
	header := [...]float64{counted: enetPacket, low: leastEnetPacket, high: mostEnetPacket}[end]
	packets := math.Ceil(payload / alwaysPayload)
	if end == high && packets > 1 {
		packets = math.Ceil(2 * payload / alwaysPayload) // No synchronizer is split, so a packet may be half empty.
	}
	framing := packets * (alwaysPacket + header)
	if l.onChange {
		packets, framing = 1, changePacket+header
		if payload > enetPayload && end != low {
			framing = changePacket + enetFragment*math.Ceil(payload/enetPayload)
		}
	}
	if l.relayed {
		framing += packets * relayHeader
	}
	return framing
}

// load is a unit's part of the payload in one lane, and how many copies of that go out.
type load struct {
	lane
	unit          string
	bytes, copies float64
}

// total shares out the framing by payload.
func (e estimate) total(loads []load) Share {
	payloads, fastest := map[lane]float64{}, map[bool]float64{}
	for _, l := range loads {
		payloads[l.lane] += l.bytes
		fastest[l.onChange] = max(fastest[l.onChange], l.rate)
	}
	share := Share{Units: map[string][2]float64{}}
	for _, l := range loads {
		if l.bytes == 0 {
			continue
		}
		payload := payloads[l.lane]
		framing := l.framing(payload, e.end)
		if e.end == low && l.rate < fastest[l.onChange] {
			framing = 0 // It may ride in the packets of a faster lane.
		}
		cost, figures := l.rate*(payload+framing)*l.bytes/payload*l.copies, share.Units[l.unit]
		if !l.onChange {
			figures[0], share.Idle = figures[0]+cost, share.Idle+cost
		}
		figures[1], share.Moving = figures[1]+cost, share.Moving+cost
		share.Units[l.unit] = figures
	}
	for id, figures := range share.Units {
		share.Units[id] = [2]float64{math.Round(figures[0]), math.Round(figures[1])}
	}
	share.Idle, share.Moving = math.Round(share.Idle), math.Round(share.Moving)
	return share
}

func (e estimate) fpsOf(owner string) float64 {
	switch {
	case owner == "player":
		return e.clientFPS
	case owner == "server", e.serverFPS == e.clientFPS:
		return e.serverFPS
	}
	return 0
}

func (e estimate) ofInstance(u *unit) Traffic {
	var loads []load
	leftOut := slices.Concat(u.leftOut, u.uncounted)
	for _, f := range u.feeds {
		switch fps := e.fpsOf(f.owner); {
		case f.filtered:
			leftOut = append(leftOut, f.name+onlySome)
		case fps > 0:
			loads = append(loads, load{e.laneOf(f, fps, false), u.ID, float64(f.bytes), 1})
		default:
			leftOut = append(leftOut, f.name+noFPS)
		}
	}
	share := e.total(loads)
	return Traffic{Idle: share.Idle, Moving: share.Moving, LeftOut: sortedSet(leftOut), Range: e.instanceRange(u), OutsideRange: sortedSet(u.leftOut)}
}

const (
	noFPS    = ", whose sender's frame rate is unknown (--fps)"
	onlySome = ", which only some peers may see"
)

func sortedSet(texts []string) []string {
	return append([]string{}, slices.Compact(slices.Sorted(slices.Values(texts)))...)
}

// loads returns the server's part in sending a unit to a number of clients.
func (e estimate) loads(u *unit, players int) (loads []load, leftOut []string) {
	clients, count := float64(players), float64(players)
	switch {
	case u.Instances.Basis == "per player" && e.hostPlays:
		count++
	case u.Instances.Basis == "per player":
	case u.Instances.Count != nil:
		count = float64(*u.Instances.Count)
	case len(u.ends[high]) > 0:
		return nil, []string{"its instances, whose number is unknown (--instances)"}
	}
	if count == 0 {
		return nil, nil
	}
	leftOut = slices.Concat(u.leftOut, u.uncounted)
	add := func(f feed, fps float64, relayed bool, instances, copies float64) {
		if fps > 0 {
			loads = append(loads, load{e.laneOf(f, fps, relayed), u.ID, float64(f.bytes) * instances, copies})
		} else if copies > 0 {
			leftOut = append(leftOut, f.name+noFPS)
		}
	}
	for _, f := range u.feeds {
		switch {
		case f.filtered:
			leftOut = append(leftOut, f.name+onlySome)
		case f.owner == Unknown:
			leftOut = append(leftOut, f.name+", whose owner is unknown")
		case f.owner == "server":
			add(f, e.serverFPS, false, count, clients)
		default:
			owned := count
			if u.perPlayer && e.hostPlays {
				add(f, e.serverFPS, false, 1, clients)
				owned--
			}
			// Each owner sends its own packets, and the server passes them on to every other client.
			if owners := min(owned, clients); e.relays && owners > 0 {
				add(f, e.clientFPS, true, owned/owners, owners*(clients-1))
			}
		}
	}
	return loads, leftOut
}

// share counts only the costliest of the scenes that take turns as the current one.
func (e estimate) share(players int) (share Share, leftOut []string) {
	var together []load
	turns := [][]load{nil}
	for _, u := range e.units {
		loads, missing := e.loads(u, players)
		for _, what := range missing {
			leftOut = append(leftOut, u.Name+": "+what)
		}
		if u.current && u.Instances.Basis == "one" {
			turns = append(turns, loads)
		} else {
			together = append(together, loads...)
		}
	}
	costliest := slices.MaxFunc(turns, func(a, b []load) int { return cmp.Compare(e.total(a).Moving, e.total(b).Moving) })
	share = e.total(append(together, costliest...))
	share.Players = players
	return share, leftOut
}

func (e estimate) upload(players int, byPlayers bool) *Upload {
	share, leftOut := e.share(players)
	upload := &Upload{Traffic: Traffic{Idle: share.Idle, Moving: share.Moving, LeftOut: sortedSet(leftOut)}, ByPlayers: []Share{}}
	upload.Range, upload.OutsideRange = e.uploadRange(players), e.outsideRange()
	if !byPlayers {
		return upload
	}
	// Every count up to 64, then at most 64 more that end at players.
	const dense = 64
	for count := 1; ; {
		share, _ := e.share(count)
		share.Range, share.UnitRanges = e.spans(count)
		upload.ByPlayers = append(upload.ByPlayers, share)
		switch {
		case count < dense:
			count++
		case count < players:
			count = min(players, count+(players-1)/dense)
		default:
			return upload
		}
	}
}
