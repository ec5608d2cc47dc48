package value

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/rolec/rolec/compiler/ir"
)

// Repr returns Python's repr(v) for a known value.
func Repr(v Value) (string, error) {
	e, err := partialRepr(v)
	text, known := ir.Known(e)
	if err == nil && !known {
		err = NotKnown(v, "a value that is printed here")
	}
	return text, err
}

func partialRepr(v Value) (ir.Expr, error) {
	if !IsKey(v) {
		if err := MeasureWhole(v).Err(); err != nil {
			return nil, err
		}
	}
	return reprOf(v)
}

func reprOf(v Value) (ir.Expr, error) {
	var w reprWriter
	err := w.write(v)
	return w.Expr(), err
}

type reprWriter struct{ Writer }

func (w *reprWriter) write(v Value) error {
	switch v := v.(type) {
	case None:
		w.WriteString("None")
	case Bool:
		w.WriteString(map[Bool]string{true: "True", false: "False"}[v])
	case Blank:
		w.WriteString("Undefined")
	case Int:
		w.WriteString(strconv.FormatInt(int64(v), 10))
	case Float:
		w.WriteString(v.String())
	case String:
		writeQuoted(&w.Builder, string(v))
	case *List:
		return w.list(v)
	case *Dict, *View:
		return w.dict(v)
	case Unknown, Data, *Series, *Choice:
		e, err := Convert(v, ir.String, reprOnNode)
		if err != nil {
			return err
		}
		w.Splice(e)
	case Undefined, Invalid:
		return Fault(v)
	case Time, Duration:
		return Refuse("%s cannot be printed as a part of a list or a mapping", AType(v)).WithHint("make it text first, with the filter string")
	default:
		return Raise("%s cannot be turned into text", v.TypeName())
	}
	return nil
}

func reprOnNode(v Value) (ir.Expr, error) {
	switch v := v.(type) {
	case Unknown:
		if v.Expr.Type() == ir.String {
			return ir.OpRepr.Of(v.Expr), nil
		}
		return unknownText(v.Expr), nil
	case Data:
		return v.Apply(ir.OpDataRepr), nil
	case *Series:
		items, err := v.Collect(ir.String, partialRepr)
		if err != nil {
			return nil, err
		}
		return ir.Concat(ir.Text("["), ir.OpJoin.Of(items, ir.Text(", ")), ir.Text("]")), nil
	}
	return reprOf(v)
}

func (w *reprWriter) list(list *List) error {
	open, end := "[", "]"
	if list.Tuple {
		open, end = "(", ")"
		if list.Len() == 1 {
			end = ",)"
		}
	}
	w.WriteString(open)
	for i := range list.Len() {
		if i > 0 {
			w.WriteString(", ")
		}
		if err := w.write(list.At(i)); err != nil {
			return err
		}
	}
	w.WriteString(end)
	return nil
}

func (w *reprWriter) dict(v Value) error {
	if IsUnlisted(v) && v.(*View).Whole != nil {
		return w.write(v.(*View).Whole().To(ir.OpAsDict))
	}
	dict, err := AsDict(v)
	if err != nil {
		return err
	}
	w.WriteString("{")
	separator := ""
	for key, item := range dict.All() {
		w.WriteString(separator)
		separator = ", "
		_ = w.write(key) // A known scalar cannot fail.
		w.WriteString(": ")
		if err := w.write(item); err != nil {
			return err
		}
	}
	w.WriteString("}")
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
		default:
			out.WriteString(Escape(r))
		}
	}
	out.WriteRune(quote)
}

// IsUnlistedText reports whether a piece of text is the whole of a mapping that only the node can list.
func IsUnlistedText(piece ir.Expr) bool {
	text, ok := piece.(*ir.Apply)
	if !ok || text.Op != ir.OpDataRepr {
		return false
	}
	mapping, ok := text.Args[0].(*ir.Apply)
	return ok && mapping.Op == ir.OpAsDict
}
