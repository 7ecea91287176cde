package resolve

import (
	"iter"
	"path"
	"strings"

	"gdnetlint/internal/engine"
	"gdnetlint/internal/project"
	"gdnetlint/parser"
)

// Class is a script or an inner class.
type Class struct {
	inProgram
	Syntax *parser.Class
	Outer  *Class

	Methods []*Func
	Vars    []*Var
	// MarksRPCs is set when any member has @rpc, or one of the Godot 3 keywords for it.
	MarksRPCs bool
	// Init holds the member initializers that run on construction, and OnReady those marked @onready.
	Init, OnReady *Func

	members    map[string]any // *Func, *Var, *Signal, *Class, *Enum or enumValue
	signals    []*Signal
	inner      []*Class
	otherNames []string // of enums, their values and inner classes
	index      *classIndex

	// alone is a list of just this class, for the values and indexes that need one.
	alone     [1]*Class
	cellCount int32
}

type linkState uint8

const (
	unlinked linkState = iota
	linking
	linked
)

// Signal is a signal that a script declares.
type Signal struct {
	Syntax *parser.Signal
}

// Enum is an enum that a script declares.
type Enum struct {
	Class  *Class
	Syntax *parser.Enum
}

type enumValue struct {
	*Enum
	index int
}

func (x *indexer) newScript(script *project.Script) *Class {
	x.translated = script.CSharp
	return x.newClass(script.Syntax.Class, nil)
}

func (x *indexer) newClass(syntax *parser.Class, outer *Class) *Class {
	c := &Class{Syntax: syntax, Outer: outer, members: make(map[string]any, len(syntax.Members))}
	firstMethod, firstVar := x.funcs.Mark(), x.vars.Mark()
	c.alone[0] = c
	c.Init, c.OnReady = x.newInitializer(c, Initializer), x.newInitializer(c, OnReady)
	for _, member := range syntax.Members {
		switch member := member.(type) {
		case *parser.Func:
			fn := x.newFuncs.New(Func{Class: c, Syntax: member, Name: member.Name.Name, Kind: Method})
			x.funcs.Push(fn)
			c.MarksRPCs = c.MarksRPCs || member.NetKeyword != nil || hasRPC(member.Annotations)
			// Of C#'s overloads, the first stands for the name, unless another is the RPC.
			if x.translated == nil || c.members[fn.Name] == nil || hasRPC(member.Annotations) {
				c.declare(fn.Name, fn)
			}
		case *parser.Var:
			x.vars.Push(x.declareVar(c, member))
			c.MarksRPCs = c.MarksRPCs || hasRPC(member.Annotations)
		case *parser.Signal:
			signal := &Signal{member}
			c.declare(member.Name.Name, signal)
			c.signals = append(c.signals, signal)
			c.MarksRPCs = c.MarksRPCs || hasRPC(member.Annotations)
		case *parser.Enum:
			c.declareEnum(member)
		case *parser.Class:
			inner := x.newClass(member, c)
			if c.inner = append(c.inner, inner); member.Name != nil {
				c.declareOther(member.Name.Name, inner)
			}
		}
	}
	c.Methods, c.Vars = x.funcs.Take(firstMethod), x.vars.Take(firstVar)
	for _, v := range c.Vars {
		if name := v.Syntax.SetterName; name != nil {
			if setter := c.Method(name.Name); setter != nil {
				setter.SetterOf = append(setter.SetterOf, v)
			}
		}
	}
	c.index = x.index(c)
	return c
}

func (c *Class) declare(name string, member any) { c.members[name] = member }

// newCell returns a place in the cells that each program gives the class.
func (c *Class) newCell() int32 {
	c.cellCount++
	return c.cellCount - 1
}

func (c *Class) declareOther(name string, member any) {
	c.declare(name, member)
	c.otherNames = append(c.otherNames, name)
}

func (x *indexer) newInitializer(c *Class, kind FuncKind) *Func {
	span := c.Syntax.Span
	return x.newFuncs.New(Func{Class: c, Kind: kind, Syntax: &parser.Func{Span: span, Body: &parser.Block{Span: span}}})
}

func (x *indexer) declareVar(c *Class, syntax *parser.Var) *Var {
	v := x.newVars.New(Var{Ident: syntax.Name, Func: c.Init, Member: true, Syntax: syntax, typ: syntax.Type})
	v.Name, v.cellIndex = syntax.Name.Name, c.newCell()
	if Annotation(syntax.Annotations, "onready") != nil {
		v.Func = c.OnReady
	}
	c.declare(v.Name, v)
	return v
}

func (c *Class) declareEnum(syntax *parser.Enum) {
	enum := &Enum{c, syntax}
	if syntax.Name != nil {
		c.declareOther(syntax.Name.Name, enum)
		return
	}
	for i, value := range syntax.Values {
		c.declareOther(value.Name.Name, enumValue{enum, i})
	}
}

