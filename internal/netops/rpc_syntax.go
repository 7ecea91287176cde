package netops

import (
	"slices"

	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// RPCSpelling is how a script writes an RPC's configuration.
type RPCSpelling struct {
	// Annotation is nil for a keyword of Godot 3, such as `remote`.
	Annotation *parser.Annotation
}

// readRPC returns the configuration that a method itself declares, or nil.
func readRPC(fn *resolve.Func) *RPC {
	if !Marked(fn) {
		return nil
	}
	annotation := resolve.Annotation(fn.Syntax.Annotations, "rpc")
	rpc := &RPC{Name: fn.Name, Func: fn, Marked: fn, ConfigAt: fn.At(), Transfer: "reliable"}
	if annotation == nil {
		return rpc // A Godot 3 keyword: its author means it to be an RPC.
	}
	rpc.ConfigAt, rpc.Certain, rpc.Spelling = fn.Locate(annotation), true, RPCSpelling{annotation}
	for _, arg := range annotation.Args {
		value := fn.Class.Init.Eval(arg)
		if channel, ok := value.Number(); ok {
			rpc.Channel = int(channel)
			continue
		}
		switch word, _ := value.Text(); word {
		case "any_peer", "authority":
			rpc.AnyPeer, rpc.StatesPermission = rpc.AnyPeer || word == "any_peer", true
		case "call_local", "call_remote":
			rpc.CallLocal, rpc.StatesLocality = rpc.CallLocal || word == "call_local", true
		case "reliable", "unreliable", "unreliable_ordered":
			rpc.Transfer = word
		default:
			rpc.Certain = rpc.Certain && value.Name == "int"
		}
	}
	return rpc
}

// isEmpty reports whether a body has nothing but `pass` or the like.
func isEmpty(fn *resolve.Func) bool {
	return !slices.ContainsFunc(fn.Syntax.Body.Stmts, func(stmt parser.Stmt) bool {
		_, keyword := stmt.(*parser.Keyword)
		return !keyword
	})
}
