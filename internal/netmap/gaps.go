package netmap

import (
	"fmt"
	"slices"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
)

// gapAddonUnits is the map's own kind of gap.
const gapAddonUnits = "addon-units"

// notRead is the entry of [Traffic.LeftOut] for a project that was read in part.
const notRead = "whatever is in the files that were not read"

// Lines says what was left out, in the words that check uses.
func (s Summary) Lines() []string {
	var gaps []finding.Gap
	for _, gap := range s.Gaps {
		gaps = append(gaps, finding.Gap{Message: gap.Message, Hidden: gap.Hidden})
	}
	return finding.GapLines(gaps)
}

// Qualify adds what was left out to an error that says that the map lacks something.
func (s Summary) Qualify(err error) error {
	if len(s.Gaps) == 0 {
		return err
	}
	return fmt.Errorf("%w\n%s", err, strings.Join(s.Lines(), "\n"))
}

// SinglePlayer reports whether all was read, and none of it uses multiplayer.
func (m *Map) SinglePlayer() bool {
	return len(m.Projects) == 0 && !slices.ContainsFunc(m.Summary.Gaps, func(gap Gap) bool { return !gap.Hidden })
}

func (b *builder) summary(games []*model.Game) Summary {
	summary := Summary{Gaps: []Gap{}}
	for _, gap := range b.Gaps {
		summary.Gaps = append(summary.Gaps, Gap{gap.Kind, gap.Count, gap.Message, gap.Hidden})
	}
	count := 0
	for _, g := range games {
		count += len(b.hiddenUnits[g])
	}
	if count > 0 {
		what := "scenes and scripts"
		if count == 1 {
			what = "scene or script"
		}
		message := fmt.Sprintf("%d networked %s under addons/ (show with --addons)", count, what)
		summary.Gaps = append(summary.Gaps, Gap{gapAddonUnits, count, message, true})
	}
	return summary
}

// hide keeps a scene or a script under addons/ off the map, unless the user asked for those. It reports whether it did.
func (c collector) hide(res string) bool {
	if c.Addons || !strings.Contains(res, "/addons/") {
		return false
	}
	if !slices.Contains(c.hiddenUnits[c.game], res) {
		c.hiddenUnits[c.game] = append(c.hiddenUnits[c.game], res)
	}
	return true
}

// readInPart reports whether a game has files that were not read. A missing partner is none of them.
func (b *builder) readInPart(g *model.Game) bool {
	return slices.ContainsFunc(b.GapsOf(g), func(gap finding.Gap) bool {
		return gap.Kind != finding.GapNoServer && gap.Kind != finding.GapTie && gap.Kind != finding.GapBound
	})
}
