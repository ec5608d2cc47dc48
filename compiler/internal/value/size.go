package value

import "github.com/rolec/rolec/compiler/ir"

// Size is how large a value would be if none of its parts were shared.
type Size struct {
	Items, Bytes, Depth int
	// Terms counts the alternatives and the parts of expressions in run-time values.
	Terms int
}

// Measure returns the size of v, leaving out what is not computed yet. It stops
// as soon as the size is past limit, so it ends even if v holds itself.
func Measure(v Value, limit Size) (size Size, fits bool) {
	s := measurer{limit: limit}
	fits = s.add(v, 0)
	return s.Size, fits
}

// MeasureWhole is Measure, but computes every item and lists every View.
func MeasureWhole(v Value, limit Size) (size Size, fits bool) {
	s := measurer{limit: limit, whole: true}
	fits = s.add(v, 0)
	return s.Size, fits
}

type measurer struct {
	Size
	limit Size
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
	case *Choice:
		s.addExpr(v.If)
		return s.within() && s.add(v.Then, depth) && s.add(v.Else, depth)
	case *deferred:
		if s.Items--; s.whole {
			force(v)
		}
		return s.add(v.result, depth)
	case *View:
		if s.whole {
			listed, _ := v.Dict()
			return s.add(listed, depth)
		}
	case *List:
		parts = v.items
	case *Dict:
		for _, key := range v.keys {
			if !s.within() || !s.add(v.values[canonical(key)], depth+1) {
				return false
			}
		}
		parts = v.keys
	}
	for _, part := range parts {
		if !s.within() || !s.add(part, depth+1) {
			return false
		}
	}
	return s.within()
}

func (s *measurer) addExpr(e ir.Expr) {
	ir.WalkExpr(e, func(part ir.Expr) {
		text, _ := part.(ir.Text)
		s.Terms++
		s.Bytes += len(text)
	})
}

func (s *measurer) within() bool {
	return s.Items <= s.limit.Items && s.Bytes <= s.limit.Bytes && s.Depth <= s.limit.Depth && s.Terms <= s.limit.Terms
}
