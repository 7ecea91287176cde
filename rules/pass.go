package rules

import (
	"fmt"
	"reflect"
	"strings"

	"golang.org/x/tools/go/analysis"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
	"gdnetlint/internal/project"
)

// The topics, as the documentation groups the rules.
const (
	topicSender        = "Sender and trust"
	topicRPC           = "RPC declarations and calls"
	topicSpawners      = "Spawners and node names"
	topicConnection    = "Connection"
	topicSynchronizers = "Synchronizers"
	topicAuthority     = "Authority"
	topicProject       = "Project and export"
	topicRun           = "About the run itself"
)

// model stands for the model of one group of paired projects. The driver supplies its result.
var model = &analysis.Analyzer{
	Name:       "model",
	Doc:        "the model of a group of paired projects",
	ResultType: reflect.TypeFor[[]*netmodel.Game](),
	Run:        func(*analysis.Pass) (any, error) { return nil, fmt.Errorf("the driver must supply the model") },
}

// pass is one rule's look at one project.
type pass struct {
	*netmodel.Game
	rule     *Rule
	findings []*finding.Finding
	declared []localName
}

// define gives a rule's record the analyzer that asks its question of each project in a group.
func define(rule Rule, check func(*pass)) *Rule {
	rule.Analyzer = &analysis.Analyzer{
		Name:       strings.ReplaceAll(rule.Name, "-", "_"),
		Doc:        rule.Summary,
		Requires:   []*analysis.Analyzer{model},
		ResultType: reflect.TypeFor[[]finding.Finding](),
		Run: func(outer *analysis.Pass) (any, error) {
			var findings []finding.Finding
			for _, game := range outer.ResultOf[model].([]*netmodel.Game) {
				p := &pass{Game: game, rule: &rule}
				check(p)
				for _, found := range p.findings {
					findings = append(findings, *found)
				}
			}
			return findings, nil
		},
	}
	return &rule
}

// report is a finding to which a rule can still add. It carries what an
// [analysis.Diagnostic] has no room for: severity, help and the node's path.
type report struct{ *finding.Finding }

func (p *pass) report(at project.Location, format string, args ...any) report {
	found := &finding.Finding{Rule: p.rule.Name, Severity: p.rule.Severity, At: at, Message: fmt.Sprintf(format, args...)}
	p.findings = append(p.findings, found)
	return report{found}
}

func (r report) help(format string, args ...any) report {
	r.Help = fmt.Sprintf(format, args...)
	return r
}

func (r report) related(at project.Location, format string, args ...any) report {
	if at != r.At {
		r.Related = append(r.Related, finding.Related{At: at, Message: fmt.Sprintf(format, args...)})
	}
	return r
}

func (r report) because(evidence ...*netmodel.Evidence) report {
	for _, piece := range evidence {
		if piece != nil {
			r.related(piece.At, "%s", piece.Says)
		}
	}
	return r
}

func (r report) severity(severity finding.Severity) report {
	r.Severity = severity
	return r
}

// on names the node that a finding in a scene is about. The node may be nil.
func (r report) on(node *project.Node) report {
	if node != nil && node.Scene != nil && node.Scene.File == r.At.File {
		r.Node = node.Path()
	}
	return r
}

// code quotes a piece of the user's source for a message, on one line and not too long.
func code(source string) string {
	const most = 48
	text := []rune(strings.Join(strings.Fields(source), " "))
	if len(text) > most {
		text = append(text[:most-3], []rune("...")...)
	}
	return "`" + string(text) + "`"
}

// list quotes names for a message: `a`, `b` and `c`.
func list(names []string) string {
	const most = 4
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, "`"+name+"`")
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("%d more", len(names)-most))
	}
	if last := len(quoted) - 1; last > 0 {
		return strings.Join(quoted[:last], ", ") + " and " + quoted[last]
	}
	return strings.Join(quoted, "")
}

// article puts "a" or "an" before the name of a type.
func article(noun string) string {
	if strings.ContainsAny(noun[:1], "AEIOUaeiou") || noun == "RID" {
		return "an " + noun
	}
	return "a " + noun
}
