package authority

import (
	"cmp"
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/runs"
	"gdnetlint/parser"
)

// effect is a place where a copy does what other players see.
type effect struct {
	fn   *resolve.Func
	site parser.Node
	// does completes "local input ... every player's Player".
	does string
	// subject is what moves or sends. With byVelocity, it moves only if something slides it.
	subject    *resolve.Value
	byVelocity bool
	// node is what moves, if it is not the script's own node.
	node   *project.Node
	values []parser.Expr
	// input is the read of the keys or the mouse that it depends on.
	input resolve.Expr
}

const moves = "moves"

func (e effect) at() project.Location { return e.fn.Locate(e.site) }

// effectsOf returns what local input makes every copy do through one script. The plainest comes first.
func (l *localInput) effectsOf(class *resolve.Class) []effect {
	var driven []effect
	for _, fn := range l.codeOf(class) {
		for _, found := range l.effectsIn(fn) {
			// A host that sends or spawns for all may mean to.
			if l.peer == asHost && found.does != moves || !l.reaches(fn, found.site) {
				continue
			}
			if input, ok := l.On(fn, found.site, found.values...); ok {
				found.input = input
				driven = append(driven, found)
			}
		}
	}
	slices.SortStableFunc(driven, func(a, b effect) int { return cmp.Compare(l.remoteness(a), l.remoteness(b)) })
	return driven
}

// remoteness is 0 for an effect on the script's own node with the key or the event spelled out beside it.
func (l *localInput) remoteness(e effect) int {
	beside := slices.Clone(e.values)
	for _, test := range l.Flow.Graph(e.fn).Tests(e.site) {
		beside = append(beside, test.Cond)
	}
	if e.node == nil && e.does != adds && slices.ContainsFunc(beside, func(value parser.Expr) bool { return runs.ReadsInput(e.fn, value) }) {
		return 0
	}
	return 1
}

// codeOf returns a script's functions, callbacks first, and the helpers that they run outside the scene's scripts.
func (c *everyCopy) codeOf(class *resolve.Class) []*resolve.Func {
	var callbacks, rest []*resolve.Func
	for base := range class.Lineage() {
		for _, method := range base.Methods {
			if c.Flow.TriggerOf(method) != 0 && class.Method(method.Name) == method {
				callbacks = append(callbacks, method)
			} else {
				rest = append(rest, method)
			}
			rest = append(rest, method.Lambdas...)
		}
	}
	slices.SortStableFunc(callbacks, func(a, b *resolve.Func) int {
		return cmp.Or(cmp.Compare(c.Flow.TriggerOf(a), c.Flow.TriggerOf(b)), cmp.Compare(len(a.Name), len(b.Name)))
	})
	entered := func(fn *resolve.Func) bool { return c.entered.Get(flow.Vertex{Func: fn}) }
	code := c.Flow.Below(flow.Remote, lists.Filter(callbacks, entered)...)
	code = c.Flow.Below(flow.Remote, slices.Concat(code, lists.Filter(rest, entered))...)
	return lists.Filter(code, func(fn *resolve.Func) bool { return class.Derives(fn.Class) || !c.has(fn.Class) })
}

const adds = "adds a scene for"

// effectsIn returns those of a function's possible effects that are effects on this scene.
func (c *everyCopy) effectsIn(fn *resolve.Func) []effect {
	var found []effect
	for _, e := range c.possibleEffects(fn) {
		var applies bool
		switch e.does {
		case moves:
			node := c.shownNode(e.subject)
			if applies = node != nil && (!e.byVelocity || c.slides(e.subject)); !e.subject.Self {
				e.node = node
			}
		case adds:
			applies = c.has(fn.Class)
		default:
			applies = c.nodeIn(e.subject) != nil
		}
		if applies {
			found = append(found, e)
		}
	}
	return found
}

