// Package memo remembers the results of pure functions, so that the hosts of a
// fleet share the work on what they have in common.
package memo

import "sync"

const (
	// generationSize is how many bytes a cache takes in before it forgets what
	// has not been asked for meanwhile. It holds two generations at most.
	generationSize = 2 << 20
	// entryOverhead stands for an entry's place in a map.
	entryOverhead = 128
)

// Cache holds the recent results of one function. It is safe for parallel use.
type Cache[K comparable, V any] struct {
	compute func(K) V
	size    func(K, V) int

	mutex      sync.Mutex
	young, old map[K]V
	youngSize  int
}

// New returns a cache of compute, whose result must depend on its argument
// alone. size estimates the bytes that an entry keeps in memory.
func New[K comparable, V any](compute func(K) V, size func(K, V) int) *Cache[K, V] {
	return &Cache[K, V]{compute: compute, size: size, young: map[K]V{}}
}

// Get returns the function's result, which is shared and must not be changed.
func (c *Cache[K, V]) Get(key K) V {
	c.mutex.Lock()
	value, isYoung := c.young[key]
	survivor, isOld := c.old[key]
	c.mutex.Unlock()
	switch {
	case isYoung:
		return value
	case isOld:
		value = survivor
	default:
		value = c.compute(key) // Two callers may both do so, rather than one wait.
	}
	c.keep(key, value)
	return value
}

func (c *Cache[K, V]) keep(key K, value V) {
	size := c.size(key, value) + entryOverhead
	if size > generationSize {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.youngSize+size > generationSize {
		c.old, c.young, c.youngSize = c.young, map[K]V{}, 0
	}
	c.young[key] = value
	c.youngSize += size
}
