package connection

import (
	"slices"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/taint"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func guessedPeerID() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "guessed-peer-id", Topic: rule.TopicConnection, Severity: finding.Warning,
		Summary: "A peer id is guessed, or used as an index into an array",
		Harm: "The server is 1, and each client gets a random id of up to ten digits. No client is 2, and no array is that long. " +
			"Keep the ids that `peer_connected` gives you, and use a Dictionary to look things up by id.",
		Quiet: "The game chooses its own ids, as with WebRTC or a mesh; a WebSocket client joins a server that is not in sight; the index is tested first.",
		GodotPrints: []string{
			"Attempt to call RPC with unknown peer ID: ID.",
		},
		Example: rule.Example{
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
	}, checkGuessedPeerID, model.Ops, model.Pairing, model.Runs, model.Taint)
}

func checkGuessedPeerID(p *pass) {
	if !p.Ops.Multiplayer() || p.idsByHand() {
		return
	}
	for _, send := range p.Ops.Sends() {
		if send.Peer != nil && !lacksArguments(p, send) {
			reportGuess(p, send.Func, send.Peer)
		}
	}
	for _, call := range p.Calls("set_multiplayer_authority", "disconnect_peer", "set_visibility_for") {
		if callees, _ := call.Callees(); len(callees) == 0 && len(call.Args) > 0 {
			reportGuess(p, call.Func, call.Args[0])
		}
	}
	for _, use := range p.idUses(func(use resolve.Expr) bool {
		return guessedID(use.Func, comparedWith(use)) != 0 || arrayIndexedBy(use) != nil
	}) {
		reportGuess(p, use.Func, comparedWith(use))
		if index := arrayIndexedBy(use); index != nil && !p.Runs.Vetted(use) {
			p.Report(use.Func.Locate(index), "%s is an array, and a client's id is a large random number, so this index is out of bounds", rule.Code(use.Func.Text(index.X))).
				Help("use a Dictionary with the id as its key")
		}
	}
}

// lacksArguments reports whether a send's first argument looks like one of the method's, with the id forgotten.
func lacksArguments(p *pass, send *netops.Send) bool {
	rpcs, _ := p.Ops.Declarations(send)
	return send.Counted && slices.ContainsFunc(rpcs, func(rpc *netops.RPC) bool {
		least, _ := rpc.For(send).Arity()
		return len(send.Args) < least
	})
}

func reportGuess(p *pass, fn *resolve.Func, expr parser.Expr) {
	if id := guessedID(fn, expr); id != 0 {
		p.Report(fn.Locate(expr), "no peer has the id %d: a client's id is a large random number", id).
			Help("use an id from `peer_connected` or `multiplayer.get_peers()`")
	}
}

// guessedID returns the small number that an expression, which may be nil, always is; or 0.
func guessedID(fn *resolve.Func, expr parser.Expr) int64 {
	// A large number is a deliberate "nobody", and a variable's first value a placeholder.
	const largestGuess = 64
	if variable := fn.Variable(expr); variable != nil && variable.Member && !variable.Syntax.Const {
		return 0
	}
	if id, _ := fn.Eval(expr).Int(); id > 1 && id <= largestGuess && !flow.IsTestOrEditorCode(fn) {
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

// idsByHand reports whether the game or its server may choose the peer ids, as a mesh does.
func (p *pass) idsByHand() bool {
	games := p.WithPartners()
	// A WebSocket client takes the id that it is given, and a server that is not Godot may count from 2.
	foreignServer := !slices.ContainsFunc(games, func(game *model.Game) bool { return game.Ops.Serves() })
	return slices.ContainsFunc(games, func(game *model.Game) bool {
		return len(game.Calls("create_mesh", "add_mesh_peer")) > 0 || len(game.Methods("_get_unique_id")) > 0 ||
			game.Ops.UsesTransport("WebRTC") || foreignServer && game.Ops.UsesTransport("WebSocket")
	})
}

// idUses returns the expressions that match, among those that are a client's id as the engine chose it.
func (p *pass) idUses(matches func(resolve.Expr) bool) []resolve.Expr {
	search := taint.Search{Avoid: taint.Converted | taint.Contained | taint.Sent, Stops: noLongerID}
	// Who runs a line and what it has tested are costly to learn, and usually no use matches anyway.
	if !slices.ContainsFunc(p.readsOf(search, p.idSources(func(*resolve.Call) bool { return true })), matches) {
		return nil
	}
	search.Stops = func(use *taint.Use) bool { return noLongerID(use) || p.handedOnVetted(use) }
	onClient := func(call *resolve.Call) bool { return p.Runs.PeersAt(call.Func, call.Syntax)&role.Client != 0 }
	return lists.Filter(p.readsOf(search, p.idSources(onClient)), matches)
}

// noLongerID reports whether a step keeps the result of arithmetic, or reads a member that also holds other numbers.
func noLongerID(use *taint.Use) bool {
	if use.Joined && (use.Kind == taint.Held || use.Kind == taint.Returned) {
		return true
	}
	member := use.Holder
	if member == nil || !member.Member {
		return false
	}
	writes, complete := member.Writes()
	values := []resolve.Expr{{Func: member.Func, Syntax: member.Syntax.Value}}
	for _, write := range writes {
		values = append(values, resolve.Expr{Func: write.Func, Syntax: write.Value})
		complete = complete && write.Op == "="
	}
	return !complete || member.Exported() || len(slices.DeleteFunc(values, isPlaceholder)) > 1
}

// isPlaceholder spots the -1, 0 or 1 that stands in until a peer has its id.
func isPlaceholder(value resolve.Expr) bool {
	if value.Syntax == nil || value.Func.LocalIn(value.Syntax) != nil {
		return value.Syntax == nil
	}
	number, known := value.Value().Int()
	return known && number <= 1
}

// idSources returns where the engine gives out an id. counts decides for a peer's own.
func (p *pass) idSources(counts func(*resolve.Call) bool) []taint.Start {
	sources := slices.Concat(p.announcedIDs("peer_connected"), p.announcedIDs("peer_disconnected"))
	for _, call := range p.Calls("get_remote_sender_id", "get_unique_id", "get_peers") {
		switch {
		case !netops.OnAPI(call, call.Name) || flow.IsTestOrEditorCode(call.Func):
		case call.Name == "get_peers":
			if loop, ok := call.Func.Parent(call.Syntax).(*parser.For); ok {
				sources = append(sources, taint.FromVar(call.Func.DeclaredBy(loop.Name)))
			}
		case call.Name != "get_unique_id" || counts(call):
			sources = append(sources, taint.FromCall(call))
		}
	}
	return sources
}
