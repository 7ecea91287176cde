package csharp

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"gdnetlint/internal/cssyntax"
	"gdnetlint/internal/engine"
	"gdnetlint/internal/parallel"
)

// index is what a project's C# declares.
type index struct {
	classes []*class
	// byName holds the types that are not inside another.
	byName map[string][]*class
	// hasMember holds the names of all members, and extensions the extension methods.
	hasMember    map[string]bool
	extensions   map[string][]*member
	delegates    map[string]bool
	globalUsings []cssyntax.Using
}

// class is any declared type, with all its parts.
type class struct {
	name, namespace, res string
	kind                 cssyntax.TypeKind
	parts                []part
	outer                *class
	nested               map[string]*class
	members              map[string][]*member

	base *class
	// native is the engine class at the bottom, or "". With baseUnknown there may yet be one.
	native      string
	baseUnknown bool

	// interfaces holds the project's that the type lists, with those that they extend. foreignInterface is set if one is a library's.
	interfaces       []*class
	foreignInterface bool
	// implementers holds, for an interface, the res of each class that lists it.
	implementers []string
}

type part struct {
	*cssyntax.TypeDecl
	file *File
	// extends is set for the part whose first base is the base class.
	extends bool
}

type member struct {
	*cssyntax.Member
	owner *class
	// name is what the model calls the member, and typ is that of its value or its result.
	name string
	typ  typ
	// number is the value of an enum's member, if it is known.
	number *int64
}

func newIndex(files []*File) *index {
	x := &index{byName: map[string][]*class{}, hasMember: map[string]bool{}, extensions: map[string][]*member{}, delegates: map[string]bool{}}
	for _, file := range files {
		for _, using := range file.Syntax.Usings {
			if using.Global {
				x.globalUsings = append(x.globalUsings, using)
			}
		}
		for _, name := range file.Syntax.Delegates {
			x.delegates[name] = true
		}
		for _, decl := range file.Syntax.Types {
			x.add(part{TypeDecl: decl, file: file}, nil)
		}
	}
	taken := map[string]bool{}
	for _, c := range x.classes {
		c.choosePath(taken)
		x.findBase(c)
		x.findInterfaces(c)
	}
	for _, c := range x.classes {
		c.inherit()
		c.inheritInterfaces()
	}
	parallel.Each(x.classes, x.declareMembers)
	for _, c := range x.classes {
		x.noteNames(c)
	}
	return x
}

func (x *index) add(p part, outer *class) {
	namesakes := x.byName[p.Name]
	if outer != nil {
		namesakes = nil
		if known := outer.nested[p.Name]; known != nil {
			namesakes = []*class{known}
		}
	}
	found := slices.IndexFunc(namesakes, func(c *class) bool {
		return (outer != nil || c.namespace == p.Namespace) && p.Modifiers.Has(cssyntax.Partial) && len(c.parts[0].TypeParams) == len(p.TypeParams)
	})
	var c *class
	if found >= 0 {
		c = namesakes[found]
	} else {
		c = &class{name: p.Name, namespace: p.Namespace, kind: p.Kind, outer: outer, nested: map[string]*class{}}
		if x.classes = append(x.classes, c); outer == nil {
			x.byName[p.Name] = append(namesakes, c)
		} else {
			outer.nested[p.Name], c.namespace = c, outer.namespace
		}
	}
	c.parts = append(c.parts, p)
	for _, m := range p.Members {
		if m.Kind == cssyntax.Delegate {
			x.delegates[m.Name] = true
		}
	}
	for _, inner := range p.Types {
		x.add(part{TypeDecl: inner, file: p.file}, c)
	}
}

// choosePath gives the class its res:// path, and puts the part in that file first.
func (c *class) choosePath(taken map[string]bool) {
	main := slices.IndexFunc(c.parts, func(p part) bool { return namedLike(p.file.Res, c.name) && !taken[p.file.Res] })
	if main >= 0 && c.outer == nil {
		c.parts[0], c.parts[main] = c.parts[main], c.parts[0]
		c.res = c.parts[0].file.Res
	} else if c.res = c.parts[0].file.Res + "::" + c.name; taken[c.res] {
		c.res += strconv.Itoa(c.parts[0].Start)
	}
	taken[c.res] = true
}

// maxBases bounds a lineage, as the model does.
const maxBases = 128

func (x *index) findBase(c *class) {
	for i, p := range c.parts {
		if len(p.Bases) == 0 || c.kind != cssyntax.Class {
			continue
		}
		switch base := x.scopeOf(c, p).resolve(p.Bases[0]); {
		case base.class != nil && base.class.kind == cssyntax.Class && !slices.Contains(slices.Collect(base.class.lineage()), c):
			c.base = base.class
		case base.class == nil && engine.IsClass(base.name):
			c.native = base.name
		case base.class != nil && base.class.kind == cssyntax.Interface, base.class == nil && namesInterface(p.Bases[0].Name):
			continue
		default:
			c.baseUnknown = true
		}
		c.parts[i].extends = true
		return
	}
}

