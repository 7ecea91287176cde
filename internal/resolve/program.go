// Package resolve answers "what is this expression?": a value of a type, a
// constant, a scene, a node of a scene, a method of a script.
//
// Declarations and uses are indexed by name at once. Values are worked out only
// when asked for, so a [Program] is not safe for concurrent use.
package resolve

import (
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

	calls    map[string][]*Call
	writes   map[string][]*Write
	mentions map[string][]Mention

	sceneCalls, sceneSignals map[string][]*SceneCall

	values   map[parser.Expr]*Value
	depth    int
	attached bool
}

// declarations is everything in the project that has one name.
type declarations struct {
	funcs   []*Func
	vars    []*Var
	signals []*Signal
}

// New indexes a loaded project.
func New(loaded *project.Project) *Program {
	p := &Program{
		Project:   loaded,
		byScript:  map[*project.Script]*Class{},
		globals:   map[string]*Class{},
		autoloads: map[string]*project.Autoload{},
		declared:  map[string]*declarations{},
		calls:     map[string][]*Call{},
		writes:    map[string][]*Write{},
		mentions:  map[string][]Mention{},
		values:    map[parser.Expr]*Value{},
	}
	for _, autoload := range loaded.Autoloads {
		p.autoloads[autoload.Name] = autoload
	}
	for _, script := range loaded.Scripts {
		class := p.declareClass(script, script.Syntax.Class, nil)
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
	for _, index := range parallel.Map(p.Classes, indexClass) {
		p.merge(index)
	}
	return p
}

func (p *Program) merge(index *classIndex) {
	p.Funcs = append(p.Funcs, index.funcs...)
	for _, fn := range index.funcs {
		for _, call := range fn.Calls {
			p.calls[call.Name] = append(p.calls[call.Name], call)
		}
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
	if p.declared[name] == nil {
		p.declared[name] = &declarations{}
	}
	return p.declared[name]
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
