package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
)

const (
	// heapPerFile is about what a run allocates for a script or a scene of a large game.
	heapPerFile = 56 << 10
	// leastHeap and mostHeap bound the size at which the heap is first collected.
	leastHeap, mostHeap = 80 << 20, 1 << 30
	// manyFiles is where huge pages start to save more than they cost.
	manyFiles = 100
	gcPercent = 200
	// editorGCPercent is only reached in a burst of edits, since the language server collects whenever it is idle.
	editorGCPercent = 500
)

// tuneHeap puts off the first collection until the heap has outgrown so many files, and collects as usual from then on.
// A run keeps most of what it allocates, so collecting sooner is wasted.
func tuneHeap(files, percent int) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	size := min(max(int64(files)*heapPerFile, leastHeap), mostHeap)
	debug.SetGCPercent(-1)
	if files >= manyFiles {
		preferHugePages(int(size))
	}
	debug.SetMemoryLimit(size)
	runtime.AddCleanup(new([16]*byte), func(struct{}) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(math.MaxInt64)
	}, struct{}{})
}

// tuneHeapOnce returns a [tuneHeap] that acts on the first of a command's runs.
func tuneHeapOnce() func(files int) {
	var once sync.Once
	return func(files int) { once.Do(func() { tuneHeap(files, gcPercent) }) }
}
