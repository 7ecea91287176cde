package lsp

import (
	"context"
	"fmt"
	"strings"

	"github.com/sourcegraph/jsonrpc2"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/who"
)

// source is a script of a multiplayer game, with the answers to who runs it.
type source struct {
	game    *model.Game
	answers *who.Game
	file    *project.File
}

func (t *target) sourceAt(file string) (source, bool) {
	for _, game := range t.games {
		if script := who.File(game, file); script != nil && game.Ops.Multiplayer() {
			if t.answers[game] == nil {
				t.answers[game] = who.New(game)
			}
			return source{game, t.answers[game], script}, true
		}
	}
	return source{}, false
}

// inlayHints says, after the header of each function in a range, who runs it.
func (s *server) inlayHints(params documentParams) ([]inlayHint, error) {
	hints := []inlayHint{}
	path, err := s.pathOf(params.TextDocument.URI)
	if s.documents[path] == nil {
		return hints, err
	}
	// While the user types, the diagnostics of the last edit must not wait for the hints of each before it.
	if s.unpublished && len(s.inbox) > 0 && s.client.Workspace.InlayHint.RefreshSupport {
		s.hintsStale = true
		return nil, &jsonrpc2.Error{Code: codeContentModified, Message: "the hints follow once the edits are analysed"}
	}
	s.catchUp()
	s.hintsShown = true
	owner := s.owner(path)
	if owner == nil {
		return hints, nil
	}
	code, ok := owner.sourceAt(owner.name(path))
	if !ok {
		return hints, nil
	}
	shown := s.newView()
	for _, fn := range code.answers.Funcs(code.file) {
		if fn.Kind == resolve.Lambda {
			continue
		}
		place, ok := shown.locate(owner, who.Header(fn))
		end := place.Range.End
		if !ok || end.Line < params.Range.Start.Line || end.Line > params.Range.End.Line {
			continue
		}
		if answer := code.answers.OfFunc(fn); answer.Known() {
			hints = append(hints, inlayHint{Position: end, Label: answer.Label(), Tooltip: plainText.sentence(answer.Summary()), PaddingLeft: true})
		}
	}
	return hints, nil
}

// refreshHints has the client ask again, since an edit of one file can change who runs another.
func (s *server) refreshHints() {
	if !s.hintsStale {
		return
	}
	s.hintsShown, s.hintsStale = false, false
	if s.client.Workspace.InlayHint.RefreshSupport {
		_, _ = s.conn.DispatchCall(context.Background(), "workspace/inlayHint/refresh", nil) // The answer is empty.
	}
}

// describeRunners says who runs the function, or writes and reads the member, whose name is at an offset of a file.
func describeRunners(t *target, file string, offset int, m markup) (description string, at project.Location, ok bool) {
	code, ok := t.sourceAt(file)
	if !ok {
		return "", at, false
	}
	for _, fn := range code.answers.Funcs(code.file) {
		if at = fn.At(); at.Start <= offset && offset <= at.End {
			return code.describeAnswer(m, code.answers.OfFunc(fn)), at, true
		}
	}
	if member, at := code.answers.MemberNamed(code.file, offset); member != nil {
		return code.describeMember(m, code.answers.OfMember(member)), at, true
	}
	return "", project.Location{}, false
}

// maxAccesses keeps a hover on the screen.
const maxAccesses = 8

func (c source) describeMember(m markup, member who.Member) string {
	var text strings.Builder
	text.WriteString(m.sentence(member.Summary()) + "\n")
	list := func(heading string, accesses []who.Access) {
		if len(accesses) > 0 {
			fmt.Fprintf(&text, "\n%s\n\n", m.strong(heading))
		}
		for _, access := range accesses[:min(len(accesses), maxAccesses)] {
			fmt.Fprintf(&text, "- %s\n", c.describeStep(m, flow.Evidence{At: access.At, Says: access.Describe()}))
		}
		if len(accesses) > maxAccesses {
			fmt.Fprintf(&text, "- and %d more, which %s lists\n", len(accesses)-maxAccesses, m.code("gdnetlint who"))
		}
	}
	list("Writers", member.Writers)
	list("Readers", member.Readers)
	if evidence := member.Carriage.Evidence; evidence != nil {
		fmt.Fprintf(&text, "\n%s\n\n- %s\n", m.strong("Carrier"), c.describeStep(m, *evidence))
	}
	return text.String()
}

func (c source) describeAnswer(m markup, answer who.Answer) string {
	var text strings.Builder
	if answer.Known() {
		text.WriteString(m.strong(answer.Label()) + ": ")
	}
	text.WriteString(m.sentence(answer.Summary()) + "\n")
	if why := answer.Why(); why != nil {
		fmt.Fprintf(&text, "\n- %s\n", c.describeStep(m, *why))
	}
	for i, chain := range answer.Chains() {
		if i > 0 {
			text.WriteString("\nAlso:\n")
		}
		text.WriteString("\n")
		for n, step := range chain {
			fmt.Fprintf(&text, "%d. %s\n", n+1, c.describeStep(m, step))
		}
	}
	return text.String()
}

func (c source) describeStep(m markup, step flow.Evidence) string {
	return describePlace(m, c.game, step.At) + ": " + m.sentence(step.Says)
}
