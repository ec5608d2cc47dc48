package cli

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

const (
	// roomyHeap is the memory that a command may fill with garbage.
	roomyHeap = 420 << 20
	// largeHeap is what a command keeps from which on its heap may grow by half between collections, and no longer double.
	largeHeap = roomyHeap * 2 / 3
)

// collectRarely is boundGarbage, and until the heap is large trades memory for
// time, since compiling a fleet makes much garbage and keeps little.
func collectRarely() (restore func()) {
	if !userSetsCollector() {
		debug.SetGCPercent(800)
		debug.SetMemoryLimit(roomyHeap)
	}
	return boundGarbage()
}

// boundGarbage trades time for memory once a command keeps much, as it does of a large fleet.
func boundGarbage() (restore func()) {
	if userSetsCollector() {
		return func() {}
	}
	set := func(percent int) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(math.MaxInt64)
	}
	var ended atomic.Bool
	var watch func(struct{})
	watch = func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		switch {
		case ended.Load():
		case live[0].Value.Uint64() > largeHeap:
			set(50)
		default:
			runtime.AddCleanup(new(*int), watch, struct{}{}) // It runs after the next collection.
		}
	}
	runtime.AddCleanup(new(*int), watch, struct{}{})
	return func() {
		ended.Store(true)
		set(100)
	}
}

func userSetsCollector() bool { return os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" }
