package pysource

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/internal/base/lists"
)

// Table is what can be told of the mapping that a method returns, as the filters of a plugin.
type Table struct {
	// Names are its keys. Unless it is Complete they are only likely, and it may have any other.
	Names    []string
	Complete bool
}

// Table reads that of a method of a class. It is complete if the method does nothing but return a mapping that is written out.
func (f File) Table(class, method string) Table {
	if !slices.ContainsFunc(f.tokens, func(t token) bool { return t.text == class }) {
		return Table{Complete: true}
	}
	code := File{slices.DeleteFunc(slices.Clone(f.tokens), func(t token) bool { return t.kind == lineEnd })}
	var bodies []int
	for at := range code.tokens {
		if code.has(at, "def", method, "(") {
			bodies = append(bodies, code.bodyAfter(at))
		}
	}
	if len(bodies) == 1 {
		if names, ok := code.returnedAt(bodies[0]); ok {
			return Table{names, true}
		}
	}
	return Table{Names: lists.Distinct(code.likelyNames(bodies))}
}

func (f File) text(at int) string {
	if at < 0 || at >= len(f.tokens) {
		return ""
	}
	return f.tokens[at].text
}

func (f File) has(at int, texts ...string) bool {
	for i, text := range texts {
		if f.text(at+i) != text {
			return false
		}
	}
	return true
}

func (f File) is(at int, kind kind) bool { return at < len(f.tokens) && f.tokens[at].kind == kind }

// next returns the first of some signs from a token on, outside any brackets that open there.
func (f File) next(at int, signs string) int {
	for depth := 0; at < len(f.tokens); at++ {
		if t := f.tokens[at]; t.kind != sign {
			continue
		} else if depth == 0 && strings.Contains(signs, t.text) {
			break
		} else if strings.Contains("([{", t.text) {
			depth++
		} else if strings.Contains(")]}", t.text) {
			depth--
		}
	}
	return at
}

// bodyAfter returns the first token of a function's body, past its docstring.
func (f File) bodyAfter(def int) int {
	at := f.next(def, ":") + 1
	for f.is(at, literal) {
		at++
	}
	return at
}

// returnedAt reads "return TABLE", "name = TABLE; return name", or "return name" of a name that is otherwise only given a TABLE.
func (f File) returnedAt(at int) (names []string, ok bool) {
	if f.has(at+1, "=") {
		names, end, ok := f.literalAt(at + 2)
		return names, ok && f.has(end, "return", f.text(at)) && f.endsAt(end+2)
	} else if !f.has(at, "return") {
		return nil, false
	} else if names, end, ok := f.literalAt(at + 1); ok {
		return names, f.endsAt(end)
	}
	if at++; f.has(at, "self", ".") {
		at += 2
	}
	var others []int
	for other, t := range f.tokens {
		if t.text == f.text(at) && other != at {
			others = append(others, other)
		}
	}
	if len(others) != 1 || !f.has(others[0]+1, "=") || !f.endsAt(at+1) {
		return nil, false
	}
	names, end, ok := f.literalAt(others[0] + 2)
	return names, ok && f.endsAt(end)
}

// endsAt reports whether a token cannot go on with an expression.
func (f File) endsAt(at int) bool {
	return at >= len(f.tokens) || f.text(at) == "@" || f.is(at, word) && f.text(at) != "or" && f.text(at) != "and" && (f.text(at) != "if" || f.tokens[at].startsLine)
}

// literalAt reads {"a": x, ...} or dict(a=x, ...).
func (f File) literalAt(at int) (names []string, end int, ok bool) {
	closing, between := "}", ":"
	if f.has(at, "dict", "(") {
		closing, between, at = ")", "=", at+1
	} else if !f.has(at, "{") {
		return nil, 0, false
	}
	for at++; at < len(f.tokens) && f.text(at) != closing; {
		name, isPlain := f.text(at), f.is(at, word)
		if between == ":" {
			name, isPlain = f.nameIn(at)
		}
		stop := f.next(at, ","+closing)
		if !isPlain || !f.has(at+1, between) || slices.ContainsFunc(f.tokens[at:stop], func(t token) bool { return t.text == "for" }) {
			return nil, 0, false
		}
		if names, at = append(names, name), stop; f.has(at, ",") {
			at++
		}
	}
	return names, at + 1, at < len(f.tokens)
}

// nameIn returns the text of a string that is a plain word.
func (f File) nameIn(at int) (string, bool) {
	name := strings.Trim(f.text(at), `"'`)
	return name, f.is(at, literal) && name != "" && !strings.ContainsFunc(name, func(r rune) bool { return !isLetter(r) })
}

// likelyNames lists the strings in the methods, and the names that the file gives to its functions.
// If there are none, the table is most likely made of the functions' own names.
func (f File) likelyNames(bodies []int) (names []string) {
	var functions []string
	for at := range f.tokens {
		if f.has(at, "def") {
			functions = append(functions, f.text(at+1))
		}
	}
	isFunction := func(at int) bool {
		for f.has(at+1, ".") {
			at += 2
		}
		return f.has(at, "lambda") || slices.Contains(functions, f.text(at))
	}
	for at := range f.tokens {
		if name, isName := f.nameIn(at); isName && (f.has(at+1, ":") && isFunction(at+2) || f.has(at+1, "]", "=") && isFunction(at+3)) {
			names = append(names, name)
		} else if f.has(at, "dict", "(") {
			for key := at + 2; f.has(key+1, "="); key = f.next(key, ",)") + 1 {
				if isFunction(key + 2) {
					names = append(names, f.text(key))
				}
			}
		}
	}
	for _, start := range bodies {
		for at := start; at < len(f.tokens) && !f.has(at, "def") && !f.tokens[at].startsLine; at++ {
			if name, isName := f.nameIn(at); isName {
				names = append(names, name)
			}
		}
	}
	if len(names) == 0 {
		return functions
	}
	return names
}
