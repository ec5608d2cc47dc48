package cli

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"

	"github.com/rolec/rolec/compiler"
)

const (
	// roomyHeap is the memory that a command may fill with garbage.
	roomyHeap = 420 << 20
	// largeHeap is what a command keeps from which on its heap may grow by half between collections, and no longer double.
	largeHeap = roomyHeap * 2 / 3
)

// These are for a build, which keeps less than the other commands.
const (
	// manyHosts is the size from which it is long enough for the collector to matter.
	manyHosts = 100
	buildHeap = 720 << 20
)

// collectLessForFleets trades memory for time until the heap is large, once
// a compilation that reports its progress turns out to have many hosts.
func collectLessForFleets(options *compiler.Options) (restore func()) {
	var begin sync.Once
	report, end := options.Progress, func() {}
	options.Progress = func(done, total int) {
		begin.Do(func() {
			if total >= manyHosts {
				allowGarbage(300, buildHeap)
				end = growOnceLarge(100)
			}
		})
		report(done, total)
	}
	return func() { end() }
}

// collectRarely is boundGarbage, and until the heap is large trades memory for
// time, since compiling a fleet makes much garbage and keeps little.
func collectRarely() (restore func()) {
	allowGarbage(800, roomyHeap)
	return boundGarbage()
}

func allowGarbage(percent int, heap int64) {
	if !userSetsCollector() {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(heap)
	}
}

// boundGarbage trades time for memory once a command keeps much, as it does of a large fleet.
func boundGarbage() (restore func()) { return growOnceLarge(50) }

// growOnceLarge sets the percentage by which the heap grows between collections, once more than largeHeap is kept.
func growOnceLarge(growth int) (restore func()) {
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
			set(growth)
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
