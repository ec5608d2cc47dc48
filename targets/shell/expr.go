package shell

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// itemEnd follows each item of a list. It is the runtime's $US.
const itemEnd = "\x1f"

// operators names the runtime function of each operator that answers in $r. Those
// that are neither here, among the predicates nor inline are left to awk.
var operators = map[ir.Op]string{
	ir.OpAdd: "add", ir.OpSubtract: "subtract", ir.OpMultiply: "multiply", ir.OpFloorDivide: "floor_divide", ir.OpModulo: "modulo",
	ir.OpFind: "text_find", ir.OpLength: "text_length", ir.OpExpand: "expand_path", ir.OpEntry: "table_entry", ir.OpIntEntry: "table_number",
}

// predicates names the runtime function of each operator that answers with its
// status, and so cannot fail.
var predicates = map[ir.Op]string{
	ir.OpLess: "text_less", ir.OpContains: "contains", ir.OpHasPrefix: "has_prefix", ir.OpHasSuffix: "has_suffix",
	ir.OpHas: "list_has",
}

// inline has the operators that need no function of their own.
var inline = map[ir.Op]bool{
	ir.OpNot: true, ir.OpAnd: true, ir.OpOr: true, ir.OpChecking: true, ir.OpEqual: true, ir.OpIntEqual: true, ir.OpIntLess: true,
	ir.OpIntText: true, ir.OpFloat: true, ir.OpConcat: true, ir.OpAppend: true, ir.OpExpandEach: true, ir.OpLiteral: true, ir.OpHeld: true,
}

// number is for the compiler's own numbers. A task's may be secret, and go through literal.
func number[N ~int | ~int64](n N) word { return word(strconv.FormatInt(int64(n), 10)) }

func truth[B ~bool](holds B) word {
	if holds {
		return "1"
	}
	return "''"
}

// word returns the value of an expression, after emitting what computes it.
func (e *emitter) word(x ir.Expr) (value word) {
	e.writtenAs(ir.WrittenOf(x), func() { value = e.wordByKind(x) })
	return value
}

func (e *emitter) wordByKind(x ir.Expr) word {
	if e.leavesToAwk(x) {
		return e.computed(x)
	}
	switch x := x.(type) {
	case ir.Truth:
		return truth(x)
	case ir.Number:
		return e.literal(string(number(x)))
	case ir.Text:
		if strings.Contains(string(x), "\x00") {
			e.refuse("a NUL byte cannot be passed to a command, or joined with a run-time value", "keep it in a file whose whole content is known when compiling")
		}
		return e.literal(string(x))
	case *ir.Var:
		return expansion(e.variable(x))
	case *ir.Secret:
		return quote(x.String())
	case ir.Items:
		return e.list(x)
	case *ir.Apply:
		if x.Type() != ir.Bool {
			return e.operate(x)
		}
		return e.choose(x, ir.Truth(true), ir.Truth(false))
	case *ir.Cond:
		return e.choose(x.If, x.Then, x.Else)
	case *ir.Abort:
		e.call("raise", e.word(e.messageOf(x)))
		return "0"
	}
	if emit := expressions[reflect.TypeOf(x)]; emit != nil {
		return emit(e, x)
	}
	e.unknown(x)
	return "''"
}

func (e *emitter) messageOf(abort *ir.Abort) ir.Expr {
	if abort.Pos.IsValid() && !e.boot {
		return ir.Text(abort.Message + " (" + abort.Pos.String() + ")")
	}
	return ir.Text(abort.Message)
}

func (e *emitter) words(xs []ir.Expr) []word { return lists.Map(xs, e.word) }

func (e *emitter) assign(name string, x ir.Expr) {
	if _, isTest := x.(*ir.Apply); isTest && x.Type() == ir.Bool && !e.leavesToAwk(x) {
		e.ifElse(e.test(x), assignTruth(name, true), assignTruth(name, false))
		return
	}
	e.line(name + "=" + string(e.word(x)))
}

