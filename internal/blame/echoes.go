package blame

import (
	"path"
	"slices"
	"strings"
	"time"

	"gdnetlint/internal/console"
)

// clockSlack is how much later than its echo a cause can be read, since each peer's console has its own pipe.
const clockSlack = time.Second

// thread is the sightings that say one thing, and the threads that follow from it.
type thread struct {
	*sighting // The first.
	all       []*sighting
	// absent is the branch of the tree that is missing, for a thread about a missing node.
	absent string
	cause  *thread
	echoes []*thread
}

// threadsOf returns the threads that no other explains, in order of first appearance.
func threadsOf(sightings []*sighting) []*thread {
	var threads []*thread
	byKey := map[string]*thread{}
	for _, seen := range sightings {
		key := seen.key()
		if byKey[key] == nil {
			byKey[key] = &thread{sighting: seen, absent: seen.branch()}
			threads = append(threads, byKey[key])
		}
		byKey[key].all = append(byKey[key].all, seen)
	}
	for _, t := range threads {
		t.attach(threads, func(cause, echo *thread) bool { return !cause.ours && cause.leadsStraightTo(echo) })
		t.attach(threads, (*thread).leadsStraightTo)
	}
	for _, t := range threads {
		if len(t.paths) == 0 {
			t.attach(threads, (*thread).explains)
		}
		// A client that lacks a spawner lacks the scene around it.
		if root := t.root(); t.wording.topic == spawnerMissing && root.wording.topic == nodeMissing && root.spot.instance == "" {
			root.absent = path.Dir(root.absent)
		}
	}
	for _, t := range threads {
		t.attach(threads, (*thread).explains)
	}
	return slices.DeleteFunc(threads, func(t *thread) bool { return t.cause != nil || t.ours })
}

// attach makes the thread an echo of the first other one that leads to it.
func (t *thread) attach(threads []*thread, leads func(cause, echo *thread) bool) {
	for _, other := range threads {
		if t.cause == nil && other.root() != t && leads(other, t) {
			t.cause, other.echoes = other, append(other.echoes, t)
		}
	}
}

func (t *thread) root() *thread {
	for t.cause != nil {
		t = t.cause
	}
	return t
}

// withEchoes returns the thread and all that follow from it, each before its own echoes.
func (t *thread) withEchoes() []*thread {
	all := []*thread{t}
	for _, echo := range t.echoes {
		all = append(all, echo.withEchoes()...)
	}
	return all
}

// leadsStraightTo reports whether the other is surely the same failure, as the engine's next level reports it.
func (t *thread) leadsStraightTo(echo *thread) bool {
	return t.anyPair(echo, func(earlier, later *sighting) bool {
		switch {
		case later.wording.topic == spawnerMissing:
			return earlier.Peer == later.Peer && earlier.wording.topic == nodeMissing && earlier.spot.spawner() != nil
		case later.wording == otherEngineError && bareCheck.regexp().MatchString(later.Text):
			return precedes(earlier.Message, later.Message)
		case later.wording.trails && precedes(earlier.Message, later.Message):
			return earlier.Kind == console.ScriptError && later.wording.topic == spawnFailed || slices.Contains(later.wording.echoes, earlier.wording.topic)
		}
		return failsOnResult(earlier.Message, later.Message)
	})
}

func (t *thread) anyPair(other *thread, holds func(own, other *sighting) bool) bool {
	return slices.ContainsFunc(t.all, func(own *sighting) bool {
		return slices.ContainsFunc(other.all, func(theirs *sighting) bool { return holds(own, theirs) })
	})
}

// explains reports whether the other can be a later consequence of the thread, perhaps on another peer.
func (t *thread) explains(echo *thread) bool {
	if t.root().ours || !slices.Contains(echo.wording.echoes, t.wording.topic) || t.First.After(echo.First.Add(clockSlack)) {
		return false
	}
	samePeer := t.anyPair(echo, func(a, b *sighting) bool { return a.Peer == b.Peer })
	if len(echo.paths) == 0 {
		// What races a leaver says nothing of the rest of the session.
		return (samePeer || t.wording.harm != racy) && (!t.whileLeaving() || echo.whileLeaving())
	}
	within := console.WithoutNumbers(echo.paths[0]) + "/"
	switch t.wording.topic {
	case reservedName:
		return strings.Contains(within, "/"+console.WithoutNumbers(t.part("name"))+"/")
	case nodeMissing, checksum:
		return samePeer && strings.HasPrefix(within, t.absent+"/") && (!t.whileLeaving() || echo.whileLeaving())
	}
	return (echo.spot.game == nil || echo.spot.maker().spawner != nil) && !generated(within)
}
