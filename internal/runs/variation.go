package runs

import (
	"slices"
	"strings"
	"unicode"

	"gdnetlint/internal/api"
	"gdnetlint/internal/engine"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/parser"
)

// variation tells whether a value can differ between peers by their role. It follows where the value comes from, and never
// its name: `fire_mode` is the same for all, and `yo` is not once `if is_multiplayer_authority(): yo = true` sets it.
//
// The keys of get are a *resolve.Var, a *resolve.Write or *resolve.Call that sets something of the engine's, and the types below.
type variation struct {
	game *Game
	get  func(key any) bool
}

type (
	// resultOf is what a function returns.
	resultOf struct{ fn *resolve.Func }
	// argumentOf is a parameter of a function or a signal.
	argumentOf struct {
		vertex flow.Vertex
		index  int
	}
	// switchOf is whether some caller fixes a parameter, as `apply(hit, true)` does.
	switchOf argumentOf
	// entryOf is whether a function runs, or a signal is emitted, at all.
	entryOf struct{ vertex flow.Vertex }
	// flagSetUp is whether a member loses its first value on some kinds of peer as they set up.
	flagSetUp struct{ member *resolve.Var }
	// guardOfKind is whether one of the tests is of a kind, or a worse one.
	guardOfKind struct {
		guardFor
		least GuardKind
	}
	// namesakes is any of the scripts' members of a name, for one that is read on an unknown object.
	namesakes string
)

func (g *Game) variation() variation { return variation{g, g.variations.Get} }

// VariesByRole reports whether an expression's value can depend on the kind of peer, or on who owns the node.
func (g *Game) VariesByRole(expr resolve.Expr) bool { return g.variation().varies(expr) }

// RunsByRole reports whether a place may run on some kinds of peer and not on others.
func (g *Game) RunsByRole(fn *resolve.Func, site parser.Node) bool {
	return g.variation().runsByRole(fn, site)
}

func (g *Game) solveVariation(key any, get func(any) bool) bool {
	v := variation{g, get}
	switch key := key.(type) {
	case *resolve.Var:
		return v.variable(key)
	case *resolve.Write:
		return v.written(key)
	case *resolve.Call:
		given := func(arg parser.Expr) bool { return v.varies(resolve.Expr{Func: key.Func, Syntax: arg}) }
		return v.runsByRole(key.Func, key.Syntax) || slices.ContainsFunc(key.Args, given)
	case resultOf:
		return slices.ContainsFunc(key.fn.Returns, func(stmt *parser.Return) bool {
			return v.guardedByRole(key.fn, stmt) || v.varies(resolve.Expr{Func: key.fn, Syntax: stmt.Value})
		})
	case argumentOf:
		return slices.ContainsFunc(g.CallGraph.Edges(key.vertex), func(edge *flow.Edge) bool { return v.passed(edge, key.index) })
	case switchOf:
		return slices.ContainsFunc(g.CallGraph.Edges(key.vertex), func(edge *flow.Edge) bool { return v.fixes(edge, key.index) })
	case entryOf:
		return slices.ContainsFunc(g.CallGraph.Edges(key.vertex), v.takenByRole)
	case guardOfKind:
		return v.hasKind(key)
	case flagSetUp:
		return v.setUpByRole(key.member)
	case tallyOf:
		return v.movedByRole(key.member)
	case namesakes:
		return slices.ContainsFunc(g.Classes, func(class *resolve.Class) bool {
			member := class.Var(string(key))
			return member != nil && member.Func.Class == class && get(member)
		})
	}
	panic("unknown key")
}

func (v variation) varies(expr resolve.Expr) bool {
	found := false
	if expr.Syntax == nil {
		return false
	}
	parser.Walk(expr.Syntax, func(node parser.Node) bool {
		part, ok := node.(parser.Expr)
		if _, lambda := node.(*parser.Lambda); found || lambda || !ok {
			return false
		}
		if call, ok := part.(*parser.Call); ok {
			found = v.call(expr.Func.CallAt(call))
			return false
		}
		if entry, ok := part.(*parser.Index); ok {
			// What `players[id]` holds is the same for whoever looks it up.
			found = v.varies(resolve.Expr{Func: expr.Func, Syntax: entry.X})
			return false
		}
		found = flow.LastName(part) != "" && v.name(resolve.Expr{Func: expr.Func, Syntax: part})
		return true
	})
	return found
}

func (v variation) call(call *resolve.Call) bool {
	if call == nil {
		return false
	}
	row := v.game.API.Call(call)
	if row.Guard != 0 {
		return row.Guard != api.InEditor
	}
	if row.SetBy != "" && v.setByRole(call, row.SetBy) {
		return true
	}
	callees, _ := call.Callees()
	if slices.ContainsFunc(callees, func(callee *resolve.Func) bool { return v.get(resultOf{callee}) }) {
		return true
	}
	if len(callees) == 0 && call.Receiver != nil && isForeign(call.Func, call.Receiver, call.Name) {
		return true
	}
	operand := func(expr parser.Expr) bool { return v.varies(resolve.Expr{Func: call.Func, Syntax: expr}) }
	looksUp := call.Name == "get" || strings.HasPrefix(call.Name, "get_node")
	return operand(call.Receiver) || len(callees) == 0 && !looksUp && slices.ContainsFunc(call.Args, operand)
}

