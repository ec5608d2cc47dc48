package journal

// set keeps its items in the order in which they came, so that scripts are reproducible.
type set[T comparable] struct {
	items []T
	has   map[T]bool
}

// add reports whether any item is new.
func (s *set[T]) add(items ...T) (grew bool) {
	for _, item := range items {
		if s.has[item] {
			continue
		}
		if s.has == nil {
			s.has = map[T]bool{}
		}
		s.items, s.has[item], grew = append(s.items, item), true, true
	}
	return grew
}
