package netmodel

import (
	"slices"
	"strconv"
	"strings"

	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/tscn"
)

// Mode says when a property is replicated after the spawn.
type Mode uint8

// The modes, with the engine's numbers.
const (
	Never Mode = iota
	Always
	OnChange
)

// Synchronizer is a MultiplayerSynchronizer.
type Synchronizer struct {
	Object
	properties cached[[]*Replicated]
	root       cached[*resolve.Value]
}

// Replicated is one entry of a synchronizer's configuration.
type Replicated struct {
	// Path is as the scene stores it: a node path, a colon, and a property.
	Path  string
	At    project.Location
	Mode  Mode
	Spawn bool
}

// Synchronizers returns the synchronizers in scenes, and those made in code.
func (g *Game) Synchronizers() []*Synchronizer {
	return g.syncs.get(func() []*Synchronizer {
		var syncs []*Synchronizer
		for _, object := range g.objects("MultiplayerSynchronizer") {
			syncs = append(syncs, &Synchronizer{Object: object})
		}
		return syncs
	})
}

// Properties returns what scenes make the synchronizer replicate, in any of its appearances.
func (s *Synchronizer) Properties() []*Replicated {
	return s.properties.get(func() []*Replicated {
		var properties []*Replicated
		for _, node := range s.Appearances() {
			for _, property := range ConfigOf(node) {
				if !slices.ContainsFunc(properties, func(known *Replicated) bool { return known.At == property.At }) {
					properties = append(properties, property)
				}
			}
		}
		return properties
	})
}

// ConfigOf reads the replication_config that scenes give one appearance of a synchronizer.
func ConfigOf(node *project.Node) []*Replicated {
	setting, ok := node.Property("replication_config")
	if !ok {
		return nil
	}
	file, config := setting.Scene.Resource(setting.Value)
	if config == nil {
		return nil
	}
	var properties []*Replicated
	for _, stored := range config.Props {
		number, key, _ := strings.Cut(strings.TrimPrefix(stored.Key, "properties/"), "/")
		switch index, err := strconv.Atoi(number); {
		case err != nil || index < 0:
		case key == "path" && index == len(properties):
			properties = append(properties, &Replicated{Path: stored.Value.Arg(), At: file.Locate(stored.Span), Mode: Always, Spawn: true})
		case index < len(properties):
			properties[index].apply(key, stored.Value)
		}
	}
	return properties
}

// apply follows the engine, in which the keys take effect in file order. sync and watch are from before Godot 4.2.
func (r *Replicated) apply(key string, value tscn.Value) {
	switch key {
	case "spawn":
		r.Spawn = value.IsTrue()
	case "replication_mode":
		if mode, ok := value.Int(); ok && mode >= 0 && mode <= int64(OnChange) {
			r.Mode = Mode(mode)
		}
	case "sync", "watch":
		mode := Always
		if key == "watch" {
			mode = OnChange
		}
		if value.IsTrue() {
			r.Mode = mode
		} else if r.Mode == mode {
			r.Mode = Never
		}
	}
}

// Throttled reports whether a scene or code gives the synchronizer an interval of that name.
func (s *Synchronizer) Throttled(interval string) bool {
	return len(s.Writes(interval)) > 0 || slices.ContainsFunc(s.Appearances(), func(node *project.Node) bool {
		setting, ok := node.Property(interval)
		if !ok {
			return false
		}
		seconds, _ := setting.Value.Float()
		return seconds > 0
	})
}

// Root returns the nodes that root_path names, which the replicated paths start from.
func (s *Synchronizer) Root() *resolve.Value {
	return s.root.get(func() *resolve.Value {
		if s.Node != nil || len(s.Writes("root_path")) > 0 {
			return s.Target("root_path", "..")
		}
		var parents []*resolve.Value
		for _, add := range s.game.Adds() {
			if s.Is(add.Child) {
				parents = append(parents, add.Parent())
			}
		}
		if len(parents) == 0 {
			return resolve.Unknown()
		}
		return resolve.Join(parents)
	})
}
