// Package awk compiles an expression to a program for mawk, gawk and BusyBox awk.
//
// The program is the expression, written as calls of the functions in library/. Data
// reaches it only as input. A part that stands twice, or in a loop that it does not
// depend on, becomes a function that keeps its result, so the work is linear in the data.
package awk

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// Host is the script around a program.
type Host interface {
	// Withholds reports whether literals must be kept out of the program.
	Withholds() bool
	// HasInCell reports whether the loop around the program has computed x ahead.
	HasInCell(x ir.Expr) bool
	// Matcher returns a pattern as the String that package regex's matcher runs.
	Matcher(pattern *ir.Pattern, replaces bool) ir.Expr
	Message(*ir.Abort) ir.Expr
}

// Program is the rules and functions for one run.
type Program struct {
	Source string
	// Inputs are what it finds in the array Arg.
	Inputs []Input
	// Calls lists what it needs of Library, and Commands the programs that it runs.
	Calls, Commands []string
}

// Input is a value as the shell holds it.
type Input struct {
	Name  string
	Value ir.Expr
	// InCell says that it comes as the cell of a loop's row.
	InCell bool
}

// Column is a value that each round of a loop needs.
type Column struct {
	// Name is for readers.
	Name  string
	Value ir.Expr
}

// Compile returns the program that prints x as the shell holds it, and then a dot.
func Compile(x ir.Expr, host Host) Program {
	c := newCompiler(host)
	answer := c.forShell(x)
	return c.program("END { answer(%s) }\n", answer)
}

// CompileRounds returns the program that prints a row for each index from 0 to count-1, and then a dot.
func CompileRounds(index *ir.Var, count ir.Expr, columns []Column, host Host) Program {
	c := newCompiler(host)
	terms := []*term{c.term(count)}
	c.bound[index] = c.loopVariable("Round")
	body := ""
	for _, column := range columns {
		cell := c.forShell(column.Value)
		statement := "addCell(%s)"
		if len(cell.free) == 0 {
			statement = "if (Round) repeatCell(); else addCell(%s)"
		} else {
			c.markInvariant(cell, "Round")
		}
		terms, body = append(terms, cell), body+"\t\t# $"+column.Name+"\n\t\t"+statement+"\n"
	}
	return c.program("END {\n\tRounds = %s\n\tfor (Round = 0; Round < Rounds + 0 && Error == \"\"; Round++) {\n\t\tstartRow(Round)\n"+body+"\t}\n\tanswer(\"\")\n}\n", terms...)
}

func (c *compiler) program(rule string, terms ...*term) Program {
	w := &writer{names: map[*term]string{}}
	for _, t := range terms {
		t.uses++
	}
	rule = w.fill(rule, terms)
	p := Program{Source: strings.Join(w.functions, "") + rule, Inputs: c.inputs, Commands: lists.Distinct(c.commands)}
	for name := range wordsIn(p.Source) {
		if _, defined := definedAt()[name]; defined && !slices.Contains(p.Calls, name) {
			p.Calls = append(p.Calls, name)
		}
	}
	return p
}

// quote returns the string literal for any text. All text enters a program through it.
func quote(text string) string {
	var out strings.Builder
	out.WriteByte('"')
	for _, b := range []byte(text) {
		switch {
		case b == '"' || b == '\\':
			out.WriteString(`\` + string(b))
		case b == '\n':
			out.WriteString(`\n`)
		case b == 0:
			out.WriteString(`\300\200`)
		case b < ' ' || b > '~' || b == '\'':
			fmt.Fprintf(&out, `\%03o`, b)
		default:
			out.WriteByte(b)
		}
	}
	return out.String() + `"`
}
