package jinja

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func splitMethods() map[string]Function {
	splitting := []Param{Optional("sep", none), Optional("maxsplit", value.Int(-1))}
	return map[string]Function{
		"split":      {Params: splitting, Accepts: runTimeInputs, Run: split},
		"rsplit":     {Params: splitting, Run: splitFromRight, OnNode: splitFromRightOnNode},
		"splitlines": {Params: []Param{Optional("keepends", value.Bool(false))}, Accepts: RunTime, Run: splitLines},
		"partition":  {Params: params("sep"), Run: partitioner(strings.Index, 0), OnNode: partitionOnNode(false)},
		"rpartition": {Params: params("sep"), Run: partitioner(strings.LastIndex, 2), OnNode: partitionOnNode(true)},
	}
}

var errEmptySeparator = value.Raise("the separator is empty")

// separator returns the argument sep, or "" for runs of white space.
func (c *Call) separator() (ir.Expr, error) {
	if c.IsNone("sep") {
		return ir.Text(""), nil
	} else if e := c.stringExpr("sep"); e != ir.Text("") {
		return e, nil
	}
	return nil, errEmptySeparator
}

func split(c *Call) (value.Value, error) {
	text, limit := c.operandExpr(), min(c.Int("maxsplit"), value.MaxBytes)
	separator, err := c.separator()
	if err != nil {
		return nil, err
	}
	if texts, known := ir.KnownList(ir.Items{text, separator}); known {
		return splitText(texts[0], texts[1], limit)
	}
	switch {
	case !c.IsNone("sep") && limit >= 0:
		return limitSplit(c.Result(ir.OpSplit.Of(text, separator)).(*value.Series), separator, limit)
	case !c.IsNone("sep"):
		return withKnownStart(c.Result(ir.OpSplit.Of(text, separator)).(*value.Series), text, separator), nil
	case limit >= 0:
		return c.Result(ir.OpFirstFields.Of(text, number(limit))), nil
	}
	return c.Result(ir.OpFields.Of(text)), nil
}

// withKnownStart makes known the parts that lie wholly in the text's known
// start, such as the major number of "12.{{ minor }}".
func withKnownStart(parts *value.Series, text, separator ir.Expr) *value.Series {
	pieces := ir.Pieces(text)
	texts, known := ir.KnownList(ir.Items{pieces[0], separator})
	if !known || !strings.Contains(texts[0], texts[1]) {
		return parts
	}
	start := strings.Split(texts[0], texts[1])
	whole := len(start) - 1
	rest := ir.OpSplit.Of(ir.Concat(append([]ir.Expr{ir.Text(start[whole])}, pieces[1:]...)...), separator)
	series := *parts
	series.Length = value.Offset(ir.OpCount.Of(rest), number(whole))
	series.At = func(index ir.Expr) value.Value {
		if i, known := index.(ir.Number); known && 0 <= i && int(i) < whole {
			return value.String(start[i])
		}
		return parts.At(index)
	}
	return &series
}

// limitSplit joins the parts again that follow the first so many.
func limitSplit(parts *value.Series, separator ir.Expr, limit int) (value.Value, error) {
	index := value.NewIndex()
	tail := ir.OpJoin.Of(&ir.Collect{
		Count: parts.Length, Index: index, Where: value.IntLess(number(limit-1), index), Yield: ir.OpItem.Of(parts.Whole, index),
	}, separator)
	length := ir.Select(value.IntLess(number(limit), parts.Length), number(limit+1), parts.Length)
	return &value.Series{Length: length, From: parts.From, At: func(index ir.Expr) value.Value {
		return value.Choose(value.IntLess(index, number(limit)), parts.At(index), value.FromExpr(tail, parts.From), parts.From)
	}}, nil
}

func splitText(text, separator string, limit int) (*value.List, error) {
	parts := value.NewList()
	for {
		before, after, found := "", "", false
		if separator != "" {
			before, after, found = strings.Cut(text, separator)
		} else {
			text = strings.TrimLeftFunc(text, value.IsSpace)
			if text == "" {
				return parts, nil
			}
			if at := strings.IndexFunc(text, value.IsSpace); at >= 0 {
				before, after, found = text[:at], text[at:], true
			}
		}
		if !found || parts.Len() == limit {
			parts.Append(value.String(text))
			return parts, nil
		} else if parts.Len() > value.MaxItems {
			return nil, value.ErrTooLarge
		}
		parts.Append(value.String(before))
		text = after
	}
}

func splitFromRight(c *Call) (value.Value, error) {
	text, _ := c.string()
	separator, err := c.separator()
	if err != nil {
		return nil, err
	}
	mirrored, err := splitText(reversed(text), reversed(string(separator.(ir.Text))), c.Int("maxsplit"))
	if err != nil {
		return nil, err
	}
	parts := mirrored.Items()
	slices.Reverse(parts)
	return value.ListOf(parts, func(part value.Value) value.Value { return value.String(reversed(string(part.(value.String)))) }), nil
}

func reversed(text string) string {
	letters := []rune(text)
	slices.Reverse(letters)
	return string(letters)
}

func splitLines(c *Call) (value.Value, error) {
	text, known := c.string()
	keepEnds := c.Bool("keepends")
	if !known && keepEnds {
		return nil, value.NotKnown(c.Operand, "text that is split into lines with their ends")
	} else if !known {
		return c.Result(ir.OpLines.Of(c.operandExpr())), nil
	}
	lines := value.NewList()
	for text != "" && lines.Len() <= value.MaxItems {
		end, next := len(text), len(text)
		if at := strings.IndexAny(text, "\n\r\v\f\x1c\x1d\x1e\u0085\u2028\u2029"); at >= 0 {
			_, size := utf8.DecodeRuneInString(text[at:])
			end, next = at, at+max(size, newlineAt(text[at:]))
		}
		if keepEnds {
			end = next
		}
		lines.Append(value.String(text[:end]))
		text = text[next:]
	}
	return lines, nil
}

// partitioner makes a method that puts the whole text at an index if the separator is not in it.
func partitioner(search func(text, separator string) int, whole int) func(*Call) (value.Value, error) {
	return func(c *Call) (value.Value, error) {
		text, _ := c.string()
		separator := c.String("sep")
		var parts [3]string
		switch at := search(text, separator); {
		case separator == "":
			return nil, errEmptySeparator
		case at < 0:
			parts[whole] = text
		default:
			parts = [3]string{text[:at], separator, text[at+len(separator):]}
		}
		return value.NewTuple(value.Strings(parts[:]).Items()...), nil
	}
}
