package jinja

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/wording"
)

var tagNames = []string{"block", "call", "extends", "filter", "for", "from", "if", "import", "include", "macro", "print", "raw", "set", "with"}

// body reads statements up to a tag that is one of ends, and returns its name.
func (p *parser) body(opener token, ends ...string) (body []statement, end token) {
	defer p.ascend(p.descend())
	for {
		switch next := p.next(); next.kind {
		case tokenText:
			body = append(body, &textStatement{offset(next.at), value.String(next.text)})
		case tokenVariableStart:
			body = append(body, p.print())
			p.expect(tokenVariableEnd, `"`+p.syntax.VariableEnd+`"`)
		case tokenBlockStart:
			tag := p.expect(tokenName, "the name of a tag")
			if tag.is(ends...) {
				return body, tag
			}
			body = append(body, p.statement(tag, opener, ends))
			p.endTag()
		default:
			if len(ends) > 0 {
				failAt(opener.at, value.Raise("this %s is never closed", opener.text).WithHint("add the tag %s", ends[0]))
			}
			return body, next
		}
	}
}

func (p *parser) endTag() { p.expect(tokenBlockEnd, `"`+p.syntax.BlockEnd+`"`) }

// inner reads the rest of a tag and the statements that it opens.
func (p *parser) inner(opener token, ends ...string) ([]statement, token) {
	p.accept(":")
	p.endTag()
	return p.body(opener, ends...)
}

// scope is inner for a tag whose statements have variables of their own.
func (p *parser) scope(opener token, ends ...string) ([]statement, token) {
	outer := p.symbols
	p.symbols = newSymbols(outer)
	if opener.is("block") {
		p.symbols.outer = nil
	}
	defer func() { p.symbols = outer }()
	defer p.setInIf(p.setInIf(false))
	return p.inner(opener, ends...)
}

func (p *parser) setInIf(inIf bool) (before bool) {
	before, p.inIf = p.inIf, inIf
	return before
}

func (p *parser) print() statement {
	statement := &printStatement{offset: p.here(), value: p.tuple(p.expression)}
	statement.source = p.since(statement.offset)
	return statement
}

func (p *parser) statement(tag, opener token, ends []string) statement {
	defer p.ascend(p.depth)
	at := offset(tag.at)
	switch tag.text {
	case "if":
		return p.ifStatement(tag)
	case "for":
		return p.forStatement(tag)
	case "set":
		return p.setStatement(tag)
	case "with":
		return p.withStatement(tag)
	case "print":
		return &printStatement{offset: at, value: p.expression()}
	case "macro":
		to := target{name: p.name()}
		p.sets(to)
		return &setStatement{at, to, p.macro(tag, to.name, p.signature())}
	case "call":
		return p.callStatement(tag)
	case "filter":
		block := &captured{offset: at}
		filtered := p.filterChain(p.application(block, false))
		block.body, _ = p.scope(tag, "endfilter")
		return &printStatement{offset: at, value: filtered}
	case "block":
		return p.blockStatement(tag)
	case "extends":
		return &extendsStatement{at, p.templateName()}
	case "include":
		return &includeStatement{at, p.templateName(), p.accept("ignore", "missing"), p.context(true)}
	case "import":
		statement := &importStatement{offset: at, name: p.templateName()}
		p.require("as")
		statement.alias, statement.withContext = p.name(), p.context(false)
		return statement
	case "from":
		return p.fromStatement(at)
	}
	failAt(tag.at, unknownTag(tag, opener, ends))
	return nil
}

func unknownTag(tag, opener token, ends []string) *value.Error {
	switch {
	case tag.is("autoescape"):
		return value.Refuse("the tag autoescape is not supported").WithHint("use the escape filter")
	case tag.is("do", "break", "continue"):
		return value.Refuse("the tag %s belongs to an extension of Jinja, which is not supported", tag.text).
			WithHint(`write "set _ = ..." for do, and "for ... if ..." to leave items out`)
	case !tag.is("else", "elif") && !strings.HasPrefix(tag.text, "end"):
		return value.Raise("there is no tag named %q", tag.text).WithHint("%s", wording.Hint(tag.text, slices.Concat(tagNames, ends), ""))
	case len(ends) == 0:
		return value.Raise("this %s belongs to no open tag", tag.text)
	}
	return value.Raise("unexpected %s: the %s before it is still open", tag.text, opener.text).WithHint("close that with %s", ends[0])
}

func (p *parser) ifStatement(tag token) statement {
	defer p.setInIf(p.setInIf(true))
	statement := &ifStatement{offset: p.here(), test: p.tuple(p.or)}
	statement.source = p.since(statement.offset)
	var end token
	switch statement.then, end = p.inner(tag, "endif", "elif", "else"); end.text {
	case "elif":
		p.descend()
		statement.otherwise = append(statement.otherwise, p.ifStatement(tag))
	case "else":
		statement.otherwise, _ = p.inner(tag, "endif")
	}
	return statement
}

