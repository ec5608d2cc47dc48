package module

import (
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// This file builds expressions on text, which only the node may know.

// expanded has the node expand ~ and $NAME in a path, if it may hold either.
func expanded(text ir.Expr) ir.Expr {
	known, ok := ir.Known(text)
	if text == nil || ir.IsSecret(text) || ok && !strings.HasPrefix(known, "~") && !strings.Contains(known, "$") {
		return text
	}
	return ir.OpExpand.Of(text)
}

func expandedEach(list ir.Expr) ir.Expr {
	if items, ok := list.(ir.Items); ok {
		return ir.Items(lists.Map(items, expanded))
	}
	return ir.OpExpandEach.Of(list)
}

func equals(e ir.Expr, text string) ir.Expr { return ir.OpEqual.Of(e, ir.Text(text)) }

func integer(text ir.Expr) ir.Expr { return ir.OpToInt.Of(text, ir.Number(0)) }

// piece is text.split(separator)[index].
func piece(text ir.Expr, separator string, index int) ir.Expr {
	return ir.OpItem.Of(ir.OpSplit.Of(text, ir.Text(separator)), ir.Number(index))
}

const blanks = " \t\n\r\v\f"

// stripped is Python's strip.
func stripped(text ir.Expr, characters string) ir.Expr {
	if known, ok := ir.Known(text); ok {
		return ir.Text(strings.Trim(known, characters))
	}
	return ir.OpTrimLeft.Of(ir.OpTrimRight.Of(text, ir.Text(characters)), ir.Text(characters))
}

func endsInSlash(text ir.Expr) ir.Expr { return endsIn(text, '/') }

// endsIn returns whether a text does, which is known if its end is.
func endsIn(text ir.Expr, last rune) ir.Expr {
	pieces := ir.Pieces(text)
	if known, ok := ir.Known(pieces[len(pieces)-1]); ok {
		return ir.Truth(strings.HasSuffix(known, string(last)))
	}
	return ir.OpHasSuffix.Of(text, ir.Text(last))
}

// mapItems applies convert to each item of a List.
func mapItems(list ir.Expr, convert func(ir.Expr) ir.Expr) ir.Expr {
	items, ok := list.(ir.Items)
	if !ok {
		index := &ir.Var{Name: "i", Of: ir.Int}
		return &ir.Collect{Count: ir.OpCount.Of(list), Index: index, Where: ir.Truth(true), Yield: convert(ir.OpItem.Of(list, index))}
	}
	return ir.Items(lists.Map(items, convert))
}

// gap stands in an outline for what only the node knows.
const gap = "\x00"

// outline returns what is known of a String.
func outline(text ir.Expr) string {
	if known, ok := ir.Known(text); ok {
		return known
	}
	joined, ok := text.(*ir.Apply)
	if !ok || joined.Op != ir.OpConcat {
		return gap
	}
	var parts strings.Builder
	for _, part := range joined.Args {
		parts.WriteString(outline(part))
	}
	return parts.String()
}
