package play

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"gdnetlint/internal/console"
	"gdnetlint/internal/probe"
	"gdnetlint/internal/record"
	"gdnetlint/internal/trail"
)

// afterLeaving is how long the others are watched once a peer has gone, to see whether their errors stop.
const afterLeaving = 400 * time.Millisecond

func (s *session) run() (err error) {
	defer s.stopAll()
	if err := s.host(); err != nil {
		return err
	}
	if s.around(record.Join, func() { err = s.join() }); err != nil {
		return err
	}
	for _, step := range []struct {
		name string
		run  func()
	}{
		{record.Start, s.readyAndStart}, {record.Play, s.playRound}, {record.LateJoin, s.joinLate},
		{record.Forge, s.forge}, {record.Leave, s.leave}, {record.HostLeaves, s.hostLeaves},
	} {
		if !s.peers[0].inSession() {
			s.remark("The session ended before the step `%s`, since %s was no longer serving.", step.name, s.peers[0].title())
			break
		}
		s.around(step.name, step.run)
		if step.name == record.Play && s.Window != "" {
			break
		}
	}
	s.countTraffic()
	return nil
}

func (s *session) host() error {
	end, how := s.begin(record.Host), s.launches(true)[0]
	first, err := s.start(s.serverRole(how), s.serverRole(how), how)
	if err != nil {
		return err
	}
	s.peers = append(s.peers, first)
	s.extend(record.Host, "before_")
	s.begin(record.Host)
	server, err := s.enter(first)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(server.log.Messages(), probeFailed) {
		return &NoSession{Reason: "the probe does not compile in this project; one of the game's names may hide one of Godot's", Details: lastWords(server.log)}
	}
	if !s.awaitConnection(server, splashTime) {
		return &NoSession{Reason: server.title() + " opened a server, and never gave it to `multiplayer.multiplayer_peer`", Details: s.describeScreen(server, nil)}
	}
	end(server)
	s.extend(record.Host, "after_")
	return nil
}

func probeFailed(message console.Message) bool {
	return message.LoadFailure() && len(message.Frames) > 0 && strings.HasPrefix(message.Frames[0].Res, "res://"+probe.Folder) && message.Frames[0].Res != probe.ScenarioRes
}

func (s *session) awaitConnection(p *peer, limit time.Duration) bool {
	s.until(limit, func() bool {
		p.refresh()
		s.peers[0].refresh()
		return p.inSession() || !p.status.Open
	})
	p.joined = p.inSession()
	return p.joined
}

func (s *session) join() error {
	s.begin(record.Join)
	count := s.Clients
	if seats := s.exchange.seats(s.peers[0]); seats > 0 && seats < count {
		count = seats
		s.remark("The server admits %d of the %d clients.", seats, s.Clients)
	}
	// They load side by side, and join one after another.
	for number := 1; number <= count; number++ {
		client, err := s.start(fmt.Sprintf("client%d", number), record.Client, s.launches(false)[0])
		if err != nil {
			return err
		}
		s.peers = append(s.peers, client)
	}
	for i, client := range slices.Clone(s.peers[1:]) {
		end := s.begin(record.Join)
		client, err := s.connect(client)
		if _, refused := errors.AsType[*NoSession](err); err != nil && (i == 0 || !refused) {
			return err
		}
		end(client)
		s.observe()
	}
	s.settle()
	return nil
}

// connect gets a client into the session. A game may turn away any but the first, and what that one printed is then forgotten.
func (s *session) connect(first *peer) (*peer, error) {
	limit := s.patience()
	if first == s.peers[1] {
		limit += splashTime
	}
	p, err := s.enter(first)
	if err == nil && !s.awaitConnection(p, limit) {
		err = &NoSession{Reason: p.title() + " dialled the server, and never got connected", Details: s.describeScreen(p, nil)}
		if server := s.peers[0]; !server.running() {
			err = &NoSession{Reason: server.title() + " " + server.ending(), Details: lastWords(server.log)}
		}
	}
	if err != nil && p != s.peers[1] && p.fate == "" {
		s.remark("The game did not let %s in.", p.title())
		p.stop()
		s.peers = slices.DeleteFunc(s.peers, func(other *peer) bool { return other == p })
	}
	return p, err
}