// assignTruth returns the block that gives a variable a known Bool.
func assignTruth(name string, holds bool) *block {
	return &block{lines: []line{{text: name + "=" + string(truth(holds))}}}
}

func (e *emitter) operate(x *ir.Apply) word {
	args := e.words(x.Args)
	switch x.Op {
	case ir.OpIntText, ir.OpFloat, ir.OpConcat, ir.OpAppend, ir.OpLiteral, ir.OpHeld:
		var joined strings.Builder
		for _, arg := range args {
			joined.WriteString(string(arg))
		}
		return word(joined.String())
	case ir.OpExpandEach:
		return e.compute("expand_paths", args[0])
	default:
		return e.compute(operators[x.Op], args...)
	}
}

func (e *emitter) list(items ir.Items) word {
	known, ok := ir.KnownList(items)
	if !ok || strings.Contains(strings.Join(known, ""), itemEnd) {
		return e.compute("list_of", e.words(items)...)
	}
	if len(items) == 0 {
		return "''"
	}
	e.include("$US")
	var list strings.Builder
	for _, item := range e.words(items) {
		list.WriteString(string(item + expansion("US")))
	}
	return word(list.String())
}

func (e *emitter) choose(cond, then, otherwise ir.Expr) word {
	result := e.temporary()
	side := func(x ir.Expr) *block {
		return e.capture(func() { e.doubting(true, func() { e.assign(result, x) }) })
	}
	e.ifElse(e.test(cond), side(then), side(otherwise))
	return expansion(result)
}

// test returns a command that succeeds if a Bool holds, after emitting what
// computes its operands.
func (e *emitter) test(x ir.Expr) (command string) {
	e.writtenAs(ir.WrittenOf(x), func() { command = e.testByKind(x) })
	return command
}

func (e *emitter) testByKind(x ir.Expr) string {
	if holds, ok := x.(ir.Truth); ok {
		return strconv.FormatBool(bool(holds))
	}
	apply, ok := x.(*ir.Apply)
	if !ok || e.leavesToAwk(x) {
		return isSet(e.word(x))
	}
	compare := func(operator word) string {
		return command("[", e.word(apply.Args[0]), operator, e.word(apply.Args[1]), "]")
	}
	switch apply.Op {
	case ir.OpNot:
		operand := e.test(apply.Args[0])
		if positive, negated := strings.CutPrefix(operand, "! "); negated {
			return positive
		}
		return "! " + operand
	case ir.OpAnd, ir.OpOr:
		return e.junction(apply.Op, apply.Args)
	case ir.OpChecking:
		return isSet(expansion("dry_run"))
	case ir.OpEqual:
		return compare("=")
	case ir.OpIntEqual:
		return compare("-eq")
	case ir.OpIntLess:
		return compare("-lt")
	default:
		return command(e.invoke(predicates[apply.Op]), e.words(apply.Args)...)
	}
}

func isSet(w word) string { return command("[ -n", w, "]") }

// junction tests terms in turn, and computes the operands of none that it skips.
func (e *emitter) junction(op ir.Op, terms []ir.Expr) string {
	first := e.test(terms[0])
	if len(terms) == 1 {
		return first
	}
	var rest string
	operands := e.capture(func() { rest = e.junction(op, terms[1:]) })
	if len(operands.lines) == 0 {
		return "{ " + first + map[ir.Op]string{ir.OpAnd: " && ", ir.OpOr: " || "}[op] + rest + "; }"
	}
	result := e.temporary()
	set := func(holds bool) *block { return assignTruth(result, holds) }
	undecided := e.capture(func() {
		e.splice(operands, 0)
		e.ifElse(rest, set(true), set(false))
	})
	if op == ir.OpAnd {
		e.ifElse(first, undecided, set(false))
	} else {
		e.ifElse(first, set(true), undecided)
	}
	return isSet(expansion(result))
}
