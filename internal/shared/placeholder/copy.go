package placeholder

import (
	"reflect"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
)

// copyOf copies steps all the way down. Expressions, sources and modules' code never change, and are shared.
func copyOf(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	if v.IsZero() || v.Type().Implements(reflect.TypeFor[ir.Expr]()) || v.Type() == reflect.TypeFor[diag.Pos]() || v.Type() == reflect.TypeFor[*ir.ModuleCode]() {
		return copied
	}
	switch v.Kind() {
	case reflect.Interface:
		copied.Set(copyOf(v.Elem()))
	case reflect.Pointer:
		copied.Set(copyOf(v.Elem()).Addr())
	case reflect.Slice:
		copied.Set(reflect.MakeSlice(v.Type(), v.Len(), v.Len()))
		for i := range v.Len() {
			copied.Index(i).Set(copyOf(v.Index(i)))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := copied.Field(i); field.CanSet() {
				field.Set(copyOf(v.Field(i)))
			}
		}
	default:
	}
	return copied
}
