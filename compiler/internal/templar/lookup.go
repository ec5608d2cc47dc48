package templar

import (
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// host is a Scope during one evaluation.
//
// Ansible still renders a template written inside a string literal, in two
// places: anywhere in a bare expression, and as a term of a lookup.
type host struct {
	Scope
	engine       *Engine
	inExpression bool
	// literals holds the string literals with markup that were evaluated so far.
	literals map[value.String]diag.Pos
	// turns counts the calls of lookups and plugins at each place.
	turns map[diag.Pos]int
}

func (h *host) Markup(text string, at diag.Pos) (value.Value, error) {
	if h.inExpression {
		return h.renderLiteral(text, at)
	} else if h.literals == nil {
		h.literals = map[value.String]diag.Pos{}
	}
	h.literals[value.String(text)] = at
	return value.String(text), nil
}

func (h *host) Getenv(name string, at diag.Pos) (string, bool) {
	results, _ := h.Lookup(LookupCall{Name: "ansible.builtin.env", Terms: []value.Value{value.String(name)}, Options: value.NewDict().With("default", value.None{}), Site: Site{Pos: at}})
	if list, ok := results.(*value.List); ok && list.Len() == 1 {
		text, isSet := list.At(0).(value.String)
		return string(text), isSet
	}
	return "", false
}

// nestedScope is the scope of a template inside a string literal.
type nestedScope struct {
	Scope
	depth int
}

// maxLiteralDepth bounds templates in literals in templates.
const maxLiteralDepth = 8

func (h *host) renderLiteral(text string, at diag.Pos) (value.Value, error) {
	inner, _ := h.Scope.(nestedScope)
	if inner.depth == maxLiteralDepth {
		return nil, value.Refuse("templates are nested in strings more than %d deep", maxLiteralDepth)
	}
	return h.engine.Value(Text{text, func(int) diag.Pos { return at }}, nestedScope{h.Scope, inner.depth + 1})
}

// term renders the string literals in a term of a lookup.
func (h *host) term(v value.Value) value.Value {
	if len(h.literals) == 0 {
		return v
	}
	switch v := v.(type) {
	case value.String:
		if at, isLiteral := h.literals[v]; isLiteral {
			rendered, err := h.renderLiteral(string(v), at)
			if err != nil {
				return value.Invalid{Err: value.At(at, err)}
			}
			return rendered
		}
	case *value.List:
		list := value.NewList()
		for i := range v.Len() {
			list.Append(value.Defer(func() value.Value { return h.term(v.At(i)) }))
		}
		return list
	case *value.Dict:
		dict := value.NewDict().PartialIf(v)
		for key, item := range v.All() {
			dict.Set(key, value.Defer(func() value.Value { return h.term(item) }))
		}
		return dict
	}
	return v
}

// CredentialOptions are those of the lookup url that it gets unevaluated, so that it can tell what they read: see jinja.Evaluated.
var CredentialOptions = []string{"headers", "username", "password"}

func isCredentialOption(args []value.Value, option string) bool {
	return slices.Contains(CredentialOptions, option) && len(args) > 0 &&
		(args[0] == value.String("url") || args[0] == value.String("ansible.builtin.url") || args[0] == value.String("ansible.legacy.url"))
}

func lookupFunction(name string, alwaysList bool) value.Value {
	return jinja.Global(name, jinja.Function{Variadic: true, Accepts: jinja.RunTimeArgs | jinja.Views, Postpones: isCredentialOption, Run: func(c *jinja.Call) (value.Value, error) {
		if len(c.Args) == 0 || c.Args[0].TypeName() != "str" {
			return nil, value.Raise("the first argument of %s must be the name of a lookup", name)
		}
		args := lists.Map(c.Args, c.Host().(*host).term)
		return value.Across(args, func(args []value.Value) (value.Value, error) { return lookup(c, args, alwaysList) })
	}})
}

func lookup(c *jinja.Call, args []value.Value, wantList bool) (value.Value, error) {
	if err := value.Fault(args...); err != nil {
		return nil, err
	}
	name, err := value.KnownText(args[0], "the name of a lookup")
	if err != nil {
		return nil, err
	}
	options := c.Named.Clone()
	onError := take(options, "errors")
	if given := take(options, "wantlist"); given != nil && !wantList {
		wantList, err = knownTruth(given)
		if err != nil {
			return nil, err
		}
	}
	take(options, "allow_unsafe")
	h := c.Host().(*host)
	results, err := h.Lookup(LookupCall{Name: name, Terms: args[1:], Options: options, Site: h.site(c)})
	switch {
	case err == nil && (wantList || value.IsSecret(results)):
		return c.Own(results), nil
	case err == nil:
		return value.Across([]value.Value{results}, func(sides []value.Value) (value.Value, error) { return oneValue(c, sides[0]) })
	case value.At(diag.Pos{}, err).Kind != value.Raised || onError != value.String("ignore") && onError != value.String("warn"):
		return nil, err
	case onError == value.String("warn"):
		c.Warn("lookup-failed", "the lookup %s failed: %s", name, value.At(diag.Pos{}, err).Message)
	}
	if wantList {
		return value.NewList(), nil
	}
	return value.None{}, nil
}

// take removes an option that is not the plugin's, and returns it or nil.
func take(options *value.Dict, name value.String) value.Value {
	v, _ := options.Get(name)
	options.Delete(name)
	return v
}

func knownTruth(v value.Value) (bool, error) {
	holds, err := value.Truth(v)
	if err != nil {
		return false, err
	}
	return value.Same(value.FromExpr(holds, value.SourceOf(v)), value.Bool(true))
}

// oneValue returns a lone result as it is, and several strings joined by commas.
func oneValue(c *jinja.Call, results value.Value) (value.Value, error) {
	if series, ok := results.(*value.Series); ok {
		return oneValueOnNode(c, series)
	}
	items, err := value.Iterate(results)
	switch {
	case err != nil:
		return nil, err
	case len(items) == 1:
		return c.Own(items[0]), nil
	case len(items) == 0 || slices.ContainsFunc(items, isNeverText):
		return c.Own(results), nil
	}
	return c.Method("join", value.String(","), []value.Value{results}, nil)
}

func oneValueOnNode(c *jinja.Call, results *value.Series) (value.Value, error) {
	var several value.Value = results
	if !isNeverText(results.Sample()) {
		texts, err := c.Filter("select", results, []value.Value{value.String("string")}, nil)
		if err != nil {
			return nil, err
		}
		joined, err := c.Method("join", value.String(","), []value.Value{results}, nil)
		if err != nil {
			return nil, err
		}
		allText := ir.And(value.IntLess(ir.Number(0), results.Length), value.IntEqual(texts.(*value.Series).Length, results.Length))
		several = value.Choose(allText, joined, results, results.From)
	}
	return value.Choose(value.IntEqual(results.Length, ir.Number(1)), results.At(ir.Number(0)), several, results.From), nil
}

func isNeverText(v value.Value) bool {
	return value.IsOfType(v, "str") == ir.Truth(false)
}
