package memo

import "sync"

const (
	// generationSize is how many bytes a cache takes in before it forgets what
	// has not been asked for meanwhile. It holds two generations, and no entry
	// that is larger than one.
	generationSize = 2 << 20
	// entryOverhead stands for an entry's closure and its place in a map.
	entryOverhead = 256
)

// Cache holds the recent results of one function. It is safe for parallel use.
type Cache[K comparable, V any] struct {
	compute func(K) V
	size    func(K, V) int

	mutex      sync.Mutex
	young, old map[K]func() V
	youngSize  int
}

// New returns a cache of compute, whose result must depend on its argument
// alone. size estimates the bytes that an entry keeps in memory.
func New[K comparable, V any](compute func(K) V, size func(K, V) int) *Cache[K, V] {
	return &Cache[K, V]{compute: compute, size: size, young: map[K]func() V{}}
}

// Get returns the function's result, which is shared and must not be changed.
// A caller waits for one who is computing it already.
func (c *Cache[K, V]) Get(key K) V {
	result, isNew := c.entry(key)
	value := result()
	if isNew {
		c.count(key, c.size(key, value)+entryOverhead)
	}
	return value
}

// entry returns a key's entry, and whether it has just joined the young generation.
func (c *Cache[K, V]) entry(key K) (result func() V, isNew bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if result = c.young[key]; result != nil {
		return result, false
	}
	if result = c.old[key]; result == nil {
		result = sync.OnceValue(func() V { return c.compute(key) })
	}
	c.young[key] = result
	return result, true
}

func (c *Cache[K, V]) count(key K, size int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if size > generationSize {
		delete(c.young, key)
		delete(c.old, key)
	} else if c.youngSize += size; c.youngSize > generationSize {
		c.old, c.young, c.youngSize = c.young, map[K]func() V{}, 0
	}
}
