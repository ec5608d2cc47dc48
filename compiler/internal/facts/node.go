package facts

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// node is a machine at the moment when one task gathers its facts.
type node struct {
	Machine
	probe func(...ir.Step)
	// from is the source of the fact being found, and probed says that it needs a probe.
	from   value.Source
	probed bool
	asked  map[question]*ir.Var
	// isClone serves cloneTests.
	isClone []ir.Expr
}

type question struct {
	property ir.Property
	of       ir.Expr
}

func newNode(m Machine, probe func(...ir.Step), pos diag.Pos) *node {
	return &node{Machine: m, probe: probe, from: value.Source{Pos: pos}, asked: map[question]*ir.Var{}}
}

// ask has the node answer a question, once. name is for the readers of scripts.
func (n *node) ask(name string, q question, answer ir.Type) *ir.Var {
	n.probed = true
	if n.asked[q] == nil {
		n.asked[q] = &ir.Var{Name: "facts." + name, Of: answer}
		if n.probe != nil {
			n.probe(&ir.Probe{Property: q.property, Of: q.of, Into: n.asked[q]})
		}
	}
	return n.asked[q]
}

func (n *node) table(name string, property ir.Property) table { return n.tableOf(name, property, nil) }

func (n *node) tableOf(name string, property ir.Property, of ir.Expr) table {
	return table{rows: n.ask(name, question{property, of}, ir.String), prefix: ir.Text(""), from: n.from}
}

// table is one of the node's tables, or those of its keys that have a prefix.
type table struct {
	rows, prefix ir.Expr
	from         value.Source
}

// under returns the part of the table whose keys go on with these words.
func (t table) under(words ...ir.Expr) table {
	for _, word := range words {
		t.prefix = ir.Concat(t.prefix, word, ir.Text(" "))
	}
	return t
}

func (t table) entry(key string) ir.Expr {
	return ir.OpEntry.Of(t.rows, ir.Concat(t.prefix, ir.Text(key)))
}

func (t table) entries(key string) ir.Expr {
	return ir.OpEntries.Of(t.rows, ir.Concat(t.prefix, ir.Text(key)))
}

func (t table) integer(key string) ir.Expr  { return ir.OpToInt.Of(t.entry(key), ir.Number(0)) }
func (t table) is(key, text string) ir.Expr { return ir.OpEqual.Of(t.entry(key), ir.Text(text)) }
func (t table) has(key string) ir.Expr      { return ir.Not(t.is(key, "")) }

func (t table) value(e ir.Expr) value.Value     { return value.FromExpr(e, t.from) }
func (t table) text(key string) value.Value     { return t.value(t.entry(key)) }
func (t table) number(key string) value.Value   { return t.value(t.integer(key)) }
func (t table) texts(key string) value.Value    { return t.value(t.entries(key)) }
func (t table) optional(key string) value.Value { return t.ifHas(key, t.text(key), absent(key)) }

func (t table) ifHas(key string, then, otherwise value.Value) value.Value {
	return value.Choose(t.has(key), then, otherwise, t.from)
}

// dict returns these keys with their texts.
func (t table) dict(keys string) *value.Dict {
	dict := value.NewDict()
	for key := range strings.FieldsSeq(keys) {
		dict.With(key, t.text(key))
	}
	return dict
}

// series returns the records that are under 0, 1 and so on, one for each item of indexes.
func (t table) series(indexes ir.Expr, item func(table) value.Value) value.Value {
	return &value.Series{Length: ir.OpCount.Of(indexes), From: t.from, At: func(index ir.Expr) value.Value {
		return item(t.under(ir.OpIntText.Of(index)))
	}}
}

func absent(field string) value.Value {
	return value.Missing("the fact has no field %q on this node", field)
}

// byName returns a mapping that can only be read key by key. It keeps each
// answer, so that two tests of one fact are seen to be the same.
func byName(what string, get func(key string) value.Value) *value.View {
	answers := map[string]value.Value{}
	return &value.View{
		Get: func(key string) value.Value {
			if answers[key] == nil {
				answers[key] = get(key)
			}
			return answers[key]
		},
		Keys: func() ([]string, error) {
			err := value.Refuse("%s can only be read by name, and not listed or used whole", what).WithHint("name each key that you need")
			err.Unlistable = true
			return nil, err
		},
	}
}

// partial returns a record that lacks the fields in unsupported, which Ansible has.
func partial(what string, fields *value.Dict, unsupported string) *value.View {
	return byName(what, func(key string) value.Value {
		if field, ok := fields.Get(value.String(key)); ok {
			return field
		} else if slices.Contains(strings.Fields(unsupported), key) {
			return value.Invalid{Err: value.Refuse("rolec does not provide the field %q of %s", key, what).
				WithHint("find it with a command, and register that")}
		}
		return value.Missing("there is no field %q in %s", key, what)
	})
}

// empty returns a mapping with no keys, which says why when one is used.
func empty(why string) *value.View {
	return &value.View{
		Get:  func(string) value.Value { return value.Missing("%s", why) },
		Keys: func() ([]string, error) { return nil, nil },
	}
}
