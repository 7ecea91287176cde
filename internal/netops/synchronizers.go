package netops

import (
	"slices"
	"strconv"
	"strings"

	"gdnetlint/internal/lazy"
	"gdnetlint/internal/lists"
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
	properties lazy.Value[[]*Replicated]
	configs    lazy.Value[[]*Config]
	root       lazy.Value[*resolve.Value]
}

// Replicated is one entry of a synchronizer's configuration.
type Replicated struct {
	// Path is as the scene stores it: a node path, a colon, and a property.
	Path  string
	At    project.Location
	Mode  Mode
	Spawn bool
	// AlsoOnChange is set for an Always entry that is watched too, as only Godot 4.1 allows.
	AlsoOnChange bool
	// Built is set for an entry that code adds.
	Built bool
	// Drops counts the later entries that Godot discards because this one has no colon.
	Drops int

	// Node has the property. It is nil if it is not known.
	Node *project.Node
	// Name is the property with its sub-properties, such as "position:x".
	Name string
	// Type is the zero Type if it is not known.
	Type resolve.Type
	// Var is the script's variable that Name starts with, or nil.
	Var *resolve.Var
	// Gap is set when the path certainly names nothing.
	Gap *Gap

	// elsewhere is set when the path leaves its scene, so that only the scenes around it can tell.
	elsewhere bool
}

// Config is the list of properties that a synchronizer has in one appearance, or that code builds for it.
type Config struct {
	// Node is the appearance. It is nil for a list that code builds.
	Node       *project.Node
	Properties []*Replicated
	// Complete is set when no other code can change the list or its modes.
	Complete bool
}

// HasMode reports whether the property is in the list of a mode.
func (r *Replicated) HasMode(mode Mode) bool {
	return r.Mode == mode || mode == OnChange && r.AlsoOnChange
}

// InMode returns the properties that have a mode, in order.
func (c *Config) InMode(mode Mode) []*Replicated {
	return lists.Filter(c.Properties, func(property *Replicated) bool { return property.HasMode(mode) })
}

// Synchronizers returns the synchronizers in scenes, and those made in code.
func (g *Game) Synchronizers() []*Synchronizer {
	return g.syncs.Get(func() []*Synchronizer {
		var syncs []*Synchronizer
		for _, object := range g.objects("MultiplayerSynchronizer") {
			syncs = append(syncs, &Synchronizer{Object: object})
		}
		return syncs
	})
}

// Configs returns the synchronizer's lists of properties, resolved: those of its appearances, then those from code.
func (s *Synchronizer) Configs() []*Config {
	return s.configs.Get(func() []*Config {
		var configs []*Config
		untouched := len(s.Writes("replication_config")) == 0 && !s.edited() && !s.Hidden()
		for _, node := range s.Appearances() {
			config := &Config{Node: node, Properties: s.game.ConfigOf(node), Complete: untouched}
			for _, property := range config.Properties {
				s.resolveIn(node, property)
			}
			configs = append(configs, config)
		}
		return append(configs, s.builtConfigs()...)
	})
}

// Properties returns what the synchronizer replicates, in any of its appearances.
// An entry keeps its Gap only if no appearance closes it, since a base scene can leave that to its heirs.
func (s *Synchronizer) Properties() []*Replicated {
	return s.properties.Get(func() []*Replicated { return mergeEntries(s.Configs()) })
}

func mergeEntries(configs []*Config) []*Replicated {
	var properties []*Replicated
	byPlace := map[project.Location]*Replicated{}
	for _, config := range configs {
		for _, property := range config.Properties {
			switch known := byPlace[property.At]; {
			case known == nil:
				merged := *property
				byPlace[property.At], properties = &merged, append(properties, &merged)
			case property.elsewhere:
			case known.elsewhere || property.Gap == nil && known.Type.Name == "":
				*known = *property
			}
		}
	}
	return properties
}

// Spawned reports whether the synchronizer is rooted at a scene that a spawner lists, so that a spawn needs its state.
func (s *Synchronizer) Spawned() bool {
	return slices.ContainsFunc(s.Appearances(), func(node *project.Node) bool {
		root := node.Find(RootPathOf(node))
		return root != nil && root.Parent == nil && slices.ContainsFunc(s.game.Spawners(), func(spawner *Spawner) bool {
			return slices.Contains(spawner.Listed().Scenes, root.Scene)
		})
	})
}

// ConfigOf reads the replication_config that scenes give one appearance of a synchronizer.
func (g *Game) ConfigOf(node *project.Node) []*Replicated {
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
		case len(properties) > 0 && properties[len(properties)-1].lacksColon():
			if key == "path" {
				properties[len(properties)-1].Drops++
			}
		case key == "path" && index == len(properties):
			properties = append(properties, &Replicated{Path: stored.Value.Arg(), At: file.Locate(stored.Span), Mode: Always, Spawn: true})
		case index < len(properties):
			properties[index].apply(g, key, stored.Value)
		}
	}
	return properties
}

// apply follows the engine, in which the keys take effect in file order. sync and watch are from before Godot 4.2.
func (r *Replicated) apply(g *Game, key string, value tscn.Value) {
	switch key {
	case "spawn":
		r.Spawn = value.IsTrue()
	case "replication_mode":
		if mode, ok := value.Int(); ok && mode >= 0 && mode <= int64(OnChange) {
			r.Mode, r.AlsoOnChange = Mode(mode), false
		}
	case "sync", "watch":
		mode := Always
		if key == "watch" {
			mode = OnChange
		}
		switch {
		case g.Predates(ReplicationModes):
			r.switchList(mode, value.IsTrue())
		case value.IsTrue():
			r.Mode = mode
		case r.Mode == mode:
			r.Mode = Never
		}
	}
}

// switchList puts the property in one mode's list or takes it out, and leaves the other list alone.
func (r *Replicated) switchList(mode Mode, on bool) {
	always, onChange := on, r.HasMode(OnChange)
	if mode == OnChange {
		always, onChange = r.HasMode(Always), on
	}
	r.Mode, r.AlsoOnChange = Never, always && onChange
	if always {
		r.Mode = Always
	} else if onChange {
		r.Mode = OnChange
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
	return s.root.Get(func() *resolve.Value {
		if s.Node != nil {
			return s.Target("root_path", "..")
		}
		var parents []*resolve.Value
		for _, add := range s.game.Adds() {
			if s.Is(add.Child) {
				parents = append(parents, add.Parent())
			}
		}
		parent, writes := resolve.Join(parents), s.Writes("root_path")
		if len(writes) == 0 {
			return parent
		}
		if path, known := writes[0].Assigned().Text(); known && len(writes) == 1 && s.Is(writes[0].On()) {
			if path == ".." {
				return parent
			}
			if rest, above := strings.CutPrefix(path, "../"); above {
				return s.game.NodeAt(parent, rest)
			}
		}
		return s.Target("root_path", "..")
	})
}
