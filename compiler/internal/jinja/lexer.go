package jinja

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rolec/rolec/compiler/internal/value"
)

type tokenKind uint8

const (
	tokenEnd tokenKind = iota
	tokenText
	tokenVariableStart
	tokenVariableEnd
	tokenBlockStart
	tokenBlockEnd
	tokenName
	tokenOperator
	tokenNumber
	tokenString
)

type token struct {
	kind tokenKind
	at   int
	// text is the token as written, but for text and strings, which are decoded.
	text string
}

// syntaxError is what the lexer and the parser panic with. It never leaves parse.
type syntaxError struct {
	at  int
	err *value.Error
}

func failAt(at int, err *value.Error) {
	panic(&syntaxError{at, err.OrHint("correct the tag; if it is meant as text, put it in a raw block or mark the value !unsafe")})
}

type lexer struct {
	Syntax
	source string
	at     int
	tokens []token
}

func lex(source string, syntax Syntax) []token {
	l := &lexer{Syntax: syntax.withDefaults(), source: source}
	if syntax.Expression {
		l.inside(0, "", tokenEnd)
		return l.tokens
	}
	if !syntax.KeepTrailingNewline {
		l.source = strings.TrimSuffix(strings.TrimSuffix(source, "\n"), "\r")
	}
	for l.at < len(l.source) {
		l.textAndTag()
	}
	l.emit(tokenEnd, l.at, "")
	return l.tokens
}

func (l *lexer) rest() string { return l.source[l.at:] }

func (l *lexer) emit(kind tokenKind, at int, text string) {
	if len(l.tokens) == maxTokens {
		failAt(at, value.Refuse("the template has more than %d words and signs", maxTokens).WithHint("split it up with include"))
	}
	l.tokens = append(l.tokens, token{kind, at, text})
}

func (l *lexer) skip(prefix string) bool {
	found := strings.HasPrefix(l.rest(), prefix)
	if found {
		l.at += len(prefix)
	}
	return found
}

func (l *lexer) skipSpace() {
	l.at = len(l.source) - len(strings.TrimLeftFunc(l.rest(), value.IsSpace))
}

// nextOpener finds the next tag. Of two that start in one place, the longer wins.
func (l *lexer) nextOpener() (start int, opener string) {
	for start = l.at; start < len(l.source); start++ {
		for _, candidate := range [...]string{l.VariableStart, l.BlockStart, l.CommentStart} {
			if l.source[start] == candidate[0] && len(candidate) > len(opener) && strings.HasPrefix(l.source[start:], candidate) {
				opener = candidate
			}
		}
		if opener != "" {
			break
		}
	}
	return start, opener
}

func (l *lexer) textAndTag() {
	start, opener := l.nextOpener()
	l.textBefore(start, opener)
	switch opener {
	case l.VariableStart:
		l.emit(tokenVariableStart, start, opener)
		l.inside(start, l.VariableEnd, tokenVariableEnd)
	case l.BlockStart:
		if l.bareTag("raw", false) {
			l.raw(start)
			return
		}
		l.emit(tokenBlockStart, start, opener)
		l.inside(start, l.BlockEnd, tokenBlockEnd)
	case l.CommentStart:
		l.comment(start)
	}
}

// textBefore emits the text up to a tag, less the white space that the tag
// strips, and moves past the tag's opener.
func (l *lexer) textBefore(start int, opener string) {
	from, text := l.at, l.source[l.at:start]
	l.at = start + len(opener)
	switch {
	case l.skip("-"):
		text = strings.TrimRightFunc(text, value.IsSpace)
	case l.skip("+"):
	case l.LstripBlocks && opener != "" && opener != l.VariableStart:
		line := strings.LastIndexAny(text, "\r\n") + 1
		startsLine := line > 0 || from == 0 || newlineAt(l.source[from-1:]) > 0
		if startsLine && strings.TrimFunc(text[line:], value.IsSpace) == "" {
			text = text[:line]
		}
	}
	if text != "" {
		l.emit(tokenText, from, l.withNewlines(text))
	}
}

// closer moves past the end of a tag and the white space that it strips.
func (l *lexer) closer(end string, isBlock bool) bool {
	switch {
	case l.skip("-" + end):
		l.skipSpace()
	case isBlock && l.skip("+"+end):
	case !l.skip(end):
		return false
	case isBlock && l.TrimBlocks:
		l.at += newlineAt(l.rest())
	}
	return true
}

// bareTag moves past the rest of a tag, if it holds just the one word.
func (l *lexer) bareTag(word string, trims bool) bool {
	from := l.at
	l.skipSpace()
	if l.skip(word) {
		l.skipSpace()
		if l.closer(l.BlockEnd, trims) {
			return true
		}
	}
	l.at = from
	return false
}

