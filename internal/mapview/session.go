package mapview

import (
	"cmp"
	"fmt"
	"io"
	"slices"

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
	Findings         []playedFinding
	// Lanes names each peer that has joined or has an event. Dropped counts the events that are not among Events.
	Lanes   []string
	Events  []record.Event
	Dropped int
}

type playedFinding struct {
	netmap.Finding
	Related []netmap.Named
	Notes   []string
}

// Played writes the page of [HTML] below the findings, the figures and the timeline of a played session.
func Played(w io.Writer, m *netmap.Map, r *report.Report) error {
	d := newDocument(m)
	d.played = true
	return writePage(w, d, visible(newSession(r)), pageStyle+joined("session.css"), pageScript+joined("session.js"))
}

func newSession(r *report.Report) *session {
	s := &session{
		Summary: r.Session, Heading: report.SessionHeading(r.Session), Verdict: r.Headline(), Figures: report.SessionFigures(r.Session),
		Events: slices.Clone(r.Session.Timeline),
	}
	place := func(at project.Location) netmap.Place {
		return netmap.Place{Path: r.Display(at.File.Path), Line: at.Line()}
	}
	for _, f := range r.Shown() {
		played := playedFinding{Finding: netmap.Finding{Rule: f.Rule, Severity: f.Severity.String(), Message: f.Message, Help: f.Help, At: place(f.At)}, Notes: f.Notes}
		for _, related := range f.Related {
			played.Related = append(played.Related, netmap.Named{Name: related.Message, At: place(related.At)})
		}
		s.Findings = append(s.Findings, played)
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

// When words the time of an event.
func (*session) When(event record.Event) string {
	start, end := fmt.Sprintf("%.1f", float64(event.Start)/1000), fmt.Sprintf("%.1f", float64(event.End)/1000)
	if start == end {
		return start + " s"
	}
	return start + "–" + end + " s"
}
