package taint

import (
	"slices"
	"sort"

	"gdnetlint/internal/api"
	"gdnetlint/internal/engine"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// ChangeKind says what sort of state a [Change] alters.
type ChangeKind uint8

// The kinds of [Change].
const (
	// ChangesOther is for a member of a script. The next three are too, where its name suggests what it holds.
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
	// Member is the script's variable that changes, or whose contents do; nil if there is none, or it is not known.
	Member *resolve.Var
	// SoundsCosmetic is set when only a name suggests that the change is just seen or heard.
	SoundsCosmetic bool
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
	if c.Write == nil && api.Moves(c.Name) {
		return "moves a node"
	}
	return "changes `" + c.Name + "`"
}

// ownChanges returns the changes that stand in a function's own body, in source order.
func (g *Game) ownChanges(fn *resolve.Func) []*Change {
	return g.changes.Get(fn, func() (changes []*Change) {
		for _, write := range fn.Writes {
			if change := changeOfPlace(fn, write.Receiver, write.Name, write.Local, write.Key); change != nil {
				change.Func, change.Site, change.Write = fn, write.Syntax, write
				changes = append(changes, change)
			}
		}
		for _, call := range fn.Calls {
			if change := g.changeByCall(call); change != nil {
				change.Func, change.Site = fn, call.Syntax
				changes = append(changes, change)
			}
		}
		slices.SortStableFunc(changes, func(a, b *Change) int { return a.Site.Range().Start - b.Site.Range().Start })
		return slices.Clip(changes)
	})
}

// ChangeBy returns the change that the assignment or the call of a use is, or nil.
func (g *Game) ChangeBy(use *Use) *Change {
	var site parser.Node
	switch {
	case use.Write != nil:
		site = use.Write.Syntax
	case use.Call != nil:
		site = use.Call.Syntax
	default:
		return nil
	}
	changes, start := g.ownChanges(use.Func), site.Range().Start
	i := sort.Search(len(changes), func(i int) bool { return changes[i].Site.Range().Start >= start })
	for ; i < len(changes) && changes[i].Site.Range().Start == start; i++ {
		if changes[i].Site == site {
			return changes[i]
		}
	}
	return nil
}

func (g *Game) changeByCall(call *resolve.Call) *Change {
	fn := call.Func
	switch does := g.API.Call(call).Does; {
	case does == api.SetsAuthority:
		return &Change{Kind: ChangesAuthority, Name: call.Name}
	case does == api.FreesNode:
		return changeOfNodes(fn, Frees, call.Name, call.Receiver)
	case does == api.AddsNode && len(call.Args) > 0:
		return changeOfNodes(fn, Spawns, call.Name, call.Receiver, call.Args[0])
	case call.Name == "spawn" && call.Engine("MultiplayerSpawner"):
		return &Change{Kind: Spawns, Name: call.Name}
	case api.Moves(call.Name):
		return changeOfNodes(fn, ChangesPosition, call.Name, call.Receiver)
	}
	switch api.Values(call).Transfer {
	case api.Appends, api.Merges, api.Removes, api.Pops:
		return changeOfContents(fn, call.Receiver, nil)
	}
	return nil
}

// changeOfNodes returns nil if one of the nodes, where nil is self, is only there to be seen or heard.
func changeOfNodes(fn *resolve.Func, kind ChangeKind, name string, nodes ...parser.Expr) *Change {
	change := &Change{Kind: kind, Name: name}
	for _, node := range nodes {
		node = listOf(fn, node)
		if Cosmetic(fn.Receiver(node)) {
			return nil
		}
		change.SoundsCosmetic = change.SoundsCosmetic || node != nil && CosmeticName(nameOfNode(fn, node))
	}
	return change
}

// listOf returns `list` for the variable of `for row in list.get_children()`, since rows are as cosmetic as their list. Any other node stays.
func listOf(fn *resolve.Func, node parser.Expr) parser.Expr {
	if v := fn.Variable(node); v != nil && v.Loop != nil {
		if call := flow.CallIn(v.Func, v.Loop.In); call != nil && call.Name == "get_children" && call.Receiver != nil {
			return call.Receiver
		}
	}
	return node
}

func nameOfNode(fn *resolve.Func, node parser.Expr) string {
	switch node := node.(type) {
	case *parser.GetNode:
		return node.Path
	case *parser.Index:
		key, _ := fn.Eval(node.Index).Text()
		return key
	}
	return netops.GivenName(fn, node)
}

// changeOfContents is [changeOfPlace] for an expression whose contents change.
func changeOfContents(fn *resolve.Func, target, key parser.Expr) *Change {
	switch target := target.(type) {
	case *parser.Ident:
		return changeOfPlace(fn, nil, target.Name, fn.Local(target), key)
	case *parser.Selector:
		return changeOfPlace(fn, target.X, target.Name.Name, nil, key)
	case *parser.Index:
		if key == nil {
			key = target.Index
		}
		return changeOfContents(fn, target.X, key)
	}
	return nil
}

// changeOfPlace classifies receiver.property[key], where the receiver and the key may be nil. It is nil if nothing lasting changes.
func changeOfPlace(fn *resolve.Func, receiver parser.Expr, property string, local *resolve.Var, key parser.Expr) *Change {
	if local != nil || property == "multiplayer_authority" {
		return nil
	}
	on := fn.Receiver(receiver)
	if made := flow.CallIn(fn, receiver); made != nil && made.Name == "new" && on.IsObject() && !on.MayBe("Node") {
		return nil // Filling in a new record changes nothing until it is stored.
	}
	change := &Change{Name: property, Member: on.Class.Var(property), SoundsCosmetic: CosmeticName(property)}
	switch isPart := receiver != nil && !on.IsObject(); {
	case api.Places(property) && (!isPart || on.Name == ""):
		return changeOfNodes(fn, ChangesPosition, property, receiver)
	case isPart:
		// A part of a value, as in `position.x` or `stats.level`.
		whole := changeOfContents(fn, receiver, nil)
		if whole != nil {
			return whole.namedAfter(property)
		}
		if on.Name != "" {
			return nil
		}
	}
	if change.Member == nil && !mayBeMember(fn, on, property) {
		return nil
	}
	if text, ok := key.(*parser.String); ok {
		return change.namedAfter(property).namedAfter(text.Value)
	}
	return change.namedAfter(property)
}

// mayBeMember reports whether a property of an object of unknown class is a script's: one declares it, and the engine does not.
func mayBeMember(fn *resolve.Func, on *resolve.Value, property string) bool {
	return on.Class == nil && fn.Program().Declares(property) && !engine.AnyHas(property)
}

// namedAfter gives a change of a member the more telling name, and the kind that this suggests.
func (c *Change) namedAfter(name string) *Change {
	if kind, vital := VitalKind(name); vital && c.Kind == ChangesOther {
		c.Kind, c.Name = kind, name
	}
	return c
}
