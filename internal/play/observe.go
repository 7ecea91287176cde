package play

import (
	"slices"
	"sync"
	"time"

	"gdnetlint/internal/lists"
	"gdnetlint/internal/record"
)

const (
	// pollInterval is between two looks at a condition that is waited for.
	pollInterval = 30 * time.Millisecond
	// doubtInterval is between two moments while the judge is in doubt, or a person plays.
	doubtInterval = 150 * time.Millisecond
	// mostDoubt bounds one wait for the judge, and mostDoubtInAll those of a session in which something never comes to rest.
	mostDoubt, mostDoubtInAll = 3 * time.Second, 20 * time.Second
	mostEvents, mostSamples   = 2000, 5000
)

// patience is how long a reliable packet can take, with its repeats.
func (s *session) patience() time.Duration {
	wait := 2*time.Second + 4*(s.Link.Lag+s.Link.Jitter)
	if s.Link.Loss > 0 {
		wait *= 3
	}
	return wait
}

func (s *session) pause(d time.Duration) {
	select {
	case <-time.After(d):
	case <-s.ctx.Done():
	}
}

// until reports whether a condition came to hold in time.
func (s *session) until(limit time.Duration, holds func() bool) bool {
	for deadline := time.Now().Add(limit); !holds(); s.pause(pollInterval) {
		if time.Now().After(deadline) || s.ctx.Err() != nil {
			return false
		}
	}
	return true
}

func each(peers []*peer, do func(int, *peer)) {
	var busy sync.WaitGroup
	for i, p := range peers {
		busy.Go(func() { do(i, p) })
	}
	busy.Wait()
}

func (s *session) those(matches func(*peer) bool) []*peer {
	return lists.Filter(s.peers, matches)
}

// begin starts a step, and returns the function that puts it on the timeline of the peers who took it.
func (s *session) begin(step string) (end func(...*peer)) {
	s.step = step
	s.Progress(step)
	for _, p := range s.peers {
		p.log.SetStep(record.Phase(step))
	}
	began := time.Now()
	return func(actors ...*peer) {
		for _, p := range actors {
			if len(s.timeline) < mostEvents || record.Phase(step) != record.Play {
				s.timeline = append(s.timeline, record.Event{Peer: p.name, Kind: "step", Text: step, Start: s.millis(began), End: s.millis(time.Now())})
			}
		}
	}
}

// observe makes a round trip from every client, and then shows the judge what each peer sees.
func (s *session) observe() {
	began := time.Now()
	each(s.those((*peer).inSession), func(_ int, p *peer) {
		var millis float64
		if !p.serves() {
			p.ask(&millis, "ping", s.patience().Milliseconds())
		}
		if millis > 0 && len(p.roundTrips) < mostSamples {
			p.roundTrips = append(p.roundTrips, millis)
		}
	})
	// Two moments in one frame would show everything at rest.
	s.pause(pollInterval - time.Since(began))
	peers := s.those(func(p *peer) bool { return p.running() && p.joined })
	moment := record.Moment{Step: s.step, Forged: s.forged, Sights: make([]record.Sight, len(peers))}
	each(peers, func(i int, p *peer) {
		var answer struct {
			Sight  record.Sight `json:"sight"`
			Status status       `json:"status"`
		}
		p.ask(&answer, "snapshot")
		p.take(answer.Status)
		moment.Sights[i] = answer.Sight
	})
	for i, p := range peers {
		sight := &moment.Sights[i]
		sight.Peer, sight.Dedicated, sight.Late = p.name, p.role == record.DedicatedServer, p.role == record.LateJoiner
		if p.inSession() {
			sight.ID, sight.Sees = p.status.ID, p.status.Sees
		}
	}
	moment.Millis = s.millis(time.Now())
	s.figures.cut = s.figures.cut || slices.ContainsFunc(moment.Sights, func(sight record.Sight) bool { return sight.Cut })
	s.recording.add(moment)
	s.judge.Observe(moment)
}

// settle observes until the link is quiet, and the judge has made up its mind.
func (s *session) settle() {
	s.observe()
	s.observe()
	began := time.Now()
	for s.judge.InDoubt() && time.Since(began) < mostDoubt+4*s.Link.Lag && s.ctx.Err() == nil {
		if s.doubted > mostDoubtInAll && record.Phase(s.step) == record.Play {
			return
		}
		s.pause(doubtInterval)
		s.observe()
	}
	s.doubted += time.Since(began)
}
