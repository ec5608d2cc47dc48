package value

import (
	"fmt"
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
		case Blank:
			return ir.Text(""), nil
		case Unknown:
			return unknownText(v.Expr), nil
		}
		text, err := Repr(v)
		return ir.Text(text), err
	})
}

func unknownText(e ir.Expr) ir.Expr {
	switch e.Type() {
	case ir.Bool:
		return ir.Select(e, ir.Text("True"), ir.Text("False"))
	case ir.Int:
		return ir.OpIntText.Of(e)
	default:
		return e
	}
}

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

// Repr returns Python's repr(v) for a known value.
func Repr(v Value) (string, error) {
	if !IsKey(v) {
		if err := MeasureWhole(v).Err(); err != nil {
			return "", err
		}
	}
	var out strings.Builder
	err := writeRepr(&out, v)
	return out.String(), err
}

func writeRepr(out *strings.Builder, v Value) error {
	switch v := v.(type) {
	case None:
		out.WriteString("None")
	case Bool:
		out.WriteString(map[Bool]string{true: "True", false: "False"}[v])
	case Blank:
		out.WriteString("Undefined")
	case Int:
		out.WriteString(strconv.FormatInt(int64(v), 10))
	case Float:
		out.WriteString(v.String())
	case String:
		writeQuoted(out, string(v))
	case *List:
		return writeList(out, v)
	case *Dict:
		return writeDict(out, v)
	case *View:
		dict, err := v.Dict()
		if err != nil {
			return err
		}
		return writeDict(out, dict)
	case Unknown, *Series, *Choice:
		return NotKnown(v, "a list or dict that is printed whole")
	case Undefined, Invalid:
		return Fault(v)
	default:
		return Raise("%s cannot be turned into text", v.TypeName())
	}
	return nil
}

func writeList(out *strings.Builder, list *List) error {
	open, end := "[", "]"
	if list.Tuple {
		open, end = "(", ")"
		if list.Len() == 1 {
			end = ",)"
		}
	}
	out.WriteString(open)
	for i := range list.Len() {
		if i > 0 {
			out.WriteString(", ")
		}
		if err := writeRepr(out, list.At(i)); err != nil {
			return err
		}
	}
	out.WriteString(end)
	return nil
}

func writeDict(out *strings.Builder, dict *Dict) error {
	out.WriteByte('{')
	separator := ""
	for key, item := range dict.All() {
		out.WriteString(separator)
		separator = ", "
		if err := writeRepr(out, key); err != nil {
			return err
		}
		out.WriteString(": ")
		if err := writeRepr(out, item); err != nil {
			return err
		}
	}
	out.WriteByte('}')
	return nil
}

func writeQuoted(out *strings.Builder, text string) {
	quote := '\''
	if strings.Contains(text, "'") && !strings.Contains(text, `"`) {
		quote = '"'
	}
	out.WriteRune(quote)
	for _, r := range text {
		switch {
		case r == quote || r == '\\':
			out.WriteString(`\` + string(r))
		case r == '\n' || r == '\r' || r == '\t':
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		case unicode.IsPrint(r):
			out.WriteRune(r)
		case r <= 0xff:
			fmt.Fprintf(out, `\x%02x`, r)
		case r <= 0xffff:
			fmt.Fprintf(out, `\u%04x`, r)
		default:
			fmt.Fprintf(out, `\U%08x`, r)
		}
	}
	out.WriteRune(quote)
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
