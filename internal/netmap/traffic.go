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
)

// estimate works out a game's traffic. A frame rate of 0 is unknown.
type estimate struct {
	units                []*unit
	serverFPS, clientFPS float64
	hostPlays, relays    bool
}

// lane is the feeds that share packets, since one peer sends them in the same frames.
type lane struct {
	rate              float64
	onChange, relayed bool
}

// laneOf rounds the interval up to whole frames.
func laneOf(f feed, fps float64, relayed bool) lane {
	const slack = 1e-6 // 0.1 s at 30 fps is 3 frames, whatever the rounding.
	return lane{fps / max(1, math.Ceil(f.interval*fps-slack)), f.onChange, relayed}
}

// cost returns the bytes a second that it takes to send a payload in each of the lane's frames.
func (l lane) cost(payload float64) float64 {
	packets := math.Ceil(payload / alwaysPayload)
	framing := packets * (alwaysPacket + enetPacket)
	if l.onChange {
		packets, framing = 1, changePacket+enetPacket
		if payload > enetPayload {
			framing = changePacket + enetFragment*math.Ceil(payload/enetPayload)
		}
	}
	if l.relayed {
		framing += packets * relayHeader
	}
	return l.rate * (payload + framing)
}

// load is a unit's part of the payload in one lane, and how many copies of that go out.
type load struct {
	lane
	unit          string
	bytes, copies float64
}

// total shares out the framing by payload.
func total(loads []load) Share {
	payloads := map[lane]float64{}
	for _, l := range loads {
		payloads[l.lane] += l.bytes
	}
	share := Share{Units: map[string][2]float64{}}
	for _, l := range loads {
		if l.bytes == 0 {
			continue
		}
		cost, figures := l.cost(payloads[l.lane])*l.bytes/payloads[l.lane]*l.copies, share.Units[l.unit]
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
	leftOut := slices.Clone(u.leftOut)
	for _, f := range u.feeds {
		if fps := e.fpsOf(f.owner); fps > 0 {
			loads = append(loads, load{laneOf(f, fps, false), u.ID, float64(f.bytes), 1})
		} else {
			leftOut = append(leftOut, f.name+noFPS)
		}
	}
	share := total(loads)
	return Traffic{Idle: share.Idle, Moving: share.Moving, LeftOut: sortedSet(leftOut)}
}

const noFPS = ", whose sender's frame rate is unknown (--fps)"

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
	case len(u.feeds) > 0:
		return nil, []string{"its instances, whose number is unknown (--instances)"}
	}
	if count == 0 {
		return nil, nil
	}
	leftOut = slices.Clone(u.leftOut)
	add := func(f feed, fps float64, relayed bool, instances, copies float64) {
		if fps > 0 {
			loads = append(loads, load{laneOf(f, fps, relayed), u.ID, float64(f.bytes) * instances, copies})
		} else if copies > 0 {
			leftOut = append(leftOut, f.name+noFPS)
		}
	}
	for _, f := range u.feeds {
		switch {
		case f.filtered:
			leftOut = append(leftOut, f.name+", which only some peers may see")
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
	costliest := slices.MaxFunc(turns, func(a, b []load) int { return cmp.Compare(total(a).Moving, total(b).Moving) })
	share = total(append(together, costliest...))
	share.Players = players
	return share, leftOut
}

func (e estimate) upload(players int, byPlayers bool) *Upload {
	share, leftOut := e.share(players)
	upload := &Upload{Traffic: Traffic{Idle: share.Idle, Moving: share.Moving, LeftOut: sortedSet(leftOut)}, ByPlayers: []Share{}}
	if !byPlayers {
		return upload
	}
	// Every count up to 64, then at most 64 more that end at players.
	const dense = 64
	for count := 1; ; {
		share, _ := e.share(count)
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
