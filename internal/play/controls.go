package play

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"gdnetlint/internal/netops"
	"gdnetlint/internal/trail"
)

// The model says what a control leads to. Its words only choose among equals, and find the way through menus that lead nowhere yet.
var (
	hostWords    = strings.Fields("host hosting create server serve")
	joinWords    = strings.Fields("join connect client")
	onwardWords  = strings.Fields("play start multiplayer multi online lan enet local network direct ip continue next ok confirm accept enter login begin coop")
	readyWords   = strings.Fields("ready confirm")
	startWords   = strings.Fields("start begin play launch")
	leaveWords   = strings.Fields("leave quit exit disconnect kick ban menu")
	backWords    = strings.Fields("back close stop cancel end return")
	detourWords  = strings.Fields("settings options credits help single singleplayer solo offline tutorial delete reset steam noray webrtc eos")
	addressWords = strings.Fields("ip address addr adress host hostname server url")
	nameWords    = strings.Fields("name nick nickname username user")
)

// control is a button or a field that a player could use.
type control struct {
	Path string `json:"path"`
	// Kind is "button", "on" for one that is switched on, "field" or "other".
	Kind string `json:"kind"`
	Text string `json:"text"`
	Hint string `json:"hint"`
	// Covered is set under a panel that takes the clicks.
	Covered  bool     `json:"covered"`
	Handlers []string `json:"handlers"`

	goals trail.Goal
}

func (p *peer) controls() []control {
	var controls []control
	p.ask(&controls, "controls")
	for i := range controls {
		controls[i].goals = p.build.Goals(controls[i].Handlers)
	}
	return controls
}

func (c control) name() string { return path.Base(c.Path) }

// label is what a message calls the control.
func (c control) label() string {
	if c.Kind == "field" || strings.TrimSpace(c.Text) == "" {
		return c.name()
	}
	return strings.Join(strings.Fields(c.Text), " ")
}

func (c control) says(words []string) bool {
	text := c.Text
	if c.Kind == "field" {
		text = c.Hint
	}
	return slices.ContainsFunc(netops.WordsOf(c.name()+" "+text), func(word string) bool { return slices.Contains(words, strings.ToLower(word)) })
}

func (c control) leads(goals trail.Goal) bool { return c.goals&goals != 0 }

// fillFields types something plausible into each empty field, and gives each player a name of its own.
func (p *peer) fillFields(controls []control) {
	for _, field := range controls {
		if field.Kind != "field" || p.pressed["fill "+field.Path] || field.leads(trail.Sends) && !field.leads(trail.Serves|trail.Joins) {
			continue
		}
		p.pressed["fill "+field.Path] = true
		if text := p.textFor(field); text != "" {
			p.ask(nil, "type", field.Path, text, false)
		}
	}
}

func (p *peer) textFor(field control) string {
	_, err := strconv.Atoi(field.Hint)
	switch numeric := err == nil; {
	case field.says(nameWords) && !field.says([]string{"host", "server", "room", "lobby"}):
		return p.name
	case field.Text != "":
		return ""
	case numeric:
		return field.Hint
	case field.says([]string{"port"}) && !field.says([]string{"ip", "address"}):
		return "7777"
	case field.says([]string{"max", "count", "players"}):
		return "16"
	case field.says(addressWords) || strings.Count(field.Hint, ".") == 3 || field.Hint == "localhost":
		return "127.0.0.1"
	}
	// A field that does not say what it is for is most often the address, and that serves as a name too.
	return "127.0.0.1"
}

func (p *peer) use(c control) {
	p.pressed[c.Path] = true
	switch {
	case c.Kind != "field":
		p.ask(nil, "press", c.Path)
	case c.Text == "":
		p.ask(nil, "type", c.Path, "hello from "+p.name, true)
	default:
		p.ask(nil, "type", c.Path, c.Text, true)
	}
}
