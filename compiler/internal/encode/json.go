package encode

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// JSONOptions are the options of Python's json.dumps. The zero value gives its defaults.
type JSONOptions struct {
	// Multiline puts each item on a line of its own, after Indent for each level.
	Multiline bool
	Indent    string
	// Separators, if set, are what follows an item and what follows a key.
	Separators *[2]string
	SortKeys   bool
	// Unicode leaves characters outside ASCII as they are.
	Unicode bool
	// Finite makes NaN and infinity errors.
	Finite bool
}

// JSON returns v as Python's json.dumps writes it. It is an ir.Text if v is known.
func JSON(v value.Value, options JSONOptions) (ir.Expr, error) {
	if len(options.Indent) > maxIndent {
		return nil, value.Refuse("the indent is wider than %d", maxIndent)
	}
	if options.Separators == nil {
		options.Separators = &[2]string{", ", ": "}
		if options.Multiline {
			options.Separators[0] = ","
		}
	}
	return (&jsonWriter{JSONOptions: options, size: new(int)}).expression(v, 0)
}

type jsonWriter struct {
	JSONOptions
	text value.Writer
	size *int
}

// expression encodes v apart from what w holds.
func (w *jsonWriter) expression(v value.Value, depth int) (ir.Expr, error) {
	inner := &jsonWriter{JSONOptions: w.JSONOptions, size: w.size}
	err := inner.value(v, depth)
	return inner.text.Expr(), err
}

func (w *jsonWriter) write(text string) {
	*w.size += len(text)
	w.text.WriteString(text)
}

func (w *jsonWriter) newline(depth int) string {
	if !w.Multiline {
		return ""
	}
	return "\n" + strings.Repeat(w.Indent, depth)
}

func (w *jsonWriter) value(v value.Value, depth int) error {
	if err := checkBounds(depth, *w.size); err != nil {
		return err
	}
	switch v := v.(type) {
	case value.String:
		w.write(w.quote(string(v)))
	case *value.List:
		return w.container("[", "]", v.Len(), depth, func(i int) error { return w.value(v.At(i), depth+1) })
	case *value.Dict, *value.View:
		if value.IsUnlisted(v) {
			return w.onNode(v, depth)
		}
		dict, err := value.AsDict(v)
		if err != nil {
			return err
		}
		return w.dict(dict, depth)
	case value.Unknown, value.Data, *value.Series:
		return w.onNode(v, depth)
	case *value.Choice:
		e, err := value.Convert(v, ir.String, func(side value.Value) (ir.Expr, error) { return w.expression(side, depth) })
		if err != nil {
			return err
		}
		w.text.Splice(e)
	default:
		text, err := w.literal(v)
		w.write(text)
		return err
	}
	return nil
}

// literal spells the scalars that need no quotes.
func (w *jsonWriter) literal(v value.Value) (string, error) {
	switch v := v.(type) {
	case value.None:
		return "null", nil
	case value.Bool:
		return strconv.FormatBool(bool(v)), nil
	case value.Int:
		return strconv.FormatInt(int64(v), 10), nil
	case value.Float:
		if w.Finite && (math.IsNaN(float64(v)) || math.IsInf(float64(v), 0)) {
			return "", value.Raise("%s is not allowed in JSON", v)
		}
		return strings.NewReplacer("nan", "NaN", "inf", "Infinity").Replace(v.String()), nil
	case value.Time:
		return `"` + v.ISO("T") + `"`, nil
	case value.Undefined, value.Invalid:
		return "", value.Fault(v)
	}
	return "", value.Raise("%s cannot be written as JSON", v.TypeName())
}

func (w *jsonWriter) container(open, end string, count, depth int, item func(int) error) error {
	w.write(open)
	for i := range count {
		if i > 0 {
			w.write(w.Separators[0])
		}
		w.write(w.newline(depth + 1))
		if err := item(i); err != nil {
			return err
		}
	}
	if count > 0 {
		w.write(w.newline(depth))
	}
	w.write(end)
	return nil
}

// dict turns the keys into strings before it sorts them, as Ansible does.
func (w *jsonWriter) dict(dict *value.Dict, depth int) error {
	named := value.NewDict()
	for key, item := range dict.All() {
		if _, isString := key.(value.String); !isString {
			text, err := w.literal(key)
			if err != nil {
				return err
			}
			key = value.String(text)
		}
		named.Set(key, item)
	}
	keys := named.Keys()
	if w.SortKeys {
		keys = sortedKeys(named)
	}
	return w.container("{", "}", len(keys), depth, func(i int) error {
		w.write(w.quote(string(keys[i].(value.String))) + w.Separators[1])
		item, _ := named.Get(keys[i])
		return w.value(item, depth+1)
	})
}

// onNode has the node write a value. A plain number or boolean needs no awk for that.
func (w *jsonWriter) onNode(v value.Value, depth int) error {
	if unknown, ok := v.(value.Unknown); ok && value.IsNumber(v) {
		w.text.Splice(numberJSON(unknown))
		return nil
	} else if text, _ := value.StringExpr(v); text != nil && ir.IsSecret(text) {
		w.text.Splice(ir.Concat(ir.Text(`"`), text, ir.Text(`"`)))
		return nil
	} else if w.Finite && v.TypeName() != "str" {
		return value.NotKnown(v, "a value that is written with allow_nan off")
	}
	held, err := value.ToData(v)
	if err != nil {
		return err
	}
	indent := value.NoneData
	if w.Multiline {
		indent = ir.OpData.Of(ir.Text(w.Indent))
	}
	text := ir.OpToJSON.Of(held, indent, ir.Text(w.Separators[0]), ir.Text(w.Separators[1]), ir.Truth(w.SortKeys), ir.Truth(!w.Unicode))
	if w.Multiline && depth > 0 && v.TypeName() != "str" {
		text = ir.OpReplace.Of(text, ir.Text("\n"), ir.Text(w.newline(depth)))
	}
	w.text.Splice(text)
	return nil
}

var jsonEscapes = map[rune]string{'\\': `\\`, '"': `\"`, '\n': `\n`, '\r': `\r`, '\t': `\t`, '\b': `\b`, '\f': `\f`}

func (w *jsonWriter) quote(text string) string {
	var out strings.Builder
	out.WriteByte('"')
	for _, r := range text {
		if escape, ok := jsonEscapes[r]; ok {
			out.WriteString(escape)
		} else if r >= ' ' && (r <= '~' || w.Unicode) {
			out.WriteRune(r)
		} else {
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&out, `\u%04x`, unit)
			}
		}
	}
	out.WriteByte('"')
	return out.String()
}

func numberJSON(v value.Unknown) ir.Expr {
	if v.Expr.Type() == ir.Bool {
		return ir.Select(v.Expr, ir.Text("true"), ir.Text("false"))
	}
	text, _ := value.Text(v)
	return text
}
