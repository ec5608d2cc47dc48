package value

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/rolec/rolec/compiler/ir"
)

// Text returns Python's str(v). It is an ir.Text if that is known.
func Text(v Value) (ir.Expr, error) {
	return Convert(v, ir.String, func(v Value) (ir.Expr, error) {
		switch v := v.(type) {
		case String:
			return ir.Text(v), nil
		case Int:
			return ir.Text(strconv.FormatInt(int64(v), 10)), nil
		case Blank:
			return ir.Text(""), nil
		case Time:
			return ir.Text(v.ISO(" ")), nil
		case Duration:
			return ir.Text(v.String()), nil
		case Unknown:
			return unknownText(v.Expr), nil
		case Data:
			return v.Apply(ir.OpText), nil
		}
		return partialRepr(v)
	})
}

func unknownText(e ir.Expr) ir.Expr {
	switch e.Type() {
	case ir.Bool:
		return ir.Select(e, ir.Text("True"), ir.Text("False"))
	case ir.Int:
		return ir.OpIntText.Of(e)
	case ir.Float:
		return ir.OpFloatText.Of(e)
	default:
		return e
	}
}

// Writer builds text of which the node computes some parts.
type Writer struct {
	parts           []ir.Expr
	strings.Builder // follows parts
}

// Splice adds a part that need not be known.
func (w *Writer) Splice(e ir.Expr) {
	w.parts = append(w.parts, ir.Text(w.String()), e)
	w.Reset()
}

// Expr returns all that was written.
func (w *Writer) Expr() ir.Expr { return ir.Concat(append(w.parts, ir.Text(w.String()))...) }

// IsSpace is Python's str.isspace for one character.
func IsSpace(r rune) bool { return unicode.IsSpace(r) || r >= 0x1c && r <= 0x1f }

// KnownText returns Python's str(v), or an error that calls v what if only
// the node knows it.
func KnownText(v Value, what string) (string, error) {
	e, err := Text(v)
	if err != nil {
		return "", err
	}
	text, ok := ir.Known(e)
	if !ok {
		return "", NotKnown(v, what)
	}
	return text, nil
}

// String returns the number as Python prints it.
func (f Float) String() string {
	number := float64(f)
	switch size := math.Abs(number); {
	case math.IsNaN(number):
		return "nan"
	case math.IsInf(number, 1):
		return "inf"
	case math.IsInf(number, -1):
		return "-inf"
	case size >= 1e16 || size != 0 && size < 1e-4:
		return strconv.FormatFloat(number, 'e', -1, 64)
	case number == math.Trunc(number):
		return strconv.FormatFloat(number, 'f', 1, 64)
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

// MapLetters returns the String of what change makes of each character of one. Before the first stands the empty string.
func MapLetters(text ir.Expr, change func(before, letter ir.Expr) ir.Expr) ir.Expr {
	letters, index := ir.OpIterate.Of(ir.OpData.Of(text)), NewIndex()
	at := func(index ir.Expr) ir.Expr { return ir.OpAsString.Of(ir.OpAt.Of(letters, index)) }
	before := ir.Select(IntEqual(index, ir.Number(0)), ir.Text(""), at(Offset(index, ir.Number(-1))))
	return ir.Join(&ir.Collect{Count: ir.OpCount.Of(letters), Index: index, Where: ir.Truth(true), Yield: change(before, at(index))}, "")
}
