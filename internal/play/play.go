// Package play runs a game with a server and clients, drives it through a session, and reports what went wrong.
package play

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/godot"
	"gdnetlint/internal/judge"
	"gdnetlint/internal/model"
	"gdnetlint/internal/probe"
	"gdnetlint/internal/proxy"
	"gdnetlint/internal/record"
)

// Options says what to play, and how.
type Options struct {
	Engine *godot.Engine
	// Server and Client are the same for a game that can both host and join.
	Server, Client *model.Game
	// Folder returns where a project lies on disk.
	Folder func(*model.Game) string
	// Static holds what check finds, of every severity.
	Static []finding.Finding

	Clients             int
	Dedicated, LateJoin bool
	// Duration is the least time for which the players play.
	Duration time.Duration
	Link     proxy.Link
	// Scenario may be nil.
	Scenario *probe.Scenario
	// Window names the peer that a person plays, or is "".
	Window string
	// Budget is the most that the server may send, in KiB a second. Zero is no limit.
	Budget float64
	// Forge has a client make requests in another's name.
	Forge bool
	// Keep is a folder for the logs and the moments, or "".
	Keep string
	// Progress is told of each step as it begins.
	Progress func(step string)
}

// Result is what a session showed.
type Result struct {
	Findings []finding.Finding
	Summary  record.Summary
}

// NoSession says why no session could be started.
type NoSession struct {
	Reason string
	// Details holds lines on how far it got, and Scenario one to start from, or "".
	Details  []string
	Scenario string
}

func (e *NoSession) Error() string { return e.Reason }

type session struct {
	Options
	ctx            context.Context
	server, client *build
	began          time.Time
	judge          *judge.Judge
	// peers holds every process that has taken part, the server first.
	peers     []*peer
	exchange  *exchange
	recording *recording
	figures   figures

	step   string
	forged *record.Forgery
	// doubted is the time that has gone into waiting for the judge.
	doubted time.Duration
	// banned holds the moves that have led a peer to the wrong side.
	banned   map[string]bool
	toggling toggling

	lock     sync.Mutex
	remarks  []string
	timeline []record.Event
	failed   []failure
}

// Run plays one session. The result is never nil: after a [*NoSession] it has whatever the attempt showed.
func Run(ctx context.Context, options Options) (result *Result, err error) {
	s := &session{Options: options, ctx: ctx, judge: judge.New(), began: time.Now(), banned: map[string]bool{}}
	s.exchange = newExchange(options.Link)
	s.remarkOnCSharp()
	result = s.result()
	if s.recording, err = newRecording(options.Keep); err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, s.recording.close()) }()
	if s.server, err = s.prepare(options.Server); err != nil {
		return result, err
	}
	defer s.server.close()
	if s.client = s.server; options.Client != options.Server {
		if s.client, err = s.prepare(options.Client); err != nil {
			return result, err
		}
		defer s.client.close()
	}
	s.began = time.Now()
	err = s.run()
	if ctx.Err() != nil {
		return result, errors.New("interrupted")
	}
	return s.result(), err
}

func (s *session) stopAll() {
	// A peer that saw another one die would complain of it.
	for _, p := range s.peers {
		p.deafen()
	}
	for _, p := range s.peers {
		p.stop()
	}
	s.exchange.close()
}

func (s *session) remark(format string, args ...any) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.remarks = append(s.remarks, fmt.Sprintf(format, args...))
}

func (s *session) millis(at time.Time) int64 { return at.Sub(s.began).Milliseconds() }
