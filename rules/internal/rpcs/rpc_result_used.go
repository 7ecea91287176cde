package rpcs

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func rpcResultUsed() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "rpc-result-used", Topic: rule.TopicRPC, Severity: finding.Error, Needs: rule.NeedsLoading,
		Summary: "An RPC is awaited, or its value is taken for the remote function's result",
		Harm: "An RPC never returns what the remote function returns, and cannot be waited for. `f.rpc()` has no value: using one does not compile, and " +
			"`await f.rpc()` sends and then aborts the calling function in a debug build. `rpc(\"f\")` gives an `Error` at once, which is 0, and so false, " +
			"on success. Awaiting it only fails to wait, and is a warning. Have the other peer answer with a second RPC.",
		Quiet: "The value of `rpc(\"f\")` is used as an `Error`; `return rpc_id(1, \"f\")` only leaves the function early.",
		GodotPrints: []string{
			`Cannot get return value of call to "rpc()" because it returns "void".`,
			`Trying to get a return value of a method that returns "void"`,
		},
		CSharp: rule.CSharp{Never: "`Rpc` returns an `Error`, and the compiler rejects any other use of it."},
		Example: rule.Example{
			Bad: `-- door.gd --
extends Node

func open() -> void:
	await swing.rpc()
	print("sent")

@rpc
func swing() -> void:
	print("open")
`,
			Good: `-- door.gd --
extends Node

func open() -> void:
	swing.rpc()
	print("sent")

@rpc
func swing() -> void:
	print("open")
`,
		},
	}, checkRPCResultUsed, model.Ops, model.Wire)
}

func checkRPCResultUsed(p *pass) {
	const advice = "have the other peer answer with a second RPC, and carry on from there"
	for _, send := range p.Ops.NamedSends() {
		if send.Call == nil || send.Later || send.Func.Class.IsCSharp() {
			continue
		}
		fn, value := send.Func, parser.Node(send.Syntax)
		await, awaited := fn.Parent(value).(*parser.Await)
		if awaited {
			value = await
		}
		switch {
		case !send.Spelling.ByName && awaited:
			p.Report(fn.Locate(await), "`await` does not wait for %s: it aborts this function in a debug build", send.Label()).Help("remove `await`; to wait, %s", advice)
		case !send.Spelling.ByName:
			switch fn.Parent(value).(type) {
			case *parser.ExprStmt:
			case *parser.Return:
				p.Report(send.At(), "sending %s gives no value, so returning one is a script error", send.Label()).Help("put the call and `return` on separate lines")
			default:
				p.Report(send.At(), "sending %s gives no value, so using one is a script error", send.Label()).Help("make the call a statement; for a result, %s", advice)
			}
		default:
			if use := useAsResult(p, send, value); use != nil {
				p.Report(send.At(), "this gives an Error code, 0 on success, and never the result of %s", send.Label()).
					Related(fn.Locate(use), "it is used as the result here").Help(advice)
			} else if awaited {
				p.Report(fn.Locate(await), "`await` does not wait for %s to run on the other peer", send.Label()).
					Help("remove `await`; to wait, %s", advice).Severity(finding.Warning)
			}
		}
	}
}

// useAsResult returns a place that treats a send's Error, or the local that holds it, as something that it is not.
func useAsResult(p *pass, send *netops.Send, value parser.Node) parser.Node {
	fn, uses := send.Func, []parser.Node{value}
	if declaration, ok := fn.Parent(value).(*parser.Var); ok {
		if local := fn.DeclaredBy(declaration.Name); local != nil {
			for _, read := range local.FirstReads() {
				uses = append(uses, read.Syntax)
			}
		}
	}
	answers := func() bool {
		own, _ := p.Ops.Declarations(send)
		return slices.ContainsFunc(slices.Concat(own, p.Wire.PossibleReceivers(send)), func(rpc *netops.RPC) bool {
			return slices.ContainsFunc(rpc.Func.Returns, func(stmt *parser.Return) bool { return stmt.Value != nil })
		})
	}
	for _, use := range uses {
		if misreadsError(fn, use, answers) {
			return use
		}
	}
	return nil
}

// misreadsError reports whether a use makes no sense for an Error. A test of its truth does, unless the remote function has an answer.
func misreadsError(fn *resolve.Func, use parser.Node, answers func() bool) bool {
	noNumber := func(typ resolve.Type) bool { return typ.Name != "" && typ.Name != "int" && typ.Name != "Nil" }
	switch parent := fn.Parent(use).(type) {
	case *parser.Selector:
		return true
	case *parser.Index:
		return parent.X == use
	case *parser.For:
		return parent.In == use
	case *parser.Var:
		return parent.Type != nil && noNumber(fn.Class.Type(parent.Type))
	case *parser.Return:
		return fn.Syntax.Result != nil && noNumber(fn.Class.Type(fn.Syntax.Result))
	case *parser.Assign:
		target := fn.Variable(parent.Target)
		return parent.Value == use && parent.Op == "=" && target != nil && noNumber(target.Declared())
	case *parser.If, *parser.While:
		return answers()
	case *parser.Unary:
		return parent.Op == "not" && answers()
	case *parser.Binary:
		if parent.Op == "==" || parent.Op == "!=" {
			return noNumber(fn.Eval(parent.X).Type) || noNumber(fn.Eval(parent.Y).Type)
		}
		return (parent.Op == "and" || parent.Op == "or") && answers()
	}
	return false
}
