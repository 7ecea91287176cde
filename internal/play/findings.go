package play

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"gdnetlint/internal/blame"
	"gdnetlint/internal/console"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/judge"
	"gdnetlint/internal/model"
	"gdnetlint/internal/probe"
	"gdnetlint/internal/project"
	"gdnetlint/internal/record"
)

// The rules that do not come from comparing peers.
const (
	engineError = "play-engine-error"
	expectation = "play-expectation"
	overBudget  = "play-over-budget"
)

func (s *session) result() *Result {
	summary := record.Summary{
		Joined: len(s.those(func(p *peer) bool { return p.joined && p.role == record.Client })),
		Seed:   s.Link.Seed, Engine: s.Engine.Version, Seconds: round(time.Since(s.began).Seconds()),
		Peers: s.peerFigures(), Traffic: s.figures.sources(),
		Remarks: append([]string{}, s.remarks...), Timeline: append([]record.Event{}, s.timeline...),
	}
	if delay := median(s.figures.delays); len(s.figures.delays) > 0 {
		summary.WatcherDelay = &delay
	}
	if s.figures.cut {
		summary.Remarks = append(summary.Remarks, "The tree was so large that some nodes with no script were not compared.")
	}
	var messages []console.Message
	for _, p := range s.peers {
		messages = append(messages, p.log.Messages()...)
		if p.log.Lines() > floodLines {
			summary.Remarks = append(summary.Remarks, fmt.Sprintf("The console of %s was flooded with %d lines, which slows a game down.", p.title(), p.log.Lines()))
		}
	}
	if index := slices.IndexFunc(messages, console.Message.LoadFailure); index >= 0 && summary.Joined > 0 {
		summary.Remarks = append(summary.Remarks, "A part of the game did not load, and so was not played: "+strings.TrimSuffix(quote(messages[index]), ".")+".")
	}
	summary.RPCs, summary.Spawners = s.coverage(messages)
	r := &Result{Summary: summary}
	source := &blame.Source{Games: slices.Compact([]*model.Game{s.Server, s.Client}), Static: s.Static, GameOf: s.gameOf}
	for _, p := range s.peers {
		source.Peers = append(source.Peers, p.name)
	}
	r.Findings = s.scenarioFindings(&messages)
	if len(s.peers) > 0 {
		s.addCauses(r, source, messages)
		r.Findings = slices.Concat(joinAlike(r.Findings), s.endings(), s.budgetFindings(summary))
	}
	slices.SortStableFunc(r.Summary.Timeline, func(a, b record.Event) int { return cmp.Compare(a.Start, b.Start) })
	return r
}

func (s *session) gameOf(peer string) *model.Game {
	if len(s.peers) > 0 && s.peers[0].name == peer {
		return s.Server
	}
	return s.Client
}

// addCauses adds what Godot printed and what the judge found. A missing node and the errors about it are one finding.
func (s *session) addCauses(r *Result, source *blame.Source, messages []console.Message) {
	partlyLoaded := slices.ContainsFunc(messages, console.Message.LoadFailure)
	// What a forged request makes Godot print is its due, and a remark tells of what did not load.
	messages = slices.DeleteFunc(messages, func(message console.Message) bool { return message.Step == record.Forge || message.LoadFailure() })
	causes, other := source.Explain(messages, func(path string) (blame.Node, bool) {
		node, known := s.judge.Describe(path)
		return blame.Node(node), known
	})
	r.Summary.OtherErrors = other
	for _, cause := range causes {
		for _, message := range cause.Messages {
			r.Summary.Timeline = append(r.Summary.Timeline, record.Event{Peer: message.Peer, Kind: "error", Text: message.Text, Start: s.millis(message.First), End: s.millis(message.Last)})
		}
	}
	// What is missing or left over leads, since values follow from it.
	faults := s.judge.Faults()
	slices.SortStableFunc(faults, func(a, b judge.Fault) int { return cmp.Compare(a.Blame, b.Blame) })
	for _, fault := range faults {
		found := s.place(source, fault)
		r.Summary.Timeline = append(r.Summary.Timeline, record.Event{Peer: fault.Peer, Kind: "fault", Text: fault.Message, Start: fault.Millis, End: fault.Millis})
		causes = slices.DeleteFunc(causes, func(cause blame.Cause) bool {
			if !echoes(cause, fault, found) {
				return false
			}
			found.Notes = append(found.Notes, cause.Notes...)
			if len(found.Related) == 0 && len(cause.Related) > 0 {
				found.Related, found.Help = cause.Related, cause.Help
			}
			return true
		})
		r.Findings = append(r.Findings, found)
	}
	for _, cause := range causes {
		if cause.Rule = engineError; r.Summary.Joined == 0 && cause.Severity < finding.Error || followsAbsence(cause, partlyLoaded) {
			cause.Severity = finding.Note
		}
		r.Findings = append(r.Findings, cause.Finding)
	}
}

