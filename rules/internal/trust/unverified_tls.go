package trust

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func unverifiedTLS() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "unverified-tls", Topic: rule.TopicSender, Severity: finding.Note,
		Summary: "`TLSOptions.client_unsafe()` does not check who the server is",
		Harm: "The connection is encrypted, but anyone on the way can pose as the server and read or change the traffic. Use " +
			"`TLSOptions.client()`, and give it your own certificate if the server's is self-signed.",
		Quiet: "Only a debug build or the editor gets there; a certificate to trust is given.",
		Example: rule.Example{
			Bad: `-- network.gd --
extends Node

func options() -> TLSOptions:
	return TLSOptions.client_unsafe()
`,
			Good: `-- network.gd --
extends Node

func options() -> TLSOptions:
	if OS.is_debug_build():
		return TLSOptions.client_unsafe()
	return TLSOptions.client()
`,
		},
	}, checkUnverifiedTLS)
}

func checkUnverifiedTLS(p *pass) {
	for _, call := range p.Calls("client_unsafe") {
		pinned := len(call.Args) > 0 && !call.Arg(0).IsNull()
		if call.Engine("TLSOptions") && !pinned && !flow.IsTestOrEditorCode(call.Func) && !p.debugOnly(call.Func, call.Syntax) {
			p.Report(call.At(), "`client_unsafe()` accepts any certificate, so anyone on the way can pose as the server").
				Help("use `TLSOptions.client()`, with your own certificate if it is self-signed, or keep this to `OS.is_debug_build()`")
		}
	}
}

// debugOnly reports whether only a debug build or the editor gets to a place.
func (p *pass) debugOnly(fn *resolve.Func, node parser.Node) bool {
	released := func(fn *resolve.Func, site parser.Node) bool { return !p.testsDebug(fn, site) }
	return !p.CallGraph.Paths(flow.Search{
		From: api.AnyTrigger, Through: released,
		Starts: func(edge *flow.Edge) bool { return edge.From == nil || released(edge.From, edge.Site) },
	}).Reach(fn, node)
}

func (p *pass) testsDebug(fn *resolve.Func, node parser.Node) bool {
	return slices.ContainsFunc(p.Flow.Graph(fn).Tests(node), func(test *flow.Test) bool {
		call := flow.CallIn(fn, test.Cond)
		if call == nil {
			return false
		}
		if feature := call.Arg(0).Const; call.Name == "has_feature" {
			return test.Holds && (feature == "debug" || feature == "editor") || !test.Holds && (feature == "release" || feature == "template")
		}
		return test.Holds && (call.Name == "is_debug_build" || call.Name == "is_editor_hint")
	})
}
