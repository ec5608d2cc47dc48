// Package encode writes values as JSON and YAML, byte for byte as Ansible does.
//
// Go's encoders are of no use here: they choose other spaces, quotes and line
// breaks, and a file that differs by one byte is a change that restarts a
// service when a host moves between the two tools.
package encode

import (
	"cmp"
	"slices"

	"github.com/rolec/rolec/compiler/internal/value"
)

const (
	// maxDepth also ends a list that holds itself.
	maxDepth = 200
	// maxSize bounds a value that holds the same large part many times.
	maxSize = value.MaxBytes
	// maxIndent keeps one line within maxSize.
	maxIndent = 1 << 10
)

func checkBounds(depth, size int) error {
	switch {
	case depth > maxDepth:
		return value.Refuse("the value is nested more than %d deep, or holds itself", maxDepth)
	case size > maxSize:
		return value.Refuse("the encoded value is larger than %d MiB", maxSize>>20)
	}
	return nil
}

// sortedKeys returns the keys in Python's order, or as they stand if Python
// cannot compare them.
func sortedKeys(dict *value.Dict) []value.Value {
	keys, ordered := dict.Keys(), true
	slices.SortStableFunc(keys, func(a, b value.Value) int {
		order, ok := compareKeys(a, b)
		ordered = ordered && ok
		return order
	})
	if !ordered {
		return dict.Keys()
	}
	return keys
}

func compareKeys(a, b value.Value) (int, bool) {
	if x, ok := a.(value.String); ok {
		y, ok := b.(value.String)
		return cmp.Compare(x, y), ok
	}
	x, aIsNumber := value.KnownFloat(a)
	y, bIsNumber := value.KnownFloat(b)
	// Large integers that are one float still differ.
	wholeX, _ := a.(value.Int)
	wholeY, _ := b.(value.Int)
	return cmp.Or(cmp.Compare(x, y), cmp.Compare(wholeX, wholeY)), aIsNumber && bIsNumber
}
