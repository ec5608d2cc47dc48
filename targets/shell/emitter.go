package shell

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/wording"
	"github.com/rolec/rolec/targets/internal/journal"
	"github.com/rolec/rolec/targets/internal/payload"
)

// emitter compiles one program.
type emitter struct {
	form
	out *block
	// onFailure follows each command that can fail.
	onFailure string
	// current is the task being compiled, or the next one.
	current *ir.Task
	// becoming says that the call being compiled names a user.
	becoming bool
	errors   []error
	// mayHaveDnf5 says that the platform does not rule that program out.
	mayHaveDnf5 bool

	roots, features map[string]bool
	names           map[*ir.Var]string
	declared        map[*ir.Var]bool
	variables       []*ir.Var
	// uses counts the names that were made from each stem.
	uses        map[string]int
	temporaries int

	needs    needs
	stock    stock
	overview overview
	passedOn passedOn
	journal  *journal.Plan
	payload  *payload.Payload
	answers  map[ir.AnswerID]answerNames
	// stopping says that the task being compiled may stop the run, and stops counts such tasks.
	stopping bool
	stops    int
	// loopsOverTasks says that the program has a run-time loop that stands beside tasks.
	loopsOverTasks bool
	// exchanges numbers the program's. playExchanges says that the present play has any, and flushing that the present step is a handler's.
	exchanges               map[ir.Exchange]int
	playExchanges, flushing bool

	// rounds is the innermost loop that can have values computed ahead, or nil.
	rounds *rounds
	// awkFunctions holds those of awk's library that the script calls.
	awkFunctions map[string]bool
	// written is what the present step evaluates, as the playbook has it.
	written string
}

// block is a sequence of statements.
type block struct {
	lines []line
	// canFail says that some line returns from the enclosing function.
	canFail bool
}

// line is a line of source. Its text may hold quoted line breaks, which is why
// indentation is kept apart.
type line struct {
	depth int
	text  string
	// onFailure is set for a simple command that can fail.
	onFailure string
}

const orReturn = " || return"

func (e *emitter) line(text string) { e.out.lines = append(e.out.lines, line{text: text}) }

// fallible emits a simple command that can fail.
func (e *emitter) fallible(text string) {
	e.out.lines = append(e.out.lines, line{text: text, onFailure: e.onFailure})
	e.out.canFail = true
	if e.onFailure != orReturn {
		e.include("stray")
	}
}

// comment starts a paragraph.
func (e *emitter) comment(text string) {
	if e.boot {
		return
	}
	if len(e.out.lines) > 0 {
		e.line("")
	}
	e.line("# " + wording.Printable(text))
}

// capture returns what emit emits.
func (e *emitter) capture(emit func()) *block {
	outer, inner := e.out, &block{}
	e.out = inner
	emit()
	e.out = outer
	return inner
}

func (e *emitter) splice(b *block, depth int) {
	for _, l := range b.lines {
		l.depth += depth
		e.out.lines = append(e.out.lines, l)
	}
	e.out.canFail = e.out.canFail || b.canFail
}

// nest emits the body of a compound command, which the shell wants not empty.
func (e *emitter) nest(body *block) {
	if len(body.lines) == 0 {
		body = &block{lines: []line{{text: ":"}}}
	}
	e.splice(body, 1)
}

func (e *emitter) ifElse(test string, then, otherwise *block) {
	e.line("if " + test + "; then")
	e.nest(then)
	if otherwise != nil && len(otherwise.lines) > 0 {
		e.line("else")
		e.nest(otherwise)
	}
	e.line("fi")
}

// define emits a function, which succeeds unless one of its commands fails.
func (e *emitter) define(name string, body *block) {
	e.line(name + "() {")
	e.nest(&block{lines: body.lines})
	e.line("}")
}

// callable returns a command that does what emit emits: the very command if
// there is just one, and otherwise a function of that name.
func (e *emitter) callable(name string, emit func()) word {
	body := e.capture(emit)
	switch {
	case len(body.lines) == 0:
		return ":"
	case len(body.lines) == 1 && body.lines[0].onFailure == orReturn:
		return word(body.lines[0].text)
	}
	e.define(name, body)
	return word(name)
}

// size is the most that appendTo adds, with an indent of one byte.
func (b *block) size() int {
	size := 0
	for _, l := range b.lines {
		size += l.depth + len(l.text) + len(l.onFailure) + len("\n")
	}
	return size
}

func (b *block) appendTo(script []byte, indent string) []byte {
	for _, l := range b.lines {
		if l.text != "" {
			script = append(script, strings.Repeat(indent, l.depth)...)
		}
		script = append(script, l.text...)
		script = append(script, l.onFailure...)
		script = append(script, '\n')
	}
	return script
}

// temporary returns a variable that is free until the next task starts.
func (e *emitter) temporary() string {
	e.temporaries++
	return "t" + strconv.Itoa(e.temporaries)
}

// maxStemLength keeps a variable's name fit to be part of a file's.
const maxStemLength = 80

// identifier returns a name that resembles a text, and has no "__".
func identifier(text string) string {
	name := strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !isIdentifier(r) || r == '_' }), "_")
	return name[:min(len(name), maxStemLength)]
}

// counted returns a name, with a number if it has been used before.
func counted(name string, uses map[string]int) string {
	uses[name]++
	if uses[name] > 1 {
		return fmt.Sprintf("%s__%d", name, uses[name])
	}
	return name
}

// unique returns an identifier that resembles stem and is not yet in use.
func (e *emitter) unique(stem string) string { return counted(identifier(stem), e.uses) }

// stemOf starts with the type, so that a value saved by one revision is never read as another type by the next.
// Data can be read from a List.
func stemOf(v *ir.Var) string {
	prefix := [...]string{ir.Bool: "b", ir.Int: "n", ir.String: "s", ir.List: "l", ir.Float: "f", ir.Data: "l"}[v.Of]
	return identifier("v" + prefix + "_" + v.Name)
}

// name returns a variable's name. That of a saved one is the same in the next revision.
func (e *emitter) name(v *ir.Var) string {
	if e.names[v] == "" {
		name := stemOf(v)
		if tag := e.journal.Tags[v]; tag != "" {
			name += "__x" + tag
		}
		e.names[v] = counted(name, e.uses)
	}
	return e.names[v]
}

// variable is name for a variable that the script must also declare.
func (e *emitter) variable(v *ir.Var) string {
	if !e.declared[v] {
		e.declared[v], e.variables = true, append(e.variables, v)
	}
	return e.name(v)
}

// clear emits what makes a variable false, 0 or empty.
func (e *emitter) clear(v *ir.Var) {
	if v.Of == ir.Int {
		e.line(e.variable(v) + "=0")
	} else {
		e.line(e.variable(v) + "=")
	}
}

// refuse reports what a script cannot do, at the task that asks for it.
func (e *emitter) refuse(problem, remedy string) {
	err := diag.Errorf(e.current.Origin.Pos, "%s", problem).WithHint("%s", remedy)
	if !slices.ContainsFunc(e.errors, func(seen error) bool { return seen.Error() == err.Error() }) {
		e.errors = append(e.errors, err)
	}
}
