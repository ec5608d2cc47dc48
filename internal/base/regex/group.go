package regex

import (
	"slices"
	"unicode"
)

// group reads what follows the parenthesis at start. It returns nil for a
// comment or for flags.
func (p *parser) group(start int, leading bool) node {
	p.depth++
	if p.depth > maxDepth {
		p.fail(start, "groups are nested more than %d deep", maxDepth)
	}
	defer func() { p.depth-- }()
	if !p.accept('?') {
		return p.capture("", start)
	}
	p.refuseHole()
	if _, isFlag := flagLetters[p.peek()]; isFlag || p.peek() == '-' {
		return p.flagGroup(start, leading)
	}
	switch kind := p.next(); {
	case kind == ':':
		return p.body(start)
	case kind == '>':
		return atomic{p.body(start)}
	case kind == '=' || kind == '!':
		return lookaround{p.body(start), false, kind == '!'}
	case kind == '<' && (p.peek() == '=' || p.peek() == '!'):
		return p.lookbehind(p.next() == '!', start)
	case kind == '(':
		return p.conditional(start)
	case kind == 'P' && p.accept('<'):
		return p.capture(p.newName(), start)
	case kind == 'P' && p.accept('='):
		offset := p.at
		return p.backreference(p.namedGroup(p.name(')'), offset), offset, offset)
	case kind == '#':
		if !p.skipComment(')') {
			p.fail(start, "missing ), unterminated comment")
		}
	case kind == endMark || (kind == 'P' || kind == '<') && p.next() == endMark:
		p.fail(p.at, "unexpected end of pattern")
	default:
		p.fail(start+1, "unknown extension %s", p.since(start+1))
	}
	return nil
}

func (p *parser) body(start int) node {
	body := p.alternation()
	p.close(start)
	return body
}

func (p *parser) close(start int) {
	if !p.accept(')') {
		p.fail(start, "missing ), unterminated subpattern")
	}
}

func (p *parser) capture(name string, start int) node {
	group := &capture{number: len(p.names)}
	p.names = append(p.names, name)
	group.body = p.body(start)
	p.closed[group.number] = group
	return group
}

func (p *parser) newName() string {
	offset := p.at
	name := p.name('>')
	if !isIdentifier(name) {
		p.fail(offset, "bad character in group name '%s'", name)
	} else if earlier := slices.Index(p.names, name); earlier > 0 {
		p.fail(offset, "redefinition of group name '%s' as group %d; was group %d", name, len(p.names), earlier)
	}
	return name
}

func (p *parser) namedGroup(name string, offset int) int {
	group := slices.Index(p.names, name)
	if !isIdentifier(name) {
		p.fail(offset, "bad character in group name '%s'", name)
	} else if group < 0 {
		p.fail(offset, "unknown group name '%s'", name)
	}
	return group
}

func (p *parser) backreference(number, numberOffset, offset int) node {
	if number >= len(p.names) {
		p.fail(numberOffset, "invalid group reference %d", number)
	} else if p.closed[number] == nil {
		p.fail(offset, "cannot refer to an open group")
	}
	p.checkLookbehind(number)
	if p.err != nil {
		return nil
	}
	least, most := p.closed[number].width()
	return backreference{p.closed[number], p.has(IgnoreCase), least, most}
}

func (p *parser) checkLookbehind(number int) {
	if p.beforeLookbehind == 0 {
		return
	}
	if p.closed[number] == nil {
		p.fail(p.at, "cannot refer to an open group")
	} else if number >= p.beforeLookbehind {
		p.fail(p.at, "cannot refer to group defined in the same lookbehind subpattern")
	}
}

func (p *parser) lookbehind(negated bool, start int) node {
	if p.beforeLookbehind == 0 {
		p.beforeLookbehind = len(p.names)
		defer func() { p.beforeLookbehind = 0 }()
	}
	body := p.body(start)
	if least, most := body.width(); least != most || most == unbounded {
		p.fail(start, "look-behind requires fixed-width pattern")
	}
	return lookaround{body, true, negated}
}

func (p *parser) conditional(start int) node {
	offset := p.at
	choice := conditional{no: sequence{}}
	if name := p.name(')'); !isNumber(name) {
		choice.number = p.namedGroup(name, offset)
	} else if choice.number = number(name, 10); choice.number == 0 {
		p.fail(offset, "bad group number")
	}
	p.tested = append(p.tested, testedGroup{choice.number, offset})
	p.checkLookbehind(choice.number)
	choice.yes = p.sequence(false)
	if p.accept('|') {
		choice.no = p.sequence(false)
	}
	if p.peek() == '|' {
		p.fail(p.at, "conditional backref with more than two branches")
	}
	p.close(start)
	return choice
}

var flagLetters = map[rune]Flags{'i': IgnoreCase, 'm': Multiline, 's': DotAll, 'x': verbose, 'a': asciiOnly, 'u': 0, 'L': 0}

// flagGroup reads (?flags) or (?flags-flags:...), from the first flag on.
func (p *parser) flagGroup(start int, leading bool) node {
	on, unicodeAgain := p.flagsOn()
	if p.accept(')') {
		if !leading {
			p.fail(start, "global flags not at the start of the expression")
		}
		p.flags |= on
		return nil
	}
	var off Flags
	if p.accept('-') {
		off = p.flagsOff()
	}
	if !p.accept(':') {
		p.failAtFlag("missing -, : or )")
	}
	if on&off != 0 {
		p.fail(p.at-1, "bad inline flags: flag turned on and off")
	}
	if unicodeAgain {
		off |= asciiOnly
	}
	outer := p.flags
	defer func() { p.flags = outer }()
	p.flags = (outer | on) &^ off
	return p.body(start)
}

func (p *parser) flagsOn() (on Flags, unicodeAgain bool) {
	for {
		letter := p.peek()
		flag, ok := flagLetters[letter]
		if !ok {
			return on, unicodeAgain
		}
		p.next()
		on, unicodeAgain = on|flag, unicodeAgain || letter == 'u'
		if letter == 'L' {
			p.fail(p.at, "bad inline flags: cannot use 'L' flag with a str pattern")
		} else if unicodeAgain && on&asciiOnly != 0 {
			p.fail(p.at, "bad inline flags: flags 'a', 'u' and 'L' are incompatible")
		}
	}
}

func (p *parser) flagsOff() (off Flags) {
	for flag, ok := flagLetters[p.peek()]; ok; flag, ok = flagLetters[p.peek()] {
		p.next()
		if flag == 0 || flag == asciiOnly {
			p.fail(p.at, "bad inline flags: cannot turn off flags 'a', 'u' and 'L'")
		}
		off |= flag
	}
	if off == 0 {
		p.failAtFlag("missing flag")
	} else if p.peek() != ':' {
		p.failAtFlag("missing :")
	}
	return off
}

func (p *parser) failAtFlag(missing string) {
	if unicode.IsLetter(p.peek()) {
		missing = "unknown flag"
	}
	p.fail(p.at, "%s", missing)
}
