package jinja

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
)

// tree is a parsed text. But for its caches it is never changed, so all hosts share it.
type tree struct {
	body []statement
	// expression replaces body if the syntax asks for one.
	expression expression
	blocks     map[string]*blockStatement
	// mutates says that the template, or one that it loads, may change a list or dict.
	mutates bool
	err     *syntaxError
	results results
}

type parser struct {
	tree   *tree
	env    *Environment
	syntax Syntax
	source string
	tokens []token
	depth  int
	// reads counts the uses of each variable so far.
	reads    map[string]int
	symbols  *symbols
	readings []reading
	// inIf is set directly inside an if, where Jinja looks a filter up only when it runs.
	inIf bool
	// unknown lists the uses of filters and tests that do not exist, outside an if.
	unknown []*application
	// braced is the place of the last {.
	braced offset
}

func (e *Environment) parse(source string, syntax Syntax) (parsed *tree) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *syntaxError:
			parsed = &tree{err: failure}
		default:
			panic(failure)
		}
	}()
	p := &parser{
		tree: &tree{blocks: map[string]*blockStatement{}}, env: e, syntax: syntax.withDefaults(), source: source, tokens: lex(source, syntax),
		reads: map[string]int{}, symbols: newSymbols(nil), braced: -2,
	}
	if syntax.Expression {
		p.tree.expression = p.expression()
		p.expect(tokenEnd, "the end of the expression")
	} else {
		p.tree.body, _ = p.body(token{})
	}
	if len(p.unknown) > 0 {
		first := p.unknown[0]
		failAt(int(first.offset), e.noFunction(first.isTest, first.name))
	}
	for _, read := range p.readings {
		read.variable.isLocal = read.scope.isLocal(read.variable.name)
	}
	return p.tree
}

func (p *parser) peek() token { return p.tokens[0] }

func (p *parser) here() offset { return offset(p.peek().at) }

// since returns the source from an offset up to the next token.
func (p *parser) since(start offset) string { return strings.TrimSpace(p.source[start:p.here()]) }

func (p *parser) next() token {
	current := p.peek()
	if current.kind != tokenEnd {
		p.tokens = p.tokens[1:]
	}
	return current
}

// is reports whether the token is one of the operators or keywords.
func (t token) is(words ...string) bool {
	return (t.kind == tokenOperator || t.kind == tokenName) && slices.Contains(words, t.text)
}

// sees reports whether the next tokens are these operators or keywords.
func (p *parser) sees(words ...string) bool {
	for i, word := range words {
		if !p.tokens[i].is(word) {
			return false
		}
	}
	return true
}

func (p *parser) accept(words ...string) bool {
	found := p.sees(words...)
	if found {
		p.tokens = p.tokens[len(words):]
	}
	return found
}

func (p *parser) require(word string) {
	if !p.accept(word) {
		p.unexpected(strconv.Quote(word))
	}
}

func (p *parser) expect(kind tokenKind, what string) token {
	if p.peek().kind != kind {
		p.unexpected(what)
	}
	return p.next()
}

func (p *parser) name() string { return p.expect(tokenName, "a name").text }

// anotherName reads a name that must differ from the others, and adds it to them.
func (p *parser) anotherName(others []string, kind string) []string {
	if slices.Contains(others, p.peek().text) {
		p.fail(value.Raise("the %s %q is named twice", kind, p.peek().text))
	} else if len(others) == maxNames {
		p.fail(value.Refuse("more than %d %ss are named here", maxNames, kind).WithHint("pass a dict"))
	}
	return append(others, p.name())
}

func (p *parser) unexpected(want string) {
	got := strconv.Quote(p.peek().text)
	switch p.peek().kind {
	case tokenEnd:
		got = "the end of the text"
	case tokenString:
		got = "a string"
	default:
	}
	hint := "look for a missing operator, comma, quote or bracket before this"
	if p.sees("=") {
		hint = "compare with =="
	}
	p.fail(value.Raise("expected %s, not %s", want, got).WithHint("%s", hint))
}

func (p *parser) fail(err *value.Error) { failAt(p.peek().at, err) }

// descend notes one more level in the tree, and returns the depth to come back to.
func (p *parser) descend() int {
	p.depth++
	if p.depth > maxNesting {
		p.fail(value.Refuse("this is nested or chained more than %d deep", maxNesting).WithHint("split it up with variables"))
	}
	return p.depth - 1
}

func (p *parser) ascend(depth int) { p.depth = depth }

// commas reads items up to and including end. A last comma is allowed.
func (p *parser) commas(end string, item func()) {
	for !p.accept(end) {
		item()
		if !p.sees(end) && !p.accept(",") {
			p.unexpected(`"," or ` + strconv.Quote(end))
		}
	}
}
