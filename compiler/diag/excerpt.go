package diag

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/rolec/rolec/internal/printable"
)

// excerptWidth is the most characters of a source line that are shown.
const excerptWidth = 120

// lineText returns the source line that the position is on.
func (p Pos) lineText() (string, bool) {
	if p.Source == nil || p.Source.Secret {
		return "", false
	}
	number := 0
	for line := range strings.Lines(p.Source.Text) {
		if number++; number == p.Line {
			return maskCredentials(strings.TrimRight(line, "\r\n")), true
		}
	}
	return "", false
}

// urlCredential matches a password or a token that is written out in a URL, after what leads to it.
var urlCredential = regexp.MustCompile(`(://[^\s/:@]*:)[^\s/{]+@|(?i:([?&][\w-]*(?:token|secret|password|signature|key)=))[^\s&"'{]+`)

// maskCredentials puts a star for each of their characters, so that columns stay right.
func maskCredentials(line string) string {
	return urlCredential.ReplaceAllStringFunc(line, func(match string) string {
		parts := urlCredential.FindStringSubmatch(match)
		lead := parts[1] + parts[2]
		credential := strings.TrimSuffix(match[len(lead):], "@")
		return lead + strings.Repeat("*", utf8.RuneCountInString(credential)) + match[len(lead)+len(credential):]
	})
}

// excerpt splits a line at a column, keeping only what fits around it.
func excerpt(line string, column int) (before, after string) {
	runes := []rune(strings.ReplaceAll(line, "\t", " "))
	at := min(max(column-1, 0), len(runes))
	start := max(0, min(at-excerptWidth/2, len(runes)-excerptWidth))
	end := min(len(runes), start+excerptWidth)
	before, after = printable.Line(string(runes[start:at])), printable.Line(string(runes[at:end]))
	if start > 0 {
		before = "..." + before
	}
	if end < len(runes) {
		after += "..."
	}
	return before, after
}
