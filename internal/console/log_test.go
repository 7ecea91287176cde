package console

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func read(t *testing.T, text string) []Message {
	t.Helper()
	logs, err := Read("peer", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return logs[0].Messages()
}

func describe(messages []Message) string {
	var lines []string
	for _, m := range messages {
		lines = append(lines, fmt.Sprintf("%d %s|%s|%s|%v", m.Count, m.Kind, m.Text, m.Where, m.Frames))
	}
	return strings.Join(lines, "\n")
}

const traced = `ERROR: Lost.
   at: rpcp (a.cpp:5)
   GDScript backtrace (most recent call first):
       [0] <anonymous lambda> (res://my (old) game/a.gd:7)
       [1] _ready (res://b.tscn::GDScript_x:2)
`

const tracedWant = "1 error|Lost.|rpcp (a.cpp:5)|[{res://my (old) game/a.gd 7 <anonymous lambda>} {res://b.tscn::GDScript_x 2 _ready}]"

func prefixed(prefix, text string) string {
	return prefix + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+prefix)
}

func TestFormats(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(traced)
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct{ text, want string }{
		"backtrace":      {traced, tracedWant},
		"CRLF, BOM":      {"\uFEFF" + strings.ReplaceAll(traced, "\n", "\r\n"), tracedWant},
		"UTF-16":         {utf16, tracedWant},
		"timestamps":     {prefixed("[2026-01-02 10:00:00] ", traced), tracedWant},
		"journal":        {prefixed("Jan 02 10:00:00 box game[71]: ", traced), tracedWant},
		"colours":        {"\x1b[1;31mERROR:\x1b[0;91m Lost.\n\x1b[0;90m   at: f (a.cpp:5)\x1b[0m", "1 error|Lost.|f (a.cpp:5)|[]"},
		"user":           {"USER WARNING: no ERROR: here\n   at: f (a.cpp:5)", "1 warning|no ERROR: here|f (a.cpp:5)|[]"},
		"script":         {"USER SCRIPT ERROR: Bad.\n   at: hit (res://a.gd:3)", "1 script error|Bad.|hit (res://a.gd:3)|[{res://a.gd 3 hit}]"},
		"script, traced": {"SCRIPT ERROR: Bad.\n   at: hit (res://a.gd:3)\n [0] hit (res://a.gd:3)\n [1] f (res://b.gd:1)", "1 script error|Bad.|hit (res://a.gd:3)|[{res://a.gd 3 hit} {res://b.gd 1 f}]"},
		"parse error":    {"SCRIPT ERROR: Bad.\n   at: reload (res://a.gd:3)\n [0] f (res://b.gd:1)", "1 script error|Bad.|reload (res://a.gd:3)|[{res://a.gd 3 reload} {res://b.gd 1 f}]"},
		"wrapped":        {"ERROR: The same\n methods.\nscore 3\n   at: f (a.cpp:5)", "1 error|The same methods.|f (a.cpp:5)|[]"},
		"own print":      {"[net] ERROR: no lobby\nhello", ""},
		"output":         {"  ERROR: scene/a.cpp:5 - Lost.", "1 error|Lost.|(scene/a.cpp:5)|[]"},
		"long line":      {strings.Repeat("x", 200_000) + "\n" + traced, tracedWant},
		"errors tab": {
			"E 0:00:01:234   a.gd:7 @ go(): Node not found: \"X\".\n  <C++ Error>   Condition \"!node\" is true.\n  <C++ Source>  scene/node.cpp:9 @ get_node()\n" +
				"  <Stack Trace> a.gd:7 @ go()\n                b.gd:2 @ _ready()\nE 0:00:02:0001   hit: Bad.\n  <GDScript Source>a.gd:3 @ hit()\n",
			"1 error|Node not found: \"X\".|get_node (scene/node.cpp:9)|[{a.gd 7 go} {b.gd 2 _ready}]\n1 script error|Bad.|hit (a.gd:3)|[{a.gd 3 hit}]",
		},
		"crash": {
			"handle_crash: Program crashed with signal 11\n" + strings.Repeat("[1] main (main.cpp:4)\n", 30) + "GDScript backtrace (most recent call first):\n    [0] _init (res://a.gd:3)\n",
			"1 crash|Program crashed with signal 11||[{res://a.gd 3 _init}]",
		},
	} {
		if got := describe(read(t, c.text)); got != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, c.want)
		}
	}
}

