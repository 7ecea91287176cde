// Package flow knows in what order code runs: within a function, and from one function to another.
//
// A [Graph] is one function's control flow. The [CallGraph] joins functions and signals by typed edges.
// A question about what leads to a line is a [Search] of it, or a context that a [Solver] carries along its edges.
package flow

import (
	"gdnetlint/internal/api"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/resolve"
)

// Flow holds the control flow and the signals of one program.
type Flow struct {
	program *resolve.Program
	api     *api.Table

	signalCalls lazy.Value[map[string][]*resolve.Call]
	connections lazy.Map[string, *signalIndex[*Connection]]
	emissions   lazy.Map[string, *signalIndex[*Emission]]
	hubs        lazy.Map[hubKey, *Hub]
	accessors   lazy.Value[accessorIndex]
	callees     lazy.Map[Vertex, []*Edge]
	suspends    *Solver[*resolve.Func, bool]
}

// New returns the flow of a program that uses the libraries in a table.
func New(program *resolve.Program, table *api.Table) *Flow {
	f := &Flow{program: program, api: table}
	f.suspends = NewBoolSolver(canSuspend)
	return f
}
