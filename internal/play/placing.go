package play

import (
	"cmp"
	"slices"

	"gdnetlint/internal/blame"
	"gdnetlint/internal/export"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/judge"
	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// place puts one of the judge's faults on its line.
func (s *session) place(source *blame.Source, fault judge.Fault) finding.Finding {
	node := blame.Node(fault.Node)
	found := finding.Finding{
		Rule: fault.Rule, Severity: fault.Severity, Message: fault.Message, Help: fault.Help,
		Notes: append(slices.Clip(fault.Notes), "first seen in the step `"+fault.Step+"`"),
	}
	switch fault.Blame {
	case judge.Adding:
		found.At = source.Added(node)
	case judge.Writing:
		found.At = source.Written(node, fault.Name)
	case judge.Handover:
		found.At = cmp.Or(s.handoverOf(node), source.Declared(node))
	case judge.Method:
		found.At = s.Server.ClassOf(s.Server.Script(node.Script)).Method(fault.Name).At()
	}
	if fault.Rule == judge.LeaverStays {
		s.reviewLeftover(&found, fault)
	}
	source.Cite(&found, node, fault.Explains...)
	return found
}

// handoverOf returns a call of set_multiplayer_authority that reaches a node, or the zero place.
func (s *session) handoverOf(node blame.Node) project.Location {
	for _, game := range []*model.Game{s.Server, s.Client} {
		scene := game.Scene(node.Scene)
		if scene == nil || scene.Root() == nil || scene.Root().Find(node.Within) == nil {
			continue
		}
		for _, handover := range game.Ops.AuthorityCalls() {
			if handover.Affects(scene.Root().Find(node.Within)) {
				return handover.At()
			}
		}
	}
	return project.Location{}
}

// reviewLeftover blames the game's handler of leaving, if it has one. An entry that is only ever looked up by id does no harm by staying.
func (s *session) reviewLeftover(found *finding.Finding, fault judge.Fault) {
	if fault.Name != "" && !s.walked(fault.Name) {
		found.Severity = finding.Note
	}
	handlers := s.Server.Ops.HandlersOf("peer_disconnected")
	own := slices.IndexFunc(handlers, func(handler *resolve.Func) bool { return handler.At().File == found.At.File })
	if own < 0 {
		own = slices.IndexFunc(handlers, func(handler *resolve.Func) bool { return !export.InAddon(handler.Class.Script) })
	}
	if own >= 0 {
		found.Related = append(found.Related, finding.Related{At: found.At, Message: "it is made here"})
		found.At, found.Help = handlers[own].At(), "remove it in this handler of `peer_disconnected`, on every peer that has it"
	}
}

// walked reports whether anything loops over a dictionary of that name, counts it or hands it on whole.
func (s *session) walked(name string) bool {
	return slices.ContainsFunc(s.Server.Mentions(name), func(use resolve.Expr) bool {
		switch parent := use.Func.Parent(use.Syntax).(type) {
		case *parser.For, *parser.Call, *parser.Return:
			return true
		case *parser.Selector:
			return slices.Contains([]string{"keys", "values", "size", "is_empty", "duplicate"}, parent.Name.Name)
		}
		return false
	})
}

// joinAlike makes one finding of those that one rule has on one line, and of all that a leaver leaves behind.
func joinAlike(findings []finding.Finding) (joined []finding.Finding) {
	slices.SortStableFunc(findings, func(a, b finding.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	for _, found := range findings {
		index := slices.IndexFunc(joined, func(first finding.Finding) bool {
			return first.Rule == found.Rule && (first.At == found.At || found.Rule == judge.LeaverStays && found.Severity > finding.Note)
		})
		if index < 0 {
			joined = append(joined, found)
		} else {
			joined[index].Notes = append(joined[index].Notes, "also, "+found.Message)
		}
	}
	return joined
}
