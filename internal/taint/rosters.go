package taint

import (
	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
)

// Enrolment is a place where the id of another peer becomes a key of a member dictionary, or an element of a member array.
type Enrolment struct {
	*Use
	Roster *resolve.Var
}

// ID returns the expression that gives the peer's id.
func (e Enrolment) ID() resolve.Expr { return resolve.Expr{Func: e.Func, Syntax: e.Read} }

// Enrolments returns where the game records a peer that has connected, or that has sent an RPC.
func (g *Game) Enrolments() (enrolments []Enrolment) {
	var ids []Start
	for _, handler := range g.Ops.HandlersOf("peer_connected") {
		if len(handler.Params) > 0 {
			ids = append(ids, FromVar(handler.Params[0]))
		}
	}
	for _, call := range g.Runs.SenderReads() {
		ids = append(ids, FromCall(call))
	}
	for _, use := range g.Trace(Search{Avoid: Kept | Contained | Computed}).Uses(ids...) {
		if roster := filledBy(use); roster != nil && roster.Member && !flow.IsTestOrEditorCode(use.Func) {
			enrolments = append(enrolments, Enrolment{use, roster})
		}
	}
	return enrolments
}

// filledBy returns the variable to which a use adds its value as a key or an element, or nil.
func filledBy(use *Use) *resolve.Var {
	switch {
	case use.Kind == Key && use.Write != nil && use.Write.Op == "=" && use.Write.Key == use.Syntax:
		return flow.Written(use.Write)
	case use.Kind == Argument && use.Index == 0 && use.Call.Receiver != nil:
		switch use.Call.Name {
		case "append", "push_back", "push_front", "get_or_add":
			return use.Func.Variable(use.Call.Receiver)
		}
	}
	return nil
}