// Annotation returns the first annotation of that name, or nil.
func Annotation(annotations []*parser.Annotation, name string) *parser.Annotation {
	for _, annotation := range annotations {
		if annotation.Name == name {
			return annotation
		}
	}
	return nil
}

func hasRPC(annotations []*parser.Annotation) bool { return Annotation(annotations, "rpc") != nil }

// maxBases bounds a lineage, since each class has its own view of all that it inherits. Past it, the base is unknown.
const maxBases = 128

func (c *Class) link() {
	if c.state != unlinked {
		return
	}
	c.state, c.depth = linking, 0
	defer func() { c.state = linked }()
	extends := c.Syntax.Extends
	if extends == nil {
		if len(c.Script.Syntax.Errors) == 0 { // Else the error may be in the extends line.
			c.Native = "RefCounted"
		}
		return
	}
	if c.Outer != nil {
		c.Outer.link()
	}
	var base Type
	if extends.Path != nil {
		base = c.scriptAt(extends.Path.Value).descend(extends.Names)
	} else {
		base = c.typeNamed(extends.Names)
	}
	if base.Class == nil {
		if engine.IsClass(base.Name) {
			c.Native = base.Name
		}
		return
	}
	if base.Class.link(); base.Class.state == linked && base.Class.depth < maxBases {
		c.Base, c.Native = base.Class, base.Class.Native
		c.Base.Subclasses = append(c.Base.Subclasses, c)
		c.depth = c.Base.depth + 1
	} else if base.Class.depth >= maxBases {
		c.NoteBound("base scripts")
	}
}

// NoteBound records that a search stopped short in the class, at too many of something.
func (c *Class) NoteBound(what string) { c.Program.NoteBound(c.Script.File, what) }

// Lineage yields the class, then its base, and so on.
func (c *Class) Lineage() iter.Seq[*Class] {
	return func(yield func(*Class) bool) {
		for class := c; class != nil; class = class.Base {
			if !yield(class) {
				return
			}
		}
	}
}

// Family returns the class and all that derive from it.
func (c *Class) Family() []*Class {
	family := []*Class{c}
	for i := 0; i < len(family); i++ {
		family = append(family, family[i].Subclasses...)
	}
	return family
}

// Derives reports whether the class is base or inherits from it.
func (c *Class) Derives(base *Class) bool {
	if c == nil || base == nil {
		return false
	}
	for c.Base != nil && c.depth > base.depth {
		c = c.Base
	}
	return c == base
}

// Extends reports whether the class, which may be nil, is or descends from a global class that the project may lack.
func (c *Class) Extends(name string) bool {
	for base := range c.Lineage() {
		if written := base.Syntax.Extends; base.Name() == name || written != nil && len(written.Names) == 1 && written.Names[0].Name == name {
			return true
		}
	}
	return false
}

// Related reports whether one object can be of both classes.
func (c *Class) Related(other *Class) bool { return c.Derives(other) || other.Derives(c) }

// Complete reports whether every member is known: all bases are, and none has a syntax error.
func (c *Class) Complete() bool {
	for class := range c.Lineage() {
		if len(class.Script.Syntax.Errors) > 0 {
			return false
		}
	}
	return c.Native != ""
}

func (c *Class) member(name string) any {
	for class := range c.Lineage() {
		if member := class.members[name]; member != nil {
			return member
		}
	}
	return nil
}

// visible finds a name as code in the class sees it: its own and inherited members, then its outer classes'.
func (c *Class) visible(name string) any {
	for class := c; class != nil; class = class.Outer {
		if member := class.member(name); member != nil {
			return member
		}
	}
	return nil
}

// Has reports whether the class's scripts declare a member of that name.
func (c *Class) Has(name string) bool { return c.member(name) != nil }

// Method returns the method that a call on this exact class runs, or nil.
func (c *Class) Method(name string) *Func {
	fn, _ := c.member(name).(*Func)
	return fn
}

// Var returns a member variable or constant, own or inherited, or nil.
func (c *Class) Var(name string) *Var {
	v, _ := c.member(name).(*Var)
	return v
}

// Signal returns a signal, own or inherited, or nil.
func (c *Class) Signal(name string) *Signal {
	signal, _ := c.member(name).(*Signal)
	return signal
}

// Name is what messages call the class: its name, or its file's.
func (c *Class) Name() string {
	if c.Syntax.Name != nil {
		return c.Syntax.Name.Name
	}
	file, _, _ := strings.Cut(c.Script.Res, "::")
	return path.Base(file)
}

// At returns the place that best stands for the class: its name, or its extends clause.
func (c *Class) At() project.Location {
	switch {
	case c.Syntax.Name != nil:
		return c.Script.Locate(c.Syntax.Name)
	case c.Syntax.Extends != nil:
		return c.Script.Locate(c.Syntax.Extends)
	}
	return c.Script.Locate(parser.Span{})
}

// Inner returns the classes that are declared directly in this one.
func (c *Class) Inner() []*Class { return c.inner }
