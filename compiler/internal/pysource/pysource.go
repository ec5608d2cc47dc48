// Package pysource reads what a file of Python imports and declares, without running it.
//
// It knows only strings, comments, brackets and the import statement. That is enough, as "import" is
// a keyword, and it holds for every version of the language, which no parser in pure Go does.
package pysource

import (
	"slices"
	"strings"
)

// File is the tokens of a file.
type File struct{ tokens []token }

// Read accepts any text. What is not Python yields what imports it seems to have.
func Read(source string) File { return File{tokens(source)} }

// Import is one thing that a statement imports.
type Import struct {
	// Level counts the dots at the start of a relative import.
	Level int
	// Module is the dotted name after them, which may be empty.
	Module string
	// Name is what "from" takes out of Module: a module, any other name, or "*". It is empty for a plain "import".
	Name string
	// Nested says that the statement is inside another, such as a try, an if or a def.
	Nested bool
}

// Imports lists them in the order in which they are written.
func (f File) Imports() []Import {
	var all []Import
	for at, t := range f.tokens {
		if t.kind != word || t.text != "import" {
			continue
		}
		from, start := f.originBefore(at)
		from.Nested = !f.tokens[start].startsLine
		for _, name := range f.namesAfter(at) {
			one := from
			if start == at {
				one.Module = name
			} else {
				one.Name = name
			}
			all = append(all, one)
		}
	}
	return all
}

// originBefore reads the "from" that belongs to an "import", and returns where the statement starts.
func (f File) originBefore(keyword int) (from Import, start int) {
	var dotted string
	for at := keyword - 1; at >= 0 && (f.tokens[at].kind == word || f.tokens[at].text == "."); at-- {
		if f.tokens[at].text == "from" {
			module := strings.TrimLeft(dotted, ".")
			return Import{Level: len(dotted) - len(module), Module: module}, at
		}
		dotted = f.tokens[at].text + dotted
	}
	return Import{}, keyword
}

// namesAfter reads the list that follows an "import", less its aliases.
func (f File) namesAfter(keyword int) []string {
	names := []string{""}
	var inBrackets, inAlias bool
	for _, t := range f.tokens[keyword+1:] {
		if t.kind == lineEnd && !inBrackets || t.text == ")" || t.text == ";" {
			break
		}
		switch {
		case t.text == "(":
			inBrackets = true
		case t.text == ",":
			names, inAlias = append(names, ""), false
		case t.text == "as":
			inAlias = true
		case t.kind != lineEnd && !inAlias:
			names[len(names)-1] += t.text
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// Mentions reports whether a name or a string has the text in it. Comments do not count, and
// nor do the strings that are assigned, at the top level, to the variables in except.
func (f File) Mentions(text string, except ...string) bool {
	excepted := false
	for _, t := range f.tokens {
		if t.startsLine {
			excepted = slices.Contains(except, t.text)
		}
		if strings.Contains(t.text, text) && (!excepted || t.kind != literal) {
			return true
		}
	}
	return false
}
