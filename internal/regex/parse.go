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

// count reads a quantifier. A brace that begins none is a plain character.
func (p *parser) count() (least, most int, ok bool) {
	start := p.at
	switch p.next() {
	case '*':
		return 0, unbounded, true
	case '+':
		return 1, unbounded, true
	case '?':
		return 0, 1, true
	case '{':
		low := p.run(decimalDigits, maxLength)
		high, comma := low, p.accept(',')
		if comma {
			high = p.run(decimalDigits, maxLength)
		}
		if (comma || low != "") && p.accept('}') {
			least, most = p.bounds(low, high, start)
			return least, most, true
		}
	}
	p.at = start
	return 0, 0, false
}

func (p *parser) bounds(low, high string, start int) (least, most int) {
	least, most = number(low, 10), number(high, 10)
	if max(least, most) == unbounded {
		p.fail(start+1, "the repetition number is too large")
	}
	if high == "" {
		most = unbounded
	}
	if least > most {
		p.fail(start+1, "min repeat greater than max repeat")
	}
	return least, most
}

func (p *parser) checkRepeatable(items sequence, repeated bool, offset int) {
	if repeated {
		p.fail(offset, "multiple repeat")
	}
	var last node
	if len(items) > 0 {
		last = items[len(items)-1]
	}
	switch last.(type) {
	case nil, anchor, boundary:
		p.fail(offset, "nothing to repeat")
	case hole:
		p.fail(offset, "a run-time value must be inside (?:...) to be repeated")
	}
}

func (p *parser) repeat(body node, least, most int) node {
	if p.accept('+') {
		return atomic{repeat{body, least, most, false}}
	}
	return repeat{body, least, most, p.accept('?')}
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
		if p.has(Multiline) {
			return lineStart
		}
		return textStart
	case '$':
		if p.has(Multiline) {
			return lineEnd
		}
		return lastLineEnd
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

func (p *parser) escape(start int) node {
	letter := p.peek()
	switch {
	case letter == 'A':
		p.next()
		return textStart
	case letter == 'Z' || letter == 'z':
		p.next()
		return textEnd
	case letter == 'b' || letter == 'B':
		return boundary{p.next() == 'B', p.has(asciiOnly)}
	case '0' <= letter && letter <= '9':
		char, group := p.numbered(start)
		if group != 0 {
			return p.backreference(group, start+1, start)
		}
		return charSet{ranges: p.cased(single(char))}
	}
	if set, ok := shorthand(letter, p.has(asciiOnly)); ok {
		p.next()
		return set
	}
	return charSet{ranges: p.cased(single(p.escapedChar(start)))}
}

// escapedChar reads what follows the backslash at start, as one character.
func (p *parser) escapedChar(start int) rune {
	p.refuseHole()
	if strings.ContainsRune(octalDigits, p.peek()) {
		return p.octal(start)
	}
	letter := p.next()
	if char, ok := controls[letter]; ok {
		return char
	}
	if length, ok := map[rune]int{'x': 2, 'u': 4, 'U': 8}[letter]; ok {
		return p.hex(start, length)
	}
	switch {
	case letter == endMark:
		p.fail(start, "bad escape (end of pattern)")
	case letter == 'N':
		p.fail(start, `write the character itself, or \uXXXX, in place of \N{...}`)
	case isASCIILetter(letter) || letter == '8' || letter == '9':
		p.fail(start, "bad escape %s", p.since(start))
	}
	return letter
}

func (p *parser) hex(start, length int) rune {
	digits := p.run(hexDigits, length)
	char := rune(number(digits, 16))
	if len(digits) < length {
		p.fail(start, "incomplete escape %s", p.since(start))
	} else if char > unicode.MaxRune {
		p.fail(start, "bad escape %s", p.since(start))
	}
	return char
}

// set reads what follows the bracket at start.
func (p *parser) set(start int) node {
	set := charSet{negated: p.accept('^')}
	var letters, shorthands []charRange
	for first := true; first || !p.accept(']'); first = false {
		if p.peek() == endMark {
			p.fail(start, "unterminated character set")
			break
		}
		item, isShorthand := p.setRange()
		set.categories |= item.categories
		if isShorthand {
			shorthands = append(shorthands, item.ranges...)
		} else {
			letters = append(letters, item.ranges...)
		}
	}
	set.ranges = merged(append(shorthands, p.cased(merged(letters))...))
	return set
}

func (p *parser) setRange() (item charSet, isShorthand bool) {
	start := p.at
	item, isShorthand = p.setMember()
	if p.peek() != '-' || p.at+1 == len(p.chars) || p.chars[p.at+1] == ']' {
		return item, isShorthand
	}
	p.next()
	last, _ := p.setMember()
	low, lowOK := item.only()
	high, highOK := last.only()
	if !lowOK || !highOK || low > high {
		p.fail(start, "bad character range %s", p.since(start))
	}
	return charSet{ranges: ranges{{low, high}}}, false
}

func (p *parser) setMember() (item charSet, isShorthand bool) {
	p.refuseHole()
	start := p.at
	if !p.accept('\\') {
		return charSet{ranges: single(p.next())}, false
	}
	if set, ok := shorthand(p.peek(), p.has(asciiOnly)); ok {
		p.next()
		return set, true
	}
	return charSet{ranges: single(p.escapedChar(start))}, false
}