func TestContainersAreSeparateLogs(t *testing.T) {
	logs, err := Read("all", strings.NewReader("server-1  | ERROR: A.\nbot-2     | ERROR: B.\nserver-1  |    at: f (a.cpp:1)\n"))
	if err != nil || len(logs) != 3 {
		t.Fatalf("%d logs, %v", len(logs), err)
	}
	if got := logs[1].Peer() + describe(logs[1].Messages()); got != "server-11 error|A.|f (a.cpp:1)|[]" {
		t.Error(got)
	}
}

func TestOtherFilesAreNamed(t *testing.T) {
	for text, want := range map[string]string{"\x1f\x8b\x08\x00": "compressed", "E\x00R\x00": "UTF-16", "\x7fELF\x00": "not text"} {
		if _, err := Read("", strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestRepeatsFoldByStepAndStreak(t *testing.T) {
	log, clock := NewLog("client1"), time.Unix(100, 0).UTC()
	log.now = func() time.Time { return clock }
	for i := range 30 {
		if i == 20 {
			log.SetStep("leave")
			clock = clock.Add(time.Second)
		}
		clock = clock.Add(100 * time.Millisecond)
		log.Line(fmt.Sprintf(`ERROR: Node not found: "Main/@Node@%d" (relative to "/root").`, i))
		log.Messages() // Looking changes nothing.
		log.Line("   at: get_node (scene/main/node.cpp:9)")
		log.Line(`ERROR: Parameter "node" is null.`)
		log.Line("   at: process_simplify_path (modules/multiplayer/scene_cache_interface.cpp:1)")
	}
	messages := log.Messages()
	if len(messages) != 2 || messages[1].Count != 30 || log.Lines() != 120 || len(log.Tail()) != tailLines {
		t.Fatal(describe(messages))
	}
	if m := messages[0]; m.Count != 30 || m.Steps["leave"] != 10 || m.Streak != 1900*time.Millisecond || len(m.Variants) != maxVariants || !m.PacketsNode() {
		t.Errorf("%+v", m)
	}
	stored, err := json.Marshal(messages)
	var loaded []Message
	if err != nil || json.Unmarshal(stored, &loaded) != nil || !reflect.DeepEqual(loaded, messages) {
		t.Errorf("%s came back as %+v", stored, loaded)
	}
}

func TestFloodOfDistinctMessagesIsCounted(t *testing.T) {
	log := NewLog("host")
	const each = 5000
	word := func(i int) string {
		return strings.Map(func(digit rune) rune { return digit - '0' + 'a' }, fmt.Sprint(i))
	}
	for i := range each {
		log.Line("ERROR: " + word(i))
		log.Line("   at: push_error (a.cpp:1)")
	}
	if got := len(log.Messages()); got != maxPerPlace+1 {
		t.Errorf("one place has %d messages", got)
	}
	for i := range each {
		log.Line("ERROR: x")
		log.Line(fmt.Sprintf("   at: f (a.cpp:%d)", i))
	}
	log.Line("handle_crash: Program crashed with signal 11")
	messages, total := log.Messages(), 0
	for _, message := range messages {
		total += message.Count
	}
	if len(messages) != maxMessages+2 || total != 2*each+1 || messages[len(messages)-1].Kind != Crash {
		t.Errorf("%d messages count %d", len(messages), total)
	}
}

func TestCauses(t *testing.T) {
	for _, c := range []struct {
		Message
		network, load bool
	}{
		{Message{Text: "x", Where: `f (modules\enet\enet_packet_peer.cpp:1)`}, true, false},
		{Message{Text: `Condition "!is_inside_tree()" is true.`, Where: "rpcp (./scene/main/node.cpp:1)"}, true, false},
		{Message{Text: `Condition "!is_inside_tree()" is true.`, Where: "get_path (scene/main/node.cpp:1)"}, false, false},
		{Message{Text: `Node not found: "Label" (relative to "/root/Main/123456789").`}, false, false},
		{Message{Text: `Node not found: "Players/123456789" (relative to "/root/Main").`}, true, false},
		{Message{Text: `Signal 'peer_connected' is already connected to given callable 'f' in that object.`}, true, false},
		{Message{Text: `Signal 'pressed' is already connected to given callable 'f' in that object.`}, false, false},
		{Message{Text: `Parse Error: Unexpected "Indent" in class body.`}, false, true},
		{Message{Text: `Failed loading resource: res://a.tscn.`}, false, true},
	} {
		if c.Network() != c.network || c.LoadFailure() != c.load {
			t.Errorf("%s at %s: network %t, load failure %t", c.Text, c.Where, c.Network(), c.LoadFailure())
		}
	}
}

func BenchmarkFlood(b *testing.B) {
	log, lines := NewLog("host"), strings.Split(traced, "\n")
	b.SetBytes(int64(len(traced)))
	for b.Loop() {
		for _, line := range lines {
			log.Line(line)
		}
	}
}
