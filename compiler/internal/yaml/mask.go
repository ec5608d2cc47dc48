package yaml

import (
	"regexp"
	"strings"
)

// Ansible accepts two spellings that the library refuses: a question mark inside
// a word, as in [http://host/?a=b], and the escape "\/". While the library
// reads, they hide behind Unicode noncharacters, which no text is meant to hold.
const (
	maskedQuestion  = "\ufdd0"
	maskedBackslash = "\ufdd1"
)

var (
	spellsMask         = regexp.MustCompile(`(?i)\\u(0000)?fdd[01]`)
	unmaskDoubleQuoted = strings.NewReplacer(maskedQuestion, "?", maskedBackslash, "")
	unmaskOther        = strings.NewReplacer(maskedQuestion, "?", maskedBackslash, `\`)
)

// mask returns the text for the library, and whether its scalars need unmasking.
func mask(text string) (string, bool) {
	if !strings.Contains(text, "?") && !strings.Contains(text, `\/`) ||
		strings.ContainsAny(text, maskedQuestion+maskedBackslash) || spellsMask.MatchString(text) {
		return text, false
	}
	var out strings.Builder
	escaped := false
	for i := range len(text) {
		switch {
		case text[i] == '?' && !escaped && i > 0 && strings.IndexByte(" \t\n,[{", text[i-1]) < 0:
			out.WriteString(maskedQuestion)
		case !escaped && strings.HasPrefix(text[i:], `\/`):
			out.WriteString(maskedBackslash)
		default:
			out.WriteByte(text[i])
		}
		escaped = text[i] == '\\' && !escaped
	}
	return out.String(), true
}
