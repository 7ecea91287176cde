package blame

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"gdnetlint/internal/console"
	"gdnetlint/internal/finding"
	"gdnetlint/rules"
)

const inModule = "\n at: f (modules/multiplayer/a.cpp:1)\n"

func engine(text string) string { return "ERROR: " + text + inModule }

func missing(path string) string {
	return `ERROR: Node not found: "` + strings.TrimPrefix(path, "/root/") + "\" (relative to \"/root\").\n at: get_node (scene/main/node.cpp:1)\n" + engine(`Parameter "node" is null.`)
}

// printed is what a peer printed in one step.
type printed struct {
	peer, step, text string
	streak           time.Duration
}

var markedFrame = regexp.MustCompile(`(res://\w+\.gd):<([\w ]+)>`)

// messagesOf reads a session, in which a frame gives its line by the mark on it.
func messagesOf(source *Source, session []printed) []console.Message {
	var messages []console.Message
	for _, p := range session {
		log := console.NewLog(p.peer)
		log.SetStep(p.step)
		for line := range strings.Lines(p.text) {
			if parts := markedFrame.FindStringSubmatch(line); parts != nil {
				before, _, _ := strings.Cut(source.Games[0].Script(parts[1]).Source, "# "+parts[2]+"\n")
				line = strings.Replace(line, parts[0], fmt.Sprint(parts[1], ":", strings.Count(before, "\n")+1), 1)
			}
			log.Line(line)
		}
		for _, message := range log.Messages() {
			message.First, message.Streak = time.Unix(1, 0), p.streak
			messages = append(messages, message)
		}
	}
	return messages
}

func TestExplain(t *testing.T) {
	source := load(t)
	const (
		ignoring   = "Ignoring sync data from non-authority or for missing node."
		greetFails = "SCRIPT ERROR: Out of bounds get index '9'.\n at: _greet (res://lobby.gd:<greet>)\n"
	)
	for name, c := range map[string]struct {
		session []printed
		// want has a line for each cause: its severity, its mark, the rule that it cites, and how many messages it has.
		want  string
		other int
	}{
		"a cause on the host, and echoes on clients": {session: []printed{
			{peer: "client1", step: "start", text: missing(arena+"/Shells/@Node2D@2/Sync") + missing(arena+"/Shells/@Node2D@3/Sync")},
			{peer: "host", step: "start", text: engine("Unable to auto-spawn node with reserved name: @Node2D@2. Make sure to add.")},
		}, want: "error|add shell|auto-node-name|3"},
		"a race": {session: []printed{
			{peer: "host", step: "play: fire", text: missing(arena+"/Players/5/Sync") + engine(ignoring)},
		}, want: "note|add player||3"},
		"a race that persists": {session: []printed{{"host", "join", strings.Repeat(engine(ignoring), 50), 5 * time.Second}}, want: "error|set authority||1"},
		"leaving": {session: []printed{
			{"client1", "host leaves", engine(`Condition "!pinfo.recv_nodes.has(net_id)" is true.`), 0},
			{"host", "leave", engine("Attempt to call RPC with unknown peer ID: 5."), 5 * time.Second},
		}, want: "note|add player||1\nnote|serve||1"},
		"a missing spawner takes its scene with it": {session: []printed{
			{peer: "late", step: "late join", text: missing(arena+"/PlayerSpawner") + engine("ID 1 not found in cache of peer 1.") + engine(`Parameter "spawner" is null.`) + missing(arena+"/Players/5/Sync")},
		}, want: "error|add arena||5"},
		"the receiver's errors lead to the send": {session: []printed{
			{peer: "host", step: "join", text: engine("RPC - 'Node(lobby.gd)::register': Method expected 2 arguments, but called with 1")},
			{peer: "client1", step: "join", text: engine("RPC 'wave' is not allowed on node " + arena + `/Players/5 from: 1. Mode is 2, authority is 5.`)},
		}, want: "error|send register||1\nerror|send wave||1"},
		"a script error under an RPC": {session: []printed{
			{peer: "host", step: "join", text: greetFails},
			{peer: "client1", step: "join", text: "SCRIPT ERROR: Out of bounds.\n at: _process (res://lobby.gd:<every frame>)\n"},
		}, want: "warning|greet||1", other: 1},
		"a script error on every peer": {session: []printed{{peer: "host", text: greetFails}, {peer: "client1", text: greetFails}}, other: 2},
		"the game's own lookups": {session: []printed{{peer: "host", step: "join", text: `ERROR: Node not found: "Label" (relative to "/root/Lobby").
 at: get_node (scene/main/node.cpp:1)
 [0] _process (res://lobby.gd:<every frame>)
ERROR: Node not found: "Main/Level/Arena/Players/12345678" (relative to "/root").
 at: get_node (scene/main/node.cpp:1)
 [0] _greet (res://lobby.gd:<greet>)
SCRIPT ERROR: Cannot call method 'hide' on a null value.
 at: _greet (res://lobby.gd:<greet>)
`}}, want: "warning|greet||2", other: 1},
		"the probe": {session: []printed{{peer: "client1", step: "join", text: missing("GdnetlintPing") +
			engine("The multiplayer instance isn't currently active.") + " [0] _ask (res://gdnetlint_play/probe.gd:9)\n"}}},
	} {
		causes, other := source.Explain(messagesOf(source, c.session), func(string) (Node, bool) { return Node{}, false })
		var got []string
		for _, cause := range causes {
			got = append(got, fmt.Sprintf("%s|%s|%s|%d", cause.Severity, mark(cause.At), cause.Cited, len(cause.Messages)))
		}
		if strings.Join(got, "\n") != c.want || other != c.other {
			t.Errorf("%s: got %q and %d others, want %q and %d", name, got, other, c.want, c.other)
		}
	}
}