func (l *lexer) raw(opened int) {
	from := l.at
	for {
		distance := strings.Index(l.rest(), l.BlockStart)
		if distance < 0 {
			failAt(opened, value.Raise("this raw block is never closed").WithHint("add %s endraw %s", l.BlockStart, l.BlockEnd))
		}
		start := l.at + distance
		l.at = start + len(l.BlockStart)
		_ = l.skip("-") || l.skip("+")
		if l.bareTag("endraw", true) {
			end := l.at
			l.at = from
			l.textBefore(start, l.BlockStart)
			l.at = end
			return
		}
		l.at = start + 1
	}
}

func (l *lexer) comment(opened int) {
	length := strings.Index(l.rest(), l.CommentEnd)
	if length < 0 {
		failAt(opened, value.Raise("this comment is never closed with %s", l.CommentEnd).
			WithHint("if %s is meant as text, put it in a raw block", l.CommentStart))
	}
	l.at += length
	if length > 0 && strings.ContainsRune("+-", rune(l.source[l.at-1])) {
		l.at--
	}
	l.closer(l.CommentEnd, true)
}

// inside emits the tokens of a tag. Within brackets, its closer is not one.
func (l *lexer) inside(opened int, end string, kind tokenKind) {
	for depth, hasClosed := 0, false; ; {
		l.skipSpace()
		start := l.at
		switch {
		case kind == tokenEnd && l.rest() == "", kind != tokenEnd && depth <= 0 && l.closer(end, kind == tokenBlockEnd):
			l.emit(kind, start, end)
			return
		case l.rest() == "" && (depth > 0 || hasClosed):
			// The parser can say better which bracket is missing.
			l.emit(tokenEnd, start, "")
			return
		case l.rest() == "":
			failAt(opened, value.Raise("this tag is never closed with %s", end).WithHint("add %s, or put the text in a raw block", end))
		}
		hasClosed = hasClosed || strings.HasPrefix(l.rest(), end)
		next := l.word(kind == tokenVariableEnd && l.LiteralBackslashes)
		l.emit(next.kind, next.at, next.text)
		if next.kind == tokenOperator {
			depth += strings.Count("([{", next.text) - strings.Count(")]}", next.text)
		}
	}
}

const digitsPattern = `\d+(?:_\d+)*`

var (
	floatPattern    = regexp.MustCompile(`^(?i)` + digitsPattern + `(?:(?:\.` + digitsPattern + `)?e[+-]?|\.)` + digitsPattern)
	integerPattern  = regexp.MustCompile(`^(?i:0b(?:_?[01])+|0o(?:_?[0-7])+|0x(?:_?[\da-f])+|[1-9](?:_?\d)*|0(?:_?0)*)`)
	operatorPattern = regexp.MustCompile(`^(?://|\*\*|[=!<>]=|[-+/*%~\[\](){}<>=.:|,;])`)
)

func isNamePart(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func (l *lexer) word(literalBackslashes bool) token {
	rest := l.rest()
	first, _ := utf8.DecodeRuneInString(rest)
	next := token{at: l.at}
	switch {
	case first == '"' || first == '\'':
		return l.quoted(literalBackslashes)
	case first >= '0' && first <= '9':
		next.kind, next.text = tokenNumber, floatPattern.FindString(rest)
		// In a.0.1 the digits are two indexes.
		if next.text == "" || strings.HasSuffix(l.source[:l.at], ".") {
			next.text = integerPattern.FindString(rest)
		}
	case isNamePart(first):
		next.kind, next.text = tokenName, rest[:len(rest)-len(strings.TrimLeftFunc(rest, isNamePart))]
	default:
		next.kind, next.text = tokenOperator, operatorPattern.FindString(rest)
		if next.text == "" {
			failAt(l.at, value.Raise("unexpected character %q in an expression", first).WithHint("%s", characterHints[first]))
		}
	}
	l.at += len(next.text)
	return next
}

var characterHints = map[rune]string{
	'&': `write "and"`, '!': `write "not"`, '?': `write "A if CONDITION else B"`,
	'“': "use straight quotes", '‘': "use straight quotes",
}

func (l *lexer) quoted(literalBackslashes bool) token {
	start, quote := l.at, l.source[l.at]
	for l.at++; l.at < len(l.source) && l.source[l.at] != quote; l.at++ {
		if l.source[l.at] == '\\' {
			l.at++
		}
	}
	if l.at >= len(l.source) {
		failAt(start, value.Raise("this string is never closed").WithHint("add the closing %c", quote))
	}
	text := l.withNewlines(l.source[start+1 : l.at])
	l.at++
	if !literalBackslashes {
		text = unescape(text, start)
	}
	return token{tokenString, start, text}
}
