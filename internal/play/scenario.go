package play

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"gdnetlint/internal/probe"
)

// scenarioTime is how long one of a scenario's functions may go on, on top of --seconds.
const scenarioTime = 3 * time.Minute

// failure is a failed expectation.
type failure struct {
	peer, step string
	line       int
	what       string
}

func (s *session) fail(failed failure) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if !slices.ContainsFunc(s.failed, func(other failure) bool { return other.line == failed.line && other.peer == failed.peer }) {
		s.failed = append(s.failed, failed)
	}
}

// around runs what the scenario does before and after a step, on the peers that are there then.
func (s *session) around(step string, run func()) {
	s.extend(step, "before_")
	run()
	s.extend(step, "after_")
}

func (s *session) extend(step, prefix string) {
	if function := prefix + probe.Function(step); s.Scenario.Has(function) {
		end := s.begin(step + ": " + function)
		peers := s.those(func(p *peer) bool { return p.running() && (p.joined || p.serves()) })
		s.byScenario(function, peers...)
		end(peers...)
	}
}

// byScenario runs one of the scenario's functions on several peers at once, and reports whether there is one.
func (s *session) byScenario(function string, peers ...*peer) bool {
	if !s.Scenario.Has(function) {
		return false
	}
	each(peers, func(_ int, p *peer) {
		p.ask(&p.status.InScenario, "scenario", function, p.name)
	})
	busy := func(p *peer) bool { return p.running() && p.status.InScenario }
	finished := s.until(scenarioTime+s.Duration, func() bool {
		s.observe()
		each(peers, func(_ int, p *peer) { p.refresh() })
		if !slices.ContainsFunc(peers, func(p *peer) bool { return busy(p) && !p.status.Meeting }) {
			s.settle()
			each(peers, func(_ int, p *peer) { p.ask(nil, "resume") })
		}
		return !slices.ContainsFunc(peers, busy)
	})
	for _, p := range peers {
		if !finished && busy(p) && !p.status.Meeting {
			s.fail(failure{p.title(), s.step, s.Scenario.At(function).Line(), fmt.Sprintf("`%s` to end", function)})
		}
	}
	return true
}

// starterScenario writes a scenario around the controls that were on screen.
func starterScenario(controls []control) string {
	var fields, script strings.Builder
	button := func(words []string, fallback string) string {
		if index := slices.IndexFunc(controls, func(c control) bool { return c.Kind == "button" && c.says(words) }); index >= 0 {
			return controls[index].name()
		}
		return fallback
	}
	for _, c := range controls {
		if c.Kind == "field" {
			fmt.Fprintf(&fields, "\tawait me.type(%q, %q)\n", c.name(), c.Text)
		}
	}
	script.WriteString("extends RefCounted\n")
	for _, step := range [][2]string{{"host", button(hostWords, "Host")}, {"join", button(joinWords, "Join")}} {
		fmt.Fprintf(&script, "\n\nfunc %s(me: Variant) -> void:\n%s\tawait me.press(%q)\n", step[0], &fields, step[1])
	}
	return script.String()
}
