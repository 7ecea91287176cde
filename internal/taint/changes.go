package taint

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// ChangeKind says what sort of state a [Change] alters.
type ChangeKind uint8

// The kinds of [Change].
const (
	// ChangesOther is for any other member of a script.
	ChangesOther ChangeKind = iota
	ChangesHealth
	ChangesScore
	ChangesInventory
	ChangesPosition
	ChangesAuthority
	Spawns
	Frees
)

// Change is an alteration of lasting state. Locals and cosmetic effects are none.
type Change struct {
	Kind ChangeKind
	// Name is the property that changes, or the method that spawns, frees or moves.
	Name string
	Func *resolve.Func
	Site parser.Node
	// Write is nil when a call makes the change.
	Write *resolve.Write
}

// At returns the change's place.
func (c *Change) At() project.Location { return c.Func.Locate(c.Site) }

// Describe says what the change does, to follow a subject in a message.
func (c *Change) Describe() string {
	switch c.Kind {
	case Spawns:
		return "spawns a node"
	case Frees:
		return "frees a node"
	case ChangesAuthority:
		return "changes a node's authority"
	}
	if c.Write == nil && moves(c.Name) {
		return "moves a node"
	}
	return "changes `" + c.Name + "`"
}

// MaxChangeDepth bounds how many calls deep a change is looked for.
const MaxChangeDepth = 4

// maxChangeFuncs bounds how many functions it is looked for in.
const maxChangeFuncs = 200

// states holds the changes that functions make: by themselves, and with what they run.
type states struct {
	own, all lazy.Map[*resolve.Func, []*Change]
}

// Changes returns the changes that a function makes, by itself or through the functions and signals that it surely runs.
// The nearest come first.
func (g *Game) Changes(fn *resolve.Func) []*Change {
	return g.states.all.Get(fn, func() []*Change { return g.findChanges(fn) })
}

func (g *Game) findChanges(fn *resolve.Func) []*Change {
	var changes []*Change
	seen := map[*resolve.Func]bool{fn: true}
	for level, depth := []*resolve.Func{fn}, 0; len(level) > 0; depth++ {
		var next []*resolve.Func
		for _, current := range level {
			changes = append(changes, g.OwnChanges(current)...)
			if depth == MaxChangeDepth || len(seen) == maxChangeFuncs {
				continue
			}
			for _, call := range current.Calls {
				for _, callee := range g.Flow.Runs(call) {
					if !seen[callee] && len(seen) < maxChangeFuncs {
						seen[callee], next = true, append(next, callee)
					}
				}
			}
		}
		level = next
	}
	if len(seen) == maxChangeFuncs {
		fn.Class.NoteBound("functions run by one")
	}
	return changes
}

// OwnChanges returns the changes that stand in a function's own body, in source order.
func (g *Game) OwnChanges(fn *resolve.Func) []*Change {
	return g.states.own.Get(fn, func() []*Change { return findOwnChanges(fn) })
}

func findOwnChanges(fn *resolve.Func) (changes []*Change) {
	for _, write := range fn.Writes {
		if name, kind, lasting := lastingPlace(fn, write.Receiver, write.Name, write.Local, write.Key); lasting {
			changes = append(changes, &Change{kind, name, fn, write.Syntax, write})
		}
	}
	for _, call := range fn.Calls {
		if name, kind, lasting := changeByCall(call); lasting {
			changes = append(changes, &Change{kind, name, fn, call.Syntax, nil})
		}
	}
	slices.SortStableFunc(changes, func(a, b *Change) int { return a.Site.Range().Start - b.Site.Range().Start })
	return changes
}

func changeByCall(call *resolve.Call) (name string, kind ChangeKind, lasting bool) {
	fn := call.Func
	switch call.Name {
	case "set_multiplayer_authority":
		return call.Name, ChangesAuthority, true
	case "queue_free", "free":
		return call.Name, Frees, !cosmetic(fn, call.Receiver)
	case "add_child", "add_sibling":
		return call.Name, Spawns, len(call.Args) > 0 && !cosmetic(fn, call.Receiver) && !cosmetic(fn, call.Args[0])
	case "spawn":
		return call.Name, Spawns, call.Engine("MultiplayerSpawner")
	case "append", "append_array", "push_back", "push_front", "insert", "erase", "clear", "remove_at", "pop_back", "pop_front", "pop_at", "merge", "assign":
		if call.Receiver != nil && !call.On().IsObject() {
			return lastingTarget(fn, call.Receiver, nil)
		}
	}
	return call.Name, ChangesPosition, moves(call.Name) && !cosmetic(fn, call.Receiver)
}

func moves(method string) bool {
	switch method {
	case "move_and_slide", "move_and_collide", "translate", "global_translate", "apply_impulse", "apply_central_impulse":
		return true
	}
	return false
}

