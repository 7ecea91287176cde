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
	gcPercent           = 200
)

// tuneHeap puts off the first collection until the heap has outgrown so many files, and collects as usual from then on.
// A run keeps most of what it allocates, so collecting sooner is wasted.
func tuneHeap(files int) {
	size := min(max(int64(files)*heapPerFile, leastHeap), mostHeap)
	if size > leastHeap {
		preferHugePages(int(size))
	}
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(size)
	runtime.AddCleanup(new([16]*byte), func(struct{}) {
		debug.SetGCPercent(gcPercent)
		debug.SetMemoryLimit(math.MaxInt64)
	}, struct{}{})
}

// prepareHeap returns a [tuneHeap] that acts on the first of a command's runs, unless the user tunes the heap.
// The sooner it is called, the less it costs.
func prepareHeap() func(files int) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return func(int) {}
	}
	preferHugePages(leastHeap)
	var once sync.Once
	return func(files int) { once.Do(func() { tuneHeap(files) }) }
}
