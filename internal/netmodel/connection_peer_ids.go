package netmodel

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// IDsByHand reports whether the game may choose its own peer ids, as a mesh does.
func (g *Game) IDsByHand() bool {
	return slices.ContainsFunc(append(g.Partners(), g), func(game *Game) bool {
		return len(game.Calls("create_mesh", "add_mesh_peer")) > 0 || len(game.Methods("_get_unique_id")) > 0 ||
			slices.ContainsFunc(game.Endpoints(), func(endpoint *Endpoint) bool { return endpoint.Transport == "WebRTC" })
	})
}

// IDUses returns the expressions that match, among those that are a client's id as the engine chose it.
func (g *Game) IDUses(matches func(resolve.Expr) bool) []resolve.Expr {
	// Who runs a line and what it has tested are costly to learn, and usually no use matches anyway.
	if !slices.ContainsFunc(g.spreadID(g.idSources(func(*resolve.Call) bool { return true }), func(resolve.Expr) bool { return false }), matches) {
		return nil
	}
	onClient := func(call *resolve.Call) bool {
		return g.Passing(call.Func, call.Syntax)&g.kindsAt(call.Func.Class).May&Client != 0
	}
	return filter(g.spreadID(g.idSources(onClient), g.Vetted), matches)
}

// idSources returns where the engine gives out an id. counts decides for a peer's own.
func (g *Game) idSources(counts func(*resolve.Call) bool) []resolve.Expr {
	var sources []resolve.Expr
	for _, call := range g.Calls("get_remote_sender_id", "get_unique_id", "get_peers") {
		switch {
		case !onAPI(call, call.Name) || Offstage(call.Func):
		case call.Name == "get_peers":
			sources = append(sources, loopedOver(call)...)
		case call.Name != "get_unique_id" || counts(call):
			sources = append(sources, resolve.Expr{Func: call.Func, Syntax: call.Syntax})
		}
	}
	return slices.Concat(sources, g.announcedIDs("peer_connected"), g.announcedIDs("peer_disconnected"))
}

// loopedOver returns the uses of the variable of a for loop over a call's result.
func loopedOver(call *resolve.Call) []resolve.Expr {
	if loop, ok := call.Func.Parent(call.Syntax).(*parser.For); ok {
		return call.Func.DeclaredBy(loop.Name).FirstReads()
	}
	return nil
}

// LeaverUses returns the expressions that are the id of a peer that has just left.
// It does not follow the id into a call that depends on a test of it.
func (g *Game) LeaverUses() []resolve.Expr {
	return g.spreadID(g.announcedIDs("peer_disconnected"), g.Vetted)
}

func (g *Game) announcedIDs(signal string) []resolve.Expr {
	var uses []resolve.Expr
	for _, handler := range g.HandlersOf(signal) {
		if len(handler.Params) > 0 {
			uses = append(uses, handler.Params[0].FirstReads()...)
		}
	}
	return uses
}

// spreadID follows ids through locals, calls and signals. It does not follow an argument that stops.
func (g *Game) spreadID(uses []resolve.Expr, stops func(resolve.Expr) bool) []resolve.Expr {
	seen := map[*resolve.Var]bool{}
	follow := func(holder *resolve.Var) {
		if holder != nil && !seen[holder] {
			seen[holder], uses = true, append(uses, holder.FirstReads()...)
		}
	}
	for _, use := range uses {
		if name, ok := use.Syntax.(*parser.Ident); ok {
			seen[use.Func.Local(name)] = true
		}
	}
	var found []resolve.Expr
	for ; len(uses) > 0; uses = uses[1:] {
		use := uses[0]
		found = append(found, use)
		switch parent := use.Func.Parent(use.Syntax).(type) {
		case *parser.Var:
			follow(use.Func.DeclaredBy(parent.Name))
		case *parser.Call:
			call := use.Func.CallAt(parent)
			if call == nil {
				continue
			}
			args := call.Args
			if emission := flow.EmissionAt(call); emission != nil {
				args = emission.Args
			}
			for _, callee := range g.Flow.Runs(call) {
				if index := slices.Index(args, use.Syntax); index >= 0 && index < len(callee.Params) && !seen[callee.Params[index]] && !stops(use) {
					follow(callee.Params[index])
				}
			}
		}
	}
	return found
}

// Vetted reports whether the use of a variable depends on a test that involves it, other than a comparison with the server's id.
func (g *Game) Vetted(use resolve.Expr) bool {
	variable := use.Func.Variable(use.Syntax)
	return variable != nil && slices.ContainsFunc(g.Flow.Graph(use.Func).Tests(use.Syntax), func(test *flow.Test) bool {
		if binary, ok := test.Cond.(*parser.Binary); ok && use.Func.Variable(binary.X) == variable && use.Func.Eval(binary.Y).Const == int64(1) {
			return (binary.Op == "==") == test.Holds && (binary.Op == "==" || binary.Op == "!=")
		}
		return contains(use.Func, test.Cond, func(part resolve.Expr) bool {
			name, ok := part.Syntax.(*parser.Ident)
			return ok && part.Func.Local(name) == variable
		})
	})
}
