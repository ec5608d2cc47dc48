package diag

import (
	"strings"

	"github.com/rolec/rolec/internal/base/secrecy"
	"github.com/rolec/rolec/internal/base/wording"
)

// excerptWidth is the most characters of a source line that are shown.
const excerptWidth = 120

// lineText returns the source line that the position is on, less its secrets.
func (p Pos) lineText() (string, bool) {
	if p.Source == nil || p.Source.Secret {
		return "", false
	}
	if strings.HasSuffix(p.Source.Name, "meta/rolec.yml") { // Its tokens and secrets are names.
		lines := strings.Split(p.Source.Text, "\n")
		if p.Line > 0 && p.Line <= len(lines) {
			return secrecy.Masked(strings.TrimRight(lines[p.Line-1], "\r")), true
		}
	}
	return secrecy.SourceLine(p.Source.Text, p.Line)
}

// excerpt splits a line at a column, keeping only what fits around it.
func excerpt(line string, column int) (before, after string) {
	runes := []rune(strings.ReplaceAll(line, "\t", " "))
	at := min(max(column-1, 0), len(runes))
	start := max(0, min(at-excerptWidth/2, len(runes)-excerptWidth))
	end := min(len(runes), start+excerptWidth)
	before, after = wording.Printable(string(runes[start:at])), wording.Printable(string(runes[at:end]))
	if start > 0 {
		before = "..." + before
	}
	if end < len(runes) {
		after += "..."
	}
	return before, after
}
