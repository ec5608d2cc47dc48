package filter

import (
	"math"
	"math/bits"

	"github.com/rolec/rolec/compiler/internal/value"
)

// hashSet places numbers in the slots that a set of CPython gives them, which is
// the order in which it lists them.
type hashSet struct {
	slots []slot
	// used counts the items, and filled also the slots that once held one.
	used, filled int
}

type slot struct {
	item    value.Value
	removed bool
}

const (
	smallestTable = 8
	linearProbes  = 9
	hashBits      = 61
	hashModulus   = 1<<hashBits - 1
	hashOfNone    = 0xFCA86420
)

func hasFixedHash(v value.Value) bool {
	f, isNumber := value.KnownFloat(v)
	return v == none || isNumber && isFinite(f)
}

// numberHash is Python's hash: the number modulo the prime 2**61 - 1.
func numberHash(v value.Value) uint64 {
	if v == none {
		return hashOfNone
	}
	whole, isInt := value.KnownInt(v)
	exponent := 0
	if f, _ := value.KnownFloat(v); !isInt {
		fraction, power := math.Frexp(f)
		whole, exponent = int64(math.Ldexp(fraction, 53)), power-53
	}
	size := uint64(max(whole, -whole)) % hashModulus
	high, low := bits.Mul64(size, 1<<((exponent%hashBits+hashBits)%hashBits))
	hash := bits.Rem64(high, low, hashModulus)
	if whole < 0 && hash != 0 {
		return -max(hash, 2) // -1 stands for an error in C
	}
	return hash
}

func newHashSet(items []value.Value) *hashSet {
	s := &hashSet{slots: make([]slot, smallestTable)}
	for _, item := range items {
		s.add(item)
	}
	return s
}

// find returns the slot of item, or else the one that it would get.
func (s *hashSet) find(item value.Value) *slot {
	var reusable *slot
	mask, perturb := uint64(len(s.slots)-1), numberHash(item)
	for i := perturb & mask; ; i = (5*i + 1 + perturb) & mask {
		run := s.slots[i : i+1]
		if i+linearProbes <= mask {
			run = s.slots[i : i+linearProbes+1]
		}
		for j := range run {
			switch here := &run[j]; {
			case here.removed:
				reusable = here
			case here.item == nil && reusable != nil:
				return reusable
			case here.item == nil:
				return here
			default:
				if same, _ := value.Same(here.item, item); same {
					return here
				}
			}
		}
		perturb >>= 5
	}
}

func (s *hashSet) has(item value.Value) bool { return s.find(item).item != nil }

func (s *hashSet) add(item value.Value) {
	place := s.find(item)
	if place.item != nil {
		return
	}
	reused := place.removed
	*place = slot{item: item}
	s.used++
	if reused {
		return
	}
	s.filled++
	if s.filled*5 >= (len(s.slots)-1)*3 {
		s.grow()
	}
}

func (s *hashSet) remove(item value.Value) bool {
	place := s.find(item)
	if place.item == nil {
		return false
	}
	*place = slot{removed: true}
	s.used--
	return true
}

func (s *hashSet) grow() {
	if s.used > 50000 {
		s.resize(s.used * 2)
	} else {
		s.resize(s.used * 4)
	}
}

func (s *hashSet) resize(above int) {
	items := s.items()
	s.slots, s.filled = make([]slot, max(smallestTable, 1<<bits.Len(uint(above)))), s.used
	for _, item := range items {
		s.find(item).item = item
	}
}

func (s *hashSet) items() []value.Value {
	items := make([]value.Value, 0, s.used)
	for _, place := range s.slots {
		if place.item != nil {
			items = append(items, place.item)
		}
	}
	return items
}

// merge adds the items of other, after making room for them all, and returns s.
func (s *hashSet) merge(other *hashSet) *hashSet {
	if other.used > 0 && (s.filled+other.used)*5 >= (len(s.slots)-1)*3 {
		s.resize((s.used + other.used) * 2)
	}
	if s.filled == 0 && len(s.slots) == len(other.slots) {
		copy(s.slots, other.slots)
		s.used, s.filled = other.used, other.filled
		return s
	}
	for _, item := range other.items() {
		s.add(item)
	}
	return s
}

func (s *hashSet) clone() *hashSet { return newHashSet(nil).merge(s) }

// where returns the set of those items of s for which being in other is as wanted.
func (s *hashSet) where(other *hashSet, wanted bool) *hashSet {
	kept := newHashSet(nil)
	for _, item := range s.items() {
		if other.has(item) == wanted {
			kept.add(item)
		}
	}
	return kept
}

func (s *hashSet) union(other *hashSet) *hashSet { return s.clone().merge(other) }

func (s *hashSet) intersection(other *hashSet) *hashSet {
	if other.used > s.used {
		return s.where(other, true)
	}
	return other.where(s, true)
}

func (s *hashSet) difference(other *hashSet) *hashSet {
	if s.used/4 <= other.used {
		return s.where(other, false)
	}
	rest := s.clone()
	for _, item := range other.items() {
		rest.remove(item)
	}
	if rest.filled-rest.used > (len(rest.slots)-1)/4 {
		rest.grow()
	}
	return rest
}

func (s *hashSet) symmetricDifference(other *hashSet) *hashSet {
	either := other.clone()
	for _, item := range s.items() {
		if !either.remove(item) {
			either.add(item)
		}
	}
	return either
}
