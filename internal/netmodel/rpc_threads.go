package netmodel

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
)

// ThreadedSend is an RPC that is sent on another thread than the main one.
type ThreadedSend struct {
	*Send
	Start *resolve.Call
	// Always is set when the function runs nowhere else.
	Always bool
}

// ThreadedSends returns the sends that a Thread or a WorkerThreadPool task makes.
func (g *Game) ThreadedSends() []ThreadedSend {
	var sends []ThreadedSend
	seen := map[*resolve.Func]bool{}
	var search func(*resolve.Func, *resolve.Call)
	search = func(fn *resolve.Func, start *resolve.Call) {
		if seen[fn] || Offstage(fn) {
			return
		}
		seen[fn] = true
		entries := g.Flow.Entries(fn)
		always := !slices.ContainsFunc(entries, func(entry *flow.Entry) bool { return entry.Kind != flow.Threaded })
		for _, call := range fn.Calls {
			if !g.staysOnThread(call, always) {
				continue
			}
			if send := g.SendAt(call); send != nil && !send.Later {
				sends = append(sends, ThreadedSend{send, start, always})
			}
			for _, callee := range g.Flow.Runs(call) {
				search(callee, start)
			}
		}
	}
	for _, start := range g.Calls("start", "add_task", "add_group_task") {
		if len(start.Args) > 0 && (start.Engine("Thread") || start.Engine("WorkerThreadPool")) && !Offstage(start.Func) {
			if funcs, sure := start.Arg(0).Funcs(); sure {
				for _, fn := range funcs {
					search(fn, start)
				}
			}
		}
	}
	return sends
}

// staysOnThread reports whether a call is made on the thread that its function started on.
// A function that the main thread runs too may tell the two apart by a parameter.
func (g *Game) staysOnThread(call *resolve.Call, always bool) bool {
	fn, graph := call.Func, g.Flow.Graph(call.Func)
	return graph.Live(call.Syntax) && g.Flow.AwaitBefore(fn, call.Syntax) == nil && !slices.ContainsFunc(graph.Tests(call.Syntax), func(test *flow.Test) bool {
		return mentionsName(fn, test.Cond, "get_thread_caller_id", "is_main_thread") || !always && slices.Contains(fn.Params, fn.Variable(test.Cond))
	})
}
