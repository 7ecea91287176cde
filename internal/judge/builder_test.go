package judge

import (
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"gdnetlint/internal/record"
)

const (
	id1, id2 = "1111111", "2222222"
	// everyone stands for all peers in a list of their names.
	everyone = ""
	// long is more moments than any patience lasts.
	long = 20
)

var peerIDs = map[string]int64{"host": serverID, "server": serverID, "client1": 1111111, "client2": 2222222, "late": 3333333}

type values = map[string]any

func xy(x, y float64) []any { return []any{x, y} }

// session builds moments from whole trees. Its paths start below /root/Main, and its lists of peers are names with spaces between.
type session struct {
	step    string
	forged  *record.Forgery
	peers   []*tree
	moments []record.Moment
}

type tree struct {
	record.Sight
	nodes, told map[string]record.Node
}

func full(at string) string { return path.Join("/root/Main", at) }

// newSession has each peer in a main scene with a spawner.
func newSession(peers string) *session {
	s := &session{step: record.Join}
	for name := range strings.FieldsSeq(peers) {
		s.peers = append(s.peers, &tree{Sight: record.Sight{Peer: name, ID: peerIDs[name], Dedicated: name == "server"}, nodes: map[string]record.Node{}})
	}
	s.put(everyone, ".", record.Node{Scene: "res://main.tscn", Script: "res://main.gd", RPCs: true})
	s.put(everyone, "Spawner", record.Node{SpawnsUnder: full("."), Spawns: []string{"res://player.tscn", "res://crate.tscn"}})
	return s.wait(1).enter(record.Play)
}

func (s *session) those(peers string) []*tree {
	return slices.DeleteFunc(slices.Clone(s.peers), func(p *tree) bool { return peers != everyone && !slices.Contains(strings.Fields(peers), p.Peer) })
}

func (s *session) enter(step string) *session {
	s.step = step
	return s
}

func (s *session) put(peers, at string, n record.Node) *session {
	n.Authority = max(n.Authority, serverID)
	for _, p := range s.those(peers) {
		p.nodes[full(at)] = n
	}
	return s
}

func (s *session) edit(peers, at string, change func(*record.Node)) *session {
	for _, p := range s.those(peers) {
		n := p.nodes[full(at)]
		n.Values = maps.Collect(maps.All(n.Values))
		change(&n)
		p.nodes[full(at)] = n
	}
	return s
}

func (s *session) set(peers, at, key string, value any) *session {
	return s.edit(peers, at, func(n *record.Node) { n.Values[key] = value })
}

func (s *session) hide(peers, at string) *session {
	return s.edit(peers, at, func(n *record.Node) { n.Hidden = true })
}

func (s *session) own(peers, at, owner string) *session {
	return s.edit(peers, at, func(n *record.Node) { n.Authority = peerIDs[owner] })
}

func (s *session) free(peers, at string) *session {
	for _, p := range s.those(peers) {
		maps.DeleteFunc(p.nodes, func(other string, _ record.Node) bool { return below(other, full(at)) })
	}
	return s
}

// crate spawns a thing of the server's, with a synchronizer.
func (s *session) crate(peers, at string) *session {
	s.put(peers, at, record.Node{Scene: "res://crate.tscn", Values: values{"position": xy(0, 0), "modulate": "white"}})
	return s.put(peers, at+"/Sync", record.Node{Syncs: full(at), Values: values{"sync .:health": 100.0}})
}

// characters gives each player one, far from the others, and has it look through its camera.
func (s *session) characters() *session {
	for i, p := range s.peers {
		if p.Dedicated {
			continue
		}
		at := map[string]string{"host": "1", "client1": id1, "client2": id2}[p.Peer]
		s.put(everyone, at, record.Node{Class: "CharacterBody2D", Scene: "res://player.tscn", Authority: p.ID, Values: values{"position": xy(500*float64(i), 0)}})
		s.put(everyone, at+"/Sync", record.Node{Syncs: full(at), Authority: p.ID})
		s.put(everyone, at+"/Sprite", record.Node{Authority: p.ID, Values: values{"flip_h": false, "rotation": 0.0}})
		s.put(everyone, at+"/Camera", record.Node{Class: "Camera2D", Personal: true, Authority: p.ID})
		p.Camera = full(at + "/Camera")
	}
	return s
}

// look gives client1 a camera.
func (s *session) look(camera string) *session {
	s.those("client1")[0].Camera = full(camera)
	return s
}

// hold presses an input for two moments, in which it has an effect.
func (s *session) hold(peer, input string, effect func()) *session {
	p := s.wait(2).those(peer)[0]
	p.Holding = input
	effect()
	s.wait(2)
	p.Holding = ""
	return s
}

// joinLate adds a peer with a copy of the server's tree.
func (s *session) joinLate() *session {
	s.peers = append(s.peers, &tree{Sight: record.Sight{Peer: "late", ID: peerIDs["late"], Late: true}, nodes: maps.Clone(s.peers[0].nodes)})
	return s.enter(record.LateJoin)
}

func (s *session) drop(peer string) *session {
	s.peers = slices.DeleteFunc(s.peers, func(p *tree) bool { return p.Peer == peer })
	return s
}

// leave has client2 go.
func (s *session) leave() *session { return s.wait(1).enter(record.Leave).drop("client2") }

// forge has client1 send a request in the name of client2.
func (s *session) forge(effect func()) *session {
	request := record.Forgery{Script: "res://main.gd", Method: "rename", Sender: "client1", Victim: "client2"}
	s.forged = new(request)
	s.enter(record.Forge).wait(3)
	request.Sent, s.forged = true, &request
	effect()
	s.wait(1).forged = nil
	return s
}

// wait takes moments 200 ms apart.
func (s *session) wait(moments int) *session {
	for range moments {
		moment := record.Moment{Step: s.step, Millis: 200 * int64(len(s.moments)), Forged: s.forged}
		for _, p := range s.peers {
			moment.Sights = append(moment.Sights, p.sight(s.peers))
		}
		s.moments = append(s.moments, moment)
	}
	return s
}

func (p *tree) sight(peers []*tree) record.Sight {
	sight := p.Sight
	sight.Changed = map[string]*record.Node{}
	for _, other := range peers {
		if other != p {
			sight.Sees = append(sight.Sees, other.ID)
		}
	}
	for at, n := range p.nodes {
		if !reflect.DeepEqual(n, p.told[at]) {
			sight.Changed[at] = &n
		}
	}
	for at := range p.told {
		if _, has := p.nodes[at]; !has {
			sight.Gone = append(sight.Gone, at)
		}
	}
	p.told = maps.Clone(p.nodes)
	return sight
}
