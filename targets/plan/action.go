package plan

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
)

// describe returns an action as a verb, its object, and each other field that is
// set. It finds those by reflection, so that a plan never leaves out an option.
func describe(action ir.Action) string {
	if file, ok := action.(*ir.File); ok {
		action = withoutIdleName(*file)
	}
	verb, object := headline(action)
	text := verb
	if object != nil && *object != nil {
		text += " " + argument(*object)
	}
	if details := fields(reflect.ValueOf(action).Elem(), object); len(details) > 0 {
		text += " (" + strings.Join(details, ", ") + ")"
	}
	if _, outputs := ir.Operands(action); len(outputs) > 0 {
		names := make([]string, len(outputs))
		for i, output := range outputs {
			names[i] = (*output).Name
		}
		text += " -> " + strings.Join(names, ", ")
	}
	return text
}

// withoutIdleName drops the source's name, unless the path is plainly a folder.
func withoutIdleName(file ir.File) *ir.File {
	if path, _ := ir.Known(file.Path); !strings.HasSuffix(path, "/") {
		file.Name = nil
	}
	return &file
}

// fields describes the fields of a struct that are set, but for skip.
func fields(record reflect.Value, skip *ir.Expr) []string {
	var details []string
	for field, value := range record.Fields() {
		if !field.IsExported() || value.IsZero() || value.CanAddr() && value.Addr().Interface() == any(skip) {
			continue
		}
		if field.Anonymous {
			details = append(details, fields(value, skip)...)
		} else if text := detail(field.Name, value); text != "" {
			details = append(details, text)
		}
	}
	return details
}

func detail(name string, value reflect.Value) string {
	label := spaced(name)
	if slices.Contains(hiddenFields, name) {
		return label + " hidden"
	}
	switch v := value.Interface().(type) {
	case *ir.Var:
		if value.Kind() == reflect.Pointer {
			return "" // an output
		}
	case ir.Property:
		return "" // the name of the output says it
	case ir.Switch:
		return map[ir.Switch]string{ir.On: label, ir.Off: "not " + label}[v]
	case bool:
		return label
	}
	if e, ok := value.Interface().(ir.Expr); ok && slices.Contains(contentFields, name) {
		return label + " " + summary(e)
	}
	if isEnum(value.Type()) {
		return words[value.Interface()]
	}
	return label + " " + format(value)
}

func isEnum(t reflect.Type) bool { return t.Kind() == reflect.Uint8 && t.PkgPath() != "" }

func format(value reflect.Value) string {
	switch v := value.Interface().(type) {
	case ir.Expr:
		return argument(v)
	case string:
		return argument(ir.Text(v))
	}
	switch value.Kind() {
	case reflect.Interface:
		return spaced(reflect.Indirect(value.Elem()).Type().Name()) + " " + format(value.Elem())
	case reflect.Pointer:
		return format(value.Elem())
	case reflect.Struct:
		return "{" + strings.Join(fields(value, nil), ", ") + "}"
	case reflect.Slice:
		items := make([]string, value.Len())
		for i := range items {
			items[i] = format(value.Index(i))
		}
		return "[" + strings.Join(items, " ") + "]"
	default:
		return fmt.Sprint(value.Interface())
	}
}

// summary gives the size of a content, or what it is made from at run time.
func summary(content ir.Expr) string {
	if text, known := ir.Known(content); known {
		return fmt.Sprintf("of %d bytes", len(text))
	}
	var names []string
	ir.WalkExpr(content, func(part ir.Expr) {
		if v, ok := part.(*ir.Var); ok && !slices.Contains(names, v.Name) {
			names = append(names, v.Name)
		}
	})
	return "made on the node from {" + strings.Join(names, ", ") + "}"
}

var wordStart = regexp.MustCompile(`([a-z])([A-Z])`)

// spaced turns KeepExisting into "keep existing".
func spaced(name string) string { return strings.ToLower(wordStart.ReplaceAllString(name, "$1 $2")) }