// setByRole reports whether what `is_in_group("local")` or the like asks about is set on some kinds of peer only.
func (v variation) setByRole(question *resolve.Call, setter string) bool {
	setters := lists.Filter(v.game.Calls(setter), func(call *resolve.Call) bool {
		if len(question.Args) == 0 {
			return mayBeSameNode(call.On(), question.On())
		}
		asked := question.Arg(0).Const
		return asked == nil || call.Arg(0).Const == asked
	})
	joinsEverywhere := func(call *resolve.Call) bool {
		return len(question.Args) == 1 && len(call.Args) == 1 && v.game.Unconditional(call.Func, call.Syntax)
	}
	return !slices.ContainsFunc(setters, joinsEverywhere) && slices.ContainsFunc(setters, func(call *resolve.Call) bool { return v.get(call) })
}

func mayBeSameNode(a, b *resolve.Value) bool {
	return slices.ContainsFunc(a.Nodes, b.Holds) || a.SharesOrigin(b) || a.Class != nil && a.Class.Related(b.Class)
}

// isForeign reports whether a member belongs to code that is not read, such as an extension's singleton.
func isForeign(fn *resolve.Func, receiver parser.Expr, member string) bool {
	on := fn.Eval(receiver)
	if name, bare := receiver.(*parser.Ident); bare && on.Name == "" && on.Class == nil {
		return fn.Variable(name) == nil && unicode.IsUpper([]rune(name.Name)[0])
	}
	return len(on.Nodes) > 0 && !on.Exact && on.Class == nil && !engine.Has(on.Name, member)
}

func (v variation) name(expr resolve.Expr) bool {
	g, fn, name := v.game, expr.Func, flow.LastName(expr.Syntax)
	if variable := fn.Variable(expr.Syntax); variable != nil {
		return v.get(variable)
	}
	if g.API.Property(name).Guard != 0 && name != "multiplayer" {
		return true
	}
	selector, _ := expr.Syntax.(*parser.Selector)
	on := flow.OwnerOfName(expr)
	if member, ok := engine.Lookup(on.Name, name); ok {
		return member.Kind == engine.Property && !IsQuantity(member.Type) && slices.ContainsFunc(g.Writes(name), func(write *resolve.Write) bool {
			return name != "name" && mayBeSameNode(write.On(), on) && v.get(write)
		})
	}
	if selector == nil || on.Name != "" && !on.IsObject() {
		return false
	}
	return isForeign(fn, selector.X, name) || g.Declares(name) && v.get(namesakes(name))
}

// IsQuantity reports whether a type holds a measure, which may differ between peers but says nothing of their role.
func IsQuantity(typ string) bool {
	return typ == "float" || strings.HasPrefix(typ, "Vector") || strings.HasPrefix(typ, "Transform") || typ == "Basis" || typ == "Color"
}

func (v variation) variable(variable *resolve.Var) bool {
	switch {
	case variable.Syntax != nil && variable.Syntax.Const:
		return false
	case variable.Member && isTally(variable):
		return v.get(tallyOf{variable})
	case IsQuantity(variable.Declared().Name):
		return false
	}
	if getter := flow.GetterOf(variable); getter != nil && v.get(resultOf{getter}) {
		return true
	}
	first := resolve.Expr{Func: variable.Func}
	switch {
	case variable.Param != nil:
		if v.get(argumentOf{flow.Vertex{Func: variable.Func}, slices.Index(variable.Func.Params, variable)}) {
			return true
		}
	case variable.Loop != nil:
		first.Syntax = variable.Loop.In
	case variable.Syntax != nil:
		first.Syntax = variable.Syntax.Value
	}
	writes, _ := variable.Writes()
	switch {
	case v.varies(first):
		return true
	case !variable.Member:
		// The way into the function is the same for the write and the read.
		return slices.ContainsFunc(writes, func(write *resolve.Write) bool {
			return v.varies(resolve.Expr{Func: write.Func, Syntax: write.Value}) || v.guardedByRole(write.Func, write.Syntax)
		})
	case v.game.raisedOnBothSides(writes):
		return false
	case isContainer(variable) && v.get(tallyOf{variable}):
		return true
	}
	return v.game.choosesSide(variable) || setPerScene(variable) || slices.ContainsFunc(writes, v.written)
}

// setPerScene reports whether scenes give an exported switch different values, as a server's and a client's may.
func setPerScene(member *resolve.Var) bool {
	if !member.Exported() {
		return false
	}
	value := member.Value()
	return value.Const == nil && (value.Name == "bool" || value.Name == "int")
}

