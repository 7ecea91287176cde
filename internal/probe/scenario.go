package probe

import (
	"fmt"
	"slices"
	"strings"

	"gdnetlint/internal/project"
	"gdnetlint/internal/record"
	"gdnetlint/parser"
)

// helpers are the methods of GdnetlintPlayer that can fail.
var helpers = []string{"expect", "wait_until", "press", "type", "hold"}

// Scenario is a script whose functions replace or extend the steps of a session.
type Scenario struct {
	File   *project.File
	syntax *parser.File
	steps  map[string]*parser.Func
}

// ScenarioError is a mistake in a scenario.
type ScenarioError struct {
	Line    int
	Message string
}

func (e *ScenarioError) Error() string { return fmt.Sprintf("%d: %s", e.Line, e.Message) }

// Function returns the name of the scenario's function that replaces a step.
func Function(step string) string { return strings.ReplaceAll(step, " ", "_") }

// ReadScenario checks a scenario's syntax, and that it takes part in some step.
func ReadScenario(file *project.File) (*Scenario, error) {
	s := &Scenario{file, parser.Parse(file.Text), map[string]*parser.Func{}}
	fail := func(offset int, format string, args ...any) (*Scenario, error) {
		line, _ := file.Position(offset)
		return nil, &ScenarioError{line, fmt.Sprintf(format, args...)}
	}
	if len(s.syntax.Errors) > 0 {
		return fail(s.syntax.Errors[0].Start, "%s", s.syntax.Errors[0].Message)
	}
	var steps []string
	for _, step := range []string{record.Host, record.Join, record.Start, record.Play, record.LateJoin, record.Leave, record.HostLeaves} {
		steps = append(steps, Function(step))
	}
	for _, member := range s.syntax.Class.Members {
		fn, isFunc := member.(*parser.Func)
		if !isFunc || !slices.Contains(steps, strings.TrimPrefix(strings.TrimPrefix(fn.Name.Name, "before_"), "after_")) {
			continue
		}
		if len(fn.Params) != 1 {
			return fail(fn.Name.Start, "`%s` must take one parameter, the peer that it runs on", fn.Name.Name)
		}
		s.steps[fn.Name.Name] = fn
	}
	if len(s.steps) == 0 {
		return fail(0, "no function is named after a step: %s, each also with before_ or after_", strings.Join(steps, ", "))
	}
	return s, nil
}

// Has reports whether the scenario, which may be nil, has a function for a step.
func (s *Scenario) Has(function string) bool { return s != nil && s.steps[function] != nil }

// Line returns a line of the scenario, without its indentation.
func (s *Scenario) Line(number int) project.Location {
	at := s.File.Line(min(max(number, 1), s.File.LineCount()))
	at.Start = at.End - len(strings.TrimLeft(at.Text(), " \t"))
	return at
}

// At returns the name of one of the scenario's functions.
func (s *Scenario) At(function string) project.Location {
	name := s.steps[function].Name
	return project.Location{File: s.File, Start: name.Start, End: name.End}
}

// withLines turns `me.expect(…)` into `me.at(12).expect(…)`, since Godot before 4.5 has no call stack to ask.
func (s *Scenario) withLines() []byte {
	var players []string
	for _, step := range s.steps {
		players = append(players, step.Params[0].Name.Name)
	}
	var changes []edit
	parser.Walk(s.syntax.Class, func(node parser.Node) bool {
		if method, selects := node.(*parser.Selector); selects && slices.Contains(helpers, method.Name.Name) {
			if receiver, isName := method.X.(*parser.Ident); isName && slices.Contains(players, receiver.Name) {
				line, _ := s.File.Position(receiver.Start)
				changes = append(changes, edit{receiver.End, receiver.End, fmt.Sprintf(".at(%d)", line)})
			}
		}
		return true
	})
	return apply(s.File.Text, changes)
}
