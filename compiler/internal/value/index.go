package value

import (
	"slices"
	"sync"

	"github.com/rolec/rolec/internal/base/secrecy"
)

// An index belongs to a long list of plain strings, such as the names in a group. Every
// host of a fleet may search that list, measure it or pass it on, and with the index none
// of that looks at its items. The list is like any other, and loses its index if it is changed.
//
// A plain string is a known one that shows no secret by its looks.
type index struct {
	bytes int
	// places gives the first position of each string.
	places func() map[Value]int
}

// ShortList is the most items that are handled one by one in no time.
const ShortList = 64

// Indexed returns a list that is equal to l, and has an index if it can.
func (l *List) Indexed() *List {
	isNotPlain := func(item Value) bool {
		text, isString := item.(String)
		return !isString || secrecy.Find(string(text)) != nil
	}
	if l.index != nil || len(l.items) <= ShortList || l.Tuple || slices.ContainsFunc(l.items, isNotPlain) {
		return l
	}
	items := slices.Clone(l.items)
	made := &index{places: sync.OnceValue(func() map[Value]int {
		places := make(map[Value]int, len(items))
		for i, item := range slices.Backward(items) {
			places[item] = i
		}
		return places
	})}
	for _, item := range items {
		made.bytes += len(item.(String))
	}
	return &List{items: items, index: made}
}

// IsFlat reports whether every item is a known scalar.
func (l *List) IsFlat() bool {
	return l.index != nil || !slices.ContainsFunc(l.items, func(item Value) bool { return !IsKey(item) })
}

// Place returns the first position of an item, or -1. ok is false if that would take a search.
func (l *List) Place(item Value) (position int, ok bool) {
	if _, isString := item.(String); !isString || l.index == nil {
		return 0, false
	}
	if position, found := l.index.places()[item]; found {
		return position, true
	}
	return -1, true
}
