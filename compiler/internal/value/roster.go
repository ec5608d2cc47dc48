package value

import (
	"slices"
	"sync"
)

// A roster is a long list of known strings, such as the names in a group. Every
// host of a fleet may search it, measure it or pass it on, so none of that looks
// at its items. It is a List like any other, and no roster once it is changed.
type roster struct {
	bytes int
	// places gives the first index of each string.
	places func() map[Value]int
}

// shortList is the most items that are handled one by one in no time.
const shortList = 64

// AsRoster returns a copy of l that is a roster, or l itself if it is one already or cannot be.
func (l *List) AsRoster() *List {
	if l.IsRoster() || !l.FitsRoster() {
		return l
	}
	items := slices.Clone(l.items)
	r := &roster{places: sync.OnceValue(func() map[Value]int {
		places := make(map[Value]int, len(items))
		for i, item := range slices.Backward(items) {
			places[item] = i
		}
		return places
	})}
	for _, item := range items {
		r.bytes += len(item.(String))
	}
	return &List{items: items, roster: r}
}

// FitsRoster reports whether l is a roster, or could be one.
func (l *List) FitsRoster() bool {
	return l.IsRoster() || len(l.items) > shortList && !l.Tuple && !slices.ContainsFunc(l.items, func(item Value) bool {
		_, isString := item.(String)
		return !isString
	})
}

// IsRoster reports whether l is known to be a long list of known strings.
func (l *List) IsRoster() bool { return l.roster != nil }

// Place returns the first index of a string in a roster, or -1. ok is false for another list or item.
func (l *List) Place(item Value) (index int, ok bool) {
	if _, isString := item.(String); !isString || !l.IsRoster() {
		return 0, false
	} else if index, found := l.roster.places()[item]; found {
		return index, true
	}
	return -1, true
}

// SameRoster reports whether both are rosters of the same strings.
func SameRoster(a, b *List) bool {
	return a.IsRoster() && b.IsRoster() && (a.roster == b.roster || slices.Equal(a.items, b.items))
}