// possibleEffects returns the places where a function moves, sends or adds anything.
func (p *pass) possibleEffects(fn *resolve.Func) []effect {
	var found []effect
	for _, write := range fn.Writes {
		if write.Local != nil {
			continue
		}
		if object, does := p.movedBy(write); does == api.MovesNode || does == api.SetsVelocity {
			values := []parser.Expr{write.Value}
			found = append(found, effect{fn: fn, site: write.Syntax, does: moves, subject: object, byVelocity: does == api.SetsVelocity, values: values})
		}
	}
	for _, call := range fn.Calls {
		if p.API.Does(call, api.MovesNode) {
			found = append(found, effect{fn: fn, site: call.Syntax, does: moves, subject: call.On(), values: call.Args})
		}
	}
	for _, call := range fn.Calls {
		if send := p.Ops.SendAt(call); send != nil {
			found = append(found, effect{fn: fn, site: send.Syntax, does: "sends " + send.Label() + " from", subject: send.On, values: call.Args})
		}
		if p.API.Does(call, api.AddsNode) && len(netops.InstancesIn(call.Arg(0))) > 0 && isSpatial(call.Arg(0)) {
			found = append(found, effect{fn: fn, site: call.Syntax, does: adds})
		}
	}
	return found
}

func isSpatial(node *resolve.Value) bool { return node.Is("Node2D") || node.Is("Node3D") }

// movedBy returns the object whose place or velocity a write changes, in whole or in part: `body` for `body.velocity.x = 1`.
func (p *pass) movedBy(write *resolve.Write) (*resolve.Value, api.Operation) {
	receiver, name := write.Receiver, write.Name
	for {
		does := p.API.Property(name).Does
		if does == api.MovesNode || does == api.SetsVelocity {
			if object := write.Func.Receiver(receiver); isSpatial(object) && object.Class.Var(name) == nil {
				return object, does
			}
		}
		switch outer := receiver.(type) {
		case *parser.Selector:
			receiver, name = outer.X, outer.Name.Name
		case *parser.Ident:
			if write.Func.Local(outer) != nil {
				return nil, 0
			}
			receiver, name = nil, outer.Name
		default:
			return nil, 0
		}
	}
}

// slides reports whether every copy moves a body by its velocity.
func (c *everyCopy) slides(body *resolve.Value) bool {
	node := c.nodeIn(body)
	return node != nil && slices.ContainsFunc(c.Calls(c.API.Names(api.Slides)...), func(call *resolve.Call) bool {
		return c.nodeIn(call.On()) == node && c.reaches(call.Func, call.Syntax)
	})
}

// nodeIn returns the node of the scene that a value can be, or nil.
func (c *everyCopy) nodeIn(value *resolve.Value) *project.Node {
	if index := slices.IndexFunc(c.nodes, value.Holds); index >= 0 {
		return c.nodes[index]
	}
	return nil
}

// shownNode is [everyCopy.nodeIn] for a node whose movement can be seen. Nobody sees another player's camera turn.
func (c *everyCopy) shownNode(value *resolve.Value) *project.Node {
	node := c.nodeIn(value)
	if node == nil || node.Parent == nil || c.showsAnything(node) {
		return node
	}
	return nil
}

// showsAnything reports whether a node or a descendant can be seen. Nested scenes can make a tree exponential,
// but nodes with the same outermost declaration have the same below them.
func (c *everyCopy) showsAnything(node *project.Node) bool {
	return c.showing.Get(node.Layers[0], func() bool { return c.isShown(node) || slices.ContainsFunc(node.Children(), c.showsAnything) })
}

func (c *everyCopy) isShown(node *project.Node) bool {
	shown := []string{"VisualInstance3D", "PhysicsBody3D", "PhysicsBody2D", "Sprite2D", "AnimatedSprite2D", "Polygon2D", "Line2D", "Light2D"}
	return node.Opaque() || slices.ContainsFunc(shown, c.NodeValue(node).Is)
}
