package memo

import "sync"

// Map keeps each result, and what went wrong on the way to it, for good.
// The zero Map is empty and ready for concurrent use.
type Map[K comparable, V, E any] struct{ entries sync.Map }

type entry[V, E any] struct {
	done    sync.Once
	result  V
	problem E
}

// Get returns what the first call with this key computed, and waits for that if it must.
func (m *Map[K, V, E]) Get(key K, compute func() (V, E)) (V, E) {
	stored, ok := m.entries.Load(key)
	if !ok {
		stored, _ = m.entries.LoadOrStore(key, new(entry[V, E]))
	}
	e := stored.(*entry[V, E])
	e.done.Do(func() { e.result, e.problem = compute() })
	return e.result, e.problem
}
