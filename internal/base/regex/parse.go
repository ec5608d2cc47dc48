package regex

import (
	"strings"
	"unicode"
)

// The limits on a pattern.
const (
	maxLength = 100_000
	maxDepth  = 200
)

type parser struct {
	scanner
	flags Flags
	names []string
	// closed holds the groups that a backreference may name.
	closed map[int]*capture
	// tested holds the groups that conditionals name, which may open later.
	tested []testedGroup
	// beforeLookbehind is the number of the first group inside the enclosing
	// lookbehind, or 0 outside any.
	beforeLookbehind int
	depth            int
}

type testedGroup struct{ number, offset int }

// parse reads a pattern that has a hole between each two of its parts.
func parse(parts []string, flags Flags) (*tree, error) {
	p := &parser{flags: flags, names: []string{""}, closed: map[int]*capture{}}
	for i, part := range parts {
		if i > 0 {
			p.chars = append(p.chars, holeMark)
		}
		p.chars = append(p.chars, decode(part).chars...)
	}
	if len(p.chars) > maxLength {
		p.fail(maxLength, "the pattern is longer than %d characters", maxLength)
	}
	root := p.alternation()
	if p.peek() == ')' {
		p.fail(p.at, "unbalanced parenthesis")
	}
	for _, group := range p.tested {
		if group.number >= len(p.names) {
			p.fail(group.offset, "invalid group reference %d", group.number)
		}
	}
	return &tree{root, p.names, p.flags}, p.err
}

func (p *parser) has(flag Flags) bool { return p.flags&flag != 0 }

func (p *parser) alternation() node {
	branches := alternation{p.sequence(p.depth == 0)}
	for p.accept('|') {
		branches = append(branches, p.sequence(false))
	}
	if len(branches) == 1 {
		return branches[0]
	}
	return branches
}

// sequence reads up to a bar or a closing parenthesis. Flags for the whole
// pattern may stand at the start of the leading one.
func (p *parser) sequence(leading bool) sequence {
	var items sequence
	repeated := false
	for p.skipLayout(); p.peek() != endMark && p.peek() != '|' && p.peek() != ')'; p.skipLayout() {
		start := p.at
		if least, most, ok := p.count(); ok {
			p.checkRepeatable(items, repeated, start)
			if p.err == nil {
				items[len(items)-1], repeated = p.repeat(items[len(items)-1], least, most), true
			}
		} else if item := p.atom(leading && len(items) == 0); item != nil {
			items, repeated = append(items, item), false
		}
	}
	return items
}

// skipLayout skips the spaces and comments of a verbose pattern.
func (p *parser) skipLayout() {
	for p.has(verbose) {
		if p.accept('#') {
			p.skipComment('\n')
		} else if strings.ContainsRune(" \t\n\r\v\f", p.peek()) {
			p.next()
		} else {
			return
		}
	}
}

// skipComment reports whether it found the closer.
func (p *parser) skipComment(closer rune) bool {
	for p.peek() != closer && p.peek() != endMark {
		p.accept('\\')
		p.refuseHole()
		p.next()
	}
	return p.accept(closer)
}

// atom returns nil for a comment or for flags.
func (p *parser) atom(leading bool) node {
	start := p.at
	switch char := p.next(); char {
	case '(':
		return p.group(start, leading)
	case '[':
		return p.set(start)
	case '\\':
		return p.escape(start)
	case '.':
		if p.has(DotAll) {
			return charSet{ranges: ranges{{0, unicode.MaxRune}}}
		}
		return charSet{ranges: single('\n'), negated: true}
	case '^':
		return choose(p.has(Multiline), lineStart, textStart)
	case '$':
		return choose(p.has(Multiline), lineEnd, lastLineEnd)
	case holeMark:
		return hole{p.has(IgnoreCase)}
	default:
		return charSet{ranges: p.cased(single(char))}
	}
}

func (p *parser) cased(rs ranges) ranges {
	if p.has(IgnoreCase) && p.err == nil {
		return rs.inAnyCase(p.has(asciiOnly))
	}
	return rs
}
