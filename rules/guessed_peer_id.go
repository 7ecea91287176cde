package rules

import (
	"slices"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

func guessedPeerID() *Rule {
	return define(Rule{
		Name: "guessed-peer-id", Topic: topicConnection, Severity: finding.Warning,
		Summary: "A peer id is guessed, or used as an index into an array",
		Harm: "The server is 1, and each client gets a random id of up to ten digits. No client is 2, and no array is that long. " +
			"Keep the ids that `peer_connected` gives you, and use a Dictionary to look things up by id.",
		Quiet: "The game chooses its own ids, as with WebRTC or a mesh; the index is tested first.",
		GodotPrints: []string{
			"Attempt to call RPC with unknown peer ID: ID.",
		},
		Example: Example{
			Bad: `-- net.gd --
extends Node

func start() -> void:
	your_turn.rpc_id(2)

@rpc
func your_turn() -> void:
	print("Your turn")
`,
			Good: `-- net.gd --
extends Node

func start() -> void:
	your_turn.rpc_id(multiplayer.get_peers()[0])

@rpc
func your_turn() -> void:
	print("Your turn")
`,
		},
	}, checkGuessedPeerID)
}

func checkGuessedPeerID(p *pass) {
	if !p.Multiplayer() || p.IDsByHand() {
		return
	}
	for _, send := range p.Sends() {
		if send.Peer != nil && !lacksArguments(p, send) {
			reportGuess(p, send.Func, send.Peer)
		}
	}
	for _, call := range p.Calls("set_multiplayer_authority", "disconnect_peer", "set_visibility_for") {
		if callees, _ := call.Callees(); len(callees) == 0 && len(call.Args) > 0 {
			reportGuess(p, call.Func, call.Args[0])
		}
	}
	for _, use := range p.IDUses() {
		switch parent := use.Func.Parent(use.Syntax).(type) {
		case *parser.Binary:
			if parent.Op == "==" || parent.Op == "!=" {
				other := parent.X
				if other == use.Syntax {
					other = parent.Y
				}
				reportGuess(p, use.Func, other)
			} else if _, offset := parent.Y.(*parser.Int); offset && (parent.Op == "-" || parent.Op == "+") {
				reportIndex(p, use, parent)
			}
		case *parser.Index:
			reportIndex(p, use, use.Syntax)
		}
	}
}

// lacksArguments reports whether a send's first argument looks like one of the method's, with the id forgotten.
func lacksArguments(p *pass, send *netmodel.Send) bool {
	rpcs, _ := p.Declarations(send)
	return send.Counted && slices.ContainsFunc(rpcs, func(rpc *netmodel.RPC) bool {
		least, _ := rpc.Func.Arity()
		return len(send.Args) < least
	})
}

func reportGuess(p *pass, fn *resolve.Func, expr parser.Expr) {
	// A large number is a deliberate "nobody", and a variable's first value a placeholder.
	const largestGuess = 64
	if variable := fn.Variable(expr); variable != nil && variable.Member && !variable.Syntax.Const || netmodel.Offstage(fn) {
		return
	}
	if id, _ := fn.Eval(expr).Int(); id > 1 && id <= largestGuess {
		p.report(fn.Locate(expr), "no peer has the id %d: a client's id is a large random number", id).
			help("use an id from `peer_connected` or `multiplayer.get_peers()`")
	}
}

func reportIndex(p *pass, id resolve.Expr, key parser.Expr) {
	fn := id.Func
	index, ok := fn.Parent(key).(*parser.Index)
	if !ok || index.Index != key || p.Vetted(id) {
		return
	}
	if typ := fn.Eval(index.X).Name; typ == "Array" || strings.HasPrefix(typ, "Packed") && strings.HasSuffix(typ, "Array") {
		p.report(fn.Locate(index), "%s is an array, and a client's id is a large random number, so this index is out of bounds", code(fn.Text(index.X))).
			help("use a Dictionary with the id as its key")
	}
}
