package netmap

import (
	"slices"

	"gdnetlint/internal/engine"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
)

// feed is what one synchronizer sends in one mode.
type feed struct {
	name, owner string
	onChange    bool
	interval    float64
	// bytes is the size of the values and of the synchronizer's header.
	bytes int
	// filtered is set when not every peer need get it.
	filtered bool
}

func (b *builder) addSynchronizers(g *model.Game, u *unit) {
	for _, sync := range u.syncs {
		entry := Synchronizer{Named: Named{"MultiplayerSynchronizer", b.place(sync.At())}, Authority: b.authority(g, sync.node), Properties: []Property{}}
		if sync.node != nil {
			entry.Name = u.pathOf(sync.node)
		}
		var properties []*netops.Replicated
		complete := false
		for _, config := range sync.Configs() {
			if config.Node == sync.node {
				properties, complete = config.Properties, config.Complete
			}
		}
		if !complete {
			u.leftOut = append(u.leftOut, "what code may change in the list of "+entry.Name)
		}
		// The list keeps its order, which is the one on the wire.
		for _, property := range properties {
			described := Property{
				Named: Named{property.Path, b.place(property.At)}, Type: typeOf(property), Spawn: property.Spawn, Interval: sync.interval(property.Mode),
				Mode: [...]string{netops.Never: "never", netops.Always: "always", netops.OnChange: "on change"}[property.Mode],
			}
			if bytes, exact := sizeOf(g, property); exact {
				described.Bytes = &bytes
			}
			entry.Properties = append(entry.Properties, described)
		}
		u.addFeed(g, sync, entry, properties, netops.Always)
		u.addFeed(g, sync, entry, properties, netops.OnChange)
		u.Synchronizers = append(u.Synchronizers, entry)
	}
	slices.SortStableFunc(u.Synchronizers, func(a, b Synchronizer) int { return compareNamed(a.Named, b.Named) })
}

func (u *unit) addFeed(g *model.Game, sync placedSync, entry Synchronizer, properties []*netops.Replicated, mode netops.Mode) {
	f := feed{name: entry.Name, owner: entry.Authority.Owner, onChange: mode == netops.OnChange, bytes: alwaysHeader, filtered: sync.filtered()}
	if f.onChange {
		f.bytes = changeHeader
	}
	sends := false
	for _, property := range properties {
		if !property.HasMode(mode) {
			continue
		}
		if property.Gap != nil {
			u.leftOut = append(u.leftOut, entry.Name+", whose "+property.Path+" names nothing")
			return
		}
		bytes, exact := sizeOf(g, property)
		if !exact {
			u.leftOut = append(u.leftOut, "the size of "+property.Path+" above its smallest")
		}
		f.bytes, sends = f.bytes+bytes, true
	}
	switch interval := sync.interval(mode); {
	case !sends:
	case interval == nil:
		u.leftOut = append(u.leftOut, entry.Name+", whose interval is unknown")
	default:
		f.interval = *interval
		u.feeds = append(u.feeds, f)
	}
}

func typeOf(property *netops.Replicated) string {
	if property.Type.Name == "" {
		return Unknown
	}
	return property.Type.String()
}

// sizeOf returns the fewest bytes that a property takes, and whether it always takes so many.
func sizeOf(g *model.Game, property *netops.Replicated) (bytes int, exact bool) {
	bytes, _ = property.LeastSize(g.CallGraph)
	size := engine.WireSizeOf(property.Type.Name)
	// An axis of a vector is a 32-bit float, which takes the short form.
	axis := property.Type.Name == "float" && slices.Contains([]string{":x", ":y", ":z"}, property.Path[max(0, len(property.Path)-2):])
	return bytes, axis || size.Sizing == engine.SizeBounded && size.Least == size.Most
}

// interval is nil if code may set it to anything but one constant.
func (s placedSync) interval(mode netops.Mode) *float64 {
	if mode == netops.Never {
		return new(0.0)
	}
	name := "replication_interval"
	if mode == netops.OnChange {
		name = "delta_interval"
	}
	if writes := s.Writes(name); len(writes) > 0 {
		if seconds, known := writes[0].Assigned().Number(); known && len(writes) == 1 && s.Is(writes[0].On()) && isInterval(seconds) {
			return &seconds
		}
		return nil
	}
	if s.node != nil {
		if setting, stored := s.node.Property(name); stored {
			if seconds, ok := setting.Value.Float(); ok && isInterval(seconds) {
				return &seconds
			}
			return nil
		}
	}
	return new(0.0)
}

// isInterval rules out the negative, infinite and NaN values that a file can hold.
func isInterval(seconds float64) bool { return seconds >= 0 && seconds < 1e9 }

func (s placedSync) filtered() bool {
	if s.node != nil {
		if setting, stored := s.node.Property("public_visibility"); stored && !setting.Value.IsTrue() {
			return true
		}
	}
	return len(s.Writes("public_visibility"))+len(s.Calls("set_visibility_public"))+len(s.Calls("add_visibility_filter")) > 0
}
