package testkit

import (
	"math/rand/v2"
	"strings"
)

// Expand picks one of the templates, and then one alternative of each ‹a¦b› in it. These may be nested.
func Expand(random *rand.Rand, templates ...string) string {
	text := templates[random.IntN(len(templates))]
	for {
		before, after, found := strings.Cut(text, "›")
		if !found {
			return text
		}
		start := strings.LastIndex(before, "‹")
		alternatives := strings.Split(before[start+len("‹"):], "¦")
		text = before[:start] + alternatives[random.IntN(len(alternatives))] + after
	}
}
