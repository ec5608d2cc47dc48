package value

import "github.com/rolec/rolec/compiler/ir"

// JoinSeries returns one list after another. Each is a List or a Series.
func JoinSeries(a, b Value) Value {
	from := SourceOf(a, b)
	if x, y := stringsOf(a), stringsOf(b); x != nil && y != nil {
		return FromExpr(ir.OpAppend.Of(x, y), from)
	}
	head, _ := AsSeries(a)
	tail, _ := AsSeries(b)
	return &Series{Length: Offset(head.Length, tail.Length), From: from, At: func(index ir.Expr) Value {
		return Choose(IntLess(index, head.Length), head.At(index), tail.At(ir.OpSubtract.Of(index, head.Length)), from)
	}}
}

// stringsOf returns a List or Series as an expression, or nil unless its items are strings.
func stringsOf(list Value) ir.Expr {
	if series, ok := list.(*Series); ok {
		return series.Strings
	}
	items := ir.Items{}
	for _, item := range list.(*List).Items() {
		text, ok := StringExpr(item)
		if !ok {
			return nil
		}
		items = append(items, text)
	}
	return items
}
