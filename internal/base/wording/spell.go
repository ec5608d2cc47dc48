package wording

import (
	"fmt"
	"strings"
)

// Hint returns `did you mean "NAME"?` for the candidate nearest to name, or
// fallback if none is near enough to be a slip.
func Hint(name string, candidates []string, fallback string) string {
	typed := []rune(strings.ToLower(name))
	best, bestDistance := "", min(len(typed)/4+1, 3)+1
	for _, candidate := range candidates {
		letters := []rune(strings.ToLower(candidate))
		if candidate == name || max(len(typed)-len(letters), len(letters)-len(typed)) > bestDistance {
			continue
		}
		d := distance(typed, letters)
		if d < len(typed) && (d < bestDistance || d == bestDistance && candidate < best) {
			best, bestDistance = candidate, d
		}
	}
	if best == "" {
		return fallback
	}
	return fmt.Sprintf("did you mean %q?", best)
}

// distance counts insertions, deletions, substitutions and swaps of neighbours.
func distance(a, b []rune) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, previous, row = previous, row, older
		row[0] = i + 1
		for j := range b {
			cost := 1
			if a[i] == b[j] {
				cost = 0
			}
			row[j+1] = min(previous[j+1]+1, row[j]+1, previous[j]+cost)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
