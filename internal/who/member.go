package who

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/spelling"
	"gdnetlint/internal/state"
	"gdnetlint/parser"
)

// Member says who changes a member variable, who reads it, and what carries it from one peer to the others.
type Member struct {
	Var              *resolve.Var
	Writers, Readers []Access
	Carriage         state.Carriage
	// LateJoiner says whether a peer that joins after a change gets the value.
	LateJoiner state.Answer
}

// Access is a line that writes or reads a member, with who runs it.
type Access struct {
	Answer
	At project.Location
}

// OfMember returns what is known of a member variable.
func (g *Game) OfMember(member *resolve.Var) Member {
	piece := g.model.State.Member(member)
	var writes []state.Place
	for _, change := range piece.Writers() {
		writes = append(writes, change.Place)
	}
	carriage := piece.Carriage()
	carriage.Evidence = g.worded(carriage.Evidence)
	return Member{member, g.accesses(writes), g.accesses(piece.Readers()), carriage, piece.ReachesLateJoiner()}
}

func (g *Game) accesses(places []state.Place) (accesses []Access) {
	for _, place := range places {
		accesses = append(accesses, Access{g.OfSite(place.Func, place.Site), place.At()})
	}
	slices.SortStableFunc(accesses, func(a, b Access) int {
		return cmp.Or(cmp.Compare(a.At.File.Path, b.At.File.Path), cmp.Compare(a.At.Start, b.At.Start))
	})
	return slices.CompactFunc(accesses, func(a, b Access) bool {
		return a.At.File == b.At.File && a.At.Line() == b.At.Line() && a.Verdict() == b.Verdict()
	})
}

// Describe says who makes an access, and in which function.
func (a Access) Describe() string {
	return a.Verdict() + ", in " + spelling.Of(a.Func).Text(a.Func.Describe())
}

var carriers = map[state.Carrier]string{
	state.Nothing:      "Nothing carries it to other peers, so each keeps its own value",
	state.Synchronizer: "A synchronizer carries it",
	state.RPC:          "An RPC carries it",
	state.Setter:       "It follows a replicated value",
	state.SpawnData:    "It is sent once, with the spawn",
	state.Animation:    "A replicated animation drives it",
	state.Derived:      "Each peer works it out from a value that is carried",
	state.Unknown:      "It is not known what carries it",
}

// Summary is the answer in a few sentences.
func (m Member) Summary() string {
	summary := fmt.Sprintf("`%s` is written by: %s. It is read by: %s. %s.", m.Var.Name, verdicts(m.Writers), verdicts(m.Readers), carriers[m.Carriage.Carrier])
	if m.Carriage.Carrier == state.RPC && m.LateJoiner == state.No {
		summary += " A peer that joins later does not get it."
	}
	return summary
}

func verdicts(accesses []Access) string {
	var names []string
	for _, access := range accesses {
		if !access.Unrun && !slices.Contains(names, access.Verdict()) {
			names = append(names, access.Verdict())
		}
	}
	return cmp.Or(strings.Join(names, ", "), "nobody")
}

// MemberAt returns the member variable whose declaration, up to its name, overlaps a place in a script; or nil.
func (g *Game) MemberAt(at project.Location) *resolve.Var {
	scripts := g.model.ScriptsIn(at.File.Path)
	for _, class := range g.model.Classes {
		if !slices.Contains(scripts, class.Script) {
			continue
		}
		for _, member := range class.Vars {
			declared := class.Script.Locate(parser.Span{Start: member.Syntax.Start, End: member.Ident.End})
			if !member.Syntax.Const && declared.File == at.File && declared.Start <= at.End && at.Start <= declared.End {
				return member
			}
		}
	}
	return nil
}

// MemberNamed returns the member variable that is declared or used by the name at an offset of a script, and that name's place.
func (g *Game) MemberNamed(file *project.File, offset int) (member *resolve.Var, at project.Location) {
	holds := func(place project.Location) bool { return place.Start <= offset && offset <= place.End }
	if declared := g.MemberAt(project.Location{File: file, Start: offset, End: offset}); declared != nil {
		if name := declared.Func.Locate(declared.Ident); holds(name) {
			return declared, name
		}
	}
	var fn *resolve.Func
	for _, around := range g.Funcs(file) {
		if holds(around.Locate(around.Syntax)) && (fn == nil || around.Syntax.Start > fn.Syntax.Start) {
			fn = around
		}
	}
	under := func(node parser.Node) bool { return holds(fn.Locate(node)) }
	if fn == nil {
		return nil, at
	}
	parser.Walk(fn.Syntax.Body, func(node parser.Node) bool {
		name, _ := node.(*parser.Ident)
		if selector, ok := node.(*parser.Selector); ok {
			name = selector.Name
		}
		if name == nil || !under(name) {
			return under(node)
		}
		if v := fn.Variable(node.(parser.Expr)); v != nil && v.Member && !v.Syntax.Const {
			member, at = v, fn.Locate(name)
		}
		return false
	})
	return member, at
}
