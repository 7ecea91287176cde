package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gdnetlint/internal/record"
)

// The most sources of traffic, and the most names of what was not reached, that a line lists.
const (
	sourcesShown   = 4
	unreachedShown = 12
)

// SessionHeading says who played, on what link and for how long.
func SessionHeading(s *record.Summary) string {
	var peers []string
	if len(s.Peers) > 0 {
		peers = append(peers, serverTitle(s))
	}
	clients := peersIn(s, record.Client)
	peers = append(peers, count(len(clients), "client"))
	if late := peersIn(s, record.LateJoiner); len(late) > 0 {
		peers = append(peers, count(len(late), "late joiner"))
	}
	heading := strings.Join(peers, ", ")
	if trip := mean(clients, func(p record.Peer) float64 { return p.RoundTrip }); trip > 0 {
		heading += fmt.Sprintf("; round trip %.0f ms", max(trip, 1))
	}
	return heading + fmt.Sprintf("; %.0f s", s.Seconds)
}

// SessionFigures returns a line for each thing that a session measured or left out. Users' text in them is inert, and starts none.
func SessionFigures(s *record.Summary) []string {
	var lines []string
	if s.WatcherDelay != nil {
		lines = append(lines, fmt.Sprintf("A watcher sees a character move %.0f ms after its owner.", *s.WatcherDelay))
	}
	lines = slices.Concat(lines, trafficLines(s), coverageLines(s), s.Remarks)
	if s.OtherErrors > 0 {
		lines = append(lines, fmt.Sprintf("Godot printed %s not about the network (--keep DIR saves the consoles).", count(s.OtherErrors, "more error")))
	}
	for i, line := range lines {
		lines[i] = Visible(line)
	}
	return lines
}

func serverTitle(s *record.Summary) string {
	if s.Peers[0].Role == record.DedicatedServer {
		return "dedicated server"
	}
	return "host"
}

func peersIn(s *record.Summary, role string) []record.Peer {
	return slices.DeleteFunc(slices.Clone(s.Peers), func(p record.Peer) bool { return p.Role != role })
}

// mean leaves out the peers for which nothing was measured.
func mean(peers []record.Peer, figure func(record.Peer) float64) float64 {
	var sum, measured float64
	for _, p := range peers {
		if value := figure(p); value > 0 {
			sum, measured = sum+value, measured+1
		}
	}
	return sum / max(measured, 1)
}

func trafficLines(s *record.Summary) []string {
	received := mean(peersIn(s, record.Client), func(p record.Peer) float64 { return p.Down })
	if received == 0 {
		return nil
	}
	// A turn-based game needs the second decimal.
	decimals := 1
	if received < 1 {
		decimals = 2
	}
	least := math.Pow10(-decimals) / 2
	var parts []string
	add := func(name string, rate float64) {
		if rate >= least {
			parts = append(parts, fmt.Sprintf("%s %.*f", name, decimals, rate))
		}
	}
	headers, smaller := received, 0.0
	for i, source := range s.Traffic {
		if headers -= source.Rate; i < sourcesShown && source.Rate >= least {
			add(source.Name, source.Rate)
		} else {
			smaller += source.Rate
		}
	}
	add("smaller sources", smaller)
	add("headers", headers)
	return []string{
		fmt.Sprintf("Each client receives %.*f KiB/s: %s.", decimals, received, strings.Join(parts, ", ")),
		fmt.Sprintf("The %s sends %.*f KiB/s in all.", serverTitle(s), decimals, s.Peers[0].Up),
	}
}

func coverageLines(s *record.Summary) []string {
	var parts []string
	add := func(coverage record.Coverage, noun string) {
		if all := len(coverage.Reached) + len(coverage.NotReached); all > 0 {
			parts = append(parts, fmt.Sprintf("%d of %s", len(coverage.Reached), count(all, noun)))
		}
	}
	add(s.RPCs, "RPC")
	add(s.Spawners, "spawner")
	if len(parts) == 0 {
		return nil
	}
	line := "Exercised " + strings.Join(parts, " and ") + "."
	switch unreached := slices.Concat(s.RPCs.NotReached, s.Spawners.NotReached); {
	case len(unreached) > unreachedShown:
		line += fmt.Sprintf(" Not reached: %s and %d more.", strings.Join(unreached[:unreachedShown], ", "), len(unreached)-unreachedShown)
	case len(unreached) > 0:
		line += " Not reached: " + strings.Join(unreached, ", ") + "."
	}
	return []string{line}
}
