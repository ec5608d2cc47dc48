// Package english words quantities for messages.
package english

import "fmt"

// Count returns "1 host" or "2 hosts", for a noun whose plural ends in s.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
