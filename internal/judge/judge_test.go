package judge

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"gdnetlint/internal/record"
)

func three() *session   { return newSession("host client1 client2") }
func crated() *session  { return three().crate(everyone, "Crate").wait(long) }
func playing() *session { return three().characters().wait(2 * long) }

// judged is a session, and the one fault that it has once it has gone on for long, or "".
type judged map[string]struct {
	*session
	want string
}

func (cases judged) run(t *testing.T) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			var want []string
			if c.want != "" {
				want = append(want, c.want)
			}
			expectFaults(t, c.wait(long).moments, want...)
		})
	}
}

func limit(n *record.Node) { n.Limited = true }

func TestMissingNodes(t *testing.T) {
	cut := three().put("host client2", "Rock", record.Node{}).put(everyone, "Rock/Sync", record.Node{Syncs: full("Rock")})
	cut.those("client1")[0].Cut = true
	judged{
		"on no client":           {three().crate("host", "Crate"), "error play-node-missing client1 Main/Crate"},
		"on one client":          {three().crate("host client1", "Crate"), "error play-node-missing client2 Main/Crate"},
		"with what holds it":     {three().put("host", "Level", record.Node{}).crate("host", "Level/Crate"), "error play-node-missing client1 Main/Level"},
		"for the late joiner":    {crated().joinLate().free("late", "Crate"), "warning play-late-joiner late Main/Crate"},
		"who is then sent away":  {crated().joinLate().free("late", "Crate").wait(long).drop("late"), ""},
		"only behind":            {three().crate("host", "Crate").wait(3).crate(everyone, "Crate"), ""},
		"catches up late":        {three().crate("host", "Crate").wait(long).crate(everyone, "Crate"), ""},
		"gone before it arrives": {three().crate("host", "Crate").wait(3).free("host", "Crate"), ""},
		"limited visibility":     {three().crate("host", "Crate").edit("host", "Crate/Sync", limit), ""},
		"not networked":          {three().put("host", "Sparks", record.Node{Scene: "res://sparks.tscn"}), ""},
		"left out of a big tree": {cut, ""},
	}.run(t)
}

func TestAuthority(t *testing.T) {
	judged{
		"set on one peer":       {crated().own("host", "Crate/Sync", "client1"), "error play-authority-differs client1 Main/Crate/Sync"},
		"handed over by an RPC": {crated().own("host", "Crate/Sync", "client1").wait(long).own(everyone, "Crate/Sync", "client1"), ""},
		"of a plain node":       {crated().own("client1", "Crate", "client1"), ""},
		"with the state that follows from it": {
			crated().own("client2", "Crate/Sync", "client2").set("host", "Crate/Sync", "sync .:health", 1.0),
			"error play-authority-differs client2 Main/Crate/Sync",
		},
	}.run(t)
}

func TestReplicatedState(t *testing.T) {
	const health = "sync .:health"
	differing := func(key string, owners, others any) *session {
		return three().crate(everyone, "Crate").set(everyone, "Crate/Sync", key, others).set("host", "Crate/Sync", key, owners)
	}
	trailing, slow := crated(), crated().edit(everyone, "Crate/Sync", func(n *record.Node) { n.Interval = 10 })
	for i := range long {
		trailing.set("host", "Crate/Sync", health, float64(i+1)).set("client1 client2", "Crate/Sync", health, float64(i)).wait(1)
	}
	judged{
		"rests elsewhere":       {differing(health, 99.0, 100.0), "warning play-state-differs client1 Main/Crate health"},
		"catches up late":       {differing(health, 99.0, 100.0).wait(long).set(everyone, "Crate/Sync", health, 99.0), ""},
		"always a step behind":  {trailing.set(everyone, "Crate/Sync", health, 0.0), ""},
		"a long interval":       {slow.set("host", "Crate/Sync", health, 1.0), ""},
		"limited visibility":    {differing(health, 1.0, 100.0).edit("host", "Crate/Sync", limit), ""},
		"smoothing stops short": {differing("sync .:position", xy(100, 0), xy(95, 0)), ""},
		"on one axis":           {differing("sync .:position:x", 10.0, 7.0), ""},
		"a turn apart":          {differing("sync .:rotation", 3.0, 3-2*math.Pi), ""},
		"half a turn apart":     {differing("sync .:rotation", 3.0, 3-math.Pi), "warning play-state-differs client1 Main/Crate rotation"},
		"a generated name":      {three().crate(everyone, "@Node2D@2").set("host", "@Node2D@2/Sync", health, 1.0), ""},
	}.run(t)
}

