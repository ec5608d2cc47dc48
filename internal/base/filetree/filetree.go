// Package filetree compares paths on a node, by their spelling alone.
package filetree

import (
	"path"
	"strings"
)

// Holds reports whether name is tree, or lies below it.
func Holds(tree, name string) bool { return cleanHolds(path.Clean(tree), path.Clean(name)) }

// Overlap reports whether either path holds the other.
func Overlap(a, b string) bool {
	a, b = path.Clean(a), path.Clean(b)
	return cleanHolds(a, b) || cleanHolds(b, a)
}

func cleanHolds(tree, name string) bool {
	rest, ok := strings.CutPrefix(name, strings.TrimSuffix(tree, "/"))
	return name == tree || ok && strings.HasPrefix(rest, "/")
}
