// Package wording shapes text for those who read rolec's output: counts and
// lists, the name that someone probably meant, and users' text made safe to
// show in a terminal or a comment.
package wording

import "fmt"

// Count returns "1 host" or "2 hosts", for a noun whose plural ends in s.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
