package netops

import (
	"slices"

	"gdnetlint/internal/lists"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// Entry is a scene's file name, or a property's path.
type Entry struct {
	Name string
	At   project.Location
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

// OnlyConfig returns the synchronizer's config if it is fully known and the same wherever it appears, or nil.
func (s *Synchronizer) OnlyConfig() *Config {
	configs := lists.Filter(s.Configs(), func(config *Config) bool { return len(config.Properties) > 0 })
	if len(configs) == 0 || slices.ContainsFunc(configs, func(config *Config) bool {
		return !config.Complete || config.Properties[0].At != configs[0].Properties[0].At
	}) {
		return nil
	}
	return configs[0]
}
