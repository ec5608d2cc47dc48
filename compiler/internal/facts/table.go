package facts

import (
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// table is some facts that are single values, which the shell reads by itself.
type table struct {
	rows ir.Expr
	from value.Source
}

// table takes a name for the readers of scripts.
func (n *node) table(name string, property ir.Property) table { return n.tableOf(name, property, nil) }

func (n *node) tableOf(name string, property ir.Property, of ir.Expr) table {
	return table{n.ask(question{property, of}, &ir.Var{Name: "facts." + name, Of: ir.String}, nil).Into, n.from}
}

func (t table) entry(key string) ir.Expr    { return ir.OpEntry.Of(t.rows, ir.Text(key)) }
func (t table) integer(key string) ir.Expr  { return ir.OpIntEntry.Of(t.rows, ir.Text(key)) }
func (t table) is(key, text string) ir.Expr { return ir.OpEqual.Of(t.entry(key), ir.Text(text)) }
func (t table) has(key string) ir.Expr      { return ir.Not(t.is(key, "")) }

func (t table) value(e ir.Expr) value.Value     { return value.FromExpr(e, t.from) }
func (t table) text(key string) value.Value     { return t.value(t.entry(key)) }
func (t table) number(key string) value.Value   { return t.value(t.integer(key)) }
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
