package yaml

import (
	"strings"
)

// standIn is a Unicode noncharacter, which no text is meant to hold.
const standIn = "\ufdd0"

// mask hides each question mark inside a word, as in [http://host/?a=b].
// Ansible reads it as text, and the library as the start of a key.
func mask(text string) (masked string, unmask func(string) string) {
	if !strings.Contains(text, "?") || strings.Contains(text, standIn) || strings.Contains(strings.ToLower(text), `fdd0`) {
		return text, nil
	}
	var out strings.Builder
	for i := range len(text) {
		if text[i] == '?' && i > 0 && strings.IndexByte(" \t\n,[{", text[i-1]) < 0 {
			out.WriteString(standIn)
		} else {
			out.WriteByte(text[i])
		}
	}
	return out.String(), func(text string) string { return strings.ReplaceAll(text, standIn, "?") }
}
