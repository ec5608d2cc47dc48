package facts

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// document is JSON that the node has gathered, or a part of that.
type document value.Data

// documentPrefix starts the names of their variables. Those differ from the names of tables, so
// that what an earlier release has saved for a handler is never read as JSON.
const documentPrefix = "gathered."

// document takes a name for the readers of scripts.
func (n *node) document(name string, property ir.Property, of ir.Expr) document {
	return document{ir.OpLiteral.Of(n.json(name, property, of)), n.from}
}

func (n *node) json(name string, property ir.Property, of ir.Expr) ir.Expr {
	return n.ask(question{property, of}, &ir.Var{Name: documentPrefix + name, Of: ir.String}, nil).Into
}

func (d document) data() value.Data        { return value.Data(d) }
func (d document) has(key ir.Expr) ir.Expr { return ir.OpIn.Of(d.Expr, ir.OpData.Of(key)) }
func (d document) at(key ir.Expr) document {
	return document{ir.OpField.Of(d.Expr, ir.OpData.Of(key)), d.From}
}
func (d document) field(key string) document { return d.at(ir.Text(key)) }

// find returns the value of a key that may be missing.
func (d document) find(key ir.Expr, form shape, otherwise value.Value) value.Value {
	return value.Choose(d.has(key), form(d.at(key)), otherwise, d.From)
}

// register is a long dict, such as that of the packages, which is mostly asked whether it has a name.
type register struct {
	json ir.Expr
	// opener starts each of its values, and follows no key within those.
	opener string
	from   value.Source
}

func (r register) all() document { return document{ir.OpLiteral.Of(r.json), r.from} }

// plainName matches what JSON writes as it is.
var plainName = regexp.MustCompile(`^[\w.+:@/-]+$`)

// find looks for a known name in the text, so that the shell answers with nothing parsed.
// No string can hold what it looks for, as a quote in a string is escaped.
func (r register) find(name ir.Expr, form shape, otherwise value.Value) value.Value {
	known, _ := ir.Known(name)
	if !plainName.MatchString(known) {
		return r.all().find(name, form, otherwise)
	}
	entry := `"` + known + `":` + r.opener
	isThere := ir.Or(ir.OpContains.Of(r.json, ir.Text(","+entry)), ir.OpHasPrefix.Of(r.json, ir.Text("{"+entry)))
	return value.Choose(isThere, form(r.all().at(name)), otherwise, r.from)
}

// changed returns a dict with what change makes of each entry of d. keeps may be nil, or says which of them to take.
func (d document) changed(change func(key ir.Expr, item document) (ir.Expr, value.Data), keeps func(key ir.Expr) ir.Expr) document {
	keys, index := ir.OpIterate.Of(d.Expr), value.NewIndex()
	key := ir.OpAsString.Of(ir.OpAt.Of(keys, index))
	name, item := change(key, d.at(key))
	pairs := &ir.Collect{Count: ir.OpCount.Of(keys), Index: index, Where: ir.Truth(true), Yield: ir.OpList.Of(ir.OpData.Of(name), item.Expr)}
	if keeps != nil {
		pairs.Where = keeps(key)
	}
	return document{ir.OpDict.Of(ir.OpFlatten.Of(pairs, ir.Number(1), ir.Truth(false))), d.From}
}

// shape gives a document the type that it is known to have, so that mistakes are found at compile time.
type shape func(document) value.Value

func anything(d document) value.Value { return d.data() }
func text(d document) value.Value     { return d.data().To(ir.OpAsString) }
func integer(d document) value.Value  { return d.data().To(ir.OpAsInt) }
func boolean(d document) value.Value  { return d.data().To(ir.OpAsBool) }

func listOf(item shape) shape {
	return func(d document) value.Value {
		return &value.Series{Length: ir.OpCount.Of(d.Expr), From: d.From, At: func(index ir.Expr) value.Value {
			return item(document{ir.OpAt.Of(d.Expr, index), d.From})
		}}
	}
}

// fields has the shape of each field of a record. A key may be several names.
type fields map[string]shape

func (f fields) shapeOf(name string) shape {
	for names, form := range f {
		if hasWord(names, name) {
			return form
		}
	}
	return nil
}

func hasWord(words, word string) bool { return slices.Contains(strings.Fields(words), word) }

// record describes a dict with certain keys.
type record struct {
	what              string
	always, sometimes fields
	// missing, if set, words the lack of a field.
	missing func(field string) value.Value
	// unsupported names the fields that Ansible has and rolec lacks. The node marks them as unreadable.
	unsupported string
}

func (r record) shape(d document) value.Value {
	view := byName(r.what, func(key string) value.Value { return r.field(d, key) }, d.data)
	view.MayBeEmpty = r.always == nil
	return view
}

func (r record) field(d document, key string) value.Value {
	if form := r.always.shapeOf(key); form != nil {
		return form(d.field(key))
	}
	form := r.sometimes.shapeOf(key)
	if form == nil {
		return noField(r.what, key, hasWord(r.unsupported, key))
	} else if r.missing != nil {
		return d.find(ir.Text(key), form, r.missing(key))
	}
	return d.find(ir.Text(key), form, absent(key))
}

// byAnyName is byName for keys that the node may compute, and of which there may be none.
func byAnyName(what string, get func(name ir.Expr) value.Value, whole func() value.Data) *value.View {
	view := byName(what, func(name string) value.Value { return get(ir.Text(name)) }, whole)
	view.Lookup, view.MayBeEmpty = func(name value.Unknown) value.Value { return get(name.Expr) }, true
	return view
}
