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
	for _, use := range p.IDUses(func(use resolve.Expr) bool {
		return guessedID(use.Func, comparedWith(use)) != 0 || arrayIndexedBy(use) != nil
	}) {
		reportGuess(p, use.Func, comparedWith(use))
		if index := arrayIndexedBy(use); index != nil && !p.Vetted(use) {
			p.report(use.Func.Locate(index), "%s is an array, and a client's id is a large random number, so this index is out of bounds", code(use.Func.Text(index.X))).
				help("use a Dictionary with the id as its key")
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
	if id := guessedID(fn, expr); id != 0 {
		p.report(fn.Locate(expr), "no peer has the id %d: a client's id is a large random number", id).
			help("use an id from `peer_connected` or `multiplayer.get_peers()`")
	}
}

// guessedID returns the small number that an expression, which may be nil, always is; or 0.
func guessedID(fn *resolve.Func, expr parser.Expr) int64 {
	// A large number is a deliberate "nobody", and a variable's first value a placeholder.
	const largestGuess = 64
	if variable := fn.Variable(expr); variable != nil && variable.Member && !variable.Syntax.Const {
		return 0
	}
	if id, _ := fn.Eval(expr).Int(); id > 1 && id <= largestGuess && !netmodel.Offstage(fn) {
		return id
	}
	return 0
}

// comparedWith returns the other side of an == or a !=, or nil.
func comparedWith(id resolve.Expr) parser.Expr {
	switch comparison, ok := id.Func.Parent(id.Syntax).(*parser.Binary); {
	case !ok || comparison.Op != "==" && comparison.Op != "!=":
		return nil
	case comparison.X == id.Syntax:
		return comparison.Y
	default:
		return comparison.X
	}
}

// arrayIndexedBy returns the array[id], array[id - 1] or the like that an id stands in, or nil.
func arrayIndexedBy(id resolve.Expr) *parser.Index {
	fn, key := id.Func, id.Syntax
	if sum, ok := fn.Parent(key).(*parser.Binary); ok && (sum.Op == "-" || sum.Op == "+") {
		if _, offset := sum.Y.(*parser.Int); offset {
			key = sum
		}
	}
	index, ok := fn.Parent(key).(*parser.Index)
	if !ok || index.Index != key {
		return nil
	}
	container := resolve.Expr{Func: fn, Syntax: index.X}
	typ := container.Declared().Name
	if typ == "" {
		typ = container.Value().Name
	}
	if typ == "Array" || strings.HasPrefix(typ, "Packed") && strings.HasSuffix(typ, "Array") {
		return index
	}
	return nil
}
