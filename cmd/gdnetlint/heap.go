package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"sync/atomic"
)

const (
	// firstHeap is enough for a large game. A run keeps most of what it allocates, so collecting sooner is wasted.
	firstHeap = 80 << 20
	gcPercent = 200
)

// tuneHeap puts off the first collection until the heap is large, and collects as usual from then on.
func tuneHeap() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	preferHugePages()
	debug.SetMemoryLimit(firstHeap)
	runtime.AddCleanup(new([16]*byte), func(struct{}) {
		debug.SetGCPercent(gcPercent)
		debug.SetMemoryLimit(math.MaxInt64)
	}, struct{}{})
}

// tuneHeapIfLarge returns a function to tell how many files there are. Tuning costs a small project more than it saves.
func tuneHeapIfLarge() func(files int) {
	const manyFiles = 300
	var tuned atomic.Bool
	return func(files int) {
		if files > manyFiles && !tuned.Swap(true) {
			tuneHeap()
		}
	}
}