func (v variation) written(write *resolve.Write) bool {
	return v.runsByRole(write.Func, write.Syntax) || v.varies(resolve.Expr{Func: write.Func, Syntax: write.Value})
}

// setUpByRole leaves out what the course of the game does to a flag. Every kind of peer passes `if not dead` until it dies.
func (v variation) setUpByRole(member *resolve.Var) bool {
	g := v.game
	initial := member.Func.Eval(member.Syntax.Value).Const
	writes, _ := member.Writes()
	return g.choosesSide(member) || slices.ContainsFunc(writes, func(write *resolve.Write) bool {
		fn := write.Func
		switch value := write.Assigned().Const; {
		case value == nil && initial != nil:
			return v.varies(resolve.Expr{Func: fn, Syntax: write.Value})
		case value == nil:
			return v.written(write)
		case value == initial || initial == nil && value == false:
			return false
		case g.guards.passing(fn, write.Syntax)&role.Anyone != role.Anyone && g.OnlyRoleTests(fn, write.Syntax):
			return true
		}
		return (g.startsOrHelps(fn) || g.setUp.Enter(fn)) && v.runsByRole(fn, write.Syntax)
	})
}

// choosesSide reports whether a member decides which side the game starts, as in `if Global.wants_to_host: host()`.
func (g *Game) choosesSide(member *resolve.Var) bool {
	return g.sideChoosers.Get(func() map[*resolve.Var]bool {
		choosers := map[*resolve.Var]bool{}
		for _, fn := range g.Funcs {
			if !g.Ops.Starts(fn) {
				continue
			}
			for _, call := range fn.Calls {
				if g.Ops.SideAfter(call) == role.Anyone {
					continue
				}
				for _, test := range g.Flow.Graph(fn).Tests(call.Syntax) {
					flow.Contains(fn, test.Cond, func(part resolve.Expr) bool { choosers[memberIn(part)] = true; return false })
				}
			}
		}
		return choosers
	})[member]
}

func (v variation) passed(edge *flow.Edge, index int) bool {
	if argument, known := flow.ArgumentFor(edge, index); known {
		// A constant tells the callers apart: `set_local(true)` on the owner, and `set_local(false)` on the rest.
		if _, isSwitch := argument.Syntax.(*parser.Bool); isSwitch {
			return v.guardedByRole(edge.From, edge.Site)
		}
		return v.varies(argument)
	}
	switch edge.Kind {
	case flow.Handled:
		return v.get(argumentOf{edge.Source(), index})
	case flow.Called, flow.Deferred, flow.Sent:
		return false
	}
	if fn := edge.To.Func; edge.Trigger == api.RPC && index < len(fn.Params) {
		// Text and collections come as they were sent. A number or a flag may say who is meant, if the sender picks the peer.
		plain := slices.Contains([]string{"String", "StringName", "Dictionary", "Array"}, fn.Params[index].Declared().Name)
		return !plain && v.game.singlesOutPeers(fn)
	}
	const impersonal = api.Construct | api.Tick | api.UserAction | api.Overlap | api.Finished | api.Engine
	return edge.Trigger&impersonal == 0
}

func (v variation) guardedByRole(fn *resolve.Func, site parser.Node) bool {
	g := v.game
	return g.guards.passing(fn, site)&role.Anyone != role.Anyone || g.Ops.SideAhead(fn, site) != role.Anyone || v.guardedAt(fn, site, OwnPlayer)
}

func (v variation) runsByRole(fn *resolve.Func, site parser.Node) bool {
	g := v.game
	if v.guardedByRole(fn, site) {
		return true
	}
	// A dedicated server gets no input, which sets no players apart.
	if players := g.possibleAt(fn.Class, Reach{May: role.Players}).May; g.may.Get(flow.Vertex{Func: fn}).May&players != players {
		return true
	}
	// One caller's guard counts only for what the function always does: `if not is_multiplayer_authority(): disable()`.
	return g.Flow.Graph(fn).Guard(site) == nil && v.get(entryOf{flow.Vertex{Func: fn}})
}

func (v variation) takenByRole(edge *flow.Edge) bool {
	const sided = api.Connected | api.Failed | api.Disconnected | api.Control | api.Spawned | api.Replicated | api.Unknown
	switch {
	case edge.Kind == flow.Uncalled:
		return false
	case edge.Kind == flow.Sent:
		rpc := v.game.Ops.RPCOf(edge.To.Func)
		return rpc == nil || !rpc.CallLocal || v.game.Ops.SendOn(edge).Targeted
	case edge.Trigger&sided != 0:
		return true
	case edge.Kind == flow.Handled && v.get(entryOf{edge.Source()}):
		return true
	}
	return edge.From != nil && v.runsByRole(edge.From, edge.Site)
}
