package netmodel

import (
	"maps"
	"path"
	"slices"
	"strings"

	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// Listing is a list whose entries travel as their index: a spawner's scenes, or a synchronizer's properties of one mode.
type Listing struct {
	*Object
	// Of says what is listed, such as "scenes".
	Of      string
	Entries []Entry
}

// Entry is a scene's file name, or a property's path.
type Entry struct {
	Name string
	At   project.Location
}

// Disorder is an index at which the server lists one thing, which a client lists at another.
type Disorder struct {
	Server, Client Listing
	Index          int
}

// Disorders returns where this game, as a client, lists things in another order than its server.
func (g *Game) Disorders() []Disorder {
	var disorders []Disorder
	if len(g.Spawners())+len(g.Synchronizers()) == 0 {
		return nil
	}
	for _, link := range g.Links {
		if link.Client.Game != g {
			continue
		}
		servers, clients := link.Server.listings(), link.Client.listings()
		for _, key := range slices.Sorted(maps.Keys(servers)) {
			// With several candidates at a path, which of them meet is not known.
			if len(servers[key]) != 1 || len(clients[key]) != 1 {
				continue
			}
			server, client := servers[key][0], clients[key][0]
			index := displaced(server.Entries, client.Entries)
			if index >= 0 && !slices.ContainsFunc(disorders, func(known Disorder) bool { return known.Client.Object == client.Object }) {
				disorders = append(disorders, Disorder{server, client, index})
			}
		}
	}
	return disorders
}

// displaced returns the first index whose entry one side has at another index, or -1.
// Entries that differ only in name may be each other's counterparts.
func displaced(server, client []Entry) int {
	has := func(entries []Entry, wanted Entry) bool {
		return slices.ContainsFunc(entries, func(entry Entry) bool { return entry.Name == wanted.Name })
	}
	for i := range min(len(server), len(client)) {
		if server[i].Name != client[i].Name && (has(client, server[i]) || has(server, client[i])) {
			return i
		}
	}
	return -1
}

// listings returns the network's lists by their path on the wire and their kind.
func (n *Network) listings() map[string][]Listing {
	g := n.Game
	var all []Listing
	for _, spawner := range g.Spawners() {
		all = append(all, Listing{&spawner.Object, "scenes", spawner.sceneEntries()})
	}
	for _, sync := range g.Synchronizers() {
		all = append(all, sync.listings()...)
	}
	found := map[string][]Listing{}
	for _, listing := range all {
		for _, place := range g.placesOf(listing.Value) {
			key := strings.TrimPrefix(place.Path, n.Root) + ":" + listing.Of
			listed := slices.ContainsFunc(found[key], func(known Listing) bool { return known.Object == listing.Object })
			if !listed && networkAt(place.Path, g.Networks()) == n {
				found[key] = append(found[key], listing)
			}
		}
	}
	return found
}

// sceneEntries names the scenes by file name alone, since two projects keep them in different folders.
func (s *Spawner) sceneEntries() []Entry {
	entries, _ := s.SceneList()
	for i := range entries {
		entries[i].Name = path.Base(entries[i].Name)
	}
	return entries
}

// SceneList returns the res:// paths of the auto spawn list, if it is known and the same in every appearance.
func (s *Spawner) SceneList() (entries []Entry, known bool) {
	if s.Hidden() || len(s.Calls("clear_spawnable_scenes")) > 0 {
		return nil, false
	}
	var first project.Setting
	for i, node := range s.Appearances() {
		if setting, _ := node.Property("_spawnable_scenes"); i == 0 {
			first = setting
		} else if setting != first {
			return nil, false
		}
	}
	if first.Property != nil {
		for _, reference := range first.Value.Strings() {
			entries = append(entries, Entry{s.game.Resolve(reference, first.Scene.Res), first.At()})
		}
	}
	calls := s.Calls("add_spawnable_scene")
	for _, call := range calls {
		reference, known := call.Arg(0).Text()
		if !known || !s.plainlyCalled(call, calls[0].Func) {
			return nil, false
		}
		entries = append(entries, Entry{s.game.Resolve(reference, call.Func.Class.Script.Res), call.At()})
	}
	if slices.ContainsFunc(entries, func(entry Entry) bool { return entry.Name == "" }) {
		return nil, false // An unknown uid.
	}
	return entries, true
}

func (s *Spawner) plainlyCalled(call *resolve.Call, in *resolve.Func) bool {
	return s.Is(call.On()) && call.Func == in && !call.Deferred && blockAround(in, call.Syntax) == in.Syntax.Body
}

// listings returns the three lists that a synchronizer sends. They are empty unless it has one known config.
func (s *Synchronizer) listings() []Listing {
	listings := []Listing{{&s.Object, "Always properties", nil}, {&s.Object, "On Change properties", nil}, {&s.Object, "spawn properties", nil}}
	config := s.OnlyConfig()
	if config == nil {
		return listings
	}
	for _, property := range config.Properties {
		entry := Entry{strings.TrimPrefix(strings.TrimPrefix(property.Path, ".:"), ":"), property.At}
		for i, sent := range []bool{property.Mode == Always, property.HasMode(OnChange), property.Spawn && s.Spawned()} {
			if sent {
				listings[i].Entries = append(listings[i].Entries, entry)
			}
		}
	}
	return listings
}

// OnlyConfig returns the synchronizer's config if it is fully known and the same wherever it appears, or nil.
func (s *Synchronizer) OnlyConfig() *Config {
	configs := filter(s.Configs(), func(config *Config) bool { return len(config.Properties) > 0 })
	if len(configs) == 0 || slices.ContainsFunc(configs, func(config *Config) bool {
		return !config.Complete || config.Properties[0].At != configs[0].Properties[0].At
	}) {
		return nil
	}
	return configs[0]
}