func (s *session) joinLate() {
	switch server, seats := s.peers[0], s.exchange.seats(s.peers[0]); {
	case !s.LateJoin:
		return
	case seats > 0 && len(server.status.Sees) >= seats:
		s.remark("The server was full, so nobody joined late.")
		return
	case server.status.Refuses:
		s.remark("The server refused new connections, so nobody joined late.")
		return
	}
	s.redoUndone()
	end := s.begin(record.LateJoin)
	late, err := s.start("late", record.LateJoiner, s.peers[1].launch)
	if err != nil {
		s.remark("The late joiner could not be started: %v.", err)
		return
	}
	s.peers = append(s.peers, late)
	if late, err = s.connect(late); err != nil {
		return
	}
	s.settle()
	if !s.Scenario.Has(probe.Function(record.LateJoin)) {
		s.pressAll(record.LateJoin, late, func(c control) bool { return c.says(readyWords) })
	}
	s.settle()
	if end(late); late.running() && !late.inSession() {
		s.remark("The game sent the late joiner away.")
	}
}

func (s *session) leave() {
	clients := s.those(func(p *peer) bool { return p.inSession() && p.role == record.Client })
	if len(clients) == 0 {
		return
	}
	leaver, server := clients[len(clients)-1], s.peers[0]
	end, id := s.begin(record.Leave), leaver.status.ID
	s.depart(leaver)
	s.until(s.patience(), func() bool { server.refresh(); return !slices.Contains(server.status.Sees, id) })
	s.pause(afterLeaving)
	s.settle()
	end(leaver)
	leaver.stop()
}

func (s *session) hostLeaves() {
	end, server := s.begin(record.HostLeaves), s.peers[0]
	s.depart(server)
	s.until(s.patience(), func() bool {
		each(s.peers[1:], func(_ int, p *peer) { p.refresh() })
		return !slices.ContainsFunc(s.peers[1:], (*peer).inSession)
	})
	s.pause(afterLeaving)
	each(s.peers, func(_ int, p *peer) { p.refresh() })
	end(server)
}

// depart leaves by the game's own button if there is one, and else closes the window.
func (s *session) depart(p *peer) {
	s.countTraffic()
	s.exchange.stopLoss()
	gone := func() bool { p.refresh(); return !p.inSession() }
	exits := slices.DeleteFunc(p.controls(), func(c control) bool {
		return c.Kind != "button" || !c.leads(trail.Leaves) || c.leads(trail.Serves|trail.Joins|trail.Outside) || c.says(startWords) || c.says([]string{"kick", "ban"})
	})
	if !s.byScenario(probe.Function(s.step), p) && len(exits) > 0 {
		// One that says goodbye has more that can go wrong.
		p.use(exits[max(0, slices.IndexFunc(exits, func(c control) bool { return c.leads(trail.Sends) }))])
		s.until(3*responseTime, gone)
	}
	if !gone() {
		p.deafen()
		p.ask(nil, "quit")
		select {
		case <-p.process.Done():
		case <-time.After(s.patience()):
		case <-s.ctx.Done():
		}
		p.stop()
	}
}

// forge has the first client repeat its own requests, with another client's id in place of its own.
func (s *session) forge() {
	clients := s.those(func(p *peer) bool { return p.inSession() && !p.serves() })
	if !s.Forge || len(clients) < 2 {
		return
	}
	sender, victim := clients[0], clients[1]
	var forgeries []struct {
		RPC        int
		Path, Args string
	}
	s.peers[0].ask(&forgeries, "forgeries", sender.status.ID, victim.status.ID)
	for _, forgery := range forgeries {
		rpc := s.server.RPCs[forgery.RPC]
		if !rpc.AnyPeer {
			continue
		}
		end := s.begin(record.Forge + ": " + rpc.Name)
		s.forged = &record.Forgery{Script: rpc.Func.Class.Script.Res, Method: rpc.Name, Sender: sender.name, Victim: victim.name}
		for range 3 {
			s.observe()
			s.pause(doubtInterval)
		}
		sender.ask(nil, "forge", forgery.Path, rpc.Name, forgery.Args)
		s.forged.Sent = true
		s.observe()
		s.forged = nil
		end(sender)
	}
}
