package jinja

import (
	"github.com/rolec/rolec/compiler/internal/value"
)

// tuple reads one item, or several with commas between them.
func (p *parser) tuple(item func() expression) expression {
	at, first := p.here(), item()
	if !p.sees(",") {
		return first
	}
	items := []expression{first}
	for p.accept(",") && !p.sees(")") && p.peek().kind != tokenVariableEnd && p.peek().kind != tokenBlockEnd {
		items = append(items, item())
	}
	return &listLiteral{at, items, true}
}

func (p *parser) expression() expression {
	defer p.ascend(p.descend())
	unknown := len(p.unknown)
	result := p.or()
	for p.accept("if") {
		p.descend()
		choice := &conditional{offset: result.place(), then: result, test: p.or()}
		if p.accept("else") {
			choice.otherwise = p.expression()
		}
		result, p.unknown = choice, p.unknown[:unknown]
	}
	return result
}

func (p *parser) or() expression { return p.logical("or", p.and) }

func (p *parser) and() expression { return p.logical("and", p.not) }

func (p *parser) logical(word string, operand func() expression) expression {
	defer p.ascend(p.depth)
	left := operand()
	for p.accept(word) {
		p.descend()
		left = &logical{left.place(), word == "or", left, operand()}
	}
	return left
}

func (p *parser) not() expression {
	if at := p.here(); p.accept("not") {
		defer p.ascend(p.descend())
		return &unary{at, "not", p.not()}
	}
	return p.comparison()
}

func (p *parser) comparison() expression {
	left := p.binary(0)
	first := p.comparisonLink()
	if first == nil {
		return left
	}
	first.left = left
	return first
}

func (p *parser) comparisonLink() *comparison {
	link := &comparison{offset: p.here()}
	switch {
	case p.peek().is("==", "!=", "<", "<=", ">", ">=", "in"):
		link.operator = p.next().text
	case p.accept("not", "in"):
		link.operator = "not in"
	default:
		return nil
	}
	defer p.ascend(p.descend())
	link.right = p.binary(0)
	link.next = p.comparisonLink()
	return link
}

// binaryLevels lists operators from the loosest. Unlike in Python, ** groups to the left.
var binaryLevels = [][]string{{"+", "-"}, {"~"}, {"*", "/", "//", "%"}, {"**"}}

func (p *parser) binary(level int) expression {
	defer p.ascend(p.depth)
	if level == len(binaryLevels) {
		return p.filters(p.unary())
	}
	left := p.binary(level + 1)
	for p.peek().is(binaryLevels[level]...) {
		p.descend()
		operator := p.next()
		left = &binary{offset(operator.at), operator.text, left, p.binary(level + 1)}
	}
	return left
}

func (p *parser) unary() expression {
	if !p.peek().is("-", "+") {
		return p.postfix(p.primary())
	}
	p.descend()
	sign := p.next()
	return &unary{offset(sign.at), sign.text, p.unary()}
}

var keywordValues = map[string]value.Value{
	"true": value.Bool(true), "True": value.Bool(true), "false": value.Bool(false), "False": value.Bool(false),
	"none": value.None{}, "None": value.None{},
}

func (p *parser) primary() expression {
	at := p.here()
	switch kind := p.peek().kind; {
	case kind == tokenName:
		name := p.name()
		if v, ok := keywordValues[name]; ok {
			return &constant{at, v}
		}
		return p.variable(at, name)
	case kind == tokenNumber:
		return &constant{at, parseNumber(p.next())}
	case kind == tokenString:
		return p.strings()
	case p.accept("(", ")"):
		return &listLiteral{at, nil, true}
	case p.accept("("):
		inner := p.tuple(p.expression)
		p.require(")")
		return inner
	case p.accept("["):
		list := &listLiteral{offset: at}
		p.commas("]", func() { list.items = append(list.items, p.expression()) })
		return list
	case p.accept("{"):
		return p.dict(at)
	}
	p.unexpected("an expression")
	return nil
}

// strings reads string literals that stand side by side.
func (p *parser) strings() expression {
	at := p.here()
	var joined []byte
	for p.peek().kind == tokenString {
		joined = append(joined, p.next().text...)
	}
	text := string(joined)
	p.noteName(text)
	if (Syntax{}).HasMarkup(text) {
		return &stringLiteral{at, text}
	}
	return &constant{at, value.String(text)}
}

