package shell

import "strings"

// word is shell source that expands to exactly one argument. The empty word is
// an absent one.
type word string

// quote returns the word for any text with no NUL. All text that comes from the
// user enters a script through it.
func quote(text string) word {
	if text != "" && !strings.ContainsFunc(text, needsQuotes) {
		return word(text)
	}
	return word("'" + strings.ReplaceAll(text, "'", `'\''`) + "'")
}

func needsQuotes(r rune) bool {
	switch r {
	case '%', '+', ',', '-', '.', '/', ':', '=', '@':
		return false
	}
	return !isIdentifier(r)
}

func isIdentifier(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_'
}

// expansion returns the word for the value of a shell variable.
func expansion(name string) word { return word(`"$` + name + `"`) }

// command joins a command's name and those of its arguments that are present.
func command(name string, args ...word) string {
	size := len(name) + len(args)
	for _, arg := range args {
		size += len(arg)
	}
	var out strings.Builder
	out.Grow(size)
	out.WriteString(name)
	for _, arg := range args {
		if arg != "" {
			out.WriteByte(' ')
			out.WriteString(string(arg))
		}
	}
	return out.String()
}

// Quote is quote for those who call a script's function.
func Quote(text string) string { return string(quote(text)) }
