package netops

import (
	"maps"
	"slices"

	"gdnetlint/internal/lists"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// RPC is a method that other peers can call, with its configuration.
type RPC struct {
	Name string
	// Func is the method that runs. Annotated has the annotation: it is Func, or a method that Func overrides.
	Func, Annotated *resolve.Func
	Annotation      *parser.Annotation

	AnyPeer, CallLocal bool
	// Transfer is "reliable", "unreliable" or "unreliable_ordered".
	Transfer string
	Channel  int
	// Certain is not set when an argument of the annotation is not understood.
	Certain bool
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

func readRPC(fn *resolve.Func) *RPC {
	annotation := resolve.Annotation(fn.Syntax.Annotations, "rpc")
	if annotation == nil && fn.Syntax.NetKeyword == nil {
		return nil
	}
	rpc := &RPC{Name: fn.Name, Func: fn, Annotated: fn, Annotation: annotation, Transfer: "reliable", Certain: annotation != nil}
	if annotation == nil {
		return rpc // A Godot 3 keyword: its author means it to be an RPC.
	}
	for _, arg := range annotation.Args {
		value := fn.Class.Init.Eval(arg)
		if channel, ok := value.Number(); ok {
			rpc.Channel = int(channel)
			continue
		}
		switch word, _ := value.Text(); word {
		case "any_peer":
			rpc.AnyPeer = true
		case "call_local":
			rpc.CallLocal = true
		case "reliable", "unreliable", "unreliable_ordered":
			rpc.Transfer = word
		case "authority", "call_remote":
		default:
			rpc.Certain = rpc.Certain && value.Name == "int"
		}
	}
	return rpc
}

// Configured reports whether rpc_config can make a method of that name an RPC on an object.
func (g *Game) Configured(on *resolve.Value, method string) bool {
	return slices.ContainsFunc(g.Calls("rpc_config"), func(call *resolve.Call) bool {
		name, known := call.Arg(0).Text()
		target := call.On()
		return (!known || name == method) && (on.Class == nil || target.Class == nil || on.Class.Related(target.Class))
	})
}