func TestPlaces(t *testing.T) {
	dedicated := func() *session { return newSession("server client1 client2").characters() }
	placed := func(s *session, x float64) *session {
		return s.set(everyone, id1, "position", xy(x, 0)).set("client2", id1, "position", xy(x+40, 0))
	}
	table := newSession("host client1").characters().set("client1", "1", "position", xy(500, 0)).set("client1", id1, "position", xy(0, 0))
	judged{
		"apart":              {placed(three().characters(), 300), "warning play-state-differs client2 Main/ID position"},
		"overlapping bodies": {placed(three().characters(), 10), ""},
		"hidden":             {placed(three().characters(), 300).hide("client2", id1), ""},
		"a card table":       {table, ""},
		"a server that only relays": {
			dedicated().own(everyone, id1, "server").wait(long).set("client1 client2", id1, "position", xy(200, 0)), "",
		},
		"a dedicated server's own move": {
			dedicated().own(everyone, id1, "server").wait(long).set("server", id1, "position", xy(200, 0)), "warning play-state-differs client1 Main/ID position",
		},
	}.run(t)
}

func TestLooksThatEachPeerChooses(t *testing.T) {
	painted := func(s *session, at, key string, looks ...string) *session {
		for i, p := range s.peers {
			s.set(p.Peer, at, key, looks[i])
		}
		return s
	}
	crate := func(colours ...string) *session {
		return painted(three().crate(everyone, "Crate"), "Crate", "modulate", colours...)
	}
	judged{
		"at random":                     {crate("red", "green", "blue"), "warning play-state-differs host Main/Crate modulate"},
		"two teams":                     {crate("red", "blue", "blue"), ""},
		"sides, as a fourth peer shows": {crate("red", "green", "blue").wait(long).joinLate(), ""},
		"oneself, a friend and a foe":   {painted(three().characters(), id1+"/Sprite", "modulate", "blue", "green", "red"), ""},
		"two teams and a dedicated server": {
			painted(newSession("server client1 client2").crate(everyone, "Crate"), "Crate", "modulate", "white", "red", "blue"), "",
		},
		"a distance": {painted(three().crate(everyone, "Crate"), "Crate", "text", "1 m", "2 m", "3 m").wait(long).set("host", "Crate", "text", "4 m"), ""},
	}.run(t)
}

func TestChangesThatAreNotSent(t *testing.T) {
	const sprite = id1 + "/Sprite"
	bar := func(personal bool) *session {
		return playing().put(everyone, id1+"/Bar", record.Node{Control: true, Personal: personal, Values: values{"value": 9.0}}).wait(long).set("client1", id1+"/Bar", "value", 1.0)
	}
	judged{
		"a flip":                 {playing().set("client1", sprite, "flip_h", true), "warning play-state-differs host Main/ID/Sprite flip_h"},
		"a bar over its head":    {bar(false), "warning play-state-differs host Main/ID/Bar value"},
		"a bar in its HUD":       {bar(true), ""},
		"a bar that is hidden":   {bar(false).hide("host client2", id1+"/Bar"), ""},
		"a turning head":         {playing().set("client1", sprite, "rotation", 1.0), ""},
		"while it is set up":     {three().characters().wait(1).set("client1", sprite, "flip_h", true), ""},
		"watchers that are slow": {playing().set("client1", sprite, "flip_h", true).wait(long).set(everyone, sprite, "flip_h", true), ""},
		"its one player is slow": {
			newSession("host client1").characters().wait(long).set("host", sprite, "flip_h", true).wait(long).set(everyone, sprite, "flip_h", true), "",
		},
		"a dedicated server shows nothing": {newSession("server client1").characters().wait(long).set("client1", sprite, "flip_h", true), ""},
	}.run(t)
}

func TestLateJoiners(t *testing.T) {
	lacks := func(n record.Node, key string, had, has any) *session {
		return three().put(everyone, "Door", n).set(everyone, "Door", key, had).wait(long).joinLate().set("late", "Door", key, has)
	}
	judged{
		"an open door": {lacks(record.Node{}, "visible", false, true), "warning play-late-joiner late Main/Door visible"},
		"a switch":     {lacks(record.Node{}, "var open", true, false), "note play-late-joiner late Main/Door open"},
		"a sliding door": {
			lacks(record.Node{}, "visible", true, true).put(everyone+" late", "Door/Leaf", record.Node{Class: "StaticBody2D"}).
				set(everyone, "Door/Leaf", "position", xy(90, 0)).set("late", "Door/Leaf", "position", xy(0, 0)),
			"warning play-late-joiner late Main/Door/Leaf position",
		},
		"a backdrop": {
			lacks(record.Node{}, "visible", true, true).put(everyone+" late", "Door/Sky", record.Node{Class: "Parallax2D"}).
				set(everyone, "Door/Sky", "position", xy(90, 0)).set("late", "Door/Sky", "position", xy(0, 0)),
			"note play-late-joiner late Main/Door/Sky position",
		},
		"another room": {
			three().put(everyone, "Room0", record.Node{Class: "SubViewport"}).crate(everyone, "Room0/Crate").wait(long).joinLate().
				free("late", "Room0").put("late", "Room1", record.Node{Class: "SubViewport"}),
			"note play-late-joiner late Main/Room0",
		},
		"a counter":           {lacks(record.Node{}, "var shots", 7.0, 0.0), ""},
		"a menu":              {lacks(record.Node{Control: true}, "visible", false, true), ""},
		"a HUD":               {lacks(record.Node{Personal: true}, "value", 7.0, 0.0), ""},
		"catches up late":     {lacks(record.Node{}, "visible", false, true).wait(long).set("late", "Door", "visible", false), ""},
		"the others disagree": {lacks(record.Node{}, "visible", false, true).set("client1", "Door", "visible", true), ""},
	}.run(t)
}

