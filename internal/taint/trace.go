package taint

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// UseKind says what is done with a traced value.
type UseKind uint8

// The kinds of [Use].
const (
	// Tested is for a condition, or an operand of a comparison.
	Tested UseKind = iota
	// Argument is for an argument of Use.Call.
	Argument
	// Key is for an index into a container.
	Key
	// Stored is for the value of Use.Write, or an element of a literal.
	Stored
	// Returned is for the result of a function.
	Returned
)

// Use is a place that a traced value, or something made of it, gets to.
type Use struct {
	resolve.Expr
	Kind UseKind
	Call *resolve.Call
	// Index is the position among the arguments of Call.
	Index int
	// Write is the assignment that the value is the key or the value of, or nil.
	Write *resolve.Write
	shape
	via *carrier
}

// shape is what has become of a value on its way.
type shape struct {
	// Joined is set after arithmetic, or after other text is added.
	Joined bool
	// Numeric is set once the value cannot be text.
	Numeric bool
}

// carrier is a local or a parameter that holds a traced value.
type carrier struct {
	holder *resolve.Var
	// write gives the holder the value; it is nil when the holder starts with it.
	write *resolve.Write
	// from is the carrier before this one, and site the expression that hands the value on.
	from *carrier
	site resolve.Expr
	shape
	depth int
}

// maxTraceDepth bounds how many variables a value is followed through.
const maxTraceDepth = 10

// maxTraceReads bounds how many reads of variables one value is followed to, since a dense call graph leads everywhere.
const maxTraceReads = 1000

type tracer struct {
	*Game
	uses     []*Use
	seen     map[parser.Expr]bool
	textOnly bool
}

// UsesOf follows a parameter through locals, calls, signals and relayed RPCs.
func (g *Game) UsesOf(param *resolve.Var) []*Use {
	return g.traces.Get(param, func() []*Use {
		t := g.newTracer()
		t.hold(&carrier{holder: param})
		return t.uses
	})
}

// TextUsesOf is like [Game.UsesOf], but stops at a variable that cannot hold text.
func (g *Game) TextUsesOf(param *resolve.Var) []*Use {
	t := g.newTracer()
	t.textOnly = true
	t.hold(&carrier{holder: param})
	return t.uses
}

// UsesOfResult is like [Game.UsesOf] for the result of a call.
func (g *Game) UsesOfResult(call *resolve.Call) []*Use {
	t := g.newTracer()
	t.climb(Use{Expr: resolve.Expr{Func: call.Func, Syntax: call.Syntax}, via: &carrier{}})
	return t.uses
}

func (g *Game) newTracer() *tracer { return &tracer{Game: g, seen: map[parser.Expr]bool{}} }

func (t *tracer) hold(c *carrier) {
	declared := c.holder.Declared()
	if c.Numeric = c.Numeric || IsNumeric(declared) || declared.Name == "bool"; c.Numeric && t.textOnly {
		return
	}
	for _, read := range c.holder.Reads() {
		if t.seen[read.Syntax] {
			continue
		}
		if writes, initial := c.holder.Reaching(read.Syntax.Range()); c.write == nil && initial || slices.Contains(writes, c.write) {
			t.seen[read.Syntax] = true
			t.climb(Use{Expr: read, shape: c.shape, via: c})
		}
	}
}

func (t *tracer) handOn(use Use, holder *resolve.Var, write *resolve.Write) {
	if holder != nil && use.via.depth < maxTraceDepth && len(t.seen) < maxTraceReads {
		t.hold(&carrier{holder, write, use.via, use.Expr, use.shape, use.via.depth + 1})
	} else if holder != nil {
		use.Func.Class.NoteBound("uses of one value")
	}
}

func (t *tracer) record(use Use, kind UseKind) {
	use.Kind = kind
	t.uses = append(t.uses, &use)
}

// climb goes outwards from an expression that holds the value, to what consumes it.
func (t *tracer) climb(use Use) {
	fn := use.Func
	up := func(outer parser.Expr) {
		use.Syntax = outer
		t.climb(use)
	}
	switch parent := fn.Parent(use.Syntax).(type) {
	case *parser.Cast:
		use.Numeric = use.Numeric || IsNumeric(fn.Class.Type(parent.Type))
		up(parent)
	case *parser.Unary:
		if parent.Op == "not" {
			t.record(use, Tested)
		} else {
			up(parent)
		}
	case *parser.Binary:
		if use.Joined = slices.Contains([]string{"+", "-", "*", "/", "%"}, parent.Op); use.Joined {
			up(parent)
		} else {
			t.record(use, Tested)
		}
	case *parser.Ternary:
		if parent.Cond == use.Syntax {
			t.record(use, Tested)
		} else {
			up(parent)
		}
	case *parser.If, *parser.While, *parser.Match:
		t.record(use, Tested)
	case *parser.Array:
		if format, ok := fn.Parent(parent).(*parser.Binary); ok && format.Op == "%" {
			up(parent)
		} else {
			t.record(use, Stored)
		}
	case *parser.Dict:
		t.record(use, Stored)
	case *parser.Index:
		if parent.X == use.Syntax {
			up(parent)
		} else {
			use.Write = writeAround(fn, parent)
			t.record(use, Key)
		}
	case *parser.Selector:
		if call, ok := fn.Parent(parent).(*parser.Call); !ok || call.Fun != parent {
			up(parent)
		} else if keepsContent(parent.Name.Name) {
			use.Joined = use.Joined || parent.Name.Name == "path_join"
			up(call)
		}
	case *parser.Call:
		if call := fn.CallAt(parent); call != nil {
			t.pass(use, call)
		}
	case *parser.Var:
		t.handOn(use, fn.DeclaredBy(parent.Name), nil)
	case *parser.For:
		t.handOn(use, fn.DeclaredBy(parent.Name), nil)
	case *parser.Assign:
		if write := fn.WriteAt(parent); write != nil && parent.Value == use.Syntax {
			t.assign(use, write)
		}
	case *parser.Return:
		t.record(use, Returned)
	}
}