// followsAbsence reports whether a cause is a null that the network need not explain: a resource did not load, or the game is being torn down.
func followsAbsence(cause blame.Cause, partlyLoaded bool) bool {
	onlyAtEnd := !slices.ContainsFunc(cause.Messages, func(message console.Message) bool { return message.Step != record.HostLeaves })
	return (partlyLoaded || onlyAtEnd) && slices.ContainsFunc(cause.Messages, func(message console.Message) bool {
		return message.Kind == "script error" && (strings.Contains(message.Text, "null") || strings.Contains(message.Text, "'Nil'"))
	})
}

func echoes(cause blame.Cause, fault judge.Fault, found finding.Finding) bool {
	if fault.Blame != judge.Adding && fault.Blame != judge.Handover || fault.Rule == judge.LeaverStays {
		return false
	}
	return cause.At == found.At || slices.ContainsFunc(cause.Paths, func(path string) bool {
		return path == fault.Node.Path || strings.HasPrefix(path, fault.Node.Path+"/")
	})
}

// scenarioFindings takes the scenario's own errors out of the messages, and returns them with the failed expectations.
func (s *session) scenarioFindings(messages *[]console.Message) (findings []finding.Finding) {
	add := func(line int, message, note string) {
		at := s.Scenario.Line(line)
		if index := slices.IndexFunc(findings, func(found finding.Finding) bool { return found.At == at }); index >= 0 {
			findings[index].Notes = append(findings[index].Notes, "also "+note)
			return
		}
		findings = append(findings, finding.Finding{Rule: expectation, Severity: finding.Error, At: at, Message: message, Notes: []string{note}})
	}
	slices.SortStableFunc(s.failed, func(a, b failure) int { return cmp.Or(cmp.Compare(a.line, b.line), cmp.Compare(a.peer, b.peer)) })
	for _, failed := range s.failed {
		add(failed.line, failed.peer+" expected "+cmp.Or(failed.what, "this to hold"), fmt.Sprintf("it failed on %s, in the step `%s`", failed.peer, failed.step))
	}
	*messages = slices.DeleteFunc(*messages, func(message console.Message) bool {
		own := len(message.Frames) > 0 && message.Frames[0].Res == probe.ScenarioRes && message.Kind == "script error"
		if own {
			add(message.Frames[0].Line, "the scenario stopped: "+message.Text, fmt.Sprintf("it failed on %s, in the step `%s`", message.Peer, message.Step))
		}
		return own
	})
	return findings
}

// endings reports the peers that crashed or hung once there was a session.
func (s *session) endings() (findings []finding.Finding) {
	for _, p := range s.peers {
		if !p.joined || p.fate != "crashed" && p.fate != "hung" {
			continue
		}
		found := finding.Finding{
			Rule: expectation, Severity: finding.Error, At: endpointOf(p.build.game, p.serves()),
			Message: fmt.Sprintf("%s %s, in the step `%s`", p.title(), p.ending(), p.fateStep), Notes: lastWords(p.log),
			Help: "run with `--keep DIR`, and read its log",
		}
		for _, message := range p.log.Messages() {
			if message.Kind == "crash" && len(message.Frames) > 0 {
				if script := p.build.game.Script(message.Frames[0].Res); script != nil && !script.BuiltIn() {
					found.At = script.File.Line(min(message.Frames[0].Line, script.File.LineCount()))
				}
			}
		}
		findings = append(findings, found)
	}
	return findings
}

func endpointOf(game *model.Game, serves bool) project.Location {
	for _, endpoint := range game.Ops.Endpoints() {
		if endpoint.Serves == serves {
			return endpoint.At()
		}
	}
	return game.Settings.File.Line(1)
}

func (s *session) budgetFindings(summary record.Summary) []finding.Finding {
	if s.Budget == 0 || len(summary.Peers) == 0 || summary.Peers[0].Up <= s.Budget {
		return nil
	}
	found := finding.Finding{
		Rule: overBudget, Severity: finding.Error, At: endpointOf(s.Server, true),
		Message: fmt.Sprintf("%s sends %.1f KiB/s to %d clients, above the budget of %g", s.peers[0].title(), summary.Peers[0].Up, len(s.figures.up), s.Budget),
		Help:    "send less often, or only what has changed",
	}
	if len(summary.Traffic) > 0 {
		largest := summary.Traffic[0]
		found.Notes = []string{fmt.Sprintf("the largest part is `%s`, with %.1f KiB/s to each client", largest.Name, largest.Rate)}
		found.At = cmp.Or(s.placeOf(largest), found.At)
	}
	return []finding.Finding{found}
}

func (s *session) placeOf(source record.Source) project.Location {
	if sends := s.Server.Ops.SendsNamed(source.Name); source.Kind == "rpc" && len(sends) > 0 {
		return sends[0].At()
	}
	for _, sync := range s.Server.Ops.Synchronizers() {
		if sync.Node != nil && sync.Node.Label() == source.Name {
			return sync.At()
		}
	}
	return project.Location{}
}
