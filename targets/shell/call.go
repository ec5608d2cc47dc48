package shell

import (
	"encoding/base64"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/rolec/rolec/compiler/ir"
)

// This file is what the emitters of actions and expressions are written with.

var (
	actions     = map[reflect.Type]func(*emitter, ir.Action){}
	expressions = map[reflect.Type]func(*emitter, ir.Expr) word{}
)

// action registers the emitter of a type of action.
func action[A ir.Action](emit func(*emitter, A)) {
	actions[reflect.TypeFor[A]()] = func(e *emitter, a ir.Action) { emit(e, a.(A)) }
}

// expression registers the emitter of a type of expression, which usually ends
// with compute.
func expression[X ir.Expr](emit func(*emitter, X) word) {
	expressions[reflect.TypeFor[X]()] = func(e *emitter, x ir.Expr) word { return emit(e, x.(X)) }
}

// call emits a call of a runtime function, whose failure ends the enclosing
// ir.Call. Absent arguments are left out.
func (e *emitter) call(function string, args ...word) { e.fallible(e.invoke(function, args...)) }

// callWith is call with "--" and the items of a List as the last arguments.
func (e *emitter) callWith(function string, list ir.Expr, args ...word) {
	args = append(args, "--")
	items, ok := list.(ir.Items)
	if !ok {
		e.call("spread", e.word(list), word(e.invoke(function, args...)))
		return
	}
	invocation := e.invoke(function, args...)
	e.fallible(command(invocation, e.words(items)...))
}

// compute is call for a function that answers in $r, and returns the answer.
func (e *emitter) compute(function string, args ...word) word {
	e.call(function, args...)
	result := e.temporary()
	e.line(result + "=$r")
	return expansion(result)
}

// option returns the argument NAME=VALUE, which is absent if value is nil.
func (e *emitter) option(name string, value ir.Expr) word {
	if value == nil {
		return ""
	}
	return word(name) + "=" + e.word(value)
}

// amount returns the argument NAME=N.
func (e *emitter) amount(name string, n int) word { return e.option(name, ir.Number(n)) }

// amountIfAny is amount, but absent for zero.
func (e *emitter) amountIfAny(name string, n int) word {
	if n <= 0 {
		return ""
	}
	return e.amount(name, n)
}

// flag returns the argument NAME=1, or an absent one.
func flag(name string, on bool) word {
	if !on {
		return ""
	}
	return word(name) + "=1"
}

// into returns the option that names an output variable for "store", which is
// absent if nothing reads the output.
func (e *emitter) into(name string, output *ir.Var) word {
	if output == nil {
		return ""
	}
	return word(name + "=" + e.variable(output))
}

// content returns the option for "print_content". Unlike other arguments, it
// may hold any bytes.
func (e *emitter) content(text ir.Expr) word {
	known, _ := ir.Known(text)
	bytes, _ := text.(*ir.Apply)
	isEncoded := bytes != nil && bytes.Op == ir.OpBytes
	if isText(known) && !isEncoded {
		return e.option("content", text)
	}
	e.enable("encoded")
	e.need("base64")
	if isEncoded {
		return "encoded=" + e.word(bytes.Args[0])
	}
	return "encoded=" + e.literal(base64Lines([]byte(known)))
}

func base64Lines(content []byte) string {
	const lineLength = 76
	var lines strings.Builder
	for rest := base64.StdEncoding.EncodeToString(content); rest != ""; {
		n := min(lineLength, len(rest))
		lines.WriteString("\n" + rest[:n])
		rest = rest[n:]
	}
	return lines.String()
}

func isText(content string) bool {
	return utf8.ValidString(content) && !strings.Contains(content, "\x00")
}

// enable turns on the runtime's lines that are marked "#if feature".
func (e *emitter) enable(feature string) { e.features[feature] = true }

// invoke returns the source of a call, and notes what the script must include for it.
func (e *emitter) invoke(function string, args ...word) string {
	e.include(function)
	for _, arg := range args {
		if name, _, ok := strings.Cut(string(arg), "="); ok && !strings.ContainsFunc(name, needsQuotes) {
			e.enable(function + "." + name)
		}
	}
	return command(function, args...)
}

// include puts a runtime function or variable into the script.
func (e *emitter) include(name string) { e.roots[name] = true }
