package taint

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// shape is what has become of a value on its way.
type shape struct {
	// Joined is set after arithmetic, or after other text is added.
	Joined bool
	// Numeric is set once the value cannot be text.
	Numeric bool
	nesting nesting
}

// state is a value in a holder.
type state struct {
	holder
	shape
	// called is set in a function that the value came into as an argument. Its result goes back to that call alone.
	called bool
}

// junction is the one copy of a state. A state is large, so searches go by this address.
type junction struct {
	state
	steps lazy.Value[[]*step]
}

func (g *Game) junction(of state) *junction {
	return g.junctions.Get(of, func() *junction { return &junction{state: of} })
}

// step is one thing that is done with a holder's value.
type step struct {
	Use
	ways Way
	next []*junction
	// returnsTo is the call that gives what the functions in next return.
	returnsTo *resolve.Call
	// unchanged is that call, for when it gives the value back as it is.
	unchanged *junction
}

// outflow returns the steps from a state.
func (g *Game) outflow(from *junction) []*step {
	return from.steps.Get(func() []*step {
		c := &climber{Game: g, from: from.state}
		switch {
		case from.hub != nil:
			c.toHandlers()
		case from.result != nil:
			c.toCallers()
		case from.variable != nil:
			c.fromVariable()
		default:
			c.climb(c.at(from.expr))
		}
		return c.steps
	})
}

// climber gathers the steps from one state.
type climber struct {
	*Game
	from  state
	steps []*step
}

func (c *climber) at(read resolve.Expr) step {
	return step{Use: Use{Expr: read, Read: read.Syntax, Holder: c.from.variable, shape: c.from.shape}}
}

func (c *climber) add(s step, kind UseKind, next ...state) {
	s.Kind, s.next = kind, make([]*junction, len(next))
	for i, to := range next {
		s.next[i] = c.junction(to)
	}
	if s.returnsTo != nil {
		s.unchanged = c.junction(state{FromCall(s.returnsTo).holder, s.shape, c.from.called})
	}
	c.steps = append(c.steps, &s)
}

// resultOf returns the call that a step returns to, holding a value of some shape.
func (g *Game) resultOf(s *step, value shape) *junction {
	if value == s.shape {
		return s.unchanged
	}
	return g.junction(state{s.unchanged.holder, value, s.unchanged.called})
}

func (c *climber) toHandlers() {
	var params []state
	for _, edge := range c.Flow.Out(flow.Vertex{Hub: c.from.hub}) {
		params = append(params, paramStates([]*resolve.Func{edge.To.Func}, c.from.index, c.from.shape)...)
	}
	c.add(step{}, relayed, params...)
}

func (c *climber) toCallers() {
	var sites []state
	for _, edge := range c.CallGraph.Into(c.from.result) {
		site, isExpr := edge.Site.(parser.Expr)
		_, isCall := site.(*parser.Call)
		if isExpr && edge.Kind == flow.Called && edge.Sure && (edge.Call != nil || !isCall) {
			sites = append(sites, state{holder: holder{expr: in(edge.From, site)}, shape: c.from.shape})
		}
	}
	c.add(step{ways: Passed}, relayed, sites...)
}

func paramStates(funcs []*resolve.Func, index int, value shape) []state {
	var params []state
	for _, fn := range funcs {
		if index >= 0 && index < len(fn.Params) {
			params = append(params, state{holder{variable: fn.Params[index]}, value, true})
		}
	}
	return params
}

func (c *climber) fromVariable() {
	v := c.from.variable
	declared := v.Declared()
	if declared.Name == "" && v.Syntax != nil && v.Syntax.Inferred {
		declared = v.Value().Type
	}
	if IsNumeric(declared) || declared.Name == "bool" {
		c.from.Numeric = true
	}
	if v.Member || c.from.filled || !isReassigned(v) {
		for _, read := range c.readsOf(v) {
			c.climb(c.at(read))
		}
		return
	}
	everyRead := c.junction(state{holder{variable: v, filled: true}, c.from.shape, c.from.called})
	c.steps = c.stepsByWrite(everyRead)[c.from.write]
}

func isReassigned(local *resolve.Var) bool {
	writes, _ := local.Writes()
	return len(writes) > 0
}

// stepsByWrite sorts the steps from all reads of a local by the assignments that each read can see. nil stands for the first value.
func (g *Game) stepsByWrite(everyRead *junction) map[*resolve.Write][]*step {
	return g.byWrite.Get(everyRead, func() map[*resolve.Write][]*step {
		byWrite := map[*resolve.Write][]*step{}
		for _, s := range g.outflow(everyRead) {
			writes, initial := everyRead.variable.Reaching(s.Read.Range())
			if initial {
				byWrite[nil] = append(byWrite[nil], s)
			}
			for _, write := range writes {
				byWrite[write] = append(byWrite[write], s)
			}
		}
		return byWrite
	})
}

