package regex

import (
	"fmt"
	"strings"
	"sync"
	"unicode"

	"github.com/rolec/rolec/internal/base/lists"
)

// dotNet spells a node in the dialect of regexp2, using only what has the same
// meaning there under no flags.
func dotNet(n node) string {
	switch n := n.(type) {
	case sequence:
		return dotNetList(n, "")
	case alternation:
		return "(?:" + dotNetList(n, "|") + ")"
	case *capture:
		return "(" + dotNet(n.body) + ")"
	case repeat:
		return "(?:" + dotNet(n.body) + ")" + dotNetCount(n)
	case atomic:
		return "(?>" + dotNet(n.body) + ")"
	case lookaround:
		return "(?" + choose(n.behind, "<", "") + choose(n.negated, "!", "=") + dotNet(n.body) + ")"
	case backreference:
		return fmt.Sprintf(`(?%s:\k<%d>)`, choose(n.ignoreCase, "i", ""), n.group.number)
	case conditional:
		return fmt.Sprintf("(?(%d)(?:%s)|(?:%s))", n.number, dotNet(n.yes), dotNet(n.no))
	case boundary:
		return dotNet(n.spelledOut())
	case anchor:
		return [...]string{textStart: `\A`, textEnd: `\z`, lastLineEnd: `\Z`, lineStart: `(?m:^)`, lineEnd: `(?m:$)`}[n]
	}
	return dotNetSet(n.(charSet))
}

func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func dotNetList(nodes []node, separator string) string {
	return strings.Join(lists.Map(nodes, dotNet), separator)
}

func dotNetCount(r repeat) string {
	return fmt.Sprintf("{%d,%s}%s", r.least, choose(r.most == unbounded, "", fmt.Sprint(r.most)), choose(r.lazy, "?", ""))
}

func dotNetSet(set charSet) string {
	members, named := set.ranges, ""
	if set.categories&nonWordChars != 0 {
		members = merged(append(nonWordRanges(), members...))
	}
	if set.categories&digits != 0 {
		named += `\p{Nd}`
	}
	if set.categories&nonDigits != 0 {
		named += `\P{Nd}`
	}
	if set.categories&wordChars != 0 {
		named += `\p{L}\p{N}_`
	}
	var text strings.Builder
	for _, r := range members {
		fmt.Fprintf(&text, `\x{%X}-\x{%X}`, r.low, r.high)
	}
	return "[" + choose(set.negated, "^", "") + text.String() + named + "]"
}

// nonWordRanges is \W, which has no name that can stand inside a set.
var nonWordRanges = sync.OnceValue(func() ranges {
	var others ranges
	for char := range rune(unicode.MaxRune + 1) {
		if char == '_' || unicode.IsLetter(char) || unicode.IsNumber(char) {
			continue
		}
		if last := len(others) - 1; last >= 0 && others[last].high == char-1 {
			others[last].high = char
		} else {
			others = append(others, charRange{char, char})
		}
	}
	return others[:len(others):len(others)]
})
