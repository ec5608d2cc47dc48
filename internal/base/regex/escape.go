package regex

import (
	"strings"
	"unicode"
)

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