// climb goes outwards from an expression that holds the value, to what consumes it.
func (c *climber) climb(s step) {
	fn := s.Func
	switch parent := fn.Parent(s.Syntax).(type) {
	case *parser.Cast:
		s.Numeric = s.Numeric || IsNumeric(fn.Class.Type(parent.Type))
		c.up(s, parent, 0)
	case *parser.Await:
		c.up(s, parent, 0)
	case *parser.Unary:
		if parent.Op == "not" {
			c.add(s, Tested)
		} else {
			c.up(s, parent, Computed)
		}
	case *parser.Binary:
		c.operand(s, parent)
	case *parser.Ternary:
		if parent.Cond == s.Syntax {
			c.add(s, Tested)
		} else {
			c.up(s, parent, 0)
		}
	case *parser.If, *parser.While, *parser.Match:
		c.add(s, Tested)
	case *parser.Array:
		c.putIn(s, parent, slot{element, int64(slices.Index(parent.Elems, s.Syntax))})
	case *parser.Dict:
		c.putIn(s, parent, slotIn(fn, parent, s.Syntax))
	case *parser.Index:
		if parent.X != s.Syntax {
			c.key(s, parent)
		} else if s.take(entryAt(fn, parent.Index)) {
			c.up(s, parent, 0)
		}
	case *parser.Selector:
		c.selected(s, parent)
	case *parser.Call:
		if call := fn.CallAt(parent); call != nil {
			c.argument(s, call)
		}
	case *parser.Var:
		c.declare(s, parent)
	case *parser.For:
		if s.take(slot{kind: looped}) {
			c.hold(s, holder{variable: fn.DeclaredBy(parent.Name)})
		}
	case *parser.Assign:
		if parent.Value == s.Syntax {
			c.assign(s, parent)
		}
	case *parser.Return:
		if c.from.called && c.from.function() == fn {
			c.add(s, Returned)
		} else {
			c.add(s, Returned, state{holder: holder{result: fn}, shape: s.shape})
		}
	}
}

// function returns the function that a local, a parameter or an expression belongs to; nil for another holder.
func (h holder) function() *resolve.Func {
	if h.variable != nil && !h.variable.Member {
		return h.variable.Func
	}
	return h.expr.Func
}

func (c *climber) up(s step, outer parser.Expr, way Way) {
	s.Syntax, s.ways = outer, s.ways|way
	c.climb(s)
}

// take reads a slot of the expression in hand, and reports whether that can give the value, or a part of it.
func (s *step) take(read slot) bool {
	found := s.nesting.bare() || read.finds(s.nesting[0])
	s.nesting, s.ways = s.nesting.inner(), s.ways|Contained
	return found
}

// put wraps the value in slots, innermost first, and reports whether there is room.
func (s *step) put(slots ...slot) bool {
	for _, outer := range slots {
		var fits bool
		if s.nesting, fits = s.nesting.within(outer); !fits {
			return false
		}
		s.ways |= Contained
	}
	return true
}

func slotIn(fn *resolve.Func, dict *parser.Dict, part parser.Expr) slot {
	if index := slices.IndexFunc(dict.Entries, func(pair parser.Entry) bool { return pair.Value == part }); index >= 0 {
		return entryAt(fn, dict.Entries[index].Key)
	}
	return slot{kind: dictKey}
}

func (c *climber) putIn(s step, literal parser.Expr, where slot) {
	if format, ok := s.Func.Parent(literal).(*parser.Binary); !ok || format.Op != "%" {
		c.add(s, Stored)
	}
	if s.put(where) {
		c.up(s, literal, 0)
	}
}

func (c *climber) operand(s step, operation *parser.Binary) {
	if !isArithmetic(operation.Op) {
		c.add(s, Tested)
		return
	}
	if operation.Op == "%" {
		// The elements in "%s" % [x] become part of the text.
		s.nesting, s.ways = s.nesting.inner(), s.ways&^Contained
	}
	s.Joined = s.Joined || s.nesting.bare()
	c.up(s, operation, Computed)
}

func (c *climber) key(s step, index *parser.Index) {
	assign, _ := s.Func.Parent(index).(*parser.Assign)
	s.Write = writeAround(s.Func, index)
	c.add(s, Key)
	if assign != nil && assign.Target == index {
		c.fill(s, index.X, slot{kind: dictKey})
	}
}

// writeAround returns the assignment whose target holds a node, or nil.
func writeAround(fn *resolve.Func, node parser.Node) *resolve.Write {
	for _, outer := range fn.Enclosing(node) {
		if assign, ok := outer.(*parser.Assign); ok && assign.Target.Range().Contains(node.Range()) {
			return fn.WriteAt(assign)
		}
	}
	return nil
}

