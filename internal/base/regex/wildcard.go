package regex

import (
	"regexp"
	"strings"
)

var (
	wildcardPart = regexp.MustCompile(`(?s)\[(?:!.|[^!])[^\]]*\]|\*+|.`)
	setMember    = regexp.MustCompile(`(?s)(.)(?:-(.))?`)
)

// FromWildcards returns an expression that Match finds in just the names that
// Python's fnmatch accepts for a shell pattern.
func FromWildcards(pattern string) string {
	return "(?s)" + wildcardPart.ReplaceAllStringFunc(pattern, func(part string) string {
		switch {
		case part[0] == '*':
			return ".*"
		case part == "?":
			return "."
		case len(part) > 1 && part[0] == '[':
			return fromSet(part[1 : len(part)-1])
		}
		return Escape(part)
	}) + `\Z`
}

func fromSet(inside string) string {
	inside, negated := strings.CutPrefix(inside, "!")
	members := ""
	for _, member := range setMember.FindAllStringSubmatch(inside, -1) {
		if first, last := member[1], member[2]; last == "" {
			members += Escape(first)
		} else if first <= last { // A range that runs backwards is empty.
			members += Escape(first) + "-" + Escape(last)
		}
	}
	switch {
	case members == "" && negated:
		return "."
	case members == "":
		return "(?!)"
	case negated:
		return "[^" + members + "]"
	}
	return "[" + members + "]"
}
