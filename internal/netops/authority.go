package netops

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// SetAuthority is a call of set_multiplayer_authority.
type SetAuthority struct {
	*resolve.Call
	Target *resolve.Value
	// Recursive is set unless the call certainly leaves the children alone.
	Recursive bool
	// ToServer is set when the id is always 1.
	ToServer bool

	game *Game
}

// AuthorityCalls returns the calls of set_multiplayer_authority.
func (g *Game) AuthorityCalls() []*SetAuthority {
	return g.handovers.Get(func() []*SetAuthority {
		var handovers []*SetAuthority
		for _, call := range g.API.Calls(g.Program, api.SetsAuthority) {
			if len(call.Args) > 0 && !flow.IsTestOrEditorCode(call.Func) {
				id, _ := call.Arg(0).Int()
				handovers = append(handovers, &SetAuthority{call, targetOf(call), call.Arg(1).Const != false, id == 1, g})
			}
		}
		return handovers
	})
}

// targetOf returns a call's receiver. It knows a node that is looked up by the name which the same function gives it:
//
//	player.name = str(id)
//	add_child(player)
//	get_node(str(id)).set_multiplayer_authority(id)
func targetOf(call *resolve.Call) *resolve.Value {
	on := call.On()
	if !on.Partial || call.Receiver == nil {
		return on
	}
	lookup := flow.CallIn(call.Func, call.Receiver)
	if lookup == nil || len(lookup.Args) != 1 || lookup.Name != "get_node" && lookup.Name != "get_node_or_null" {
		return on
	}
	path := Unconverted(resolve.Expr{Func: lookup.Func, Syntax: lookup.Args[0]}).Text()
	for _, write := range call.Func.Writes {
		if write.Name != "name" || write.Receiver == nil || write.On().Partial {
			continue
		}
		given := Unconverted(resolve.Expr{Func: write.Func, Syntax: write.Value}).Text()
		if path == given || path == write.Func.Text(write.Receiver)+".name" {
			return write.On()
		}
	}
	return on
}

// Untraced reports whether the handover can reach nodes that the model does not know of.
func (h *SetAuthority) Untraced() bool {
	return h.Target.Partial && h.Target.Class == nil
}

// FromName reports whether the id is made of the name of the node that the code runs on.
func (h *SetAuthority) FromName() bool {
	id := h.spelledOut(true)
	return flow.Contains(id.Func, id.Syntax, func(part resolve.Expr) bool {
		if call := flow.CallIn(part.Func, part.Syntax); call != nil {
			return call.Name == "get_name" && call.On().Self
		}
		return flow.LastName(part.Syntax) == "name" && part.Func.Variable(part.Syntax) == nil && flow.OwnerOfName(part).Self
	})
}

// IsName reports whether the id is the node's whole name, read as a number.
func (h *SetAuthority) IsName() bool {
	id := h.spelledOut(true)
	if call := flow.CallIn(id.Func, id.Syntax); call != nil {
		return call.Name == "get_name" && call.On().Self
	}
	return OwnName(id.Func, id.Syntax)
}

// spelledOut follows the id, on the same object, through parameters, getters and, if asked, members that can stand for one thing only.
func (h *SetAuthority) spelledOut(members bool) resolve.Expr {
	id := Unconverted(h.ID())
	for seen := map[resolve.Expr]bool{}; !seen[id]; {
		seen[id] = true
		if next := h.game.soleDefinition(id, members); next.Syntax != nil {
			id = Unconverted(next)
		}
	}
	return id
}

func (g *Game) soleDefinition(expr resolve.Expr, members bool) (definition resolve.Expr) {
	var getter *resolve.Func
	switch call, v := flow.CallIn(expr.Func, expr.Syntax), expr.Func.Variable(expr.Syntax); {
	case call != nil:
		if callees, sure := call.Callees(); sure && len(callees) == 1 && call.On().Self {
			getter = callees[0]
		}
	case v == nil:
	case v.Param != nil:
		if edges := g.CallGraph.Into(v.Func); len(edges) == 1 && edges[0].Same && edges[0].Kind == flow.Called {
			definition, _ = flow.ArgumentFor(edges[0], slices.Index(v.Func.Params, v))
		}
	case members && v.Member && flow.OwnerOfName(expr).Self && !g.Replicates(v.Name):
		if getter = flow.GetterOf(v); getter == nil {
			return soleValue(v)
		}
	}
	if getter != nil && len(getter.Returns) == 1 {
		return resolve.Expr{Func: getter, Syntax: getter.Returns[0].Value}
	}
	return definition
}

// soleValue returns what a member is given, if only its own object gives it anything, and only in one place.
func soleValue(member *resolve.Var) resolve.Expr {
	switch writes, complete := member.Writes(); {
	case complete && len(writes) == 0 && member.Func.Kind == resolve.OnReady:
		return resolve.Expr{Func: member.Func, Syntax: member.Syntax.Value}
	case complete && len(writes) == 1 && writes[0].Op == "=" && writes[0].Key == nil && writes[0].On().Self:
		return resolve.Expr{Func: writes[0].Func, Syntax: writes[0].Value}
	}
	return resolve.Expr{}
}

// AuthorityFromName returns the call by which a scene's root takes an authority from its own name, or nil.
func (g *Game) AuthorityFromName(scene *project.Scene) *SetAuthority {
	class := g.ClassAt(scene.Root())
	for _, handover := range g.AuthorityCalls() {
		if class.Derives(handover.Func.Class) && handover.FromName() {
			return handover
		}
	}
	return nil
}

// ID returns the expression that gives the new authority.
func (h *SetAuthority) ID() resolve.Expr { return resolve.Expr{Func: h.Func, Syntax: h.Args[0]} }

// Member returns the variable of the node's own script that the id is read from, or nil.
func (h *SetAuthority) Member() *resolve.Var {
	id := h.spelledOut(false)
	if v := id.Func.Variable(id.Syntax); v != nil && v.Member && !v.Syntax.Const && flow.OwnerOfName(id).Self {
		return v
	}
	return nil
}
