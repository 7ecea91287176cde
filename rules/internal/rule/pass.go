package rule

import (
	"fmt"
	"reflect"
	"strings"

	"golang.org/x/tools/go/analysis"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/spelling"
)

// The topics, as the documentation groups the rules.
const (
	TopicSender        = "Sender and trust"
	TopicRPC           = "RPC declarations and calls"
	TopicSpawners      = "Spawners and node names"
	TopicConnection    = "Connection"
	TopicLobbies       = "Steam lobbies"
	TopicSynchronizers = "Synchronizers"
	TopicState         = "State that does not arrive"
	TopicAuthority     = "Authority"
	TopicRollback      = "Rollback with netfox"
	TopicProject       = "Project and export"
	TopicRun           = "About the run itself"
)

// Report is a finding to which a rule can still add. It carries what an
// [analysis.Diagnostic] has no room for: severity, help and the node's path.
type Report struct {
	*finding.Finding
	program *resolve.Program
}

// Report adds a finding with the rule's own severity.
func (p *Pass) Report(at project.Location, format string, args ...any) Report {
	found := &finding.Finding{Rule: p.rule.Name, Severity: p.rule.Severity, At: at, Message: word(spelling.At(p.Program, at), format, args)}
	p.Findings = append(p.Findings, found)
	return Report{found, p.Program}
}

// word fills in a format, for the language of a place.
func word(speller spelling.Speller, format string, args []any) string {
	return speller.Text(fmt.Sprintf(speller.Template(format), args...))
}

func (r Report) speller() spelling.Speller { return spelling.At(r.program, r.At) }

// Help sets the advice.
func (r Report) Help(format string, args ...any) Report {
	r.Finding.Help = word(r.speller(), format, args)
	return r
}

// Related points to another place. The finding's own is passed over.
func (r Report) Related(at project.Location, format string, args ...any) Report {
	if at != r.At {
		r.Finding.Related = append(r.Finding.Related, finding.Related{At: at, Message: word(spelling.At(r.program, at), format, args)})
	}
	return r
}

// Because adds evidence as related places. A piece may be nil.
func (r Report) Because(evidence ...*flow.Evidence) Report {
	for _, piece := range evidence {
		if piece != nil {
			r.Related(piece.At, "%s", piece.Says)
		}
	}
	return r
}

// Severity replaces the rule's severity for this finding.
func (r Report) Severity(severity finding.Severity) Report {
	r.Finding.Severity = severity
	return r
}

// On names the node that a finding in a scene is about. The node may be nil.
func (r Report) On(node *project.Node) Report {
	if node != nil && node.Scene != nil && node.Scene.File == r.At.File {
		r.Node = node.Path()
	}
	return r
}

// Code quotes a piece of the user's source for a message, on one line and not too long.
func Code(source string) string {
	const most = 48
	text := []rune(strings.Join(strings.Fields(source), " "))
	if len(text) > most {
		text = append(text[:most-3], []rune("...")...)
	}
	return "`" + string(text) + "`"
}

// List quotes names for a message: `a`, `b` and `c`.
func List(names []string) string {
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

// Article puts "a" or "an" before the name of a type.
func Article(noun string) string {
	if strings.ContainsAny(noun[:1], "AEIOUaeiou") && !strings.HasPrefix(noun, "Uni") || noun == "RID" {
		return "an " + noun
	}
	return "a " + noun
}

// Pass is one rule's look at one project.
type Pass struct {
	*model.Game
	rule     *Rule
	Findings []*finding.Finding
	declared []localName
}

// Define gives a rule's record the analyzer that runs check on a project, once the stages that it requires have run.
// P is the topic's own kind of pass, whose methods are the logic that only its rules need.
func Define[P ~struct{ *Pass }](rule Rule, check func(*P), requires ...*analysis.Analyzer) *Rule {
	rule.Analyzer = &analysis.Analyzer{
		Name:       strings.ReplaceAll(rule.Name, "-", "_"),
		Doc:        rule.Summary,
		Requires:   append(requires, model.Project),
		ResultType: reflect.TypeFor[[]finding.Finding](),
		Run: func(outer *analysis.Pass) (any, error) {
			p := &Pass{Game: model.For(outer), rule: &rule}
			check(&P{p})
			var findings []finding.Finding
			for _, found := range p.Findings {
				findings = append(findings, *found)
			}
			return findings, nil
		},
	}
	return &rule
}

// About returns a pass for questions about a partner.
func (p *Pass) About(partner *model.Game) *Pass { return &Pass{Game: partner, rule: p.rule} }
