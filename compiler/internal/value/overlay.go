package value

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
)

// Overlay is a dict that the node holds, under some fields that the compiler keeps apart.
// To read one of those costs what it does in a Dict, and involves nothing else.
type Overlay struct {
	// Fields come first. Where one is Absent, that of Held shows, unless it is Hidden.
	Fields *Dict
	Held   Data
	Hidden []string
}

// View returns the overlay as a value.
func (o Overlay) View() *View {
	return &View{Overlay: &o, Get: o.get, Whole: o.whole, Keys: func() ([]string, error) {
		err := NotKnown(o.Held, "which fields there are")
		err.Unlistable = true
		return nil, err
	}}
}

func (o Overlay) get(key string) Value {
	field, ok := o.Fields.Get(String(key))
	if !ok {
		field = Absent(key)
	}
	return o.orHeld(field, key)
}

func (o Overlay) orHeld(field Value, key string) Value {
	if choice, ok := field.(*Choice); ok {
		return Choose(choice.If, o.orHeld(choice.Then, key), o.orHeld(choice.Else, key), choice.From)
	} else if isPresent(field) == ir.Truth(false) && !slices.Contains(o.Hidden, key) {
		return o.Held.To(ir.OpGet, ir.OpData.Of(ir.Text(key)))
	}
	return field
}

func (o Overlay) whole() Data {
	held, given := o.Held.Expr, o.Fields.Clone()
	for _, key := range o.Hidden {
		held = ir.OpWithout.Of(held, ir.OpData.Of(ir.Text(key)), ir.Truth(true))
	}
	for _, key := range o.Fields.Keys() {
		if o.Fields.Unsupported(key) != nil {
			given.Delete(key)
		}
	}
	fields, err := ToData(given)
	if err != nil {
		return Data{Abort(err, ir.Data), o.Held.From}
	}
	return Data{ir.OpUpdate.Of(held, fields), o.Held.From}
}
