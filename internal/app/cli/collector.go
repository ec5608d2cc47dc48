package cli

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// roomyHeap is the memory that a command may fill with garbage.
const roomyHeap = 420 << 20

// collectRarely trades memory for time, since compiling a fleet makes much garbage
// and keeps little. That ends with restore, or once so much is kept that the
// collector would run all the time. The user's own settings stand.
func collectRarely() (restore func()) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return func() {}
	}
	debug.SetGCPercent(800)
	debug.SetMemoryLimit(roomyHeap)
	var restored atomic.Bool
	restore = func() {
		if !restored.Swap(true) {
			debug.SetGCPercent(100)
			debug.SetMemoryLimit(math.MaxInt64)
		}
	}
	var watch func(struct{})
	watch = func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		if live[0].Value.Uint64() > roomyHeap*2/3 {
			restore()
		} else if !restored.Load() {
			runtime.AddCleanup(new(*int), watch, struct{}{}) // It runs after the next collection.
		}
	}
	runtime.AddCleanup(new(*int), watch, struct{}{})
	return restore
}
