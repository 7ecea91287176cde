package play

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"gdnetlint/internal/console"
	"gdnetlint/internal/probe"
	"gdnetlint/internal/record"
	"gdnetlint/internal/trail"
)

const (
	// mostMoves bounds the presses in one start of the game, and mostStarts the starts of one peer.
	mostMoves, mostStarts = 8, 4
	// responseTime is how long a menu may take to respond to a press, and splashTime to appear.
	responseTime, splashTime = 700 * time.Millisecond, 5 * time.Second
)

// side is what tells finding the way to host from finding the way to join.
type side struct {
	goal, towards  trail.Goal
	words          []string
	verb, endpoint string
}

var (
	hosting = side{trail.Serves, trail.TowardsServing, hostWords, "start its server", "create_server"}
	joining = side{trail.Joins, trail.TowardsJoining, joinWords, "start to connect", "create_client"}
)

func (p *peer) sides() (own, other side, cues trail.Cues) {
	if p.serves() {
		return hosting, joining, p.build.trail.Server
	}
	return joining, hosting, p.build.trail.Client
}

// launches returns the ways to start a side, the likeliest first.
func (s *session) launches(serves bool) []launch {
	own, other := s.client.trail.Client, s.client.trail.Server
	if serves {
		own, other = s.server.trail.Server, s.server.trail.Client
	}
	// What is asked for on the way to both sides is about something else, such as a port.
	apart := func(cues, shared []string) []string {
		return slices.DeleteFunc(slices.Clone(cues), func(cue string) bool { return slices.Contains(shared, cue) })
	}
	if !serves {
		other.Arguments = append(slices.Clip(other.Arguments), "--headless")
	}
	cued := launch{apart(own.Arguments, other.Arguments), apart(own.Features, other.Features), serves && own.Headless}
	isCued := len(cued.arguments)+len(cued.features) > 0 || cued.dedicated
	byPlayer := own.ByControl || len(own.Inputs) > 0
	if serves && (s.Dedicated || s.server != s.client && !byPlayer) {
		cued.dedicated, cued.features = true, append(cued.features, "dedicated_server")
		return []launch{cued}
	}
	// A server that starts from the command line may still have a player, but only one that a player starts surely has.
	cued.dedicated = serves && (cued.dedicated || slices.Contains(cued.features, "dedicated_server"))
	switch {
	case !isCued:
		return []launch{{}}
	case byPlayer:
		return []launch{{}, cued}
	}
	return []launch{cued, {}}
}

func (s *session) serverRole(how launch) string {
	if how.dedicated || len(how.arguments)+len(how.features) > 0 && !s.server.game.Runs.PlayingHost() {
		return record.DedicatedServer
	}
	return record.ListenServer
}

// enter gets a peer to open its side. If a way leads nowhere, it starts the game again and tries another. It takes the place of the first try in the session.
func (s *session) enter(first *peer) (*peer, error) {
	p, ways := first, s.launches(first.serves())
	var failure *NoSession
	for starts := 1; ; starts++ {
		moves := s.findWay(p)
		if p.status.Open {
			return p, nil
		}
		failure = cmp.Or(failure, s.explainNoWay(p, moves))
		wrongSide := p.status.WrongSide
		hopeless := p.fate == "crashed" || p.fate == "hung" || s.Scenario.Has(s.entryFunction()) || p.failedToLoad()
		how := p.launch
		switch {
		case len(moves) > 0 && (wrongSide || p.fate != ""):
			s.banned[p.banKey(moves[len(moves)-1])] = true
		case len(moves) > 1:
			s.banned[p.banKey(moves[0])] = true
		case len(ways) > 1:
			ways = ways[1:]
			how = ways[0]
		default:
			hopeless = true
		}
		if starts == mostStarts-1 && len(ways) > 1 {
			how = ways[1]
		}
		if hopeless || starts == mostStarts || s.ctx.Err() != nil {
			return p, failure
		}
		p.stop()
		name, role := p.name, p.role
		if p.serves() {
			role = s.serverRole(how)
			name = role
		}
		next, err := s.start(name, role, how)
		if err != nil {
			return p, err
		}
		s.peers[slices.Index(s.peers, p)], p = next, next
	}
}

// entryFunction names the scenario's function that would take a peer in. A late joiner with none of its own comes as any client does.
func (s *session) entryFunction() string {
	function := probe.Function(record.Phase(s.step))
	if record.Phase(s.step) == record.LateJoin && !s.Scenario.Has(function) {
		return record.Join
	}
	return function
}

func (p *peer) banKey(move string) string { return fmt.Sprint(p.serves(), move) }

func (p *peer) failedToLoad() bool {
	return slices.ContainsFunc(p.log.Messages(), func(message console.Message) bool { return message.LoadFailure() && message.Kind == "script error" })
}

