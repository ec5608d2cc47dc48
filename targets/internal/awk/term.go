package awk

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// term is an expression of awk's. Equal ones are one term.
type term struct {
	// format has a %s for each part.
	format string
	parts  []*term
	// free lists the loop variables that it reads.
	free []string
	// locals is set for a loop, whose format is the body of a function.
	locals []string
	// costly says that its own operation may take long, and invariant that some loop around it does not change it.
	costly, invariant bool
	id, uses          int
}

// compiler turns expressions into terms.
type compiler struct {
	host  Host
	terms map[string]*term
	// bound has the variables of the loops and of each With around the present expression.
	bound    map[*ir.Var]*term
	inputs   []Input
	commands []string
}

func newCompiler(host Host) *compiler {
	return &compiler{host: host, terms: map[string]*term{}, bound: map[*ir.Var]*term{}}
}

// make returns the term for a format and its parts.
func (c *compiler) make(format string, parts ...*term) *term {
	key := format
	for _, part := range parts {
		key += "\x00" + strconv.Itoa(part.id)
	}
	if c.terms[key] == nil {
		t := &term{format: format, parts: parts, id: len(c.terms)}
		for _, part := range parts {
			part.uses++
			t.free = append(t.free, part.free...)
		}
		slices.Sort(t.free)
		t.free, c.terms[key] = slices.Compact(t.free), t
	}
	return c.terms[key]
}

// apply is make for a format that may be no more than its part.
func (c *compiler) apply(format string, part *term) *term {
	if format == "%s" {
		return part
	}
	return c.make(format, part)
}

func (c *compiler) atom(source string) *term { return c.make(strings.ReplaceAll(source, "%", "%%")) }

func (c *compiler) call(function string, args ...*term) *term {
	return c.make(function+"("+placeholders(len(args), ", ")+")", args...)
}

func placeholders(count int, separator string) string {
	return strings.Join(slices.Repeat([]string{"%s"}, count), separator)
}

func costly(t *term) *term {
	t.costly = true
	return t
}

func (c *compiler) forShell(x ir.Expr) *term { return c.apply(toShell[x.Type()], c.term(x)) }

func (c *compiler) term(x ir.Expr) *term {
	if c.host.HasInCell(x) && !slices.ContainsFunc(ir.Reads(x), func(v *ir.Var) bool { return c.bound[v] != nil }) {
		return c.input(Input{"cell", x, true})
	}
	switch x := x.(type) {
	case ir.Truth:
		return c.atom(map[ir.Truth]string{true: "1", false: "0"}[x])
	case ir.Number, ir.Text:
		return c.literal(x)
	case *ir.Var:
		return c.variable(x)
	case ir.Items:
		return c.list(lists.Map(x, func(item ir.Expr) ir.Expr { return ir.OpData.Of(item) }))
	case *ir.Apply:
		return c.operator(x)
	case *ir.Cond:
		return c.make("(%s ? %s : %s)", c.term(x.If), c.term(x.Then), c.term(x.Else))
	case *ir.Collect:
		return c.collect(x)
	case *ir.Scan:
		return c.scan(x)
	case *ir.With:
		defer c.bind(x.Name, c.term(x.Value))()
		return c.term(x.Body)
	case *ir.Abort:
		return c.call(map[bool]string{true: "raiseMissing", false: "raise"}[x.Undefined], c.term(c.host.Message(x)))
	case *ir.Search:
		return costly(c.call("regexMatches", c.term(c.host.Matcher(&x.Pattern, false)), c.term(x.Subject), c.term(ir.Truth(x.All))))
	case *ir.Substitute:
		return costly(c.call("regexReplaced", c.term(c.host.Matcher(&x.Pattern, true)), c.term(x.Replacement), c.term(x.Subject), c.term(ir.Number(x.Limit))))
	}
	return c.input(Input{Name: "value", Value: x})
}

const (
	// maxLiteral is the longest text that stands in a program. mawk has a limit on that.
	maxLiteral = 500
	// shortInt is the least integer that is held as text.
	shortInt = 1e15
)

