package ir

import (
	"reflect"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
)

// WithPlaceholders returns a copy of a redacted program in which texts are as
// known as in the real one, with a placeholder for each secret. Any other
// program is returned as it is.
func (p *Program) WithPlaceholders() *Program {
	if !p.Redacted {
		return p
	}
	copied := *p
	copied.Plays = copyOf(reflect.ValueOf(p.Plays)).Interface().([]*Play)
	copied.Walk(func(step Step) bool {
		inputs, _ := Operands(step)
		for _, input := range inputs {
			*input = Placeholders(*input)
		}
		return true
	})
	return &copied
}

// Placeholders returns e with its secret texts written out as placeholders, and
// with both sides of a branch on a secret.
func Placeholders(e Expr) Expr {
	return Replace(e, func(part Expr) Expr {
		if part.Type() != String {
			return nil
		}
		switch part := part.(type) {
		case *Secret:
			return Text(part.String())
		case *Cond:
			if secret := firstSecret(part.If); secret != nil && IsSecret(part.If) {
				return Concat(Text("<depending on "+secret.String()+", either>"), Placeholders(part.Then), Text("<or>"), Placeholders(part.Else), Text("<end>"))
			}
		case *Apply:
			return applyPlaceholders(part)
		}
		return nil
	})
}

func applyPlaceholders(apply *Apply) Expr {
	switch apply.Op {
	case OpConcat:
		parts := slices.Clone(apply.Args)
		for i, part := range parts {
			parts[i] = Placeholders(part)
		}
		return Concat(parts...)
	case OpJoin:
		if rounds, ok := apply.Args[0].(*Collect); ok && IsSecret(rounds.Count) {
			return Concat(Text("<for each item of "+firstSecret(rounds.Count).String()+">"), Placeholders(rounds.Yield), Text("<end>"))
		}
	default:
	}
	return nil
}

func firstSecret(e Expr) (first *Secret) {
	AllParts(e, func(part Expr) bool {
		first, _ = part.(*Secret)
		return first == nil
	})
	return first
}

// copyOf copies steps all the way down. Expressions and sources never change, and are shared.
func copyOf(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	if v.IsZero() || v.Type().Implements(reflect.TypeFor[Expr]()) || v.Type() == reflect.TypeFor[diag.Pos]() {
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
