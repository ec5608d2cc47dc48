package regex

import (
	"cmp"
	"slices"
	"unicode"
)

// charSet matches one character: one in its ranges or its categories, or if it
// is negated, any other.
type charSet struct {
	ranges     ranges
	categories categories
	negated    bool
}

// categories are the shorthands that are too large to spell out as ranges.
type categories uint8

const (
	digits categories = 1 << iota
	nonDigits
	wordChars
	nonWordChars
)

// charRange includes both of its ends.
type charRange struct{ low, high rune }

// ranges are sorted, and neither overlap nor touch.
type ranges []charRange

var (
	asciiDigits = ranges{{'0', '9'}}
	asciiWord   = ranges{{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}}
	asciiSpace  = ranges{{'\t', '\r'}, {' ', ' '}}
	anySpace    = ranges{
		{'\t', '\r'}, {0x1C, ' '}, {0x85, 0x85}, {0xA0, 0xA0}, {0x1680, 0x1680},
		{0x2000, 0x200A}, {0x2028, 0x2029}, {0x202F, 0x202F}, {0x205F, 0x205F}, {0x3000, 0x3000},
	}
)

func single(char rune) ranges { return ranges{{char, char}} }

// merged returns the union of ranges in any order.
func merged(all []charRange) ranges {
	var union ranges
	for _, r := range slices.SortedFunc(slices.Values(all), func(a, b charRange) int { return cmp.Compare(a.low, b.low) }) {
		if last := len(union) - 1; last >= 0 && r.low <= union[last].high+1 {
			union[last].high = max(union[last].high, r.high)
		} else {
			union = append(union, r)
		}
	}
	return union
}

func (rs ranges) complement() ranges {
	var gaps ranges
	next := rune(0)
	for _, r := range rs {
		if r.low > next {
			gaps = append(gaps, charRange{next, r.low - 1})
		}
		next = r.high + 1
	}
	if next <= unicode.MaxRune {
		gaps = append(gaps, charRange{next, unicode.MaxRune})
	}
	return gaps
}

// dottedAndDotless are one letter to Python, though not to Unicode's folding.
var dottedAndDotless = []rune{'I', 'i', 'İ', 'ı'}

// lastCased is at or above the last character that has another case.
const lastCased = 0x1E943

// inAnyCase adds the other cases of each letter.
func (rs ranges) inAnyCase(ascii bool) ranges {
	limit := rune(lastCased)
	if ascii {
		limit = unicode.MaxASCII
	}
	all := slices.Clone(rs)
	for _, r := range rs {
		for char := r.low; char <= min(r.high, limit); char++ {
			for _, other := range otherCases(char) {
				if other <= limit {
					all = append(all, charRange{other, other})
				}
			}
		}
	}
	return merged(all)
}

func otherCases(char rune) []rune {
	if slices.Contains(dottedAndDotless, char) {
		return dottedAndDotless
	}
	var others []rune
	for other := unicode.SimpleFold(char); other != char; other = unicode.SimpleFold(other) {
		others = append(others, other)
	}
	return others
}

// shorthand returns the set for the letter of \d, \s, \w or their capitals.
func shorthand(letter rune, ascii bool) (set charSet, ok bool) {
	switch lower := letter | ' '; {
	case lower == 's' && ascii:
		set.ranges = asciiSpace
	case lower == 's':
		set.ranges = anySpace
	case lower == 'd' && ascii:
		set.ranges = asciiDigits
	case lower == 'w' && ascii:
		set.ranges = asciiWord
	default:
		set.categories, ok = map[rune]categories{'d': digits, 'D': nonDigits, 'w': wordChars, 'W': nonWordChars}[letter]
		return set, ok
	}
	if unicode.IsUpper(letter) {
		set.ranges = set.ranges.complement()
	}
	return set, true
}

// only returns the set's character, if it has just one.
func (s charSet) only() (rune, bool) {
	if s.negated || s.categories != 0 || len(s.ranges) != 1 {
		return 0, false
	}
	return s.ranges[0].low, s.ranges[0].low == s.ranges[0].high
}
