package ir

import "slices"

// worthNaming is the number of terms from which a part that stands twice gets a name.
const worthNaming = 24

// Shared returns e with a With for each large list or piece of data that stands in it more than once.
// A filter reads its input several times, so without this a chain of them would grow exponentially.
func Shared(e Expr) Expr {
	for {
		part := largestRepeated(e)
		if part == nil {
			return e
		}
		name := &Var{Name: "shared", Of: part.Type()}
		e = &With{name, part, Replace(e, func(other Expr) Expr {
			if other == part {
				return name
			}
			return nil
		})}
	}
}

// largestRepeated returns nil if no part is worth naming. It passes over those that read a variable of e's own.
func largestRepeated(e Expr) (largest Expr) {
	sizes, own := map[Expr]int{}, map[*Var]bool{}
	var repeated []Expr
	var measure func(Expr) int
	measure = func(e Expr) int {
		_, isItems := e.(Items) // It cannot be the key of a map.
		if !isItems && sizes[e] > 0 {
			if sizes[e] >= worthNaming && (e.Type() == Data || e.Type() == List) && !slices.Contains(repeated, e) {
				repeated = append(repeated, e)
			}
			return sizes[e]
		}
		for _, v := range boundBy(e) {
			own[v] = true
		}
		size := 1
		for _, part := range e.parts() {
			size += measure(part)
		}
		if !isItems {
			sizes[e] = size
		}
		return size
	}
	measure(e)
	slices.SortStableFunc(repeated, func(a, b Expr) int { return sizes[b] - sizes[a] })
	for _, part := range repeated {
		if !slices.ContainsFunc(Reads(part), func(v *Var) bool { return own[v] }) {
			return part
		}
	}
	return nil
}
