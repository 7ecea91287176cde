// Package resolve answers "what is this expression?": a value of a type, a
// constant, a scene, a node of a scene, a method of a script.
//
// Declarations and uses are indexed by name at once. Values are worked out only
// when asked for. A [Program] is safe for concurrent use, and no answer depends on
// what was asked before it.
package resolve

import (
	"slices"
	"sync"

	"gdnetlint/internal/lazy"
	"gdnetlint/internal/lists"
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

	symbols    *symbols
	methods    byName[*Func]
	vars       byName[*Var]
	signals    byName[*Signal]
	otherNames byName[string]
	calls      byName[*Call]
	writes     byName[*Write]
	mentions   byName[Expr]

	sceneCalls, sceneSignals map[string][]*SceneCall

	callers    lazy.Map[string, *ByClass[*Call]]
	references lazy.Map[string, []Expr]
	writers    lazy.Map[string, *ByClass[*Write]]
	overriding lazy.Map[classMember, []*Func]
	supers     lazy.Value[map[*Func][]*Call]
	descents   *sync.Pool
}

// New loads a project and indexes it. If the project is read through a cache, the program
// takes over parts of the one before it, which must not be used again.
func New(found *project.Project) *Program {
	p := &Program{
		Project:   found,
		byScript:  map[*project.Script]*Class{},
		descents:  &sync.Pool{New: func() any { return &descent{} }},
		globals:   map[string]*Class{},
		autoloads: map[string]*project.Autoload{},
	}
	if previous, ok := found.HandOn(p).(*Program); ok {
		p.symbols = previous.symbols
		p.load(previous.retire())
	} else {
		p.symbols = newSymbols(found.SourceCount())
		p.load(nil)
	}
	parallel.Do(p.indexSpellings, found.Link)
	for _, autoload := range found.Autoloads {
		p.autoloads[autoload.Name] = autoload
	}
	for _, class := range p.Classes {
		class.link()
	}
	parallel.Do(p.indexUses, func() {
		p.dealCells()
		p.attach()
		p.indexSceneCalls()
	})
	return p
}

// load gives each script its class: one that is kept from the last run, or a new one.
func (p *Program) load(kept map[*parser.Class]*Class) {
	var lock sync.Mutex
	indexers := sync.Pool{New: func() any { return &indexer{symbols: p.symbols} }}
	p.Load(func(script *project.Script) {
		class := kept[script.Syntax.Class]
		switch {
		case class != nil:
		case kept != nil:
			// Edited scripts share no memory, or each that lasts would keep the others' old classes alive.
			class = (&indexer{symbols: p.symbols}).newScript(script)
		default:
			x := indexers.Get().(*indexer)
			class = x.newScript(script)
			indexers.Put(x)
		}
		lock.Lock()
		defer lock.Unlock()
		p.byScript[script] = class
	})
}

func (p *Program) addScript(script *project.Script) {
	class := p.byScript[script]
	p.adopt(class, script)
	if script.CSharp != nil {
		p.globals[script.Res] = class
	}
	if name := script.Syntax.Class.Name; name != nil && (script.CSharp == nil || script.CSharp.Global) {
		if _, taken := p.globals[name.Name]; taken {
			class = nil // Godot keeps whichever it scans first.
		}
		p.globals[name.Name] = class
	}
}

func (p *Program) adopt(class *Class, script *project.Script) {
	class.Program, class.Script = p, script
	p.Classes = append(p.Classes, class)
	p.Funcs = append(p.Funcs, class.index.funcs...)
	for _, inner := range class.inner {
		p.adopt(inner, script)
	}
}

// indexSpellings lists the classes, and indexes the names that mean the same whatever other scripts hold.
func (p *Program) indexSpellings() {
	for _, script := range p.Scripts {
		p.addScript(script)
	}
	p.methods = groupByName(p, func(index *classIndex) []named[*Func] { return index.methods })
	p.vars = groupByName(p, func(index *classIndex) []named[*Var] { return index.vars })
	p.signals = groupByName(p, func(index *classIndex) []named[*Signal] { return index.signals })
	p.otherNames = groupByName(p, func(index *classIndex) []named[string] { return index.otherNames })
	p.mentions = groupByName(p, func(index *classIndex) []named[Expr] { return index.mentions })
}

// dealCells gives each class its share of one list.
func (p *Program) dealCells() {
	count := 0
	for _, class := range p.Classes {
		count += int(class.cellCount)
	}
	cells := make([]cell, count)
	for _, class := range p.Classes {
		class.cells, cells = cells[:class.cellCount], cells[class.cellCount:]
	}
}

// indexUses indexes the calls and the writes, whose names can depend on what other scripts declare.
func (p *Program) indexUses() {
	parallel.Each(p.Classes, (*Class).settleCalls)
	for _, class := range p.Classes {
		class.index.numberSettled(p.symbols)
	}
	p.calls = groupByName(p, func(index *classIndex) []named[*Call] { return index.calls })
	p.writes = groupByName(p, func(index *classIndex) []named[*Write] { return index.writes })
}

// ClassOf returns a script's class; nil for a nil script.
func (p *Program) ClassOf(script *project.Script) *Class { return p.byScript[script] }

// Declares reports whether any script declares the name, as a member, a class or an autoload.
func (p *Program) Declares(name string) bool {
	if _, global := p.globals[name]; global || p.autoloads[name] != nil {
		return true
	}
	return p.methods.has(name) || p.vars.has(name) || p.signals.has(name) || p.otherNames.has(name)
}

// Methods returns every method of that name, in any class.
func (p *Program) Methods(name string) []*Func { return p.methods.get(name) }

// Calls returns every call of a function with one of the names, in any form and on any receiver.
func (p *Program) Calls(names ...string) []*Call {
	if len(names) == 1 {
		return p.calls.get(names[0])
	}
	var calls []*Call
	for _, name := range names {
		calls = append(calls, p.calls.get(name)...)
	}
	return calls
}

// Writes returns every change of a property of that name, on any receiver.
func (p *Program) Writes(name string) []*Write { return p.writes.get(name) }

// AtSign is the name under which [Program.Mentions] lists the strings and $ paths that hold an "@".
const AtSign = "@"

// Mentions returns the names, selectors and strings that spell a name without calling it. Locals are left out.
func (p *Program) Mentions(name string) []Expr { return p.mentions.get(name) }

// References is [Program.Mentions], less f.call_deferred(x), call("f", x) and the like, which are among the calls.
func (p *Program) References(name string) []Expr {
	mentions := p.Mentions(name)
	if len(mentions) == 0 {
		return nil
	}
	return p.references.Get(name, func() []Expr {
		type place struct {
			fn  *Func
			end int
		}
		called := map[place]bool{}
		for _, call := range p.Calls(name) {
			called[place{call.Func, call.NameSpan.End}] = true
		}
		return slices.Clip(lists.Filter(mentions, func(mention Expr) bool { return !called[place{mention.Func, mention.Syntax.Range().End}] }))
	})
}
