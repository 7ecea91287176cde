// Package judge compares what the peers of a session see. It needs no engine and no model, only the session's moments.
//
// Peers differ all the time while packets are on their way. So a difference is only a suspicion until it has stood unchanged
// for several round trips, and it is withdrawn if the peer that was behind catches up later.
package judge

import (
	"cmp"
	"maps"
	"slices"

	"gdnetlint/internal/record"
)

const (
	// patienceMillis and patienceRounds are how long a difference must stand. Each round holds a reliable round trip.
	patienceMillis = 1000
	patienceRounds = 3
	// mostOfOneCause keeps memory flat in a game that has a fault in every bullet.
	mostOfOneCause = 100
)

// Judge follows one session.
type Judge struct {
	world
	suspicions map[subject]*suspicion
	unsent     unsentChanges
	control    foreignInput
	forgery    forgeryTrial
	proven     []Fault
}

// subject is what a suspicion is about.
type subject struct{ rule, peer, path, key string }

type suspicion struct {
	fault Fault
	// wanted is what the peer should have.
	wanted             any
	since              int64
	patience           int64
	firstRound, raised int
	confirmed          bool
}

// New returns a judge that has seen nothing.
func New() *Judge {
	return &Judge{
		world:      world{peers: map[string]*peer{}, spawned: map[string]bool{}, left: map[int64]*peer{}},
		suspicions: map[subject]*suspicion{},
		unsent:     unsentChanges{misses: map[kind]*miss{}, carried: map[kind]bool{}},
		control:    foreignInput{followed: map[kind][]string{}},
	}
}

// Observe takes in the next moment.
func (j *Judge) Observe(moment record.Moment) {
	j.advance(moment)
	if j.server == nil {
		return
	}
	j.findMissing()
	j.compareAuthority()
	j.compareReplicated()
	j.compareShown()
	j.findUnsent()
	j.findLeftovers()
	j.compareCameras()
	j.findForeignInput()
	j.tryForgery(moment.Forged)
	j.forget()
}

// forget drops the suspicions that have lapsed, those about a peer that the game has turned away, and the repeats of one cause.
func (j *Judge) forget() {
	admitting := j.phase() == record.Join || j.phase() == record.LateJoin
	confirmed := map[cause][]subject{}
	for about, s := range j.suspicions {
		switch {
		case !s.confirmed && s.raised < j.round, admitting && !slices.Contains(j.present, j.peers[about.peer]):
			delete(j.suspicions, about)
		case s.confirmed:
			confirmed[s.fault.cause()] = append(confirmed[s.fault.cause()], about)
		}
	}
	for _, repeats := range confirmed {
		if len(repeats) > mostOfOneCause {
			slices.SortFunc(repeats, func(a, b subject) int { return compareFaults(j.suspicions[a].fault, j.suspicions[b].fault) })
			for _, about := range repeats[mostOfOneCause:] {
				delete(j.suspicions, about)
			}
		}
	}
}

// suspect records that a peer lacks what it should have. Extra milliseconds are allowed on top of the usual patience.
func (j *Judge) suspect(about subject, wanted any, extra int64, describe func() Fault) {
	s := j.suspicions[about]
	if s == nil || !s.confirmed && !same(s.wanted, wanted) {
		s = &suspicion{fault: describe(), wanted: wanted, since: j.now, firstRound: j.round, patience: patienceMillis + extra}
		s.fault = j.stamped(s.fault, about.rule, about.peer)
		j.suspicions[about] = s
	}
	s.raised = j.round
	s.confirmed = s.confirmed || j.now-s.since >= s.patience && j.round-s.firstRound >= patienceRounds
}

func (j *Judge) stamped(fault Fault, rule, peer string) Fault {
	fault.Rule, fault.Peer, fault.Step, fault.Millis, fault.round = rule, peer, j.step, j.now, j.round
	return fault
}

// acquit withdraws a suspicion, since the peer now has what was wanted of it.
func (j *Judge) acquit(about subject, has any) {
	if s := j.suspicions[about]; s != nil && same(s.wanted, has) {
		delete(j.suspicions, about)
	}
}

// InDoubt reports whether waiting could show a fault that is not known yet.
func (j *Judge) InDoubt() bool {
	known := map[cause]bool{}
	for _, s := range j.suspicions {
		known[s.fault.cause()] = known[s.fault.cause()] || s.confirmed
	}
	return slices.Contains(slices.Collect(maps.Values(known)), false)
}

// Faults returns one fault for each cause, in the order in which they showed.
func (j *Judge) Faults() []Fault {
	faults := slices.Concat(j.proven, j.unsent.faults())
	for _, s := range j.suspicions {
		if s.confirmed {
			faults = append(faults, s.fault)
		}
	}
	slices.SortFunc(faults, compareFaults)
	return fold(faults)
}

func compareFaults(a, b Fault) int {
	return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(a.round, b.round), cmp.Compare(len(a.Node.Path), len(b.Node.Path)),
		cmp.Compare(a.Message, b.Message), cmp.Compare(a.Peer, b.Peer), cmp.Compare(a.Rule, b.Rule))
}
