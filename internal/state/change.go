package state

import (
	"cmp"
	"slices"
	"strings"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/taint"
	"gdnetlint/parser"
)

// Change is an assignment or a call that changes a member, or a look of a node.
type Change struct {
	Place
	// Object is the expression for what is changed. Its Syntax is nil for self.
	Object resolve.Expr
	// Name is the property or the method, as the script spells it.
	Name string
	// Member is nil for a look, and Look "" for a member.
	Member *resolve.Var
	Look   api.Look
	// Values holds what is assigned, or the call's arguments.
	Values []parser.Expr
	// Replaces is set when nothing is left of the old value, as after `=`, `hide()` or `play("run")`.
	Replaces bool
}

// On returns the object that is changed.
func (c *Change) On() *resolve.Value { return c.Object.Func.Receiver(c.Object.Syntax) }

// Constant returns the value that the change always leaves, or nil.
func (c *Change) Constant() any {
	switch {
	case !c.Replaces:
		return nil
	case len(c.Values) > 0:
		return c.Func.Eval(c.Values[0]).Const
	case c.Look == api.Visible:
		return c.Name == "show"
	}
	return nil
}

// site is what may be a change, as far as its spelling tells.
type site struct {
	Change
	row *api.LookRow
}

// field is "object.name", where object may be nil for self.
type field struct {
	object parser.Expr
	name   string
}

// fieldOf returns the variable or property that an expression is, or is an element of. Its name is "" for a local, or anything else.
func fieldOf(fn *resolve.Func, expr parser.Expr) field {
	switch expr := expr.(type) {
	case *parser.Ident:
		if fn.Local(expr) == nil {
			return field{nil, expr.Name}
		}
	case *parser.Selector:
		return field{expr.X, expr.Name.Name}
	case *parser.Index:
		return fieldOf(fn, expr.X)
	}
	return field{}
}

var components = strings.Fields("x y z r g b a origin basis")

// lookWritten reads `sprite.flip_h = …`, `position.x += …` and `tree["parameters/run"] = …`. It evaluates nothing.
func lookWritten(write *resolve.Write) (found site, ok bool) {
	target, whole := field{write.Receiver, write.Name}, true
	if key, ok := write.Key.(*parser.String); ok && strings.HasPrefix(key.Value, "parameters/") {
		target = field{write.Syntax.(*parser.Assign).Target.(*parser.Index).X, key.Value}
	} else if write.Local != nil {
		return found, false
	}
	for target.object != nil && slices.Contains(components, target.name) {
		outer := fieldOf(write.Func, target.object)
		if api.LookOfProperty(outer.name) == nil && !slices.Contains(components, outer.name) {
			break
		}
		target, whole = outer, false
	}
	row := api.LookOfProperty(target.name)
	if row == nil {
		return found, false
	}
	return site{Change{
		Place: Place{write.Func, write.Syntax}, Object: resolve.Expr{Func: write.Func, Syntax: target.object}, Name: target.name,
		Look: row.Look, Values: []parser.Expr{write.Value}, Replaces: whole && write.Op == "=",
	}, row}, true
}

// sitesIn returns what may change a look in a function's own body.
func sitesIn(fn *resolve.Func) (sites []site) {
	for _, write := range fn.Writes {
		if found, ok := lookWritten(write); ok {
			sites = append(sites, found)
		}
	}
	for _, call := range fn.Calls {
		if row := api.LookOfMethod(call.Name); row != nil {
			sites = append(sites, site{Change{
				Place: Place{fn, call.Syntax}, Object: flow.Subject(call), Name: call.Name,
				Look: row.Look, Values: call.Args, Replaces: !row.Look.Places(),
			}, row})
		}
	}
	return sites
}

// settle returns the change that a site is, or nil if its object cannot have the look.
func (g *Game) settle(found site) *Change {
	change := found.Change
	if change.Name == "travel" {
		change.Object = g.treeOf(change.Object)
	}
	if on := change.On(); on.Class != nil && on.Class.Has(change.Name) || !found.row.MayFit(on) && change.Name != "travel" {
		return nil
	}
	return &change
}

