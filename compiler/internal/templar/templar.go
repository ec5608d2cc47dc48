// Package templar is the dialect of Jinja that ansible-core 2.20 speaks: its
// filters, tests and lookups, how it prints values, and how a template in a
// YAML value differs from one in a file and from a bare expression.
package templar

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/filter"
	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// Scope is what a template can see.
type Scope interface {
	jinja.Scope
	// Lookup runs a lookup plugin and returns the list of its results.
	Lookup(call LookupCall) (value.Value, error)
}

// LookupCall is one use of lookup, query or q.
type LookupCall struct {
	Name    string
	Terms   []value.Value
	Options *value.Dict
	Site
	// Spread says that there is one term, which is a run-time list of them or else the only one.
	Spread bool
}

// Text is a template or an expression inside another file.
type Text struct {
	Source string
	// PosAt returns the place in that file of a byte offset into Source.
	PosAt func(offset int) diag.Pos
}

// Options are the template module's settings. An empty string means the default.
type Options = jinja.Syntax

// Engine renders templates, and parses each only once. It is safe for concurrent use.
type Engine struct {
	env *jinja.Environment
}

// New returns an engine.
func New() *Engine {
	filters, tests := filter.Filters(), filter.Tests()
	addOldSpellings(filters, tests)
	return &Engine{&jinja.Environment{Filters: qualified(filters), Tests: qualified(tests), Globals: globals(), Printable: amongText}}
}

// CacheFrom sets the work from which results are cached. It is for the tests of the cache.
func (e *Engine) CacheFrom(steps int) { e.env.CacheFrom = steps }

// Names lists the filters and the tests, without their older and longer spellings.
func (e *Engine) Names() (filters, tests []string) {
	return slices.Sorted(maps.Keys(filter.Filters())), slices.Sorted(maps.Keys(filter.Tests()))
}

// IsTemplate reports whether Ansible would render text.
func IsTemplate(text string) bool {
	return jinja.Syntax{}.HasMarkup(text) || strings.HasPrefix(text, headerPrefix)
}

// Value renders a string in a YAML value. If that prints one value the result
// is that value, and if it prints nothing the result is None.
func (e *Engine) Value(text Text, scope Scope) (value.Value, error) {
	syntax := jinja.Syntax{TrimBlocks: true, LiteralBackslashes: true}
	return e.render(jinja.Template{Text: text.Source, PosAt: text.PosAt, Syntax: syntax}, scope)
}

// Expression evaluates a bare expression.
func (e *Engine) Expression(text Text, scope Scope) (value.Value, error) {
	template := jinja.Template{Text: text.Source, PosAt: text.PosAt, Syntax: jinja.Syntax{Expression: true}}
	v, err := e.env.Evaluate(template, &host{Scope: scope, engine: e, inExpression: true})
	if err != nil {
		return nil, err
	}
	return stored(v, template, scope), nil
}

// File renders a template file. The result is as for Value: FileText gives its
// text. There may be several errors, joined.
func (e *Engine) File(source *diag.Source, options Options, scope Scope) (value.Value, error) {
	return e.render(jinja.Template{Text: source.Text, PosAt: source.PosAt, AllErrors: true, Syntax: options}, scope)
}

// FileText returns what the template module writes for the result of File.
func FileText(rendered value.Value) (ir.Expr, error) {
	return value.Convert(rendered, ir.String, func(v value.Value) (ir.Expr, error) {
		switch v {
		case value.None{}:
			return ir.Text(""), nil
		case value.Omit{}:
			return nil, value.Raise("the whole template comes to omit")
		}
		if err := value.MeasureWhole(v).Err(); err != nil && !value.IsKey(v) {
			return nil, err
		}
		v = printable(v, false)
		if d, ok := v.(value.Data); ok {
			return d.Apply(ir.OpPrinted), nil
		}
		return value.Text(v)
	})
}

func (e *Engine) render(template jinja.Template, scope Scope) (value.Value, error) {
	newline := cmp.Or(template.Syntax.Newline, "\n")
	if strings.HasPrefix(template.Text, headerPrefix) {
		if err := applyHeader(&template, scope); err != nil {
			return nil, err
		}
	} else if !template.Syntax.HasMarkup(template.Text) {
		return value.String(template.Text), nil
	}
	v, err := e.env.Evaluate(template, &host{Scope: scope, engine: e})
	if err != nil {
		return nil, err
	}
	return stored(restoreNewlines(v, trailingNewlines(template.Text), newline), template, scope), nil
}

// stored returns the result of a template as a variable holds it.
func stored(v value.Value, template jinja.Template, scope Scope) value.Value {
	return mapAlternatives(v, func(v value.Value) value.Value {
		switch v := v.(type) {
		case value.Blank:
			scope.Warn(diag.Warnf(oldSpelling, template.PosAt(0), "an inline if with no else is the whole value, which ansible-core 2.19 and later refuse").
				WithHint("add else ''"))
			return value.String("")
		case value.Invalid:
			if v.Err.Kind == value.UndefinedUse {
				return value.Undefined{Err: v.Err}
			}
		}
		return v
	})
}

func mapAlternatives(v value.Value, change func(value.Value) value.Value) value.Value {
	choice, ok := v.(*value.Choice)
	if !ok {
		return change(v)
	}
	then, otherwise := mapAlternatives(choice.Then, change), mapAlternatives(choice.Else, change)
	if then == choice.Then && otherwise == choice.Else {
		return v
	}
	return value.Choose(choice.If, then, otherwise, choice.From)
}

// amongText keeps named tuples, which Ansible converts only in a whole result.
func amongText(v value.Value) value.Value { return printable(v, true) }

// printable makes tuples lists and leaves out what is omitted, at any depth.
func printable(v value.Value, keepNamed bool) value.Value {
	switch v := v.(type) {
	case value.Omit:
		return value.None{}
	case *value.Choice:
		return mapAlternatives(v, func(side value.Value) value.Value {
			if side == (value.Omit{}) {
				return value.Invalid{Err: value.NotKnown(v, "whether an item that is printed is omit")}
			}
			return printable(side, keepNamed)
		})
	case *value.Series:
		if v.Whole != nil && v.Strings() == nil {
			return value.Data{Expr: v.Whole, From: v.From}
		}
		return &value.Series{Length: v.Length, From: v.From, At: func(index ir.Expr) value.Value {
			item := v.At(index)
			if err := value.MeasureWhole(item).Err(); err != nil {
				return value.Invalid{Err: value.At(diag.Pos{}, err)}
			}
			return printable(item, keepNamed)
		}}
	case *value.List, *value.Dict:
		kept := value.MapItems(v, func(item value.Value) value.Value {
			if item == (value.Omit{}) {
				return nil
			}
			return printable(item, keepNamed)
		})
		if list, ok := v.(*value.List); ok {
			kept.(*value.List).Tuple = keepNamed && list.Fields != nil
		}
		return kept
	}
	return v
}
