package netmap

import (
	"math"
	"slices"
	"strings"

	"gdnetlint/internal/engine"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
)

// sending is what a unit's synchronizers send.
type sending struct {
	// feeds is what can be counted with no assumption, and uncounted names the rest.
	feeds     []feed
	uncounted []string
	// ends holds every feed at each end of the range, and assumed the names that each assumption concerns.
	ends    [high + 1][]feed
	assumed [assumptionCount][]string
	// hasSpawner is set for the like of a level.
	hasSpawner bool
}

// feed is what one synchronizer sends in one mode.
type feed struct {
	name, owner string
	onChange    bool
	interval    float64
	// mostChanges is how often a second the values change, or 0 for on every frame.
	mostChanges float64
	// bytes is the size of the values and of the synchronizer's header.
	bytes int
	// filtered is set when not every peer need get it.
	filtered bool
}

// listed is a synchronizer with its list of properties.
type listed struct {
	placedSync
	entry      Synchronizer
	properties []*netops.Replicated
	// complete is set if no code changes the list, and stops if it may send nothing while its unit exists, though it is visible.
	complete, stops bool
}

func (b *builder) addSynchronizers(g *model.Game, u *unit) {
	u.hasSpawner = u.root != nil && slices.ContainsFunc(g.Ops.Spawners(), func(spawner *netops.Spawner) bool {
		return spawner.Node != nil && spawner.Node.Scene == u.root.Scene
	})
	spawnHidden := u.spawnHidden()
	for _, sync := range u.syncs {
		l := listed{placedSync: sync, entry: Synchronizer{
			Named: Named{"MultiplayerSynchronizer", b.place(sync.At())}, Authority: b.authority(g, sync.node), Properties: []Property{},
			MayBeHidden: spawnHidden || sync.filtered(),
		}}
		if sync.node != nil {
			l.entry.Name = u.pathOf(sync.node)
		}
		l.stops = sync.mayStop(g, u.root)
		for _, config := range sync.Configs() {
			switch {
			case config.Node == sync.node:
				l.properties, l.complete = config.Properties, config.Complete
			case config.Node == nil && len(l.properties) == 0:
				// Code fills the empty list, and may not have run yet.
				l.properties, l.stops = config.Properties, true
			}
		}
		if !l.complete {
			u.leftOut = append(u.leftOut, "what code may change in the list of "+l.entry.Name)
		}
		// The list keeps its order, which is the one on the wire.
		for _, property := range l.properties {
			l.entry.Properties = append(l.entry.Properties, b.property(g, sync, property))
		}
		u.addFeed(g, l, netops.Always)
		u.addFeed(g, l, netops.OnChange)
		u.Synchronizers = append(u.Synchronizers, l.entry)
	}
	slices.SortStableFunc(u.Synchronizers, func(a, b Synchronizer) int { return compareNamed(a.Named, b.Named) })
}

func (b *builder) property(g *model.Game, sync placedSync, property *netops.Replicated) Property {
	described := Property{
		Named: Named{property.Path, b.place(property.At)}, Type: typeOf(property), Spawn: property.Spawn, Interval: sync.interval(property.Mode),
		Mode: [...]string{netops.Never: "never", netops.Always: "always", netops.OnChange: "on change"}[property.Mode],
	}
	least, most := sizeOf(g, property)
	if described.LeastBytes = least; most > 0 {
		described.MostBytes = &most
	}
	if least == most {
		described.Bytes = &least
	}
	return described
}

func (u *unit) addFeed(g *model.Game, l listed, mode netops.Mode) {
	least, most := 0, 0
	for i, property := range l.properties {
		if !property.HasMode(mode) {
			continue
		}
		if property.Gap != nil {
			u.leftOut = append(u.leftOut, l.entry.Name+", whose "+property.Path+" names nothing")
			return
		}
		size := l.entry.Properties[i]
		if size.Bytes == nil {
			u.uncounted = append(u.uncounted, "the size of "+property.Path+" above its smallest")
		}
		if least += size.LeastBytes; size.MostBytes == nil {
			most += size.LeastBytes + assumedGrowth
			u.assume(unboundedSize, property.Path)
		} else if most += *size.MostBytes; size.Bytes == nil {
			u.assume(boundedSize, "")
		}
	}
	if least == 0 {
		return
	}
	f := feed{name: l.entry.Name, owner: l.entry.Authority.Owner, onChange: mode == netops.OnChange, bytes: alwaysHeader}
	limit := mostAlwaysState
	if f.onChange {
		f.bytes, limit = changeHeader, mostChangeState
	}
	l.stops = l.stops || least > limit
	u.addEnds(g, l, f, mode, least, max(least, min(most, limit)))
	switch interval := l.interval(mode); {
	case interval == nil:
		u.uncounted = append(u.uncounted, f.name+", whose interval is unknown")
	case l.stops:
		u.uncounted = append(u.uncounted, f.name+", which may stop sending")
	default:
		if _, f.interval = l.intervals(mode); f.interval > *interval {
			u.uncounted = append(u.uncounted, "what "+f.name+" sends once code shortens its interval")
		}
		f.bytes, f.filtered = f.bytes+least, l.entry.MayBeHidden
		u.feeds = append(u.feeds, f)
	}
}

// addEnds adds a feed to the range, with the least and the most bytes that its values take.
func (u *unit) addEnds(g *model.Game, l listed, f feed, mode netops.Mode, least, most int) {
	slow, fast := f, f
	if fast.interval, slow.interval = l.intervals(mode); fast.interval != slow.interval {
		u.assume(intervalInCode, f.name)
	}
	if f.onChange {
		slow.mostChanges = physicsTicks(g)
		u.assume(changing, "")
	}
	slow.bytes, fast.bytes = f.bytes+least, f.bytes+most
	u.ends[high] = append(u.ends[high], fast)
	switch {
	case l.entry.MayBeHidden:
		u.assume(hidden, f.name)
	case l.stops || !l.complete:
		u.assume(stopping, f.name)
	case !math.IsInf(slow.interval, 1):
		u.ends[low] = append(u.ends[low], slow)
	}
}

func typeOf(property *netops.Replicated) string {
	if property.Type.Name != "" {
		return property.Type.String()
	}
	if types := property.HeldTypes(); len(types) > 0 {
		return strings.Join(types, " or ")
	}
	return Unknown
}

// sizeOf returns the fewest and the most bytes that a property takes. most is 0 if nothing limits it.
func sizeOf(g *model.Game, property *netops.Replicated) (least, most int) {
	types := property.HeldTypes()
	if len(types) == 0 {
		types = []string{""}
	}
	// An axis of a vector is a 32-bit float, which takes the short form.
	axis := slices.Contains([]string{":x", ":y", ":z"}, property.Name[max(0, len(property.Name)-2):])
	least, bounded := math.MaxInt, true
	for _, typ := range types {
		size := engine.WireSizeOf(typ)
		switch {
		case size.Sizing == engine.SizeUnknown:
			size.Least = engine.WireSizeOf("bool").Least // No value is smaller.
		case typ == "float" && axis:
			size.Most = size.Least
		case size.Sizing == engine.SizeVaries && typ == property.Type.Name:
			size.Least, _ = property.LeastSize(g.CallGraph)
		}
		least, most, bounded = min(least, size.Least), max(most, size.Most), bounded && size.Sizing == engine.SizeBounded
	}
	if !bounded {
		return least, 0
	}
	return least, most
}
