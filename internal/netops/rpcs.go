package netops

import (
	"maps"
	"slices"

	"gdnetlint/internal/csharp"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// RPC is a method that other peers can call, with its configuration.
type RPC struct {
	Name string
	// Func is the method that runs. Marked carries the configuration, at ConfigAt: it is Func, or a method that Func overrides.
	Func, Marked *resolve.Func
	ConfigAt     project.Location

	AnyPeer, CallLocal bool
	// StatesPermission and StatesLocality are set when AnyPeer and CallLocal are written out, and not left to the default.
	StatesPermission, StatesLocality bool
	// Transfer is "reliable", "unreliable" or "unreliable_ordered".
	Transfer string
	Channel  int
	// Certain is not set when a part of the configuration is not understood.
	Certain bool
	// Spelling is only for fixes, and for the rules about one language's syntax.
	Spelling RPCSpelling

	// overloads has the same RPC for each other C# method of its name that the engine can call.
	overloads []*RPC
}

// Table is the RPCs of a class. A call travels as an index into Names.
type Table struct {
	Class *resolve.Class
	// Names is sorted by code point, as the engine sorts it.
	Names  []string
	ByName map[string]*RPC
}

// Table returns the annotated RPCs of a class, inherited ones included. That of a nil class is empty.
func (g *Game) Table(class *resolve.Class) *Table {
	return g.tables.Get(class, func() *Table { return g.findTable(class) })
}

func (g *Game) findTable(class *resolve.Class) *Table {
	table := &Table{Class: class}
	if !HasRPCs(class) {
		return table
	}
	table.ByName = map[string]*RPC{}
	maps.Copy(table.ByName, g.Table(class.Base).ByName)
	for _, fn := range class.Methods {
		rpc, known := readRPC(fn), table.ByName[fn.Name]
		switch {
		case class.IsCSharp() && (fn.Syntax.Static || known != nil && known.Marked.Class == class):
			// The first attribute on an instance method counts for all of that name.
		case rpc != nil:
			table.ByName[fn.Name] = rpc.withOverloads(fn)
		case known != nil && class.IsCSharp() && len(fn.Params) != len(known.Func.Params):
			table.ByName[fn.Name] = known.withOverloads(fn)
		case known != nil:
			table.ByName[fn.Name] = known.running(fn).withOverloads(fn)
		}
	}
	table.Names = slices.Sorted(maps.Keys(table.ByName))
	return table
}

// running returns the same configuration for another method.
func (r *RPC) running(fn *resolve.Func) *RPC {
	other := *r
	other.Func, other.overloads = fn, nil
	return &other
}

// withOverloads returns a copy that knows the overloads of a method, which the configuration opens too.
func (r *RPC) withOverloads(of *resolve.Func) *RPC {
	all := r.running(r.Func)
	for _, fn := range of.Overloads() {
		if flaw := fn.Flaw().Kind; fn != r.Func && (flaw == 0 || flaw == csharp.Static || Marked(fn)) {
			all.overloads = append(all.overloads, r.running(fn))
		}
	}
	return all
}

// Overloads returns the RPC once for each method that its name can run, itself first. Only C# has more than one.
func (r *RPC) Overloads() []*RPC { return append([]*RPC{r}, r.overloads...) }

// Marked reports whether a method has an annotation or an attribute of its own that makes it an RPC, or is meant to.
func Marked(fn *resolve.Func) bool {
	return fn.Syntax.NetKeyword != nil || resolve.Annotation(fn.Syntax.Annotations, "rpc") != nil
}

// HasRPCs reports whether a class, which may be nil, declares or inherits an RPC.
func HasRPCs(class *resolve.Class) bool {
	return class != nil && (class.MarksRPCs || HasRPCs(class.Base))
}

// RPCOf returns a function's configuration, or nil if it is no RPC.
func (g *Game) RPCOf(fn *resolve.Func) *RPC {
	if fn.Kind != resolve.Method || !HasRPCs(fn.Class) {
		return nil
	}
	rpc := g.Table(fn.Class).ByName[fn.Name]
	if rpc == nil || rpc.Func == fn || !fn.Class.IsCSharp() {
		return rpc
	}
	if index := slices.IndexFunc(rpc.overloads, func(overload *RPC) bool { return overload.Func == fn }); index >= 0 {
		return rpc.overloads[index]
	}
	return nil
}

// RPCs returns every method that is an RPC.
func (g *Game) RPCs() []*RPC { return g.rpcs.Get(g.findRPCs) }

func (g *Game) findRPCs() []*RPC {
	var rpcs []*RPC
	for _, class := range lists.Filter(g.Classes, HasRPCs) {
		table := g.Table(class)
		for _, name := range table.Names {
			for _, rpc := range table.ByName[name].Overloads() {
				if rpc.Func.Class == class {
					rpcs = append(rpcs, rpc)
				}
			}
		}
	}
	return slices.Clip(rpcs)
}

// RPCsNamed returns the RPCs of that name, in any class.
func (g *Game) RPCsNamed(name string) []*RPC {
	return g.rpcsByName.Get(name, func() []*RPC {
		var rpcs []*RPC
		for _, fn := range g.Methods(name) {
			if rpc := g.RPCOf(fn); rpc != nil {
				rpcs = append(rpcs, rpc)
			}
		}
		return slices.Clip(rpcs)
	})
}

// Stub reports whether the method does nothing.
func (r *RPC) Stub() bool { return isEmpty(r.Func) }

// Configured reports whether rpc_config can make a method of that name an RPC on an object.
func (g *Game) Configured(on *resolve.Value, method string) bool {
	return slices.ContainsFunc(g.Calls("rpc_config"), func(call *resolve.Call) bool {
		name, known := call.Arg(0).Text()
		target := call.On()
		return (!known || name == method) && (on.Class == nil || target.Class == nil || on.Class.Related(target.Class))
	})
}
