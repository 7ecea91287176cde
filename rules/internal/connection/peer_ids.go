package connection

import (
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/taint"
)

// announcedIDs returns the parameters in which the handlers of a signal such as `peer_connected` get the id.
func (p *pass) announcedIDs(signal string) (starts []taint.Start) {
	for _, handler := range p.Ops.HandlersOf(signal) {
		if len(handler.Params) > 0 {
			starts = append(starts, taint.FromVar(handler.Params[0]))
		}
	}
	return starts
}

// readsOf returns, once each, the expressions that give a traced value where it is used.
func (p *pass) readsOf(search taint.Search, starts []taint.Start) (reads []resolve.Expr) {
	seen := map[resolve.Expr]bool{}
	for _, use := range p.Taint.Trace(search).Uses(starts...) {
		if read := readOf(use); !seen[read] {
			seen[read], reads = true, append(reads, read)
		}
	}
	return reads
}

func readOf(use *taint.Use) resolve.Expr { return resolve.Expr{Func: use.Func, Syntax: use.Read} }

// handedOnVetted reports whether an id goes into a call that depends on a test of it.
func (p *pass) handedOnVetted(use *taint.Use) bool {
	return use.Kind == taint.Held && use.Call != nil && p.Runs.Vetted(readOf(use))
}

// leaverUses returns the uses of the id of a peer that has just left, and of a name or a path that is made of it.
func (p *pass) leaverUses() []*taint.Use {
	search := taint.Search{Avoid: taint.Kept | taint.Contained | taint.Sent, Stops: p.handedOnVetted}
	return p.Taint.Trace(search).Uses(p.announcedIDs("peer_disconnected")...)
}
