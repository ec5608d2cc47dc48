package lists

// Set keeps each item at the place where it was first added, so that what is
// made from it is reproducible. The zero Set is empty.
type Set[T comparable] struct {
	Items []T
	has   map[T]bool
}

// Has reports whether an item was ever added.
func (s *Set[T]) Has(item T) bool { return s.has[item] }

// Add reports whether any item is new.
func (s *Set[T]) Add(items ...T) (grew bool) {
	if s.has == nil {
		s.has = map[T]bool{}
	}
	for _, item := range items {
		if !s.has[item] {
			s.Items, s.has[item], grew = append(s.Items, item), true, true
		}
	}
	return grew
}
