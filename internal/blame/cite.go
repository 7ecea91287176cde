package blame

import (
	"fmt"
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// How closely a place concerns what was seen. 0 is not at all.
const (
	inProject = 1 + iota
	inParentsScene
	inOuterMaker
	inNodesScene
	inNodesScript
	inMaker
	namesMethod
	onBlamedLine
)

// Cite adds to a finding the static finding, of one of the rules, that most closely concerns a node's scene, script or adding line.
// It takes that one's help, and reports whether there is one.
func (s *Source) Cite(f *finding.Finding, n Node, rules ...string) bool {
	p := s.follow(n, "")
	static := s.closest(rules, func(_ *finding.Finding, at project.Location) int {
		if closeness := p.concerns(at); closeness > 0 && sameLine(at, f.At) {
			return onBlamedLine
		}
		return p.concerns(at)
	})
	if static != nil {
		cite(f, static)
	}
	return static != nil
}

func cite(f, static *finding.Finding) {
	f.Related = append(f.Related, finding.Related{At: static.At, Message: fmt.Sprintf("`check` reports %s here: %s", static.Rule, static.Message)})
	f.Help = static.Help
}

// closest returns the static finding, of one of the rules, whose place or evidence is closest; nil if none is close at all.
// Ties go to the finding's own place, then to the worse one, then to the earlier rule.
func (s *Source) closest(rules []string, closeness func(*finding.Finding, project.Location) int) *finding.Finding {
	var best *finding.Finding
	var bestRank []int
	for i := range s.Static {
		static := &s.Static[i]
		order := slices.Index(rules, static.Rule)
		if order < 0 {
			continue
		}
		own := closeness(static, static.At)
		nearest := own
		for _, related := range static.Related {
			nearest = max(nearest, closeness(static, related.At))
		}
		if rank := []int{nearest, own, int(static.Severity), -order}; nearest > 0 && slices.Compare(rank, bestRank) > 0 {
			best, bestRank = static, rank
		}
	}
	return best
}

// concerns says how closely a place in the source concerns the spot's node.
func (p spot) concerns(at project.Location) int {
	closeness := 0
	raise := func(to int, holds bool) {
		if holds {
			closeness = max(closeness, to)
		}
	}
	for _, way := range p.made {
		near := inOuterMaker
		if way == p.maker() {
			near = inMaker
		}
		raise(near, way.call != nil && inFunction(at, way.call.Func.Outermost()) || way.spawner != nil && sameLine(at, way.spawner.At()))
	}
	raise(inParentsScene, p.holder != nil && declares(at, p.holder))
	raise(inNodesScript, inScript(at, p.class))
	if p.above == nil {
		return closeness
	}
	raise(inNodesScene, declares(at, p.above))
	// The scripts around a node act on it too, as far out as its scene's root.
	for node := p.above; node != nil; node = node.Parent {
		raise(inNodesScene, inScript(at, p.game.ClassAt(node)))
	}
	for _, child := range p.above.Children() {
		raise(inOuterMaker, p.instance != "" && inScript(at, p.game.ClassAt(child)))
	}
	return closeness
}

// declares reports whether a place is in one of the scene files that declare a node.
func declares(at project.Location, node *project.Node) bool {
	return slices.ContainsFunc(node.Layers, func(layer *project.Decl) bool { return layer.Scene.File.Path == at.File.Path })
}

// inScript reports whether a place is in the file of a class, which may be nil, or of one of its bases.
func inScript(at project.Location, class *resolve.Class) bool {
	if class == nil {
		return false
	}
	for own := range class.Lineage() {
		if own.Script.File.Path == at.File.Path {
			return true
		}
	}
	return false
}

func inFunction(at project.Location, fn *resolve.Func) bool {
	if fn.Syntax == nil {
		return false
	}
	whole := fn.Locate(fn.Syntax)
	return whole.File.Path == at.File.Path && whole.Start <= at.Start && at.Start < whole.End
}
