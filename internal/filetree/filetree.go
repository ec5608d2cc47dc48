// Package filetree compares paths on a node, by their spelling alone.
package filetree

import (
	"path"
	"strings"
)

// Holds reports whether name is tree, or lies below it.
func Holds(tree, name string) bool {
	tree, name = path.Clean(tree), path.Clean(name)
	rest, ok := strings.CutPrefix(name, strings.TrimSuffix(tree, "/"))
	return name == tree || ok && strings.HasPrefix(rest, "/")
}

// Overlap reports whether either path holds the other.
func Overlap(a, b string) bool { return Holds(a, b) || Holds(b, a) }
