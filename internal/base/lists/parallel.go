package lists

import (
	"iter"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// InParallel does some work for each number below count, on all cores.
func InParallel(count int, work func(int)) {
	var taken atomic.Int64
	var workers sync.WaitGroup
	// Each takes one number after another, since a new goroutine would have to grow its stack again.
	for range min(count, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(taken.Add(1)) - 1; i < count; i = int(taken.Add(1)) - 1 {
				work(i)
			}
		})
	}
	workers.Wait()
}

// MapInParallel is [Map] on all cores.
func MapInParallel[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	InParallel(len(items), func(i int) { converted[i] = convert(items[i]) })
	return converted
}

// Batches cuts items into runs that keep all cores busy, for work whose results are too large to hold at once.
func Batches[T any](items []T) iter.Seq[[]T] { return slices.Chunk(items, 16*runtime.GOMAXPROCS(0)) }