func (c *compiler) literal(x ir.Expr) *term {
	text, isText := ir.Known(x)
	number, _ := x.(ir.Number)
	switch {
	case c.host.Withholds() || len(text) > maxLiteral:
		return c.input(Input{Name: "known", Value: x})
	case isText:
		return c.atom(quote(text))
	case number >= shortInt || number <= -shortInt:
		return c.atom(fmt.Sprintf(`"%d"`, number))
	case number < 0:
		return c.atom(fmt.Sprintf("(%d)", number))
	}
	return c.atom(fmt.Sprint(number))
}

func (c *compiler) variable(v *ir.Var) *term {
	if t := c.bound[v]; t != nil {
		return t
	}
	return c.input(Input{Name: v.Name, Value: v})
}

// input returns the term for what the shell supplies. A withheld literal is
// never shared, or the script would tell that two are equal.
func (c *compiler) input(input Input) *term {
	_, isVar := input.Value.(*ir.Var)
	i := slices.IndexFunc(c.inputs, func(other Input) bool { return ir.Same(other.Value, input.Value) })
	if i < 0 || c.host.Withholds() && !isVar && !input.InCell {
		input.Name = c.freeName(input.Name)
		i, c.inputs = len(c.inputs), append(c.inputs, input)
	}
	t := c.atom("Arg[" + quote(c.inputs[i].Name) + "]")
	if input.InCell {
		t = costly(c.call("fromCell", t))
	}
	of := input.Value.Type()
	t = c.apply(fromShell[of], t)
	t.costly = t.costly || of == ir.List || of == ir.Data
	return t
}

// freeName returns a plain word that resembles a name, and that no input has.
func (c *compiler) freeName(name string) string {
	stem := strings.Map(func(r rune) rune {
		if r == '.' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' {
			return r
		}
		return '_'
	}, name)
	name = stem
	for n := len(c.inputs) + 1; name == "" || slices.ContainsFunc(c.inputs, func(other Input) bool { return other.Name == name }); n++ {
		name = stem + strconv.Itoa(n)
	}
	return name
}

func (c *compiler) operator(x *ir.Apply) *term {
	switch {
	case x.Op == ir.OpData:
		return c.apply(toData[x.Args[0].Type()], c.term(x.Args[0]))
	case x.Op == ir.OpList:
		return c.list(x.Args)
	case x.Op == ir.OpLiteral && x.Args[0] == ir.Text("null"):
		return c.atom("None")
	case x.Op == ir.OpBase64Encode || x.Op == ir.OpBase64Decode || x.Op == ir.OpBytes:
		c.commands = append(c.commands, "base64")
	case x.Op == ir.OpUUID:
		c.commands = append(c.commands, "sha1sum")
	case x.Op == ir.OpDigest:
		c.commands = append(c.commands, string(x.Args[0].(ir.Text))+"sum")
	case x.Op == ir.OpChecking || !Has(x):
		return c.input(Input{Name: x.Op.String(), Value: x})
	}
	var t *term
	args := lists.Map(x.Args, c.term)
	if separator, ok := separators[x.Op]; ok {
		t = c.chain(args, separator)
	} else if format, ok := formats[x.Op]; ok {
		t = c.make(format, args...)
	} else {
		t = c.call(functions[x.Op], args...)
	}
	t.costly = !quick[x.Op]
	return t
}

// maxArguments is how many items listOf takes.
const maxArguments = 8

// chain groups many operands, as awk's parsers and stacks are only so deep.
func (c *compiler) chain(operands []*term, separator string) *term {
	if half := len(operands) / 2; half > 2*maxArguments {
		operands = []*term{c.chain(operands[:half], separator), c.chain(operands[half:], separator)}
	}
	return c.make("("+placeholders(len(operands), separator)+")", operands...)
}

func (c *compiler) list(items []ir.Expr) *term {
	if half := len(items) / 2; len(items) > maxArguments {
		return costly(c.call("joined", c.list(items[:half]), c.list(items[half:])))
	}
	return c.call("listOf", lists.Map(items, c.term)...)
}
