package compat

import (
	"path"
	"slices"
	"strings"

	"gdnetlint/internal/model"
)

// clue is one way to tell that an old site and a new one are the same node.
type clue struct {
	// key is equal for the two, and "" where the clue says nothing.
	key func(*site) string
	// fits, if set, must hold for them and for no other pair with either.
	fits func(old, now *site) bool
}

// clues returns the strongest first.
func clues() []clue {
	both := func(a, b string) string {
		if a == "" || b == "" {
			return ""
		}
		return a + "\n" + b
	}
	names := func(s *site) string { return strings.Join(s.names, "\n") }
	at := func(s *site) string { return s.path }
	scene := func(s *site) string {
		file, _, _ := strings.Cut(s.origin, ".tscn:")
		return file
	}
	return []clue{
		{key: func(s *site) string { return both(s.path, s.origin) }},
		{key: func(s *site) string { return both(s.path, names(s)) }},
		{key: func(s *site) string { return both(s.origin, path.Base(s.path)) }},
		{key: func(s *site) string { return s.origin }},
		{key: func(s *site) string { return both(scene(s), names(s)) }},
		{at, overlap},
		{at, func(old, _ *site) bool { return !strings.HasSuffix(old.path, anyName) && old.path[0] == '/' }},
		{names, func(old, _ *site) bool { return old.table != nil }},
		{scene, overlap},
		{scene, func(old, now *site) bool { return old.spawner != nil && min(len(old.names), len(now.names)) == 0 }},
	}
}

func overlap(a, b *site) bool { return len(without(a.names, b.names)) < len(a.names) }

// compareAll pairs the sites of one kind, reports what became of their paths, and compares what they list.
func (c *comparison) compareAll(find func(*model.Game) []*site, compare func(old, now *site)) {
	olds, nows := find(c.old), find(c.now)
	pairs, paired := match(olds, nows)
	for _, pair := range pairs {
		old, now := pair.old, pair.now
		c.comparePaths(old, now)
		switch {
		case old.path != "" && now.path == "" && c.reportRemoved(old), old.path == "" && now.path != "" && c.reportAdded(now):
		case old.known && now.known && old.path != "" && now.path != "":
			compare(old, now)
			c.count(old, now)
		case !old.networked() && !now.networked():
		case !alike(old, now):
			c.doubt(now)
		case old.known && now.known:
			c.count(old, now)
		}
	}
	for _, old := range olds {
		if !paired[old] && (mayRemain(old, nows, paired) || !c.reportRemoved(old)) && mayBeAbsent(old, c.now) {
			c.doubt(old)
		}
	}
	for _, now := range nows {
		if !paired[now] && (mayRemain(now, olds, paired) || !c.reportAdded(now)) && mayBeAbsent(now, c.old) {
			c.doubt(now)
		}
	}
}

type pair struct{ old, now *site }

// match pairs the sites with paths first, or a script that has left a node would be taken for that node.
func match(olds, nows []*site) (pairs []pair, paired map[*site]bool) {
	paired = map[*site]bool{}
	for _, skips := range []func(*site) bool{
		func(s *site) bool { return paired[s] || s.path == "" },
		func(s *site) bool { return paired[s] || s.path != "" },
		func(s *site) bool { return paired[s] },
	} {
		for _, clue := range clues() {
			oldsByKey, nowsByKey := clue.index(olds, skips), clue.index(nows, skips)
			for _, old := range olds {
				key := clue.key(old)
				if skips(old) || key == "" {
					continue
				}
				if now := clue.pick(old, oldsByKey[key], nowsByKey[key], paired); now != nil {
					paired[old], paired[now] = true, true
					pairs = append(pairs, pair{old, now})
				}
			}
		}
	}
	return pairs, paired
}

func (c clue) index(sites []*site, skips func(*site) bool) map[string][]*site {
	byKey := map[string][]*site{}
	for _, s := range sites {
		if key := c.key(s); key != "" && !skips(s) {
			byKey[key] = append(byKey[key], s)
		}
	}
	return byKey
}

func (c clue) pick(old *site, rivals, candidates []*site, paired map[*site]bool) *site {
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(now *site) bool { return paired[now] || c.fits != nil && !c.fits(old, now) })
	if len(candidates) == 0 {
		return nil
	}
	if c.fits != nil && (len(candidates) > 1 || slices.ContainsFunc(rivals, func(rival *site) bool { return rival != old && c.fits(rival, candidates[0]) })) {
		return nil
	}
	return candidates[0]
}

// mayRemain reports whether one of the other version's sites could be this one after all.
func mayRemain(s *site, others []*site, paired map[*site]bool) bool {
	return slices.ContainsFunc(others, func(other *site) bool { return !paired[other] && (other.path == s.path || overlap(s, other)) })
}