func TestFloodAfterTheHostLeftIsANote(t *testing.T) {
	causes, _ := new(Source).Explain([]console.Message{{
		Kind: console.Error, Text: "The multiplayer instance isn't currently active.", Where: "f (modules/enet/a.cpp:1)", Peer: "client1",
		Count: 501, Step: "join", Steps: map[string]int{"join": 1, "host leaves": 500}, First: time.Unix(1, 0), Streak: 5 * time.Second,
	}}, nil)
	if len(causes) != 1 || causes[0].Severity != finding.Note {
		t.Errorf("got %+v", causes)
	}
}

func TestNotesSayWhoPrintedWhat(t *testing.T) {
	source := &Source{}
	lost := strings.Repeat(missing("Main/@Node2D@2/Sync"), 2)
	causes, _ := source.Explain(messagesOf(source, []printed{
		{peer: "client1", step: "start", text: lost},
		{peer: "client2", step: "start", text: lost},
		{peer: "host", step: "start", text: engine("Unable to auto-spawn node with reserved name: @Node2D@2. Make sure to add.")},
	}), nil)
	want := []string{
		`host: Unable to auto-spawn node with reserved name: @Node2D@2 (once, in step "start")`,
		`then client1 and client2: Node not found: "Main/@Node2D@2/Sync" (relative to "/root") (4 times, first in step "start")`,
		`then client1 and client2: Parameter "node" is null (4 times, first in step "start")`,
	}
	if len(causes) != 1 || !slices.Equal(causes[0].Notes, want) || !slices.Equal(causes[0].Paths, []string{"/root/Main/@Node2D@2/Sync"}) {
		t.Errorf("got %+v", causes)
	}
}

func TestWordingsNameRealRules(t *testing.T) {
	for _, w := range slices.Concat(wordings, scriptWordings, []*wording{packetsNode, misnamedNode, ownLookup, replacedObject}) {
		for name := range strings.FieldsSeq(w.rules) {
			if !slices.ContainsFunc(rules.All(), func(rule *rules.Rule) bool { return rule.Name == name }) {
				t.Errorf("%s names %s, which is no rule", w.regexp(), name)
			}
		}
	}
}
