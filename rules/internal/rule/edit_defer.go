package rule

import (
	"strconv"
	"strings"

	"gdnetlint/internal/netops"
	"gdnetlint/parser"
)

// defersInPlace reports whether a send can take a `.call_deferred`. A node's `rpc` always can, unlike a Callable's.
func defersInPlace(p *Pass, send *netops.Send) bool {
	return send.Spelling.ByName || p.Supports(netops.BuiltInCallables)
}

// DeferredForm shows how to defer a send in the project's Godot.
func DeferredForm(p *Pass, send *netops.Send) string {
	if send.Func.Class.IsCSharp() {
		return "`CallDeferred(Node.MethodName." + Spell(send.Func.Class.Script, send.Call.Name) + ", ...)`"
	}
	if defersInPlace(p, send) {
		return "`" + send.Call.Name + ".call_deferred(...)`"
	}
	args := []string{strconv.Quote(send.Call.Name)}
	if send.Targeted {
		args = append(args, "peer_id")
	}
	if send.Method != "" {
		args = append(args, strconv.Quote(send.Method))
	}
	return "`call_deferred(" + strings.Join(args, ", ") + ", ...)` on its node"
}

// DeferSend defers a send that is a statement of its own.
func DeferSend(p *Pass, send *netops.Send) []Edit {
	call := send.Call
	if _, alone := send.Func.Parent(send.Syntax).(*parser.ExprStmt); !alone || call.Syntax.Fun.Range().End != call.NameSpan.End {
		return nil
	}
	if send.Func.Class.IsCSharp() {
		return deferInCSharp(send)
	}
	if defersInPlace(p, send) {
		return []Edit{InsertAt(send.Func.Class.Script, call.NameSpan.End, ".call_deferred")}
	}
	return deferByName(send)
}

// deferByName turns node.f.rpc(x) into node.call_deferred("rpc", "f", x).
func deferByName(send *netops.Send) []Edit {
	call, script := send.Call, send.Func.Class.Script
	head := parser.Span{Start: send.Spelling.Method.Start, End: call.NameSpan.End + len("(")}
	if script.Text(head) != send.Method+"."+call.Name+"(" || send.Func.Variable(call.Receiver) != nil || send.Targeted && send.Peer == nil {
		return nil
	}
	opening, method := "call_deferred("+strconv.Quote(call.Name)+",", strconv.Quote(send.Method)
	if !send.Targeted {
		opening += " " + method
		if len(call.Args) == 0 {
			return []Edit{Replace(script, head, opening)}
		}
		opening += ","
	}
	if !strings.ContainsAny(script.Source[head.End:head.End+1], " \r\n") {
		opening += " "
	}
	if send.Targeted {
		return []Edit{Replace(script, head, opening), insertArgument(script, call.Syntax, 1, method)}
	}
	return []Edit{Replace(script, head, opening)}
}