// treeOf returns `tree` for what holds `tree.get("parameters/playback")`. Any other expression stays.
func (g *Game) treeOf(playback resolve.Expr) resolve.Expr {
	if playback.Syntax == nil {
		return playback
	}
	for _, origin := range g.Taint.Origins(playback, taint.Contained) {
		if index, ok := origin.Syntax.(*parser.Index); ok {
			return resolve.Expr{Func: origin.Func, Syntax: index.X}
		}
		if call := origin.Call(); call != nil && call.Name == "get" {
			return flow.Subject(call)
		}
	}
	return playback
}

// LooksChangedIn returns the changes of looks in a function's own body, at the places that are wanted, in source order.
// It evaluates nothing at the other places.
func (g *Game) LooksChangedIn(fn *resolve.Func, wanted func(Place) bool) (changes []*Change) {
	for _, found := range sitesIn(fn) {
		if !wanted(found.Place) {
			continue
		}
		if change := g.settle(found); change != nil && found.row.Fits(change.On().Type) {
			changes = append(changes, change)
		}
	}
	slices.SortFunc(changes, inSourceOrder)
	return changes
}

func inSourceOrder(a, b *Change) int {
	return cmp.Or(cmp.Compare(a.Func.Class.Script.Res, b.Func.Class.Script.Res), cmp.Compare(a.Site.Range().Start, b.Site.Range().Start))
}

// lookChanges is all that changes one look.
type lookChanges struct {
	byNode map[*project.Decl][]*Change
	// untraced holds the changes of nodes that the model cannot name.
	untraced []*Change
}

func (g *Game) changesOf(look api.Look) *lookChanges {
	return g.looks.Get(look, func() *lookChanges {
		all := &lookChanges{byNode: map[*project.Decl][]*Change{}}
		for _, found := range g.allSites()[look] {
			change := g.settle(found)
			if change == nil {
				continue
			}
			on := change.On()
			for _, node := range on.Nodes {
				if known := all.byNode[declOf(node)]; len(known) == 0 || known[len(known)-1] != change {
					all.byNode[declOf(node)] = append(known, change)
				}
			}
			if on.Partial && !on.Self {
				all.untraced = append(all.untraced, change)
			}
		}
		return all
	})
}

func (g *Game) allSites() map[api.Look][]site {
	return g.sites.Get(func() map[api.Look][]site {
		byLook := map[api.Look][]site{}
		for _, fn := range g.Funcs {
			for _, found := range sitesIn(fn) {
				if !flow.IsTestOrEditorCode(fn) {
					byLook[found.Look] = append(byLook[found.Look], found)
				}
			}
		}
		return byLook
	})
}

// declOf returns the declaration that makes a node, which all its appearances share.
func declOf(node *project.Node) *project.Decl {
	if len(node.Layers) == 0 {
		return nil
	}
	return node.Layers[len(node.Layers)-1]
}

// changeThrough returns the change of a member that a mention of it is part of, as in `aim.x = 1` or `items.append(x)`; or nil.
func changeThrough(mention resolve.Expr, member *resolve.Var) *Change {
	fn, part := mention.Func, parser.Node(mention.Syntax)
	change := &Change{Object: resolve.Expr{Func: fn, Syntax: fieldOf(fn, mention.Syntax).object}, Name: member.Name, Member: member}
	for {
		switch outer := fn.Parent(part).(type) {
		case *parser.Selector:
			part = outer
			continue
		case *parser.Index:
			if outer.X == part {
				part = outer
				continue
			}
		case *parser.Assign:
			if outer.Target == part && (part == mention.Syntax || !member.Value().IsObject()) {
				change.Place, change.Values, change.Replaces = Place{fn, outer}, []parser.Expr{outer.Value}, part == mention.Syntax && outer.Op == "="
				return change
			}
		case *parser.Call:
			if call := fn.CallAt(outer); outer.Fun == part && changesContents(call) && !member.Value().IsObject() {
				change.Place, change.Values = Place{fn, outer}, call.Args
				return change
			}
		}
		return nil
	}
}

func changesContents(call *resolve.Call) bool {
	return slices.Contains([]api.Transfer{api.Appends, api.Merges, api.Removes, api.Pops}, api.Values(call).Transfer)
}
