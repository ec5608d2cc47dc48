package cloudschema

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// shape says what a value may be. Its methods return changed copies.
type shape struct {
	kinds kind
	// name completes "must be".
	name string
	// test, if set, narrows the scalars of those kinds.
	test func(*yaml.Node) bool
	// remedy, if set, replaces the usual hint.
	remedy string
	// first and last are the releases that have it, where not all do.
	first, last release

	// choices, if set, are shapes of which the value must have one.
	choices []shape
	// variants, if set, are chosen among by the mapping's key "type".
	variants map[string]shape

	// each is the shape of a list's items, or of the values of a mapping's other
	// keys. Without it, a mapping has no other keys.
	each *shape
	// fewest and most bound the items or keys. A most of 0 is no bound.
	fewest, most int
	distinct     bool

	keys map[string]shape
	// otherKey, if set, is what each of the other keys must be.
	otherKey *shape
	// Of each group in required, a mapping has at least one key; of each in exclusive, at most one.
	required, exclusive [][]string
}

var (
	anything = shape{kinds: anyKind}
	text     = shape{kinds: textKind | bytesKind, name: "text"}
	boolean  = shape{kinds: booleanKind, name: "true or false"}
	integer  = shape{kinds: integerKind, name: "a whole number"}
	null     = shape{kinds: nullKind, name: "null"}
	no       = shape{kinds: booleanKind, name: "false", test: isFalse}
	amount   = shape{kinds: integerKind | fractionKind, name: "a number from 0 up", test: func(n *yaml.Node) bool { return numberOf(n) >= 0 }}
)

func integerFrom(least float64) shape {
	return shape{kinds: integerKind, name: fmt.Sprintf("a whole number from %v up", least), test: func(n *yaml.Node) bool { return numberOf(n) >= least }}
}

func integerUpTo(most float64) shape {
	test := func(n *yaml.Node) bool { return numberOf(n) >= 0 && numberOf(n) <= most }
	return shape{kinds: integerKind, name: fmt.Sprintf("a whole number from 0 to %v", most), test: test}
}

// word is one of some words, which are parted by spaces.
func word(words string) shape {
	all := strings.Fields(words)
	return shape{kinds: textKind, name: alternatives(all), test: func(n *yaml.Node) bool { return slices.Contains(all, n.Value) }}
}

// textLike is text that matches a pattern, before any last line break.
func textLike(pattern, name string) shape {
	whole := regexp.MustCompile(`^(` + pattern + `)\n?$`)
	return shape{kinds: textKind, name: name, test: func(n *yaml.Node) bool { return whole.MatchString(n.Value) }}
}

func either(choices ...shape) shape { return shape{choices: choices} }

func listOf(item shape) shape { return shape{kinds: listKind, name: "a list", each: &item} }

// fields gives the shapes of keys. Keys of one shape share an entry, parted by spaces.
type fields map[string]shape

// record is a mapping with these keys and no others.
func record(groups ...fields) shape {
	s := shape{kinds: mappingKind, name: "a mapping", keys: map[string]shape{}}
	for _, group := range groups {
		for names, value := range group {
			for name := range strings.FieldsSeq(names) {
				s.keys[name] = value
			}
		}
	}
	return s
}

// table is a mapping from names of the user's choice.
func table(value shape) shape { return record().others(value).named(textLike(`.+`, "text")) }

// byType is a mapping whose key "type" says which of these records it is.
func byType(variants map[string]shape) shape {
	for _, variant := range variants {
		variant.keys["type"] = text
	}
	return shape{kinds: mappingKind, name: "a mapping", variants: variants}
}

func (s shape) others(value shape) shape { s.each = &value; return s }
func (s shape) open() shape              { return s.others(anything) }
func (s shape) named(key shape) shape    { s.otherKey = &key; return s }
func (s shape) filled() shape            { s.fewest = 1; return s }
func (s shape) unique() shape            { s.distinct = true; return s }
func (s shape) since(r release) shape    { s.first = r; return s }
func (s shape) onlyIn22() shape          { s.last = v22; return s }
func (s shape) hint(remedy string) shape { s.remedy = remedy; return s }

func (s shape) sized(fewest, most int) shape { s.fewest, s.most = fewest, most; return s }

// with gives a mapping more keys.
func (s shape) with(more fields) shape { s.keys = record(s.keys, more).keys; return s }

// needs requires keys. One that is written "a b" stands for either.
func (s shape) needs(keys ...string) shape { s.required = withGroups(s.required, keys); return s }

// apart forbids the keys of each group, written "a b", to stand together.
func (s shape) apart(groups ...string) shape { s.exclusive = withGroups(s.exclusive, groups); return s }

func withGroups(groups [][]string, more []string) [][]string {
	groups = slices.Clone(groups)
	for _, group := range more {
		groups = append(groups, strings.Fields(group))
	}
	return groups
}

func alternatives(names []string) string {
	last := len(names) - 1
	if last < 1 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:last], ", ") + " or " + names[last]
}
