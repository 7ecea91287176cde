package blame

import (
	"slices"
	"strings"
	"time"

	"gdnetlint/internal/console"
	"gdnetlint/internal/finding"
)

const (
	// persistence is longer than any race: packets cross for a round trip, and a little more if some are sent again.
	persistence = 2500 * time.Millisecond
	// few is what a race prints. Where that is all before peers leave, a streak came afterwards.
	few = 10
	// flood stands in for it in a file, which has no times: several seconds' worth, at one message a frame.
	flood = 300
)

// whileLeaving reports whether the thread was printed only as peers left.
func (t *thread) whileLeaving() bool {
	return !slices.ContainsFunc(t.all, func(seen *sighting) bool { return !leaving(seen.Step) })
}

func leaving(step string) bool {
	return strings.HasPrefix(step, "leave") || strings.HasPrefix(step, "host leaves")
}

func (t *thread) persists() bool {
	return slices.ContainsFunc(t.all, func(seen *sighting) bool {
		return seen.Streak >= persistence && seen.countInSession() > few || seen.First.IsZero() && seen.Step == "" && seen.Count >= flood
	})
}

// countInSession leaves out the instances that were printed as peers left.
func (s *sighting) countInSession() int {
	count := s.Count
	for step, instances := range s.Steps {
		if leaving(step) {
			count -= instances
		}
	}
	return count
}

// excused reports whether the thread is to be expected, whatever the source has.
func (t *thread) excused() bool {
	harm := t.wording.harm
	return harm == harmless || t.whileLeaving() && harm != lost && t.Kind != console.ScriptError
}

// outlastsLeaving reports whether a game goes on printing the thread once a player has left by the game's own button.
func (t *thread) outlastsLeaving() bool {
	const frames, span = 10, 300 * time.Millisecond
	return slices.ContainsFunc(t.all, func(seen *sighting) bool { return seen.Steps["leave"] >= frames && seen.Streak >= span })
}

// losesSetup reports whether a reliable RPC came before its node while players were joining. Nothing sends it again.
func (t *thread) losesSetup() bool {
	return slices.ContainsFunc(t.all, func(seen *sighting) bool {
		if !strings.HasPrefix(seen.Text, "Failed to get path from RPC") || seen.Step != "join" || seen.spot.class == nil {
			return false
		}
		table := seen.spot.game.Ops.Table(seen.spot.class)
		return len(table.Names) > 0 && !slices.ContainsFunc(table.Names, func(name string) bool { return table.ByName[name].Transfer != "reliable" })
	})
}

// severity judges a thread by itself.
func (t *thread) severity() finding.Severity {
	switch harm := t.wording.harm; {
	case harm == idle && t.outlastsLeaving(), t.losesSetup():
		return finding.Warning
	case t.excused(), t.Kind == console.Warning:
		return finding.Note
	case harm == lost, harm == lostInSession && !t.whileLeaving():
		return finding.Error
	case harm == racy && t.persists() && !t.First.IsZero():
		return finding.Error
	case (harm == racy || harm == idle) && !t.persists():
		return finding.Note
	}
	return finding.Warning
}