func (p *parser) forStatement(tag token) statement {
	loop := &forStatement{target: p.targets()}
	p.require("in")
	loop.offset, loop.items = p.here(), p.tuple(p.or)
	if p.accept("if") {
		loop.filter = p.expression()
	}
	loop.recursive = p.accept("recursive")
	reads := p.reads["loop"]
	var end token
	loop.body, end = p.scope(tag, "endfor", "else")
	loop.usesLoop = p.reads["loop"] > reads || loop.recursive
	if end.is("else") {
		loop.otherwise, _ = p.scope(tag, "endfor")
	}
	loop.source = "{% " + p.since(offset(tag.at)) + " %}"
	return loop
}

func (p *parser) targets() target {
	first := p.target()
	if !p.sees(",") {
		return first
	}
	parts := []target{first}
	for p.accept(",") && !p.peek().is("in", "=", ")") {
		parts = append(parts, p.target())
	}
	return target{parts: parts}
}

func (p *parser) target() target {
	if p.accept("(") {
		defer p.ascend(p.descend())
		inner := p.targets()
		p.require(")")
		return inner
	}
	if _, isKeyword := keywordValues[p.peek().text]; isKeyword {
		p.unexpected("the name of a variable")
	}
	assigned := target{name: p.name()}
	if p.accept(".") {
		assigned.attribute = p.name()
	}
	return assigned
}

func (p *parser) setStatement(tag token) statement {
	statement := &setStatement{offset: p.here(), target: p.targets()}
	if p.accept("=") {
		statement.value = p.tuple(p.expression)
		p.sets(statement.target)
		return statement
	} else if p.peek().kind != tokenBlockEnd && !p.peek().is("|", ":") {
		p.unexpected(`"="`)
	}
	p.sets(statement.target)
	block := &captured{offset: statement.offset}
	statement.value = p.filterChain(block)
	block.body, _ = p.scope(tag, "endset")
	return statement
}

func (p *parser) filterChain(operand expression) expression {
	for p.accept("|") {
		p.descend()
		operand = p.application(operand, false)
	}
	return operand
}

func (p *parser) withStatement(tag token) statement {
	statement := &withStatement{offset: offset(tag.at)}
	for p.peek().kind != tokenBlockEnd {
		if len(statement.bindings) > 0 {
			p.require(",")
		}
		binding := &setStatement{offset: p.here(), target: p.targets()}
		p.require("=")
		binding.value = p.expression()
		statement.bindings = append(statement.bindings, binding)
	}
	statement.body, _ = p.scope(tag, "endwith")
	return statement
}

func (p *parser) signature() *macroLiteral {
	macro := &macroLiteral{offset: p.here()}
	p.require("(")
	p.commas(")", func() {
		macro.params = p.anotherName(macro.params, "parameter")
		var fallback expression
		if p.accept("=") {
			fallback = p.expression()
		} else if n := len(macro.defaults); n > 0 && macro.defaults[n-1] != nil {
			p.fail(value.Raise("a parameter without a default cannot follow one with a default"))
		}
		macro.defaults = append(macro.defaults, fallback)
	})
	return macro
}

// macro reads the body of a macro or of a call block.
func (p *parser) macro(tag token, name string, macro *macroLiteral) expression {
	varargs, kwargs, caller := p.reads["varargs"], p.reads["kwargs"], p.reads["caller"]
	macro.name = name
	macro.body, _ = p.scope(tag, "end"+tag.text)
	macro.usesVarargs, macro.usesKwargs, macro.usesCaller = p.reads["varargs"] > varargs, p.reads["kwargs"] > kwargs, p.reads["caller"] > caller
	return macro
}

func (p *parser) callStatement(tag token) statement {
	caller := &macroLiteral{offset: offset(tag.at)}
	if p.sees("(") {
		caller = p.signature()
	}
	call, ok := p.expression().(*invocation)
	if !ok {
		failAt(tag.at, value.Raise("the tag call needs a call of a macro, with parentheses"))
	}
	call.names, call.named = append(call.names, "caller"), append(call.named, p.macro(tag, "caller", caller))
	return &printStatement{offset: call.offset, value: call}
}

func (p *parser) blockStatement(tag token) statement {
	block := &blockStatement{offset: p.here(), name: p.name(), scoped: p.accept("scoped"), required: p.accept("required")}
	if p.tree.blocks[block.name] != nil {
		failAt(int(block.offset), value.Raise("the block %q is defined twice", block.name))
	}
	p.tree.blocks[block.name] = block
	if block.scoped {
		p.reads["loop"]++
	}
	block.body, _ = p.scope(tag, "endblock")
	p.accept(block.name)
	return block
}

func (p *parser) templateName() expression {
	p.tree.mutates = true
	return p.expression()
}

func (p *parser) context(byDefault bool) bool {
	return p.accept("with", "context") || !p.accept("without", "context") && byDefault
}

func (p *parser) fromStatement(at offset) statement {
	statement := &importStatement{offset: at, name: p.templateName()}
	p.require("import")
	for more := true; more && !p.sees("with", "context") && !p.sees("without", "context"); more = p.accept(",") {
		if strings.HasPrefix(p.peek().text, "_") {
			p.fail(value.Raise("a name that starts with _ cannot be imported"))
		}
		name := p.name()
		alias := name
		if p.accept("as") {
			alias = p.name()
		}
		statement.names, statement.aliases = append(statement.names, name), append(statement.aliases, alias)
	}
	statement.withContext = p.context(false)
	return statement
}