// findWay presses and types until the peer's side is open, and returns its moves: the paths of controls, and inputs.
func (s *session) findWay(p *peer) (moves []string) {
	if p.refresh(); s.byScenario(s.entryFunction(), p) {
		s.until(splashTime, func() bool { p.refresh(); return p.status.Open || !p.running() })
		return nil
	}
	_, _, cues := p.sides()
	inputs := slices.Clone(cues.Inputs)
	var before []control
	for wait := splashTime; len(moves) < mostMoves; {
		var best control
		var controls []control
		s.until(wait, func() bool {
			p.refresh()
			// A button may stay disabled until a name has been typed.
			p.fillFields(p.controls())
			controls = p.controls()
			best = s.bestWay(p, controls, before)
			return best.Path != "" || len(inputs) > 0 || p.status.Open || p.status.WrongSide || !p.running()
		})
		if p.status.Open || p.status.WrongSide || !p.running() || best.Path == "" && len(inputs) == 0 {
			break
		}
		own, _, _ := p.sides()
		if before = controls; len(inputs) > 0 && !best.leads(own.goal) {
			moves = append(moves, inputs[0])
			p.tap(inputs[0])
			inputs = inputs[1:]
		} else {
			moves = append(moves, best.Path)
			p.use(best)
		}
		s.awaitResponse(p, before, best.leads(own.goal))
	}
	p.refresh()
	return moves
}

func (s *session) awaitResponse(p *peer, before []control, direct bool) {
	wait := responseTime
	if direct {
		wait *= 3
	}
	s.until(wait, func() bool {
		p.refresh()
		appeared := slices.ContainsFunc(p.controls(), func(c control) bool { return !among(c, before) })
		return appeared || p.status.Open || p.status.WrongSide || !p.running()
	})
}

func among(c control, controls []control) bool {
	return slices.ContainsFunc(controls, func(other control) bool { return other.Path == c.Path })
}

func (s *session) bestWay(p *peer, controls, before []control) (best control) {
	own, other, _ := p.sides()
	most := 0
	for _, c := range controls {
		merit := c.meritFor(own, other)
		if merit > 0 && before != nil && !among(c, before) {
			merit += 15 // What the last press brought up is its next step.
		}
		if merit > most && !p.pressed[c.Path] && !s.banned[p.banKey(c.Path)] {
			best, most = c, merit
		}
	}
	return best
}

// meritFor says how likely a control is to be on the way to a side. It is not to be used unless that is above 0.
func (c control) meritFor(own, other side) int {
	merit := 1
	switch {
	case c.Kind == "other", c.Kind == "field" && !c.leads(own.goal):
		return 0
	case c.leads(own.goal) && c.leads(other.goal):
		merit = 80
	case c.leads(own.goal):
		merit = 130
	case c.leads(other.goal | trail.Outside | trail.Quits), c.says(leaveWords), c.says(backWords):
		return 0
	case c.leads(own.towards):
		merit = 40
	}
	// "Join server" has a word of each side, and joins.
	joins, hosts := c.says(joinWords), c.says(hostWords) && !c.says(joinWords)
	switch {
	case own.goal == trail.Joins && joins, own.goal == trail.Serves && hosts:
		merit += 30
	case joins || hosts:
		merit -= 60
	case c.says(onwardWords):
		merit += 20
	}
	if c.says(detourWords) {
		merit -= 45
	}
	if c.Kind == "field" {
		merit -= 35
	}
	return merit
}

// explainNoWay says how far a peer got, and what was on its screen.
func (s *session) explainNoWay(p *peer, moves []string) *NoSession {
	own, _, _ := p.sides()
	switch {
	case p.fate != "":
		return &NoSession{Reason: fmt.Sprintf("%s %s, before it could %s", p.title(), p.ending(), own.verb), Details: lastWords(p.log)}
	case p.failedToLoad():
		return &NoSession{Reason: fmt.Sprintf("`%s` does not load in Godot %s", p.build.game.Name(), s.Engine.Version), Details: lastWords(p.log)}
	}
	failure := &NoSession{Reason: fmt.Sprintf("%s did not %s: nothing that was tried led to `%s`", p.title(), own.verb, own.endpoint)}
	if s.Dedicated && p.serves() {
		failure.Reason = "the game does not start a server by itself when it is run as a dedicated one"
	}
	failure.Details = s.describeScreen(p, moves)
	if s.Scenario == nil {
		failure.Scenario = starterScenario(p.controls())
	}
	return failure
}

func (s *session) describeScreen(p *peer, moves []string) (lines []string) {
	const mostListed = 12
	list := func(heading string, items []string) {
		if items = slices.DeleteFunc(items, func(item string) bool { return strings.TrimSpace(item) == "" }); len(items) > 0 {
			lines = append(lines, heading+" `"+strings.Join(items[:min(len(items), mostListed)], "`, `")+"`")
		}
	}
	var tried, controls, labels []string
	for _, move := range moves {
		tried = append(tried, control{Path: move}.name())
	}
	for _, c := range p.controls() {
		controls = append(controls, c.label())
	}
	p.ask(&labels, "labels")
	list("it was started with", slices.Concat(p.launch.arguments, p.launch.features))
	list("it pressed", tried)
	list("it ended in", []string{p.status.Scene})
	list("the screen offered", controls)
	list("the screen said", labels)
	if messages := p.log.Messages(); len(messages) > 0 {
		lines = append(lines, "Godot last printed: "+quote(messages[len(messages)-1]))
	}
	return lines
}