// lastingTarget is [lastingPlace] for an expression whose contents change.
func lastingTarget(fn *resolve.Func, target, key parser.Expr) (name string, kind ChangeKind, lasting bool) {
	switch target := target.(type) {
	case *parser.Ident:
		return lastingPlace(fn, nil, target.Name, fn.Local(target), key)
	case *parser.Selector:
		return lastingPlace(fn, target.X, target.Name.Name, nil, key)
	case *parser.Index:
		if key == nil {
			key = target.Index
		}
		return lastingTarget(fn, target.X, key)
	}
	return "", ChangesOther, false
}

// lastingPlace classifies receiver.property[key], where the receiver and the key may be nil.
func lastingPlace(fn *resolve.Func, receiver parser.Expr, property string, local *resolve.Var, key parser.Expr) (name string, kind ChangeKind, lasting bool) {
	if local != nil || property == "multiplayer_authority" || CosmeticName(property) {
		return "", ChangesOther, false
	}
	on := fn.Class.Self()
	if receiver != nil {
		on = fn.Eval(receiver)
	}
	kind, vital := VitalKind(property)
	if text, ok := key.(*parser.String); ok && !vital {
		if kind, vital = VitalKind(text.Value); vital {
			property = text.Value
		}
	}
	if receiver != nil && !on.IsObject() && (on.Name != "" || !vital) {
		// A part of a value, as in position.x or stats.level.
		name, outer, lasting := lastingTarget(fn, receiver, nil)
		if vital && outer == ChangesOther {
			return property, kind, lasting
		}
		return name, outer, lasting
	}
	if vital {
		return property, kind, kind != ChangesPosition || !cosmetic(fn, receiver)
	}
	return property, ChangesOther, on.Class.Var(property) != nil
}

// cosmetic reports whether a node, self if it is nil, is only there to be seen or heard.
func cosmetic(fn *resolve.Func, node parser.Expr) bool {
	if node == nil {
		return CosmeticValue(fn.Class.Self())
	}
	if path, ok := node.(*parser.GetNode); ok && CosmeticName(path.Path) || CosmeticName(netops.GivenName(fn, node)) {
		return true
	}
	if entry, ok := node.(*parser.Index); ok && CosmeticName(fn.Text(entry.Index)) {
		return true
	}
	if v := fn.Variable(node); v != nil && v.Loop != nil {
		// The children of a list or a panel are as cosmetic as it is.
		if call := flow.CallIn(v.Func, v.Loop.In); call != nil && call.Name == "get_children" && call.Receiver != nil {
			return CosmeticValue(call.On()) || CosmeticName(netops.GivenName(call.Func, call.Receiver))
		}
	}
	return CosmeticValue(fn.Eval(node))
}

func CosmeticValue(value *resolve.Value) bool {
	for _, class := range []string{
		"Control", "CanvasLayer", "Window", "Timer", "HTTPRequest", "AudioStreamPlayer", "AudioStreamPlayer2D", "AudioStreamPlayer3D", "AnimationMixer",
		"GPUParticles2D", "CPUParticles2D", "VisualInstance3D", "Sprite2D", "AnimatedSprite2D", "Line2D", "Light2D", "Camera2D", "Camera3D", "RayCast2D", "RayCast3D", "SpringArm3D",
	} {
		if value.Is(class) {
			return true
		}
	}
	return false
}

func CosmeticName(name string) bool {
	return netops.HasWord(name, func(word string) bool {
		switch word {
		case "label", "text", "sound", "sfx", "vfx", "fx", "audio", "music", "anim", "animation", "particle", "particles", "effect", "tween", "sprite",
			"color", "colour", "icon", "bar", "hud", "ui", "popup", "decal", "tracer", "trail", "flash", "shake", "indicator", "marker", "cursor",
			"camera", "spring", "timer":
			return true
		}
		return false
	})
}

// VitalKind reports whether a property's name says that it holds health, score, inventory or position.
func VitalKind(propertyName string) (ChangeKind, bool) {
	parts := netops.WordsOf(propertyName)
	if len(parts) == 0 || CosmeticName(propertyName) {
		return ChangesOther, false
	}
	last := parts[len(parts)-1]
	if len(parts) > 1 && slices.Contains([]string{"count", "amount", "value", "total", "left", "points"}, last) {
		if parts[len(parts)-2] == "hit" && last == "points" {
			return ChangesHealth, true
		}
		parts = parts[:len(parts)-1]
		last = parts[len(parts)-1]
	}
	switch last {
	case "health", "hp", "hitpoints", "lives", "life", "armor", "armour", "shield":
		return ChangesHealth, true
	case "score", "scores", "kills", "deaths", "xp", "experience", "wins":
		return ChangesScore, true
	case "inventory", "inventories", "items", "ammo", "coins", "gold", "money", "cash", "currency", "credits", "gems":
		return ChangesInventory, true
	case "points":
		return ChangesScore, len(parts) == 1
	case "position", "pos", "transform", "velocity":
		// A place that is aimed at or remembered is not where the node is.
		if len(parts) == 1 || len(parts) == 2 && slices.Contains([]string{"global", "linear", "sync", "synced", "net", "network", "networked", "player"}, parts[0]) {
			return ChangesPosition, true
		}
	}
	return ChangesOther, false
}
