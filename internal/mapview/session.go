package mapview

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmap"
	"gdnetlint/internal/project"
	"gdnetlint/internal/record"
	"gdnetlint/internal/report"
)

// mostEvents keeps the page quick on a phone.
const mostEvents = 2000

// session is a played session arranged for the page.
type session struct {
	*record.Summary
	Heading, Verdict string
	Figures          []string
	Findings         []finding.Finding
	// Lanes names each peer that has joined or has an event. Dropped counts the events that are not among Events.
	Lanes   []string
	Events  []record.Event
	Dropped int

	display func(path string) string
}

// Played writes the page of [HTML] below the findings, the figures and the timeline of a played session.
func Played(w io.Writer, m *netmap.Map, r *report.Report) error {
	d := newDocument(m)
	d.Elsewhere = nil // The session lists them all.
	return writePage(w, d, newSession(r), pageStyle+joined("session.css"), pageScript+joined("session.js"))
}

func newSession(r *report.Report) *session {
	s := &session{
		Summary: r.Session, Heading: report.SessionHeading(r.Session), Verdict: r.Headline(), Figures: report.SessionFigures(r.Session),
		Findings: r.Shown(), Events: slices.Clone(r.Session.Timeline), display: r.Display,
	}
	// Faults are the last to be dropped, and steps the first.
	rank := map[string]int{"fault": -2, "error": -1}
	slices.SortStableFunc(s.Events, func(a, b record.Event) int { return cmp.Compare(rank[a.Kind], rank[b.Kind]) })
	s.Dropped = max(0, len(s.Events)-mostEvents)
	s.Events = s.Events[:len(s.Events)-s.Dropped]
	slices.SortStableFunc(s.Events, func(a, b record.Event) int { return cmp.Compare(a.Start, b.Start) })
	for _, peer := range s.Peers {
		s.Lanes = append(s.Lanes, peer.Name)
	}
	for _, event := range s.Events {
		if !slices.Contains(s.Lanes, event.Peer) {
			s.Lanes = append(s.Lanes, event.Peer)
		}
	}
	return s
}

// Place returns a location as the map has it.
func (s *session) Place(at project.Location) netmap.Place {
	return netmap.Place{Path: s.display(at.File.Path), Line: at.Line()}
}

// When words the time of an event.
func (*session) When(event record.Event) string {
	start, end := fmt.Sprintf("%.1f", float64(event.Start)/1000), fmt.Sprintf("%.1f", float64(event.End)/1000)
	if start == end {
		return start + " s"
	}
	return start + "–" + end + " s"
}
