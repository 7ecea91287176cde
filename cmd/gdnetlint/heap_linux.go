package main

import (
	"runtime"
	"syscall"
)

// preferHugePages leaves free heap behind that the kernel fills 2 MiB at a time.
// Faulting it in 4 KiB at a time takes a third of a large run.
func preferHugePages(heap int) {
	_ = syscall.Madvise(make([]byte, heap/4*3), syscall.MADV_HUGEPAGE) // It is only advice.
	runtime.GC()
}
