// Package memo does a piece of work once for each key, however many hosts ask
// for it at a time. Every result is shared, and must not be changed.
//
// Choose by the number of keys. [Values] and [Map] keep all results, and suit
// what a project has a fixed number of, such as files. [Cache] forgets, and suits
// what grows with the fleet, such as the contents that hosts are given.
package memo

import "sync"

// Values keeps each result for good. Its zero is empty and ready for concurrent use.
type Values[K comparable, V any] struct{ entries sync.Map }

type entry[V any] struct {
	done   sync.Once
	result V
}

// Get returns what the first call with this key computed, and waits for that if
// it must. So compute may ask for other keys, but never for its own.
func (m *Values[K, V]) Get(key K, compute func() V) V {
	stored, ok := m.entries.Load(key)
	if !ok {
		stored, _ = m.entries.LoadOrStore(key, new(entry[V]))
	}
	e := stored.(*entry[V])
	e.done.Do(func() { e.result = compute() })
	return e.result
}

// Map is [Values] for work that can go wrong. It keeps the problem too.
type Map[K comparable, V, E any] struct{ outcomes Values[K, outcome[V, E]] }

type outcome[V, E any] struct {
	result  V
	problem E
}

// Get is as [Values.Get].
func (m *Map[K, V, E]) Get(key K, compute func() (V, E)) (V, E) {
	found := m.outcomes.Get(key, func() outcome[V, E] {
		result, problem := compute()
		return outcome[V, E]{result, problem}
	})
	return found.result, found.problem
}
