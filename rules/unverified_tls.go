package rules

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
)

func unverifiedTLS() *Rule {
	return define(Rule{
		Name: "unverified-tls", Topic: topicSender, Severity: finding.Note,
		Summary: "`TLSOptions.client_unsafe()` does not check who the server is",
		Harm: "The connection is encrypted, but anyone on the way can pose as the server and read or change the traffic. Use " +
			"`TLSOptions.client()`, and give it your own certificate if the server's is self-signed.",
		Quiet: "Only a debug build or the editor gets there; a certificate to trust is given.",
		Example: Example{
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
		if call.Engine("TLSOptions") && !pinned && !netmodel.Offstage(call.Func) && !p.DebugOnly(call.Func, call.Syntax) {
			p.report(call.At(), "`client_unsafe()` accepts any certificate, so anyone on the way can pose as the server").
				help("use `TLSOptions.client()`, with your own certificate if it is self-signed, or keep this to `OS.is_debug_build()`")
		}
	}
}