func TestLeavers(t *testing.T) {
	roster := func(entry any) *session {
		return three().set("host", ".", "var players", values{"1": entry, id1: entry, id2: entry}).leave()
	}
	built := playing().crate(everyone, "Wall_"+id2+"_1").crate(everyone, "Tower").own(everyone, "Tower", "client2").own(everyone, "Tower/Sync", "client2")
	judged{
		"a character stays":     {playing().leave(), "warning play-leaver-stays host Main/ID"},
		"is freed":              {playing().leave().free(everyone, id2), ""},
		"fades slowly":          {playing().leave().wait(long).free(everyone, id2), ""},
		"is hidden in the end":  {playing().leave().wait(long).hide(everyone, id2), ""},
		"is taken over":         {playing().leave().own(everyone, id2, "host").own(everyone, id2+"/Sync", "host"), ""},
		"what it built stays":   {built.leave().free(everyone, id2), ""},
		"the host leaves":       {playing().enter(record.HostLeaves).drop("client1").wait(long).drop("host"), ""},
		"a roster keeps it":     {roster("Ann"), "warning play-leaver-stays host Main players"},
		"a roster drops it":     {roster("Ann").wait(long).set("host", ".", "var players", values{"1": "Ann", id1: "Ann"}), ""},
		"a roster marks it":     {roster("Ann").set("host", ".", "var players", values{"1": "Ann", id1: "Ann", id2: "away"}), "note play-leaver-stays host Main players"},
		"a score outlives it":   {roster(3.0), "note play-leaver-stays host Main players"},
		"and a table of scores": {roster(values{"kills": 3.0, "deaths": 1.0}), "note play-leaver-stays host Main players"},
	}.run(t)
}

func TestCameras(t *testing.T) {
	const stolen = "error play-foreign-control client1 Main/ID/Camera enabled"
	blind := three().characters()
	blind.those("client1")[0].Camera = ""
	respawned := func(s *session) *session {
		return s.free(everyone, "1").wait(1).characters().look(id2 + "/Camera")
	}
	judged{
		"another's":                       {three().characters().look(id2 + "/Camera"), stolen},
		"none":                            {blind, stolen},
		"taken as a character arrives":    {respawned(playing()), stolen},
		"the level's":                     {three().characters().look("Camera"), ""},
		"its own in the end":              {three().characters().look(id2 + "/Camera").wait(long).look(id1 + "/Camera"), ""},
		"a spectator":                     {playing().look(id2 + "/Camera"), ""},
		"a spectator as another respawns": {respawned(playing().look(id2 + "/Camera").wait(1)), ""},
		"a spectator from the start":      {three().characters().look(id2+"/Camera").hide(everyone, id1), ""},
	}.run(t)
}

func TestForeignInput(t *testing.T) {
	both := func(part string, n record.Node, peers string) *session {
		s := playing()
		for _, id := range []string{id1, id2} {
			s.put(everyone, id+part, n).set(everyone, id+part, "scale", 1.0)
		}
		return s.hold("client1", "duck", func() { s.set(peers, id1+part, "scale", 0.5).set(peers, id2+part, "scale", 0.5) })
	}
	walk := func(gap float64, steps ...[]any) *session {
		s := three().characters().set(everyone, id2, "position", xy(500, gap))
		for i, to := range steps {
			s.hold("client1", fmt.Sprint("walk", i), func() {
				s.set(everyone, id1, "position", to).set(everyone, id2, "position", xy(to[0].(float64), to[1].(float64)+gap))
			})
		}
		return s
	}
	judged{
		"turns another's arm":    {both("/Arm", record.Node{}, "client1"), "warning play-foreign-control client1 Main/ID/Arm scale"},
		"a spell that all see":   {both("/Arm", record.Node{}, everyone), ""},
		"shows all name tags":    {both("/Tag", record.Node{Control: true}, "client1"), ""},
		"moves another two ways": {walk(300, xy(550, 0), xy(550, 50)), "warning play-foreign-control client1 Main/ID position"},
		"moves another once":     {walk(300, xy(550, 0)), ""},
		"shoves another":         {walk(20, xy(550, 0), xy(550, 50)), ""},
	}.run(t)
}

