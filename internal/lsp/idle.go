package lsp

import (
	"runtime"
	"runtime/metrics"
	"time"
)

// idleAfter is well inside the gap between two keys of a fast typist.
const idleAfter = 20 * time.Millisecond

// collectAhead collects garbage once it outweighs what is live. A collection that falls in an edit doubles its time.
func collectAhead() {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(heap)
	if live, used := heap[0].Value.Uint64(), heap[1].Value.Uint64(); used > 2*live {
		runtime.GC()
	}
}
