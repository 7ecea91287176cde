// Package parallel spreads independent work over the cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Map returns work(item) for each item, in the items' order.
// A panic in work is raised again in the caller, where it can be recovered.
func Map[T, R any](items []T, work func(T) R) []R { return Start(items, work)() }

// Each is [Map] for work that has no result.
func Each[T any](items []T, work func(T)) {
	Map(items, func(item T) struct{} { work(item); return struct{}{} })
}

// Do runs jobs that share nothing which they change, and waits for them all.
func Do(jobs ...func()) { Each(jobs, func(job func()) { job() }) }

// Start begins a [Map] on all cores but the caller's. The function that it returns joins in, and gives the results.
func Start[T, R any](items []T, work func(T) R) (wait func() []R) {
	return start(runtime.GOMAXPROCS(0), items, work)
}

// MapWaiting is [Map] for work that at times waits for another item's. Spare workers keep the cores busy meanwhile.
func MapWaiting[T, R any](items []T, work func(T) R) []R {
	return start(2*runtime.GOMAXPROCS(0), items, work)()
}

func start[T, R any](count int, items []T, work func(T) R) (wait func() []R) {
	results := make([]R, len(items))
	var next atomic.Int64
	var failure atomic.Pointer[any]
	drain := func() {
		defer func() {
			if cause := recover(); cause != nil {
				failure.Store(&cause)
			}
		}()
		for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
			results[i] = work(items[i])
		}
	}
	var workers sync.WaitGroup
	for range min(count, len(items)) - 1 {
		workers.Go(drain)
	}
	return func() []R {
		drain()
		workers.Wait()
		if cause := failure.Load(); cause != nil {
			panic(*cause)
		}
		return results
	}
}
