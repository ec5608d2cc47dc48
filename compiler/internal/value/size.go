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
	fits = size.add(v, 0, &limit)
	return size, fits
}

func (s *Size) add(v Value, depth int, limit *Size) bool {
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
		return s.within(limit) && s.add(v.Then, depth, limit) && s.add(v.Else, depth, limit)
	case *deferred:
		return s.add(v.result, depth, limit)
	case *List:
		parts = v.items
	case *Dict:
		for _, item := range v.values {
			if !s.within(limit) || !s.add(item, depth+1, limit) {
				return false
			}
		}
		parts = v.keys
	}
	for _, part := range parts {
		if !s.within(limit) || !s.add(part, depth+1, limit) {
			return false
		}
	}
	return s.within(limit)
}

func (s *Size) addExpr(e ir.Expr) {
	ir.WalkExpr(e, func(part ir.Expr) {
		text, _ := part.(ir.Text)
		s.Terms++
		s.Bytes += len(text)
	})
}

func (s *Size) within(limit *Size) bool {
	return s.Items <= limit.Items && s.Bytes <= limit.Bytes && s.Depth <= limit.Depth && s.Terms <= limit.Terms
}
