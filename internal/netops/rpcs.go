package netops

import (
	"maps"
	"slices"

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
	table.ByName = maps.Clone(g.Table(class.Base).ByName)
	for _, fn := range class.Methods {
		rpc := readRPC(fn)
		if inherited := table.ByName[fn.Name]; rpc == nil && inherited != nil {
			override := *inherited
			override.Func, rpc = fn, &override
		}
		if rpc != nil {
			if table.ByName == nil {
				table.ByName = map[string]*RPC{}
			}
			table.ByName[fn.Name] = rpc
		}
	}
	table.Names = slices.Sorted(maps.Keys(table.ByName))
	return table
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
	return g.Table(fn.Class).ByName[fn.Name]
}

// RPCs returns every method that is an RPC.
func (g *Game) RPCs() []*RPC { return g.rpcs.Get(g.findRPCs) }

func (g *Game) findRPCs() []*RPC {
	var rpcs []*RPC
	for _, class := range lists.Filter(g.Classes, HasRPCs) {
		table := g.Table(class)
		for _, name := range table.Names {
			if rpc := table.ByName[name]; rpc.Func.Class == class {
				rpcs = append(rpcs, rpc)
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
