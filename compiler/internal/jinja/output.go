package jinja

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// output gathers what statements print. None counts as nothing printed, so
// the output of a run-time branch is one more value: a Choice, maybe of None.
type output struct {
	// held are the values so far, while one of them could be the whole result.
	held []printed
	// textual says that the result is a string: parts, and then pending.
	textual bool
	parts   []ir.Expr
	pending strings.Builder
	from    value.Source
	size    int
	late    []lateText

	// muted drops what a template prints after its extends.
	muted    bool
	tolerant bool
	// discarded is for the top of an imported template, which may print what is undefined.
	discarded bool
}

type printed struct {
	site  site
	value value.Value
}

// lateText is a container that may yet change. It is printed as it is in the end.
type lateText struct {
	printed
	part int
}

func (o *output) add(s site, v value.Value) error {
	if v == (value.None{}) || o.muted {
		return nil
	} else if err := value.Fault(v); err != nil {
		return err
	}
	v = s.run.handOver(v)
	if !o.textual {
		if v.TypeName() != "str" && (absence(v) != ir.Truth(false) || !slices.ContainsFunc(o.held, printed.isCertain)) {
			o.held = append(o.held, printed{s, v})
			return nil
		} else if err := o.flush(); err != nil {
			return err
		}
	}
	return o.write(s, v)
}

func (p printed) isCertain() bool { return absence(p.value) == ir.Truth(false) }

func (o *output) flush() error {
	o.textual = true
	for _, p := range o.held {
		if err := o.write(p.site, p.value); err != nil {
			return p.site.placed(err)
		}
	}
	return nil
}

func (o *output) write(s site, v value.Value) error {
	if s.run.copies && isContainer(v) {
		o.late = append(o.late, lateText{printed{s, v}, len(o.parts) + 1})
		o.parts = append(o.parts, ir.Text(o.pending.String()), nil)
		o.pending.Reset()
		return nil
	}
	text, known := v.(value.String)
	if number, isInt := v.(value.Int); isInt {
		text = value.String(strconv.FormatInt(int64(number), 10))
	} else if !known {
		e, err := s.printed(v)
		if err != nil {
			return err
		} else if literal, ok := e.(ir.Text); ok {
			text = value.String(literal)
		} else {
			return o.writeHole(s, e, value.SourceOf(v))
		}
	}
	o.pending.WriteString(string(text))
	return o.grow(s, len(text))
}

func (o *output) writeHole(s site, hole ir.Expr, from value.Source) error {
	if o.from == (value.Source{}) {
		o.from = from
	}
	o.parts = append(o.parts, ir.Text(o.pending.String()), hole)
	o.pending.Reset()
	size := value.Measure(value.Unknown{Expr: hole})
	return o.grow(s, size.Bytes+size.Terms*(value.MaxBytes/value.MaxTerms))
}

func (o *output) grow(s site, bytes int) error {
	o.size += bytes
	if o.size > value.MaxBytes {
		return value.Refuse("the output is too large: the limits are %d MiB, and %d terms that the node computes", value.MaxBytes>>20, value.MaxTerms)
	}
	return s.run.spend(0, bytes)
}

// printed returns the text of a value among other output.
func (s site) printed(v value.Value) (ir.Expr, error) {
	return value.Convert(v, ir.String, func(v value.Value) (ir.Expr, error) {
		if err := s.run.walk(v); err != nil {
			return nil, err
		}
		if printable := s.run.env.Printable; printable != nil {
			v = printable(v)
		}
		if v == (value.None{}) {
			return ir.Text(""), nil
		}
		if d, ok := v.(value.Data); ok {
			return d.Apply(ir.OpPrinted), nil
		}
		return value.Text(v)
	})
}

func (o *output) text() (value.Value, error) {
	if o.parts == nil {
		return value.String(o.pending.String()), nil
	}
	for _, late := range o.late {
		text, err := late.site.printed(late.value)
		if known, _ := ir.Known(text); err == nil {
			err = o.grow(late.site, len(known))
		}
		if err != nil {
			return nil, late.site.placed(err)
		}
		o.parts[late.part] = text
	}
	return value.FromExpr(ir.Concat(append(o.parts, ir.Text(o.pending.String()))...), o.from), nil
}

// result returns None if nothing was printed, the value if one was, and otherwise text.
func (o *output) result() (value.Value, error) {
	switch {
	case o.textual:
		return o.text()
	case len(o.held) == 0:
		return value.None{}, nil
	case len(o.held) == 1:
		return o.held[0].value, nil
	}
	if err := o.flush(); err != nil {
		return nil, err
	}
	result, err := o.text()
	if err != nil {
		return nil, err
	}
	absent := lists.Map(o.held, func(p printed) ir.Expr { return absence(p.value) })
	for i, p := range o.held {
		if isNative(p.value) {
			if err := p.site.run.spend(len(absent), 0); err != nil {
				return nil, err
			}
			result = value.Choose(ir.And(slices.Concat(absent[:i], absent[i+1:])...), p.value, result, o.from)
			if err := p.site.run.account(result); err != nil {
				return nil, err
			}
		}
	}
	return value.Choose(ir.And(absent...), value.None{}, result, o.from), nil
}

// absence returns whether v is None.
func absence(v value.Value) ir.Expr {
	if choice, ok := v.(*value.Choice); ok {
		return ir.Select(choice.If, absence(choice.Then), absence(choice.Else))
	}
	return ir.Truth(v == value.None{})
}

// isNative reports whether v may be something that would differ from its text.
func isNative(v value.Value) bool {
	switch v := v.(type) {
	case *value.Choice:
		return isNative(v.Then) || isNative(v.Else)
	case value.None, value.Blank, value.Undefined, value.Invalid:
		return false
	}
	return v.TypeName() != "str"
}

// gather returns the result of what execute prints.
func (o *output) gather(execute func(*output) error) (value.Value, error) {
	if err := execute(o); err != nil {
		return nil, err
	}
	return o.result()
}

// side returns a function that gives the output of one side of a run-time branch.
func (o *output) side(execute func(*output) error) func() (value.Value, error) {
	return func() (value.Value, error) {
		return (&output{textual: o.textual, muted: o.muted}).gather(execute)
	}
}

// either is site.either for statements.
func (o *output) either(s site, cond ir.Expr, from value.Source, then, otherwise func(*output) error) error {
	switch s.run.branch.decide(cond) {
	case ir.Truth(true):
		return then(o)
	case ir.Truth(false):
		return otherwise(o)
	}
	v, err := s.either(cond, from, o.side(then), o.side(otherwise))
	if err == nil {
		err = s.run.account(v)
	}
	if err != nil {
		return err
	}
	return o.add(s, v)
}

func printNothing(*output) error { return nil }
