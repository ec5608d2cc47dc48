package templar

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func trailingNewlines(text string) int { return len(text) - len(strings.TrimRight(text, "\n")) }

// restoreNewlines makes text end in at least as many newlines as its template.
func restoreNewlines(v value.Value, want int, newline string) value.Value {
	if want == 0 {
		return v
	}
	return mapAlternatives(v, func(v value.Value) value.Value {
		if text, ok := v.(value.String); ok {
			return text + value.String(strings.Repeat(newline, max(0, want-trailingNewlines(string(text)))))
		}
		text, ok := value.StringExpr(v)
		if !ok || value.IsSecret(v) {
			return v
		} else if d, ok := v.(value.Data); ok {
			return value.Choose(value.IsOfType(d, "str"), restoreNewlines(d.To(ir.OpAsString), want, newline), d, d.From)
		}
		parts := []ir.Expr{text}
		for count := want; count > 0; count-- {
			budget := maxEndings
			has := endsInNewlines(ir.Pieces(text), count, &budget)
			if has == ir.Truth(true) {
				break
			}
			parts = append(parts, ir.Select(has, ir.Text(""), ir.Text(newline)))
		}
		return value.FromExpr(ir.Concat(parts...), value.SourceOf(v))
	})
}

// maxEndings bounds the branches that endsInNewlines follows.
const maxEndings = 64

// endsInNewlines returns whether the joined parts end in so many newlines.
// Mostly that is known, and else the node need only look at the last few parts.
func endsInNewlines(parts []ir.Expr, count int, budget *int) ir.Expr {
	if count <= 0 || len(parts) == 0 {
		return ir.Truth(count <= 0)
	}
	before := parts[:len(parts)-1]
	switch last := parts[len(before)].(type) {
	case ir.Text:
		if found := trailingNewlines(string(last)); found < len(last) {
			return ir.Truth(found >= count)
		}
		return endsInNewlines(before, count-len(last), budget)
	case *ir.Secret:
		return ir.Truth(false) // as its placeholder does not
	case *ir.Abort:
		return ir.Truth(true)
	case *ir.Cond:
		*budget--
		if *budget >= 0 {
			then := endsInNewlines(slices.Concat(before, ir.Pieces(last.Then)), count, budget)
			otherwise := endsInNewlines(slices.Concat(before, ir.Pieces(last.Else)), count, budget)
			if then == otherwise {
				return then
			}
			return ir.Select(last.If, then, otherwise)
		}
	case *ir.Apply:
		if last.Op == ir.OpIntText || last.Op == ir.OpToJSON {
			return ir.Truth(false)
		} else if rounds, ok := loopRounds(last); ok && endsInNewlines(before, count, budget) == ir.Truth(true) &&
			endsInNewlines(ir.Pieces(rounds.Yield), count, budget) == ir.Truth(true) {
			return ir.Truth(true)
		}
	}
	return ir.OpHasSuffix.Of(tail(parts, count), ir.Text(strings.Repeat("\n", count)))
}

// loopRounds returns the rounds of a for statement that the node runs.
func loopRounds(text *ir.Apply) (*ir.Collect, bool) {
	if text.Op != ir.OpJoin || text.Args[1] != ir.Text("") {
		return nil, false
	}
	rounds, ok := text.Args[0].(*ir.Collect)
	return rounds, ok
}

// tail returns an end of the joined parts that holds their last so many bytes.
func tail(parts []ir.Expr, bytes int) ir.Expr {
	for i, part := range slices.Backward(parts) {
		if text, _ := ir.Known(part); len(text) >= bytes {
			last := []rune(text)
			return ir.Concat(ir.Text(last[max(0, len(last)-bytes):]), ir.Concat(parts[i+1:]...))
		}
	}
	return ir.Concat(parts...)
}
