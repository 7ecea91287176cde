package mapview

import (
	"fmt"
	"slices"
	"strings"

	"gdnetlint/internal/lists"
	"gdnetlint/internal/netmap"
)

// The terms of the cost section, in every format.
const (
	idleMeans   = "when no value changes. Properties set to Always are sent even then"
	movingMeans = "when the properties set to On Change keep changing too"
	neverCounts = "The estimate counts only what MultiplayerSynchronizer nodes send. It leaves out RPCs, spawns, " +
		"pings, acknowledgements, packets that are sent again, and 28 bytes of UDP and IP headers on each packet."
	canBeMore = "It can be more: the figures hold only under the assumptions, and for what is counted."
	howToPlay = "To measure all traffic, save the report of `gdnetlint play --format json` and give it to `map --played`."
)

func costWords() map[string]any {
	return map[string]any{
		"addonSync": describeAddonSynchronizer, "rate": rate, "span": span, "overall": overall, "noEstimate": noEstimate,
		"instanceTraffic": instanceTraffic, "instances": instances, "size": size, "interval": interval, "playersMatter": playersMatter,
		"conditions": conditions, "measuredNotes": measuredNotes, "sources": sources, "compression": compression, "senders": senders,
		"costTerms": func() map[string]string {
			return map[string]string{"Idle": idleMeans, "Moving": movingMeans, "Never": neverCounts, "More": canBeMore, "Play": howToPlay}
		},
	}
}

// costSummary is what the opening summary says of a server's upload.
func costSummary(p netmap.Project, m *netmap.Map) string {
	switch upload := p.Upload; {
	case upload.Measured != nil:
		return fmt.Sprintf("%s measured with %s", rate(upload.Measured.Upload), howMany(upload.Measured.Clients, "client", "clients"))
	case upload.Range == nil:
		return noEstimate(p)
	}
	text := fmt.Sprintf("%s estimated with %s", overall(p.Upload.Range.Spans), howMany(m.Players, "client", "clients"))
	if p.Upload.Compressed != nil {
		text += ", before compression"
	}
	if p.Upload.Range.Open {
		text += "; it can be more"
	}
	return text
}

// noEstimate says why a server has no range.
func noEstimate(p netmap.Project) string {
	has := func(some func(netmap.Unit) bool) bool { return slices.ContainsFunc(p.Units, some) }
	switch {
	case has(func(u netmap.Unit) bool { return len(u.AddonSynchronizers) > 0 }):
		return "not estimated, since an addon's synchronizers send the state"
	case has(func(u netmap.Unit) bool { return len(u.Synchronizers) > 0 }):
		return "not estimated, since no property that its synchronizers keep sending was found"
	case p.Partial:
		return "no synchronizer in the part that this map shows; RPCs are not estimated"
	}
	return "the game has no synchronizer; RPCs are not estimated"
}

func rate(bytes float64) string { return span([2]float64{bytes, bytes}) }

// span words a low and a high rate, which are in bytes a second.
func span(ends [2]float64) string {
	figure, unit := func(bytes float64) string { return fmt.Sprintf("%.0f", bytes) }, " B/s"
	if ends[1] >= 1024 {
		figure, unit = func(bytes float64) string { return fmt.Sprintf("%.1f", bytes/1024) }, " KiB/s"
	}
	switch low, high := figure(ends[0]), figure(ends[1]); {
	case low == high:
		return high + unit
	case ends[0] == 0:
		return "0 to " + high + unit
	default:
		return low + " to " + high + unit
	}
}

// overall spans both states, since a game is always somewhere between them.
func overall(s netmap.Spans) string { return span([2]float64{s.Idle[0], s.Moving[1]}) }

func instanceTraffic(u netmap.Unit) string {
	r := u.Traffic.Range
	switch {
	case r == nil && len(u.Traffic.OutsideRange) > 0:
		return "not estimated"
	case r == nil:
		return "nothing after the spawn"
	}
	text := span(r.Idle) + " idle, " + span(r.Moving) + " moving"
	if r.Idle == r.Moving {
		text = span(r.Idle) + ", idle or moving"
	}
	if r.Open {
		text += "; it can be more"
	}
	return text
}

// senders returns the units that have a part in the range of a project's upload.
func senders(units []netmap.Unit) []netmap.Unit {
	return lists.Filter(units, func(u netmap.Unit) bool { return u.Traffic.Range != nil })
}

func instances(i netmap.Instances) string {
	if i.Basis == "given" {
		return fmt.Sprintf("%d (given)", *i.Count)
	}
	return i.Basis
}

func size(p netmap.Property) string {
	switch {
	case p.Bytes != nil:
		return fmt.Sprint(*p.Bytes)
	case p.MostBytes != nil:
		return fmt.Sprintf("%d to %d", p.LeastBytes, *p.MostBytes)
	}
	return fmt.Sprintf("%d or more", p.LeastBytes)
}

func interval(p netmap.Property) string {
	switch {
	case p.Mode == "never":
		return "-"
	case p.Interval == nil:
		return netmap.Unknown
	case *p.Interval == 0:
		return "every frame"
	}
	return fmt.Sprintf("%.4g s", *p.Interval)
}

func describeAddonSynchronizer(sync netmap.AddonSynchronizer) string {
	text := fmt.Sprintf("%s's %s, %d ticks a second", sync.Addon, sync.Class, sync.TickRate)
	if sync.Partial {
		text += "; code may add properties"
	}
	return text
}

func compression(at *netmap.Place) string {
	return fmt.Sprintf("The game compresses its packets (%s:%d). The estimate is of the bytes before that, so what is sent can be below its low end.", at.Path, at.Line)
}

// conditions words the run that was measured.
func conditions(m *netmap.Measured) string {
	server := "a playing host"
	if m.Dedicated {
		server = "a dedicated server"
	}
	return fmt.Sprintf("with %s and %s, in a session of %.0f s on Godot %s, at a round trip of up to %.0f ms, with seed %d",
		server, howMany(m.Clients, "client", "clients"), m.Seconds, m.Engine, m.RoundTrip, m.Seed)
}

func measuredNotes(m *netmap.Measured) []string {
	notes := []string{"It is the average of all that the server sent while the players played, RPCs too, without UDP, TCP and IP headers."}
	if len(m.NotReached) > 0 {
		notes = append(notes, "The run never used these, so they are not in it: "+strings.Join(m.NotReached, ", ")+".")
	}
	if len(m.Gone) > 0 {
		notes = append(notes, "The game may have changed since the run, which names these that it does not have: "+strings.Join(m.Gone, ", ")+".")
	}
	return append(notes, m.Remarks...)
}

// sources words the values that one client received, and leaves out those that round to nothing.
func sources(m *netmap.Measured) (lines []string) {
	for _, source := range m.Sources {
		if source.Rate > 0 {
			lines = append(lines, fmt.Sprintf("Each client received %s of values from the %s %s.", rate(source.Rate*1024), strings.Replace(source.Kind, "rpc", "RPC", 1), source.Name))
		}
	}
	return lines
}
