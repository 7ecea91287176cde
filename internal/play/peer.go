package play

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"gdnetlint/internal/console"
	"gdnetlint/internal/godot"
	"gdnetlint/internal/record"
)

// hangAfter is how long a peer may go without a frame. Loading a large level takes a good part of that.
const hangAfter = 20 * time.Second

// launch is how a process is started.
type launch struct {
	arguments, features []string
	dedicated           bool
}

// peer is one process of the game. Once it has ended or hung, its commands do nothing, so a step need not check each.
type peer struct {
	name, role string
	build      *build
	launch     launch
	process    *godot.Process
	line       *line
	log        *console.Log
	// deaf is set once what the peer prints no longer counts.
	deaf atomic.Bool

	status status
	// joined is set once the peer has been in the session.
	joined bool
	// fate says how the peer ended by itself: "crashed", "hung" or "quit". It is "" while it runs, or once it has been told to go.
	fate, fateStep string
	stopped        bool
	pressed        map[string]bool
	roundTrips     []float64

	session *session
}

// status is what the probe says of its peer.
type status struct {
	Open       bool    `json:"open"`
	WrongSide  bool    `json:"wrong_side"`
	Connected  bool    `json:"connected"`
	Refuses    bool    `json:"refuses"`
	ID         int64   `json:"id"`
	Sees       []int64 `json:"sees"`
	Scene      string  `json:"scene"`
	Meeting    bool    `json:"meeting"`
	InScenario bool    `json:"in_scenario"`
	Failures   []struct {
		Line int    `json:"line"`
		What string `json:"what"`
	} `json:"failures"`
}

func (p *peer) serves() bool {
	return p.role == record.ListenServer || p.role == record.DedicatedServer
}

func (p *peer) byPerson() bool {
	return p.name == p.session.Window || p.serves() && p.session.Window == record.ListenServer
}

func (p *peer) title() string {
	if p.role == record.Client {
		return p.name
	}
	return "the " + p.role
}

func (s *session) start(name, role string, how launch) (*peer, error) {
	p := &peer{name: name, role: role, build: s.client, launch: how, log: console.NewLog(name), pressed: map[string]bool{}, session: s}
	p.log.SetStep(record.Phase(s.step))
	if p.serves() {
		p.build = s.server
	}
	home, err := p.build.newHome(name)
	if err != nil {
		return nil, err
	}
	kept, err := s.recording.log(name)
	if err != nil {
		return nil, err
	}
	if p.line, err = listen(func(ask request) int { return s.exchange.answer(p, ask) }); err != nil {
		return nil, err
	}
	env := []string{
		"GDNETLINT_PLAY_PORT=" + strconv.Itoa(p.line.port()), "GDNETLINT_PLAY_TOKEN=" + p.line.token,
		"GDNETLINT_PLAY_ARGUMENTS=" + strings.Join(how.arguments, "\n"), "GODOT_EDITOR_CUSTOM_FEATURES=" + strings.Join(how.features, ","),
	}
	if p.serves() {
		env = append(env, "GDNETLINT_PLAY_SERVER=1")
	}
	if how.dedicated {
		env = append(env, "GDNETLINT_PLAY_DEDICATED=1")
	}
	p.process, err = s.Engine.Start(godot.Options{
		Project: p.build.copy.Dir(), Home: home, Window: p.byPerson(), Env: env,
		Line: func(text string) {
			if !p.deaf.Load() {
				p.log.Line(text)
				kept(text)
			}
		},
	})
	if err != nil {
		p.line.close()
		return nil, err
	}
	return p, nil
}

func (p *peer) running() bool { return p.fate == "" && !p.stopped && p.session.ctx.Err() == nil }

// inSession asks the server too. A client that ENet has refused believes for a while that it is connected.
func (p *peer) inSession() bool {
	server := p.session.peers[0]
	return p.running() && p.status.Connected && (p == server || !server.status.Connected || slices.Contains(server.status.Sees, p.status.ID))
}

func (p *peer) deafen() { p.deaf.Store(true) }

func (p *peer) stop() {
	p.stopped = true
	p.process.Stop()
	p.line.close()
	p.session.exchange.forget(p)
}

// ask has the probe carry out a command, and decodes its result into the pointer, which may be nil.
func (p *peer) ask(result any, command string, args ...any) {
	if !p.running() {
		return
	}
	hung := time.NewTimer(hangAfter + p.session.patience())
	defer hung.Stop()
	for requests := p.line.requests; ; requests = nil {
		select {
		case requests <- message{Do: command, Args: append([]any{}, args...)}:
			continue
		case answer := <-p.line.answers:
			if result != nil {
				_ = json.Unmarshal(answer, result) // A command that an error in the game cut short answers null.
			}
		case <-p.process.Done():
			p.meetFate("quit")
			if _, crashed := p.process.Exit(); crashed {
				p.fate = "crashed"
			}
		case <-hung.C:
			p.meetFate("hung")
			p.process.Stop()
		case <-p.session.ctx.Done():
		}
		return
	}
}

func (p *peer) meetFate(fate string) {
	p.fate, p.fateStep, p.status = fate, p.session.step, status{}
}

// refresh asks how the peer stands.
func (p *peer) refresh() {
	var now status
	p.ask(&now, "status")
	p.take(now)
}

func (p *peer) take(now status) {
	p.status = now
	for _, failed := range now.Failures {
		p.session.fail(failure{p.title(), p.session.step, failed.Line, failed.What})
	}
}

// ending says how a peer ended by itself.
func (p *peer) ending() string {
	code, _ := p.process.Exit()
	switch {
	case p.fate == "hung" && p.log.Lines() > floodLines:
		return fmt.Sprintf("hung, flooding its console with %d lines", p.log.Lines())
	case p.fate == "hung":
		return fmt.Sprintf("hung: it ran no frame for %d s", hangAfter/time.Second)
	case p.fate == "quit" && code != 0:
		return fmt.Sprintf("quit with status %d", code)
	}
	return cmp.Or(p.fate, "stopped")
}