func TestForgedRequests(t *testing.T) {
	forged := func(senders, victims string) *session {
		s := three().set("host", ".", "var names", values{id1: "Ann", id2: "Bob"})
		return s.forge(func() { s.set("host", ".", "var names", values{id1: senders, id2: victims}) })
	}
	hurt, ticking, gone := playing().set(everyone, id2, "var health", 9.0), playing().set(everyone, id1, "var age", 1.0).set(everyone, id2, "var age", 1.0), crated()
	judged{
		"obeyed":               {forged("Ann", "Ann"), "error play-forged-request host rename"},
		"on a character":       {hurt.forge(func() { hurt.set("host", id2, "var health", 0.0) }), "error play-forged-request host rename"},
		"refused":              {forged("Ann", "Bob"), ""},
		"done for the sender":  {forged("Cat", "Bob"), ""},
		"a clock ticks on all": {ticking.forge(func() { ticking.set("host", id1, "var age", 2.0).set("host", id2, "var age", 2.0) }), ""},
		"the victim has left":  {gone.set("host", ".", "var names", values{id2: "Bob"}).forge(func() { gone.drop("client2").set("host", ".", "var names", values{}) }), ""},
	}.run(t)
}

func TestOneCauseIsOneFault(t *testing.T) {
	s := three()
	for _, at := range []string{"A", "B", "C"} {
		s.crate(everyone, at).set("host", at+"/Sync", "sync .:health", 1.0)
	}
	s.wait(1).set(everyone, "A/Sync", "sync .:armour", 0.0).set("host", "A/Sync", "sync .:armour", 5.0).wait(long)
	expectFaults(t, s.moments, "warning play-state-differs client1 Main/A health")
	if fault := replay(s.moments).Faults()[0]; !strings.HasSuffix(fault.Message, "(and 2 more like it)") || len(fault.Notes) != 1 || !strings.HasPrefix(fault.Notes[0], "also, `armour`") {
		t.Errorf("got %q with %q", fault.Message, fault.Notes)
	}
}

func TestDoubtLastsUntilAFaultIsKnown(t *testing.T) {
	s := crated()
	doubts := func(moments int) bool { return replay(s.wait(moments).moments).InDoubt() }
	got := []bool{doubts(1)}
	s.crate("host", "A")
	got = append(got, doubts(1), doubts(long))
	s.crate("host", "B")
	if got = append(got, doubts(1)); fmt.Sprint(got) != "[false true false false]" {
		t.Errorf("in doubt when all agree, at a difference, once it has stood, and at another like it: %v", got)
	}
}

// entries counts all that a value holds in its maps and slices.
func entries(v reflect.Value, seen map[uintptr]bool) (count int) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() && !seen[v.Pointer()] {
			seen[v.Pointer()] = true
			count = entries(v.Elem(), seen)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			count += entries(v.Field(i), seen)
		}
	case reflect.Map, reflect.Slice:
		for _, element := range v.Seq2() {
			count += 1 + entries(element, seen)
		}
	default:
	}
	return count
}

func TestBulletsLeaveNothingBehind(t *testing.T) {
	const life, half = 10, 1000
	for name, c := range map[string]struct {
		scene, has, moves string
		faults            int
	}{
		"correct":      {scene: "res://crate.tscn"},
		"made by code": {},
		"never sent":   {scene: "res://crate.tscn", has: "host", moves: "host", faults: 1},
		"never moved":  {moves: "host", faults: 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := three().crate(everyone, "Crate")
			for i := range 2 * half {
				at := fmt.Sprint("Bullet", i)
				s.put(c.has, at, record.Node{Scene: c.scene, Values: values{"position": xy(0, 0)}}).free(everyone, fmt.Sprint("Bullet", i-life))
				if i > 0 {
					s.set(c.moves, fmt.Sprint("Bullet", i-1), "position", xy(100, 0))
				}
				s.wait(1).moments[i+1].Sights[0].Spawned = []string{full(at)}
			}
			size := func(j *Judge) int { return entries(reflect.ValueOf(j), map[uintptr]bool{}) }
			if early, late := size(replay(s.moments[:half])), size(replay(s.moments)); late > early {
				t.Errorf("the judge holds %d entries after %d moments, and %d after twice as many", early, half, late)
			}
			if faults := replay(s.own("host", "Crate/Sync", "client1").wait(long).moments).Faults(); len(faults) != c.faults+1 {
				t.Errorf("want %d faults of the bullets and a later one, got %+v", c.faults, faults)
			}
		})
	}
}
