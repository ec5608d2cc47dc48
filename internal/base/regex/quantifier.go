package regex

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
