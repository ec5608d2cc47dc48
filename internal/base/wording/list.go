package wording

import (
	"fmt"
	"strings"
)

// List returns "a, b, c" or, past the limit, "a, b and 5 more".
func List(names []string, limit int) string {
	if len(names) <= limit {
		return strings.Join(names, ", ")
	}
	return strings.Join(names[:limit], ", ") + " " + more(len(names)-limit)
}

// Shortened returns the names up to a limit, and then one item for the rest.
func Shortened(names []string, limit int) []string {
	if len(names) <= limit {
		return names
	}
	return append(names[:limit:limit], more(len(names)-limit))
}

func more(count int) string { return fmt.Sprintf("and %d more", count) }
