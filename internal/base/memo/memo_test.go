package memo

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"
)

func TestEachKeyIsComputedOnce(t *testing.T) {
	const keys = 10
	var squares Map[int, int, error]
	var computed atomic.Int64
	var callers sync.WaitGroup
	for n := range 8 * keys {
		callers.Go(func() {
			key := n % keys
			square, err := squares.Get(key, func() (int, error) {
				computed.Add(1)
				return key * key, errors.ErrUnsupported
			})
			if square != key*key || !errors.Is(err, errors.ErrUnsupported) {
				t.Errorf("%d gives %d, %v", key, square, err)
			}
		})
	}
	if callers.Wait(); computed.Load() != keys {
		t.Errorf("%d keys took %d computations", keys, computed.Load())
	}
}
