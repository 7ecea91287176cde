package netops

import (
	"cmp"
	"slices"
	"strings"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
	"gdnetlint/tscn"
)

// configEdits returns the calls that may change a SceneReplicationConfig, in source order.
func (g *Game) configEdits() []*resolve.Call {
	calls := g.Calls("add_property", "remove_property", "property_set_replication_mode", "property_set_spawn", "property_set_sync", "property_set_watch")
	edits := lists.Filter(calls, func(call *resolve.Call) bool {
		return call.On().MayBe("SceneReplicationConfig") && !flow.IsTestOrEditorCode(call.Func)
	})
	slices.SortStableFunc(edits, func(a, b *resolve.Call) int {
		return cmp.Or(cmp.Compare(a.Func.Class.Script.Res, b.Func.Class.Script.Res), cmp.Compare(a.Syntax.Start, b.Syntax.Start))
	})
	return edits
}

// configHolder returns x for a call on x.replication_config, or nil.
func configHolder(call *resolve.Call) *resolve.Value {
	if source := flow.Source(call.Func, call.Receiver); flow.LastName(source.Syntax) == "replication_config" {
		return flow.OwnerOfName(source)
	}
	if getter := flow.CallIn(call.Func, call.Receiver); getter != nil && getter.Name == "get_replication_config" {
		return getter.On()
	}
	return nil
}

// mayEdit reports whether a call may change a config that the synchronizer already has.
func (s *Synchronizer) mayEdit(call *resolve.Call) bool {
	if holder := configHolder(call); holder != nil {
		return s.MayBe(holder)
	}
	return call.On().Partial
}

func (s *Synchronizer) edited() bool { return slices.ContainsFunc(s.game.configEdits(), s.mayEdit) }

func (s *Synchronizer) editedBy(method string) bool {
	return slices.ContainsFunc(s.game.Calls(method), s.mayEdit)
}

// builtConfigs returns a list for each config that code assigns, and one for what code adds to the current config.
func (s *Synchronizer) builtConfigs() []*Config {
	var configs []*Config
	edits, writes := s.game.configEdits(), s.Writes("replication_config")
	for _, write := range writes {
		if assigned := write.Assigned(); s.Is(write.On()) && len(assigned.Origins) == 1 {
			own := lists.Filter(edits, func(call *resolve.Call) bool { return configHolder(call) == nil && call.On().SharesOrigin(assigned) })
			config := s.build(own, assigned.Origins[0])
			config.Complete = config.Complete && len(writes) == 1 && !assigned.Partial && !s.edited() && !s.Hidden()
			configs = append(configs, config)
		}
	}
	added := lists.Filter(edits, func(call *resolve.Call) bool {
		holder := configHolder(call)
		return holder != nil && s.Is(holder)
	})
	if len(added) > 0 {
		config := s.build(added, resolve.Expr{})
		config.Complete = false
		configs = append(configs, config)
	}
	return configs
}

// build replays the calls that fill a config. made is the expression that makes it, if that is known.
func (s *Synchronizer) build(edits []*resolve.Call, made resolve.Expr) *Config {
	config := &Config{Complete: true}
	for _, call := range edits {
		path, known := call.Arg(0).Text()
		index := slices.IndexFunc(config.Properties, func(property *Replicated) bool { return property.Path == path })
		block := blockAround(call.Func, call.Syntax)
		certain := block == call.Func.Syntax.Body || made.Func == call.Func && block == blockAround(made.Func, made.Syntax)
		config.Complete = config.Complete && known && certain && call.Func == made.Func
		switch {
		case !known:
		case call.Name == "add_property" && index < 0:
			property := &Replicated{Path: path, At: call.Func.Locate(call.Args[0]), Mode: Always, Spawn: true, Built: true}
			if s.resolveBuilt(property); !certain && !property.lacksColon() {
				property.Gap = nil
			}
			config.Properties = append(config.Properties, property)
			config.Complete = config.Complete && len(call.Args) == 1
		case index < 0 || call.Name == "add_property":
			config.Complete = false
		case call.Name == "remove_property":
			config.Properties = slices.Delete(config.Properties, index, index+1)
		default:
			config.Complete = config.Properties[index].applyCall(s.game, call) && config.Complete
		}
	}
	return config
}

func blockAround(fn *resolve.Func, node parser.Node) *parser.Block {
	for _, outer := range fn.Enclosing(node) {
		if block, ok := outer.(*parser.Block); ok {
			return block
		}
	}
	return fn.Syntax.Body
}

// applyCall follows a property_set_ method, and reports whether its argument is known.
func (r *Replicated) applyCall(g *Game, call *resolve.Call) bool {
	if len(call.Args) != 2 {
		return false
	}
	key := strings.TrimPrefix(call.Name, "property_set_")
	if on, known := call.Arg(1).Const.(bool); known {
		value := tscn.Value{Kind: tscn.Bool, Text: "false"}
		if on {
			value.Text = "true"
		}
		r.apply(g, key, value)
		return true
	}
	mode, known := call.Arg(1).Int()
	if !known {
		names := []string{"REPLICATION_MODE_NEVER", "REPLICATION_MODE_ALWAYS", "REPLICATION_MODE_ON_CHANGE"}
		mode = int64(slices.Index(names, flow.LastName(flow.Source(call.Func, call.Args[1]).Syntax)))
	}
	if key != "replication_mode" || mode < 0 || mode > int64(OnChange) {
		return false
	}
	r.Mode, r.AlsoOnChange = Mode(mode), false
	return true
}

// resolveBuilt resolves an entry that code adds, from every node that the root can be.
func (s *Synchronizer) resolveBuilt(property *Replicated) {
	path, name, _ := strings.Cut(property.Path, ":")
	property.Name = name
	root := s.Root()
	switch {
	case property.lacksColon():
		property.Gap = &Gap{Kind: NoColon}
	case s.game.refusesSubProperty(property):
		property.Gap = &Gap{Kind: NoSubProperties, Name: name}
	case s.Node != nil && len(s.Writes("root_path")) > 0:
	case len(root.Nodes) > 0 && !root.Partial:
		for _, node := range root.Nodes {
			if s.paths().resolveFrom(node, property); property.Gap == nil {
				return
			}
		}
	case path == "" || path == ".":
		s.game.resolveProperty(root, root.String(), property)
	}
}