// noteName notes a word that may be used as the name of a method.
func (p *parser) noteName(name string) {
	p.tree.mutates = p.tree.mutates || isMutator(name)
}

func (p *parser) dict(at offset) expression {
	doubled := p.braced == at-1
	p.braced = at
	dict := &dictLiteral{offset: at}
	p.commas("}", func() {
		dict.keys = append(dict.keys, p.expression())
		if doubled && p.sees("}") {
			failAt(int(at)-1, value.Raise("{{ }} cannot be used inside an expression").WithHint("leave the braces out, and join strings with ~"))
		}
		p.require(":")
		dict.values = append(dict.values, p.expression())
	})
	return dict
}

func (p *parser) postfix(of expression) expression {
	for p.peek().is(".", "[", "(") {
		p.descend()
		switch {
		case p.accept("["):
			of = p.subscript(of)
		case !p.accept("."):
			of = p.invocation(of)
		case p.peek().kind == tokenNumber:
			of = &subscript{p.here(), of, p.primary()}
		default:
			at, name := p.here(), p.name()
			p.noteName(name)
			of = &attribute{at, of, value.String(name)}
		}
	}
	return of
}

func (p *parser) subscript(of expression) expression {
	at := p.here()
	operands := []expression{of}
	for len(operands) == 1 || len(operands) < 4 && p.accept(":") {
		if p.sees(":") || len(operands) > 1 && p.sees("]") {
			operands = append(operands, &constant{at, value.None{}})
		} else {
			operands = append(operands, p.tuple(p.expression))
		}
	}
	p.require("]")
	if len(operands) == 2 {
		return &subscript{at, of, operands[1]}
	} else if len(operands) == 3 {
		operands = append(operands, &constant{at, value.None{}})
	}
	return &slicing{at, operands}
}

func (p *parser) invocation(callee expression) expression {
	return &invocation{callee.place(), callee, p.arguments()}
}

// arguments reads a list of arguments in parentheses, if one follows.
func (p *parser) arguments() (args arguments) {
	if !p.accept("(") {
		return args
	}
	p.commas(")", func() {
		switch {
		case args.spreadNamed != nil:
			p.fail(value.Raise("no argument can follow the one with **"))
		case p.accept("**"):
			args.spreadNamed = p.expression()
		case args.spread == nil && p.accept("*"):
			args.spread = p.expression()
		case p.peek().kind == tokenName && p.tokens[1].is("="):
			args.names = p.anotherName(args.names, "argument")
			p.require("=")
			args.named = append(args.named, p.expression())
		case args.spread != nil || len(args.names) > 0:
			p.fail(value.Raise("an argument without a name cannot follow one with a name or *"))
		default:
			args.positional = append(args.positional, p.expression())
		}
	})
	return args
}

func (p *parser) filters(operand expression) expression {
	for p.peek().is("|", "is", "(") {
		p.descend()
		switch {
		case p.accept("|"):
			operand = p.application(operand, false)
		case p.accept("is", "not"):
			operand = &unary{operand.place(), "not", p.application(operand, true)}
		case p.accept("is"):
			operand = p.application(operand, true)
		default:
			operand = p.invocation(operand)
		}
	}
	return operand
}

func (p *parser) application(operand expression, isTest bool) expression {
	use := &application{offset: p.here(), isTest: isTest, operand: operand, name: p.name()}
	for p.accept(".") {
		p.descend()
		use.name += "." + p.name()
	}
	if !p.inIf && !p.env.mayHave(isTest, use.name) {
		p.unknown = append(p.unknown, use)
	}
	next := p.peek()
	startsOperand := next.kind == tokenName || next.kind == tokenString || next.kind == tokenNumber || next.is("[", "{")
	if isTest && startsOperand && !next.is("else", "or", "and") {
		if next.is("is") {
			p.fail(value.Raise("tests cannot be chained with is").WithHint("put the first one in parentheses"))
		}
		use.positional = []expression{p.postfix(p.primary())}
	} else {
		use.arguments = p.arguments()
	}
	return use
}
