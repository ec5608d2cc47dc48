// Package describe puts the IR into words, for plans and diffs. Nothing is
// left out or cut short here, so two steps that read alike are alike.
package describe

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
)

// Field is one option of a step that is set.
type Field struct {
	// Label may be all that there is to say, as in "keep existing". It is empty
	// for an item of a list.
	Label string
	// Value holds an operand, or else Parts those of a record or list.
	Value ir.Expr
	Parts []Field
	Kind  FieldKind
}

// FieldKind says how a field should be shown.
type FieldKind uint8

// The values of Field.Kind.
const (
	Plain   FieldKind = iota
	Content           // a document, such as a file's
	Hidden            // secret by its nature
	Record
	List
)

// Headline returns an action's verb, and its object if it has one.
func Headline(action ir.Action) (verb string, object ir.Expr) {
	verb, place := headline(action)
	if place == nil {
		return verb, nil
	}
	return verb, *place
}

// Options returns the fields of an action, but for its object and its outputs.
// It finds them by reflection, so that none is ever left out.
func Options(action ir.Action) []Field {
	if module, ok := action.(*ir.Module); ok {
		return moduleOptions(module)
	}
	_, object := headline(action)
	return fields(reflect.ValueOf(action).Elem(), object)
}

func fields(record reflect.Value, skip *ir.Expr) []Field {
	var all []Field
	for field, value := range record.Fields() {
		if !field.IsExported() || value.IsZero() || value.CanAddr() && value.Addr().Interface() == any(skip) {
			continue
		}
		switch field.Type {
		case reflect.TypeFor[*ir.Var](), reflect.TypeFor[ir.Property](), reflect.TypeFor[ir.Point](), reflect.TypeFor[*ir.Routes](),
			reflect.TypeFor[[]*ir.Var](), reflect.TypeFor[*ir.Errand](), reflect.TypeFor[ir.Host](), reflect.TypeFor[*ir.PluginSetup]():
			continue // An output's name says what it receives, and an errand is shown as steps.
		}
		if field.Anonymous {
			all = append(all, fields(value, skip)...)
			continue
		}
		described := fieldOf(spaced(field.Name), value)
		if slices.Contains(hiddenFields, field.Name) {
			described.Kind = Hidden
		} else if slices.Contains(contentFields, field.Name) && described.Value != nil {
			described.Kind = Content
		}
		all = append(all, described)
	}
	return all
}

func fieldOf(label string, value reflect.Value) Field {
	switch v := value.Interface().(type) {
	case ir.Expr:
		return Field{Label: label, Value: v}
	case string:
		return Field{Label: label, Value: ir.Text(v)}
	case bool:
		return Field{Label: label}
	case ir.Switch:
		return Field{Label: map[ir.Switch]string{ir.On: label, ir.Off: "not " + label}[v]}
	}
	switch value.Kind() {
	case reflect.Uint8:
		return Field{Label: words[value.Interface()]}
	case reflect.Interface:
		return fieldOf(label+" "+spaced(reflect.Indirect(value.Elem()).Type().Name()), value.Elem())
	case reflect.Pointer:
		return fieldOf(label, value.Elem())
	case reflect.Struct:
		return Field{Label: label, Kind: Record, Parts: fields(value, nil)}
	case reflect.Slice:
		list := Field{Label: label, Kind: List}
		for i := range value.Len() {
			list.Parts = append(list.Parts, fieldOf("", value.Index(i)))
		}
		return list
	default:
		return Field{Label: label, Value: ir.Text(fmt.Sprint(value.Interface()))}
	}
}

var wordStart = regexp.MustCompile(`([a-z])([A-Z])`)

// spaced turns KeepExisting into "keep existing".
func spaced(name string) string { return strings.ToLower(wordStart.ReplaceAllString(name, "$1 $2")) }
