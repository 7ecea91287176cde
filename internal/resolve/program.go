// Package resolve answers "what is this expression?": a value of a type, a
// constant, a scene, a node of a scene, a method of a script.
//
// Declarations and uses are indexed by name at once. Values are worked out only
// when asked for, so a [Program] is not safe for concurrent use.
package resolve

import (
	"gdnetlint/internal/engine"
	"gdnetlint/internal/parallel"
	"gdnetlint/internal/project"
	"gdnetlint/parser"
)

// Program is the scripts of one project.
type Program struct {
	*project.Project
	// Classes holds scripts and inner classes.
	Classes []*Class
	// Funcs holds every body of code: methods, accessors, lambdas and initializers.
	Funcs []*Func

	byScript  map[*project.Script]*Class
	globals   map[string]*Class
	autoloads map[string]*project.Autoload
	declared  map[string]*declarations
	spare     []declarations // allocated in blocks

	calls    map[string][]*Call
	writes   map[string][]*Write
	mentions map[string][]Mention
	// mentioned holds the names that mentions are kept of.
	mentioned *nameSketch

	sceneCalls, sceneSignals map[string][]*SceneCall

	values   map[parser.Expr]*Value
	answered []*Call // that remember their callees
	descent  descent
	depth    int
	attached bool
}

// declarations is everything in the project that has one name.
type declarations struct {
	funcs   []*Func
	vars    []*Var
	signals []*Signal
}

// New indexes a loaded project. If the project was read through a cache, the program
// takes over parts of the one before it, which must not be used again.
func New(loaded *project.Project) *Program {
	members := 0
	for _, script := range loaded.Scripts {
		members += len(script.Syntax.Class.Members)
	}
	p := &Program{
		Project:   loaded,
		byScript:  make(map[*project.Script]*Class, len(loaded.Scripts)),
		globals:   make(map[string]*Class, len(loaded.Scripts)),
		autoloads: map[string]*project.Autoload{},
		declared:  make(map[string]*declarations, members),
		calls:     make(map[string][]*Call, members/2),
		writes:    make(map[string][]*Write, members/4),
		mentions:  map[string][]Mention{},
		mentioned: &nameSketch{},
		values:    make(map[parser.Expr]*Value, members),
	}
	p.mentioned.add(engine.Godot3Names()...)
	p.mentioned.add("rpc", "rpc_id")
	for _, autoload := range loaded.Autoloads {
		p.autoloads[autoload.Name] = autoload
	}
	previous, _ := loaded.HandOn(p).(*Program)
	if previous != nil {
		for _, call := range previous.answered {
			call.callees, call.asked = nil, false
		}
	}
	kept := map[*project.Script]*Class{}
	for i, class := range reusable(previous, loaded) {
		if class != nil {
			kept[loaded.Scripts[i]] = class
		}
	}
	for i, class := range parallel.Map(loaded.Scripts, func(script *project.Script) *Class {
		if class := kept[script]; class != nil {
			return class
		}
		return newClass(script.Syntax.Class, nil)
	}) {
		script := loaded.Scripts[i]
		p.adopt(class, script)
		p.byScript[script] = class
		if name := script.Syntax.Class.Name; name != nil {
			if _, taken := p.globals[name.Name]; taken {
				class = nil // Godot keeps whichever it scans first.
			}
			p.globals[name.Name] = class
		}
	}
	for _, class := range p.Classes {
		class.link()
	}
	indexes := parallel.Map(p.Classes, indexClass)
	parallel.Map([]func(*classIndex){p.mergeCalls, p.mergeRest}, func(merge func(*classIndex)) bool {
		for _, index := range indexes {
			merge(index)
		}
		return true
	})
	return p
}

func (p *Program) adopt(class *Class, script *project.Script) {
	class.Program, class.Script = p, script
	if class.index != nil {
		class.forget()
	}
	p.Classes = append(p.Classes, class)
	for i, fn := range class.Methods {
		named := p.declare(fn.Name)
		named.funcs = extend(named.funcs, class.Methods, i)
		p.mentioned.add(fn.Name)
	}
	for i, v := range class.Vars {
		named := p.declare(v.Name)
		named.vars = extend(named.vars, class.Vars, i)
	}
	for _, signal := range class.signals {
		named := p.declare(signal.Syntax.Name.Name)
		named.signals = append(named.signals, signal)
		p.mentioned.add(signal.Syntax.Name.Name)
	}
	for _, name := range class.otherNames {
		p.declare(name)
	}
	for _, inner := range class.inner {
		p.adopt(inner, script)
	}
}

// extend appends source[i] to a list. Most lists get one item, so the first shares the source's memory.
func extend[T any](list, source []T, i int) []T {
	if list == nil {
		return source[i : i+1 : i+1]
	}
	return append(list, source[i])
}

func (p *Program) mergeCalls(index *classIndex) {
	for _, fn := range index.funcs {
		for i, call := range fn.Calls {
			p.calls[call.Name] = extend(p.calls[call.Name], fn.Calls, i)
		}
	}
}

func (p *Program) mergeRest(index *classIndex) {
	p.Funcs = append(p.Funcs, index.funcs...)
	for _, fn := range index.funcs {
		for _, write := range fn.Writes {
			if write.Local == nil {
				p.writes[write.Name] = append(p.writes[write.Name], write)
			}
		}
	}
	for _, mention := range index.mentions {
		p.mentions[mention.Name] = append(p.mentions[mention.Name], mention)
	}
}

func (p *Program) declare(name string) *declarations {
	named := p.declared[name]
	if named == nil {
		if len(p.spare) == 0 {
			p.spare = make([]declarations, 128)
		}
		named, p.spare = &p.spare[0], p.spare[1:]
		p.declared[name] = named
	}
	return named
}

func (p *Program) named(name string) declarations {
	if found := p.declared[name]; found != nil {
		return *found
	}
	return declarations{}
}

// ClassOf returns a script's class; nil for a nil script.
func (p *Program) ClassOf(script *project.Script) *Class { return p.byScript[script] }

// Declares reports whether any script declares the name, as a member, a class or an autoload.
func (p *Program) Declares(name string) bool {
	_, global := p.globals[name]
	return global || p.declared[name] != nil || p.autoloads[name] != nil
}

// Methods returns every method of that name, in any class.
func (p *Program) Methods(name string) []*Func { return p.named(name).funcs }

// Calls returns every call of a function with one of the names, in any form and on any receiver.
func (p *Program) Calls(names ...string) []*Call {
	if len(names) == 1 {
		return p.calls[names[0]]
	}
	var calls []*Call
	for _, name := range names {
		calls = append(calls, p.calls[name]...)
	}
	return calls
}

// Writes returns every change of a property of that name, on any receiver.
func (p *Program) Writes(name string) []*Write { return p.writes[name] }

// AtSign is the name under which [Program.Mentions] lists the strings and $ paths that hold an "@".
const AtSign = "@"

// Mentions returns the places that name a method, a signal or a Godot 3 name without calling it.
func (p *Program) Mentions(name string) []Mention { return p.mentions[name] }
