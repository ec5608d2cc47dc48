package value

import "github.com/rolec/rolec/compiler/ir"

// Size is how large a value would be if none of its parts were shared.
type Size struct {
	Items, Bytes, Depth int
	// Terms counts the alternatives and the parts of expressions in run-time values.
	Terms int
}

// The limits of one value. Whatever walks a value stops at them, because a
// variable can hold itself, or hold one large part many times.
const (
	MaxItems = 2_000_000
	MaxBytes = 32 << 20
	MaxDepth = 1000
	MaxTerms = 100_000
)

// The errors for a value that is past the limits.
var (
	ErrTooLarge = Refuse("this value is too large: the limits are %d items and %d MiB of text", MaxItems, MaxBytes>>20).
			WithHint("split it up, or copy it as a file")
	errTooDeep = Refuse("this value holds itself, or is nested more than %d deep", MaxDepth).
			WithHint("look for a variable that is defined by itself")
	errTooManyTerms = Refuse("this would leave the node an expression of more than %d terms", MaxTerms).
			WithHint("set more of its inputs in the inventory, or do this work on the node in a command")
)

// Err returns the error for the limit that s is past, if there is one.
func (s Size) Err() error {
	switch {
	case s.Depth > MaxDepth:
		return errTooDeep
	case s.Terms > MaxTerms:
		return errTooManyTerms
	case s.Items > MaxItems || s.Bytes > MaxBytes:
		return ErrTooLarge
	}
	return nil
}

// Measure returns the size of v, leaving out what is not computed yet. It stops
// as soon as the size is past a limit.
func Measure(v Value) Size {
	var s measurer
	s.add(v, 0)
	return s.Size
}

// MeasureWhole is Measure, but computes every item and lists every View.
func MeasureWhole(v Value) Size {
	s := measurer{whole: true}
	s.add(v, 0)
	return s.Size
}

type measurer struct {
	Size
	whole bool
}

func (s *measurer) add(v Value, depth int) bool {
	s.Items++
	s.Depth = max(s.Depth, depth)
	var parts []Value
	switch v := v.(type) {
	case String:
		s.Bytes += len(v)
	case Unknown:
		s.addExpr(v.Expr)
	case *Series:
		s.addExpr(v.Length)
	case Data:
		s.addExpr(v.Expr)
	case *Choice:
		s.addExpr(v.If)
		return s.within() && s.add(v.Then, depth) && s.add(v.Else, depth)
	case *deferred:
		s.Items--
		if s.whole {
			force(v)
		}
		return s.add(v.result, depth)
	case *View:
		if s.whole {
			listed, _ := v.Dict()
			return s.add(listed, depth)
		}
	case *List:
		if v.index == nil {
			parts = v.items
		} else {
			s.Items, s.Bytes, s.Depth = s.Items+v.Len(), s.Bytes+v.index.bytes, max(s.Depth, depth+1)
		}
	case *Dict:
		for _, e := range v.entries {
			if !s.within() || !s.add(e.value, depth+1) {
				return false
			}
		}
		for _, e := range v.entries {
			if !s.within() || !s.add(e.key, depth+1) {
				return false
			}
		}
	}
	for _, part := range parts {
		if !s.within() || !s.add(part, depth+1) {
			return false
		}
	}
	return s.within()
}

func (s *measurer) addExpr(e ir.Expr) {
	ir.AllParts(e, func(part ir.Expr) bool {
		text, _ := part.(ir.Text)
		s.Terms++
		s.Bytes += len(text)
		return s.within()
	})
}

func (s *measurer) within() bool { return s.Err() == nil }
