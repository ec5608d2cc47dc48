package pysource

import "strings"

type kind uint8

const (
	word kind = iota // a name, a keyword or a number
	literal
	sign
	lineEnd
)

type token struct {
	kind kind
	text string
	// startsLine says that nothing stands before it, not even a space.
	startsLine bool
}

// tokens drops spaces, comments and the line ends that a backslash joins.
func tokens(source string) []token {
	source = strings.TrimPrefix(source, "\ufeff")
	var all []token
	for at := 0; at < len(source); {
		rest, found, length := source[at:], sign, 1
		switch c := rest[0]; {
		case c == ' ' || c == '\t' || c == '\f' || c == '\r':
			at++
			continue
		case c == '#':
			at += len(rest) - len(strings.TrimLeftFunc(rest, func(r rune) bool { return r != '\n' }))
			continue
		case strings.HasPrefix(rest, "\\\n") || strings.HasPrefix(rest, "\\\r\n"):
			at += strings.IndexByte(rest, '\n') + 1
			continue
		case c == '\n':
			found = lineEnd
		case c == '"' || c == '\'':
			found, length = literal, literalLength(rest)
		case isLetter(rune(c)):
			found, length = word, len(rest)-len(strings.TrimLeftFunc(rest, isLetter))
		}
		all = append(all, token{found, rest[:length], at == 0 || source[at-1] == '\n'})
		at += length
	}
	return all
}

func isLetter(r rune) bool {
	return r == '_' || r >= 0x80 || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

// literalLength measures the string that text starts with. A backslash hides a quote in a raw one too.
func literalLength(text string) int {
	quote := text[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text, triple) {
		quote = triple
	}
	for at := len(quote); at < len(text); at++ {
		switch {
		case strings.HasPrefix(text[at:], "\\\r\n"):
			at += 2
		case text[at] == '\\':
			at++
		case strings.HasPrefix(text[at:], quote):
			return at + len(quote)
		case text[at] == '\n' && len(quote) == 1:
			return at
		}
	}
	return len(text)
}