func (t *tracer) assign(use Use, write *resolve.Write) {
	if write.Local != nil && write.Key == nil {
		use.Joined = use.Joined || write.Op != "="
		t.handOn(use, write.Local, write)
		return
	}
	use.Write = write
	t.record(use, Stored)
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

func (t *tracer) pass(use Use, call *resolve.Call) {
	if converts, numeric := Conversion(call); converts {
		use.Numeric = use.Numeric || numeric
		use.Joined = use.Joined || len(call.Args) > 1 || call.Name == "path_join" || call.Name == "format"
		use.Syntax = call.Syntax
		t.climb(use)
		return
	}
	argument := use
	argument.Call, argument.Index = call, slices.Index(call.Args, use.Syntax)
	if t.record(argument, Argument); use.Numeric && t.textOnly {
		return
	}
	targets, index := t.Takers(call, use.Syntax)
	for _, target := range targets {
		if index >= 0 && index < len(target.Params) {
			t.handOn(use, target.Params[index], nil)
		}
	}
}

// Takers returns the functions that surely get an argument of a call, and as which parameter.
func (g *Game) Takers(call *resolve.Call, arg parser.Expr) (targets []*resolve.Func, index int) {
	if send := g.Ops.SendAt(call); send != nil {
		if funcs, sure := g.MethodsOn(send.On, send.Method); sure {
			targets = funcs
		}
		return targets, slices.IndexFunc(send.Args, func(sent resolve.Expr) bool { return sent.Syntax == arg })
	}
	if emission := flow.EmissionAt(call); emission != nil {
		for _, connection := range g.Flow.Hub(emission.Signal).Connections() {
			targets = append(targets, connection.Handlers...)
		}
		return targets, slices.Index(emission.Args, arg)
	}
	return LikelyCallees(call), slices.Index(call.Args, arg)
}

// LikelyCallees returns a call's sure callees or, on an unknown receiver, the only method that has its name of several words.
func LikelyCallees(call *resolve.Call) []*resolve.Func {
	callees, sure := call.Callees()
	if sure || len(callees) == 1 && len(netops.WordsOf(call.Name)) > 1 {
		return callees
	}
	return nil
}

// Conversion reports whether a call's result is made of its arguments, and whether it is a number.
func Conversion(call *resolve.Call) (converts, numeric bool) {
	switch call.Name {
	case "int", "float", "Vector2", "Vector2i", "Vector3", "Vector3i":
		return call.Receiver == nil, true
	case "str", "String", "StringName", "NodePath", "bytes_to_var":
		return call.Receiver == nil, false
	case "path_join", "format", "parse_string", "base64_to_raw", "globalize_path":
		callees, _ := call.Callees()
		return len(callees) == 0, false
	}
	return false, false
}

// keepsContent reports whether the caller still chooses the result of a method of its text or container.
func keepsContent(method string) bool {
	switch method {
	case "get", "duplicate", "values", "keys", "front", "back", "pop_front", "pop_back", "slice", "split", "strip_edges", "to_lower", "to_upper",
		"trim_prefix", "trim_suffix", "path_join", "get_string_from_utf8", "get_string_from_ascii", "decompress", "decompress_dynamic":
		return true
	}
	return false
}

// IsNumeric reports whether a type is a number, a vector or a transform.
func IsNumeric(typ resolve.Type) bool {
	switch typ.Name {
	case "int", "float", "Vector2", "Vector2i", "Vector3", "Vector3i", "Transform2D", "Transform3D":
		return true
	}
	return false
}

// Path returns the steps by which the value gets to the use, first to last.
func (u *Use) Path() []*flow.Evidence {
	var path []*flow.Evidence
	for c := u.via; c != nil && c.holder != nil; c = c.from {
		if c.from == nil {
			path = append(path, &flow.Evidence{At: c.holder.Func.Locate(c.holder.Ident), Says: "any peer chooses this value"})
		} else if c.holder.Param != nil {
			path = append(path, &flow.Evidence{At: c.site.At(), Says: "it is handed on here, as `" + c.holder.Name + "`"})
		}
	}
	slices.Reverse(path)
	return path
}

// Hops returns the expressions that hold the value on its way, from the use backwards.
func (u *Use) Hops() []resolve.Expr {
	hops := []resolve.Expr{u.Expr}
	for c := u.via; c.from != nil; c = c.from {
		hops = append(hops, c.site)
	}
	return hops
}

// Carries reports whether a part of an expression is a variable that the value came through.
func (u *Use) Carries(fn *resolve.Func, expr parser.Expr) bool {
	return flow.Contains(fn, expr, func(part resolve.Expr) bool {
		name, ok := part.Syntax.(*parser.Ident)
		for c := u.via; ok && c != nil; c = c.from {
			if c.holder != nil && part.Func.Local(name) == c.holder {
				return true
			}
		}
		return false
	})
}
