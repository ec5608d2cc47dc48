package shell

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/memo"
	"github.com/rolec/rolec/internal/base/wording"
	"github.com/rolec/rolec/internal/shared/describe"
	"github.com/rolec/rolec/targets/internal/awk"
)

// This file decides what is left to awk, and emits its runs.

// onlyAwkHas reports whether the shell lacks the outermost operation of x.
func onlyAwkHas(x ir.Expr) bool {
	switch x := x.(type) {
	case *ir.Apply:
		if x.Op == ir.OpHas {
			_, isLiteral := x.Args[0].(ir.Items)
			return !isLiteral
		}
		return operators[x.Op] == "" && predicates[x.Op] == "" && !inline[x.Op]
	case *ir.Collect, *ir.Scan, *ir.With, *ir.Search, *ir.Substitute:
		return true
	}
	return false
}

// partsForAwk returns the outermost parts of x that the shell lacks.
func partsForAwk(x ir.Expr) (parts []ir.Expr) {
	if x == nil {
		return nil
	} else if onlyAwkHas(x) {
		return []ir.Expr{x}
	}
	for _, part := range ir.Parts(x) {
		parts = append(parts, partsForAwk(part)...)
	}
	return parts
}

// leavesToAwk reports whether awk computes all of x. It does where that saves a run of it.
func (e *emitter) leavesToAwk(x ir.Expr) bool {
	parts := partsForAwk(x)
	if onlyAwkHas(x) {
		return true
	} else if len(parts) < 2 || !ir.AllParts(x, awk.Has) {
		return false
	}
	return e.canComputeAhead(x) || slices.ContainsFunc(parts, func(part ir.Expr) bool { return !e.canComputeAhead(part) })
}

// computed returns the value that awk finds for x.
func (e *emitter) computed(x ir.Expr) word {
	if e.canComputeAhead(x) {
		e.explain(x)
		return e.compute("from_cell", e.rounds.cell(e, x))
	}
	if g, grows := e.growthIn(x); grows {
		return e.grown(x, g)
	}
	if apply, ok := x.(*ir.Apply); ok && apply.Op == ir.OpToInt && len(partsForAwk(apply.Args[0])) == 0 && len(ir.Parts(apply.Args[1])) == 0 {
		return e.plainIntOr(apply)
	}
	return e.runAwk(x)
}

// plainIntOr spares the run for a text that is only digits, as most that are made integers are.
func (e *emitter) plainIntOr(toInt *ir.Apply) word {
	result := e.temporary()
	e.assign(result, toInt.Args[0])
	e.ifElse("! "+e.invoke("is_plain_int", expansion(result)), e.capture(func() { e.line(result + "=" + string(e.runAwk(toInt))) }), nil)
	return expansion(result)
}

func (e *emitter) runAwk(x ir.Expr) word {
	program := awk.Compile(x, awkHost{e})
	arguments := e.awkArguments(program)
	e.explain(x)
	e.fallible(command(e.invoke("compute"), arguments...))
	result := e.temporary()
	e.line(result + "=$r")
	return expansion(result)
}

// awkArguments returns those of "compute", after emitting what the shell finds of them.
func (e *emitter) awkArguments(program awk.Program) []word {
	e.need("awk")
	e.need(program.Commands...)
	for _, name := range program.Calls {
		e.awkFunctions[name] = true
	}
	source := program.Source
	if e.boot {
		source = compactAwk(source)
	}
	arguments := []word{quote("\n" + source)}
	for _, input := range program.Inputs {
		if input.InCell {
			arguments = append(arguments, word(input.Name)+"="+e.rounds.cell(e, input.Value))
		} else {
			arguments = append(arguments, e.option(input.Name, input.Value))
		}
	}
	return arguments
}

// writtenAs runs emit, whose expression the playbook has so.
func (e *emitter) writtenAs(written string, emit func()) {
	outer := e.written
	e.written = cmp.Or(outer, written)
	emit()
	e.written = outer
}

// maxComment is where the comment on an expression is cut off.
const maxComment = 300

// explain says in a comment what awk computes. That of a task with secrets could quote one.
func (e *emitter) explain(x ir.Expr) {
	if e.boot || e.current.Sensitive || len(e.current.Secrets) > 0 || e.withholds() {
		return
	}
	sources := describe.Sources(x)
	if e.written != "" {
		sources = []string{strings.Join(strings.Fields(e.written), " ")}
	} else if len(sources) == 0 {
		sources = []string{describe.Expr(x)}
	}
	for _, source := range sources {
		if letters := []rune(source); len(letters) > maxComment {
			source = string(letters[:maxComment]) + "..."
		}
		e.line("# " + wording.Printable(source))
	}
}

// awkHost is the emitter as package awk sees it.
type awkHost struct{ e *emitter }

func (h awkHost) Withholds() bool                 { return h.e.withholds() }
func (h awkHost) Message(abort *ir.Abort) ir.Expr { return h.e.messageOf(abort) }
func (h awkHost) HasInCell(x ir.Expr) bool        { return h.e.canComputeAhead(x) && len(partsForAwk(x)) > 0 }
func (h awkHost) Matcher(pattern *ir.Pattern, replaces bool) ir.Expr {
	if replaces {
		h.e.enable("regex.replace")
	}
	return h.e.matcherProgram(pattern)
}

// awkLibrary returns the definition of $library_awk, if the script needs it.
func (e *emitter) awkLibrary() string {
	if len(e.awkFunctions) == 0 {
		return ""
	}
	source := awkLibraries.Get(strings.Join(slices.Sorted(maps.Keys(e.awkFunctions)), " "))
	if e.boot {
		return compactAwk("library_awk=" + string(quote(source)))
	}
	return "\n# What the expressions above call. See \"compute\".\nlibrary_awk=" + string(quote(source)) + "\n"
}

var awkLibraries = memo.New(func(names string) string { return awk.Library(strings.Fields(names)...) }, func(names, source string) int { return len(names) + len(source) })