// namesInterface goes by the convention that all of .NET keeps, as in IDisposable.
func namesInterface(name string) bool {
	return len(name) > 2 && name[0] == 'I' && 'A' <= name[1] && name[1] <= 'Z' && 'a' <= name[2] && name[2] <= 'z'
}

func (c *class) inherit() {
	for ancestor := range c.lineage() {
		if c.native == "" {
			c.native = ancestor.native
		}
		c.baseUnknown = c.baseUnknown || ancestor.baseUnknown
	}
}

// lineage yields the class, which may be nil, then its base, and so on.
func (c *class) lineage() iter.Seq[*class] {
	return func(yield func(*class) bool) {
		for ancestor, count := c, 0; ancestor != nil && count < maxBases && yield(ancestor); count++ {
			ancestor = ancestor.base
		}
	}
}

// engineBase is the class whose members a bare name may stand for. An unknown base of a script is most often a node.
func (c *class) engineBase() string {
	if c.baseUnknown {
		return "Node"
	}
	return c.native
}

func (x *index) declareMembers(c *class) {
	c.members = map[string][]*member{}
	next := new(int64(0))
	for _, p := range c.parts {
		inPart := x.scopeOf(c, p)
		for _, decl := range p.Members {
			m := &member{Member: decl, owner: c, name: c.modelName(decl), typ: inPart.within(decl).resolve(decl.Type)}
			name := decl.Name
			switch {
			case c.kind == cssyntax.Enum:
				if decl.Value != nil {
					next = wholeNumber(decl.Value)
				}
				if m.typ, m.number = c.instance(), next; next != nil {
					next = new(*next + 1)
				}
			case isSignal(decl):
				name, m.typ = m.name, typ{name: "Signal"}
			case decl.Kind == cssyntax.Constructor || decl.Kind == cssyntax.Delegate:
				continue
			}
			c.members[name] = append(c.members[name], m)
		}
	}
}

func isSignal(decl *cssyntax.Member) bool {
	return decl.Kind == cssyntax.Event || decl.Kind == cssyntax.Delegate && decl.Attribute("Signal") != nil
}

// modelName returns a member's own name, but the engine's for a callback, a constructor and a signal.
func (c *class) modelName(decl *cssyntax.Member) string {
	switch {
	case decl.Kind == cssyntax.Delegate:
		return strings.TrimSuffix(decl.Name, "EventHandler")
	case decl.Kind == cssyntax.Constructor && decl.Modifiers.Has(cssyntax.Static):
		return "_static_init"
	case decl.Kind == cssyntax.Constructor:
		return "_init"
	case decl.Kind == cssyntax.Method && strings.HasPrefix(decl.Name, "_") && c.engineBase() != "":
		snake := engine.SnakeCase(decl.Name)
		known, _ := engine.Lookup(c.engineBase(), snake)
		if known.Virtual || slices.Contains([]string{"_notification", "_get", "_set", "_get_property_list"}, snake) {
			return snake
		}
	}
	return decl.Name
}

func (x *index) noteNames(c *class) {
	for name, members := range c.members {
		x.hasMember[name] = x.hasMember[name] || c.kind != cssyntax.Enum
		for _, m := range members {
			if len(m.Params) > 0 && m.Params[0].Modifiers.Has(cssyntax.This) {
				x.extensions[name] = append(x.extensions[name], m)
			}
		}
	}
}

// anyCount stands for the number of arguments where a name is not called.
const anyCount = -1

// find returns the member, own or inherited, that a name stands for when it is given that many arguments; or nil.
func (c *class) find(name string, count int) *member {
	for ancestor := range c.lineage() {
		if m := ancestor.declared(name, count); m != nil {
			return m
		}
	}
	if c != nil && c.kind == cssyntax.Interface {
		for _, extended := range c.interfaces {
			if m := extended.declared(name, count); m != nil {
				return m
			}
		}
	}
	return nil
}

func (c *class) declared(name string, count int) *member {
	for _, m := range c.members[name] {
		if m.takes(count) {
			return m
		}
	}
	return nil
}

func (m *member) takes(count int) bool {
	if m.Kind != cssyntax.Method || count == anyCount || m.Broken {
		return true
	}
	for i, param := range m.Params {
		if param.Modifiers.Has(cssyntax.Params) {
			return true
		}
		if i >= count && param.Value == nil {
			return false
		}
	}
	return count <= len(m.Params)
}