// selected follows `value.name` and `value.name(…)`.
func (c *climber) selected(s step, selector *parser.Selector) {
	syntax, _ := s.Func.Parent(selector).(*parser.Call)
	if syntax == nil || syntax.Fun != selector {
		if s.take(slot{entry, selector.Name.Name}) {
			c.up(s, selector, 0)
		}
		return
	}
	call := s.Func.CallAt(syntax)
	switch row := api.Values(call); row.Transfer {
	case api.Recasts:
		s.Numeric = s.Numeric || row.Numeric
		c.up(s, syntax, Converted)
	case api.Combines:
		s.Joined = true
		c.up(s, syntax, Computed)
	case api.Iterates:
		c.iterate(s, call)
	default:
		if read, lists := slotRead(call); read.kind != 0 && s.take(read) && (!lists || s.put(slot{kind: element})) {
			c.up(s, syntax, 0)
		}
	}
}

// iterate follows `list.map(f)` into f.
func (c *climber) iterate(s step, call *resolve.Call) {
	if call.Name == "filter" {
		c.up(s, call.Syntax, Contained)
	}
	funcs, sure := call.Arg(0).Funcs()
	if !sure || !s.take(slot{kind: looped}) {
		return
	}
	if call.Name == "map" {
		s.returnsTo = call
	}
	c.add(s, Held, paramStates(funcs, 0, s.shape)...)
}

func (c *climber) declare(s step, declaration *parser.Var) {
	v := s.Func.DeclaredBy(declaration.Name)
	if v == nil {
		v = s.Func.Class.Var(declaration.Name.Name)
	}
	c.hold(s, holder{variable: v})
}

// hold adds a step into a variable, which may be nil.
func (c *climber) hold(s step, to holder) {
	if to.variable == nil {
		return
	}
	if to.variable.Member {
		s.ways |= Kept
	}
	c.add(s, Held, state{to, s.shape, c.from.called && !to.variable.Member})
}

// fill adds a step into the container that an expression is, or is a part of.
func (c *climber) fill(s step, container parser.Expr, slots ...slot) {
	root, outer := containerOf(s.Func, container)
	if root != nil && s.put(slots...) && s.put(outer...) {
		c.hold(s, holder{variable: root, filled: !root.Member})
	}
}

func (c *climber) assign(s step, assign *parser.Assign) {
	write, target := s.Func.WriteAt(assign), s.Func.Variable(assign.Target)
	if s.Write = write; target == nil || target.Member {
		c.add(s, Stored)
	}
	if assign.Op != "=" {
		s.Joined, s.ways = s.Joined || s.nesting.bare(), s.ways|Computed
	}
	switch setter := setterFor(s.Func, target); {
	case target == nil:
		c.fill(s, assign.Target)
	case setter != nil:
		s.ways |= Passed
		c.add(s, Held, paramStates([]*resolve.Func{setter}, 0, s.shape)...)
	case target.Member:
		c.hold(s, holder{variable: target})
	default:
		c.hold(s, holder{variable: target, write: write})
	}
}

func (c *climber) argument(s step, call *resolve.Call) {
	row := api.Values(call)
	switch {
	case row.Transfer == api.Converts && len(call.Args) == 1:
		s.Numeric = s.Numeric || row.Numeric
		c.up(s, call.Syntax, Converted)
	case row.Transfer == api.Converts || row.Transfer == api.Combines:
		s.Numeric, s.Joined, s.nesting = s.Numeric || row.Numeric, true, s.nesting.inner()
		c.up(s, call.Syntax, Computed)
	default:
		s.Call, s.Index = call, slices.Index(call.Args, s.Syntax)
		c.add(s, Argument)
		c.pass(s, row.Transfer)
	}
}

// pass follows an argument to whatever takes it.
func (c *climber) pass(s step, transfer api.Transfer) {
	call := s.Call
	if send := c.Ops.SendAt(call); send != nil {
		s.ways |= Sent
		index := slices.IndexFunc(send.Args, func(sent resolve.Expr) bool { return sent.Syntax == s.Syntax })
		c.add(s, Held, paramStates(c.Receivers(send), index, s.shape)...)
		return
	}
	switch emission := flow.EmissionAt(call); {
	case transfer == api.Appends && s.Index == len(call.Args)-1:
		c.fill(s, call.Receiver, slot{kind: element})
	case transfer == api.Merges && s.Index == 0:
		s.ways |= Contained
		c.fill(s, call.Receiver)
	case emission != nil:
		s.ways |= Passed
		c.add(s, Held, state{holder: holder{hub: c.Flow.Hub(emission.Signal), index: slices.Index(emission.Args, s.Syntax)}, shape: s.shape})
	case call.Name == "bind" && call.Receiver != nil:
		s.ways |= Passed
		if funcs, sure := call.On().Funcs(); sure && len(funcs) > 0 {
			c.add(s, Held, paramStates(funcs, len(funcs[0].Params)-len(call.Args)+s.Index, s.shape)...)
		}
	default:
		s.ways, s.returnsTo = s.ways|Passed, call
		if params := paramStates(LikelyCallees(call), s.Index, s.shape); len(params) > 0 {
			c.add(s, Held, params...)
		}
	}
}
