// Package compat finds the changes between two versions of a game that keep their builds from playing together.
//
// Each project is compared with its own past. A released client fits the released server, so what
// changes on the wire in either one breaks the other.
package compat

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
)

// Revision is the old version of the projects.
type Revision struct {
	Games []*model.Game
	// Name is what the user calls the revision, and ID what marks the paths of its files.
	Name, ID string
}

// change is a finding that may also be seen from another node, or in a partner project.
type change struct {
	finding.Finding
	was project.Location
	// what describes the change without its place, and path is where it is on the wire.
	what, path string
}

// comparison is the work on one project.
type comparison struct {
	old, now *model.Game
	// counterparts holds each RPC's declarations in the other version.
	counterparts map[project.Location][]*netops.RPC
	changes      []change
	// nodes and rpcs hold what was compared, and doubts the nodes that differ in a way that could not be judged.
	nodes, rpcs map[string]bool
	doubts      []string
}

// Compare returns the sorted findings, and how much of the games they cover.
func Compare(revision Revision, games []*model.Game) (findings []finding.Finding, coverage *Coverage) {
	coverage = &Coverage{revision: revision}
	for _, group := range model.Groups(games) {
		var changes []change
		for _, game := range group {
			if !slices.Contains(games, game) {
				continue
			}
			old := pastOf(game, revision.Games, games)
			if old == nil {
				coverage.unmatched = append(coverage.unmatched, game)
				continue
			}
			c := &comparison{old: old, now: game, counterparts: map[project.Location][]*netops.RPC{}, nodes: map[string]bool{}, rpcs: map[string]bool{}}
			c.run()
			coverage.add(c)
			changes = append(changes, c.changes...)
		}
		for _, found := range distinct(changes) {
			findings = append(findings, revision.finish(found))
		}
	}
	slices.SortStableFunc(findings, finding.Compare)
	return findings, coverage
}

// pastOf finds a project by its folder or, if that has moved, by the scripts that it has in common.
func pastOf(game *model.Game, olds, games []*model.Game) (past *model.Game) {
	most := 0
	for _, old := range olds {
		if old.Root == game.Root {
			return old
		}
		shared := 0
		for _, script := range old.Scripts {
			if game.Script(script.Res) != nil {
				shared++
			}
		}
		stays := slices.ContainsFunc(games, func(other *model.Game) bool { return other.Root == old.Root })
		if !stays && shared > most && shared*2 > len(old.Scripts) {
			past, most = old, shared
		}
	}
	return past
}

func (c *comparison) run() {
	c.compareAll(scripted, c.compareTables)
	c.compareAll(spawners, c.compareSpawnLists)
	c.compareAll(synchronizers, c.compareReplication)
	c.compareAll(addonSynchronizers, c.compareTickLists)
	c.compareTickRates()
	c.compareCalls(c.old, oldToNew())
	c.compareCalls(c.now, newToOld())
	c.doubtConfiguredRPCs()
	c.doubtAutoloads(c.old, c.now)
	c.doubtAutoloads(c.now, c.old)
}

// distinct keeps one change, the worst, of those that share a declaration or a path.
func distinct(changes []change) []change {
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Compare(b.Severity, a.Severity) })
	type key struct {
		rule, what, path string
		at               project.Location
	}
	seen, alike := map[key]bool{}, map[key][]change{}
	kindOf := func(c change) key { return key{rule: c.Rule, what: c.what, path: path.Base(c.path)} }
	for _, found := range changes {
		alike[kindOf(found)] = append(alike[kindOf(found)], found)
	}
	return slices.DeleteFunc(changes, func(found change) bool {
		if slices.ContainsFunc(alike[kindOf(found)], found.isPartOf) {
			return true
		}
		byPlace, byPath := key{found.Rule, found.what, "", found.At}, key{found.Rule, found.what, found.path, project.Location{}}
		known := seen[byPlace] || found.path != "" && seen[byPath]
		seen[byPlace], seen[byPath] = true, true
		return known
	})
}

// isPartOf reports whether another change of the same kind is this one in a partner's copy of the file, where the whole of its path is known.
func (c change) isPartOf(other change) bool {
	return strings.HasPrefix(c.path, anyName) && c.Severity <= other.Severity &&
		other.path != c.path && strings.HasSuffix(other.path, "/"+c.path) &&
		c.At.File != other.At.File && path.Base(c.At.File.Path) == path.Base(other.At.File.Path)
}

func (r Revision) finish(found change) finding.Finding {
	found.Symbol, found.Digest = found.path, found.what
	found.Related = append(found.Related, finding.Related{At: r.mark(found.was), Message: "as it was at " + r.Name})
	return found.Finding
}

// mark keeps a place in the old text from being taken for one in today's file.
func (r Revision) mark(at project.Location) project.Location {
	at.File = &project.File{Path: at.File.Path + "@" + r.ID, Text: at.File.Text}
	return at
}

// direction says which build sends.
type direction struct{ sender, receiver string }

func oldToNew() direction { return direction{"an old", "a new"} }
func newToOld() direction { return direction{"a new", "an old"} }

// maxNamed bounds the lists in messages.
const maxNamed = 3

func list(parts []string) string {
	if len(parts) > maxNamed {
		return fmt.Sprintf("%s and %d more", strings.Join(parts[:maxNamed], ", "), len(parts)-maxNamed)
	}
	return strings.Join(parts, ", ")
}

func quoted(names ...string) string {
	var parts []string
	for _, name := range names {
		parts = append(parts, "`"+name+"`")
	}
	return list(parts)
}

// without returns the names that others lacks.
func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}

// edits says how a list has changed, to follow its owner in a message.
func edits(old, now []string) string {
	var parts []string
	if added := without(now, old); len(added) > 0 {
		parts = append(parts, "gains "+quoted(added...))
	}
	if removed := without(old, now); len(removed) > 0 {
		parts = append(parts, "loses "+quoted(removed...))
	}
	return cmp.Or(strings.Join(parts, " and "), "is reordered")
}
