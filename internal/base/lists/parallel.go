package lists

import (
	"iter"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// InParallel does some work for each number below count, on all cores.
func InParallel(count int, work func(int)) {
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i := range count {
		workers.Go(func() error {
			work(i)
			return nil
		})
	}
	_ = workers.Wait() // None fails.
}

// MapInParallel is [Map] on all cores.
func MapInParallel[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	InParallel(len(items), func(i int) { converted[i] = convert(items[i]) })
	return converted
}

// Batches cuts items into runs that keep all cores busy, for work whose results are too large to hold at once.
func Batches[T any](items []T) iter.Seq[[]T] { return slices.Chunk(items, 16*runtime.GOMAXPROCS(0)) }
