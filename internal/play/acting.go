package play

import (
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"gdnetlint/internal/probe"
	"gdnetlint/internal/record"
	"gdnetlint/internal/trail"
)

const (
	// holdTime is how long an input is down before the first look. It stays down for two.
	holdTime = 100 * time.Millisecond
	// leastPlay is the shortest time that traffic is measured over.
	leastPlay = 1500 * time.Millisecond
	// mostPresses bounds what one peer presses in one step, and mostLobbies the screens between joining and playing.
	mostPresses, mostLobbies = 12, 4
)

// toggling remembers a press that switched something in the world, and how the world was before the first such press.
type toggling struct {
	initial map[string]bool
	peer    *peer
	control control
}

// players returns the clients and then the host, apart from one that a person plays.
func (s *session) players() []*peer {
	players := s.those(func(p *peer) bool { return p.inSession() && p.role != record.DedicatedServer && !p.byPerson() })
	if len(players) > 0 && players[0].serves() {
		players = append(players[1:], players[0])
	}
	return players
}

// harmless reports whether a control may be used in a session without ending it.
func (c control) harmless() bool {
	const ending = trail.Leaves | trail.Quits
	forward := c.says(startWords) || c.says(readyWords)
	leaves := c.says(leaveWords) || c.says(backWords) && c.leads(trail.ChangesScene) || !forward && c.leads(ending)
	return (c.Kind == "button" || c.Kind == "field") && !c.leads(trail.Serves|trail.Joins|trail.Outside) && !leaves && !c.Covered
}

func (c control) starts() bool {
	return c.Kind == "button" && c.says(startWords) && (c.leads(trail.Sends|trail.ChangesScene) || len(c.Handlers) > 0 && c.goals == 0)
}

// readyAndStart has everyone use the lobby's controls, and then the host, or else a client, start the game.
func (s *session) readyAndStart() {
	if end := s.begin(record.Start); s.byScenario(probe.Function(record.Start), s.those((*peer).inSession)...) {
		end(s.those((*peer).inSession)...)
		return
	}
	prepares := func(c control) bool {
		return !c.starts() && (c.leads(trail.Sends) || c.Kind == "button" && c.says(readyWords))
	}
	for range mostLobbies {
		pressed := false
		for _, p := range s.players() {
			pressed = s.pressAll(record.Start, p, prepares) || pressed
		}
		for _, p := range slices.Backward(s.players()) {
			if s.pressNext(record.Start, p, control.starts) {
				pressed = true
				s.awaitStart(p)
			}
		}
		if !pressed {
			return
		}
	}
}

// awaitStart gives a countdown or a fade the time to take the start button away.
func (s *session) awaitStart(p *peer) {
	s.until(responseTime, func() bool { return !slices.ContainsFunc(p.controls(), control.starts) })
	s.settle()
}

// pressAll uses the wanted controls one by one, also those that a press brings up, and reports whether there was any.
func (s *session) pressAll(phase string, p *peer, wanted func(control) bool) bool {
	count := 0
	for count < mostPresses && s.pressNext(phase, p, wanted) {
		count++
	}
	return count > 0
}

// pressNext uses the first wanted control that a peer has not used yet, and reports whether there was one.
func (s *session) pressNext(phase string, p *peer, wanted func(control) bool) bool {
	controls := p.controls()
	unused := slices.DeleteFunc(slices.Clone(controls), func(c control) bool { return !c.harmless() || !wanted(c) || p.pressed[c.Path] })
	if len(unused) == 0 || !p.inSession() {
		return false
	}
	p.fillFields(controls)
	// A choice of character or team comes before saying that one is ready.
	s.press(phase, p, unused[max(0, slices.IndexFunc(unused, func(c control) bool { return !c.says(readyWords) }))])
	return true
}

func (s *session) press(phase string, p *peer, c control) {
	end, before := s.begin(phase+": "+p.name+" presses "+c.label()), s.judge.Switches()
	p.use(c)
	s.settle()
	if switched(before, s.judge.Switches()) {
		if s.toggling.initial == nil {
			s.toggling.initial = before
		}
		s.toggling.peer, s.toggling.control = p, c
	}
	end(p)
}

func switched(before, after map[string]bool) bool {
	for key, was := range before {
		if is, still := after[key]; still && is != was {
			return true
		}
	}
	return false
}

// redoUndone opens the door again that an even number of presses has left shut, so that a late joiner has something to miss.
func (s *session) redoUndone() {
	last := s.toggling
	if last.peer != nil && !switched(last.initial, s.judge.Switches()) && among(last.control, last.peer.controls()) {
		s.press(record.Play, last.peer, last.control)
	}
}

func (s *session) playRound() {
	s.startMeasuring()
	defer s.stopMeasuring()
	end, began := s.begin(record.Play), time.Now()
	switch {
	case s.Window != "":
		s.watchPerson()
		end(s.peers...)
		return
	case s.byScenario(probe.Function(record.Play), s.those((*peer).inSession)...):
		end(s.those((*peer).inSession)...)
	default:
		for _, p := range s.players() {
			s.takeTurn(p)
		}
	}
	random := rand.New(rand.NewPCG(s.Link.Seed, 0))
	for time.Since(began) < max(s.Duration, leastPlay) && s.peers[0].inSession() {
		players := s.players()
		if s.Duration > 0 && len(players) > 0 && !s.Scenario.Has(probe.Function(record.Play)) {
			p := players[random.IntN(len(players))]
			if inputs := p.inputs(); len(inputs) > 0 {
				s.hold(p, inputs[random.IntN(len(inputs))])
				continue
			}
		}
		s.begin(record.Play)
		s.pause(doubtInterval)
		s.observe()
	}
	s.settle()
}

// watchPerson goes on until the window closes. The other players get ready whenever the game asks them to.
func (s *session) watchPerson() {
	person := s.those((*peer).byPerson)
	if len(person) == 0 {
		s.remark("No peer was called `%s`, so there was no window.", s.Window)
		return
	}
	for person[0].running() {
		s.pause(doubtInterval)
		s.begin(record.Play)
		s.observe()
		for _, p := range s.players() {
			s.pressNext(record.Play, p, func(c control) bool { return c.says(readyWords) })
		}
	}
}

func (p *peer) inputs() (inputs []string) {
	p.ask(&inputs, "inputs", append([]string{}, p.build.trail.Inputs...))
	return inputs
}

func (s *session) takeTurn(p *peer) {
	for _, input := range p.inputs() {
		if p.inSession() {
			s.hold(p, input)
		}
	}
	// What worked the first time may not work again, as with a node that is taken from a pool.
	maps.DeleteFunc(p.pressed, func(path string, _ bool) bool { return path[0] == '/' })
	again := func(c control) bool { return c.leads(trail.Sends) && !c.starts() && !c.says(readyWords) }
	s.pressAll(record.Play, p, again)
}

func (s *session) hold(p *peer, input string) {
	end := s.begin(record.Play + ": " + p.name + " holds " + input)
	measure := s.watchCharacter(p)
	p.ask(nil, "hold", input, true)
	s.pause(holdTime)
	s.observe()
	s.observe()
	p.ask(nil, "hold", input, false)
	s.settle()
	measure()
	end(p)
}

func (p *peer) tap(input string) {
	p.ask(nil, "hold", input, true)
	p.session.pause(holdTime)
	p.ask(nil, "hold", input, false)
}
