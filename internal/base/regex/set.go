package regex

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
