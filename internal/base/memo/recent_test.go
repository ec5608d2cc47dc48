package memo

import (
	"sync"
	"testing"
)

// counting returns a cache of negation with entries of one size, and how often each was computed.
func counting(size int) (*Cache[int, int], map[int]int) {
	computed := map[int]int{}
	return New(func(n int) int { computed[n]++; return -n }, func(int, int) int { return size }), computed
}

func TestKeepsWhatIsInUseAndForgetsTheRest(t *testing.T) {
	const size, shared = generationSize / 10, 1000
	cache, computed := counting(size)
	for n := range 100 {
		if cache.Get(n) != -n || cache.Get(shared) != -shared {
			t.Fatalf("wrong result in round %d", n)
		}
		if held := (len(cache.young) + len(cache.old)) * size; held > 2*generationSize {
			t.Fatalf("holds %d bytes", held)
		}
	}
	if computed[shared] != 1 {
		t.Errorf("the shared result was computed %d times", computed[shared])
	}
}

func TestDoesNotKeepWhatIsTooLarge(t *testing.T) {
	cache, computed := counting(generationSize)
	cache.Get(1)
	if cache.Get(1) != -1 || computed[1] != 2 {
		t.Errorf("computed %d times", computed[1])
	}
}

func TestParallelUse(t *testing.T) {
	cache := New(func(n int) int { return -n }, func(int, int) int { return generationSize / 10 })
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for n := range 1000 {
				if got := cache.Get(n % 25); got != -(n % 25) {
					t.Errorf("%d gives %d", n%25, got)
				}
			}
		})
	}
	group.Wait()
}
