package jinja

import (
	"maps"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

const runTimeInputs = RunTime | RunTimeArgs

func stringMethods() map[string]Function {
	ranged := []Param{Required("sub"), Optional("start", none), Optional("end", none)}
	padded := []Param{Required("width"), Optional("fillchar", value.String(" "))}
	table := map[string]Function{
		"strip":        stripper(true, true),
		"lstrip":       stripper(true, false),
		"rstrip":       stripper(false, true),
		"startswith":   {Params: ranged, Accepts: runTimeInputs, Run: affixTest(strings.HasPrefix, ir.OpHasPrefix)},
		"endswith":     {Params: ranged, Accepts: runTimeInputs, Run: affixTest(strings.HasSuffix, ir.OpHasSuffix)},
		"removeprefix": {Params: params("prefix"), OnNode: onText(removePrefixOnNode), Run: onString(func(c *Call, text string) string { return strings.TrimPrefix(text, c.String("prefix")) })},
		"removesuffix": {Params: params("suffix"), OnNode: onText(removeSuffixOnNode), Run: onString(func(c *Call, text string) string { return strings.TrimSuffix(text, c.String("suffix")) })},
		"find":         {Params: ranged, Accepts: runTimeInputs, Run: find},
		"rfind":        {Params: ranged, Run: searcher(strings.LastIndex, false), OnNode: findLastOnNode(false)},
		"index":        {Params: ranged, Run: searcher(strings.Index, true), OnNode: indexOfOnNode},
		"rindex":       {Params: ranged, Run: searcher(strings.LastIndex, true), OnNode: findLastOnNode(true)},
		"count":        {Params: ranged, Run: count, OnNode: countOnNode},
		"replace":      {Params: append(params("old", "new"), Optional("count", value.Int(-1))), Accepts: runTimeInputs, Run: replace},
		"join":         {Params: params("iterable"), Accepts: runTimeInputs, Run: join},
		"format":       {Variadic: true, Accepts: RunTimeArgs | Views, Run: braceFormat},
		"ljust":        {Params: padded, Run: padder(func(int, int) int { return 0 }), OnNode: padOnNode("<")},
		"rjust":        {Params: padded, Run: padder(func(gap, _ int) int { return gap }), OnNode: padOnNode(">")},
		"center":       {Params: padded, Run: padder(func(gap, width int) int { return gap/2 + gap&width&1 })},
		"zfill":        {Params: params("width"), Run: zeroFill, OnNode: padOnNode("=")},
		"expandtabs":   {Params: []Param{Optional("tabsize", value.Int(8))}, Run: expandTabs},
	}
	maps.Copy(table, splitMethods())
	maps.Copy(table, letterMethods())
	return table
}

// string returns the operand of a method of str, if it is known.
func (c *Call) string() (string, bool) {
	text, ok := c.Operand.(value.String)
	return string(text), ok
}

func (c *Call) operandExpr() ir.Expr {
	e, _ := value.StringExpr(c.Operand)
	return e
}

// stringExpr returns an argument that must be a string, known or not.
func (c *Call) stringExpr(name string) ir.Expr {
	if e, ok := value.StringExpr(c.Arg(name)); ok {
		return e
	} else if c.err == nil {
		c.err = value.Raise("the argument %q of %s must be a string, not %s", name, c.Name, c.Arg(name).TypeName())
	}
	return ir.Text("")
}

func onString(change func(c *Call, text string) string) func(*Call) (value.Value, error) {
	return func(c *Call) (value.Value, error) {
		text, _ := c.string()
		if err := c.Spend(len(text)/bytesPerStep, 0); err != nil {
			return nil, err
		}
		return value.String(change(c, text)), nil
	}
}

// whiteSpace holds the characters for which value.IsSpace is true.
const whiteSpace = " \t\n\r\v\f\x1c\x1d\x1e\x1f\u0085\u00a0\u1680" +
	"\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000"

func stripper(left, right bool) Function {
	return Function{Params: []Param{Optional("chars", none)}, Accepts: runTimeInputs, Run: func(c *Call) (value.Value, error) {
		e, characters := c.operandExpr(), ir.Expr(ir.Text(whiteSpace))
		if !c.IsNone("chars") {
			characters = c.stringExpr("chars")
		}
		// Each character that is not ASCII is looked for among all that are to go.
		if texts, known := ir.KnownList(ir.Items{e, characters}); known && len(texts[1]) > len(whiteSpace) {
			if err := c.Spend(0, len(texts[0])*len(texts[1])/len(whiteSpace)); err != nil {
				return nil, err
			}
		}
		if left {
			e = foldText(strings.TrimLeft, ir.OpTrimLeft, e, characters)
		}
		if right {
			e = foldText(strings.TrimRight, ir.OpTrimRight, e, characters)
		}
		return c.Result(e), nil
	}}
}

func foldText(known func(a, b string) string, op ir.Op, a, b ir.Expr) ir.Expr {
	if texts, ok := ir.KnownList(ir.Items{a, b}); ok {
		return ir.Text(known(texts[0], texts[1]))
	}
	return op.Of(a, b)
}

// window returns the part of a known operand between the arguments start and
// end, and its first index. There is none if start is past end.
func (c *Call) window() (part string, first int, exists bool) {
	text, known := c.string()
	if !known && c.err == nil {
		c.err = value.NotKnown(c.Operand, "the input of "+c.Name+" with a start or an end")
	}
	if !c.hasWindow() {
		return text, 0, true
	}
	letters := []rune(text)
	first = c.IntOr("start", 0)
	if first < 0 {
		first = clampIndex(first, len(letters))
	}
	end := clampIndex(c.IntOr("end", len(letters)), len(letters))
	if first > end {
		return "", first, false
	}
	return string(letters[first:end]), first, true
}

func (c *Call) hasWindow() bool { return !c.IsNone("start") || !c.IsNone("end") }

func affixTest(known func(text, affix string) bool, op ir.Op) func(*Call) (value.Value, error) {
	return func(c *Call) (value.Value, error) {
		text, affixes := c.operandExpr(), []value.Value{c.Arg("sub")}
		if c.hasWindow() {
			part, _, exists := c.window()
			text = ir.Text(part)
			if !exists {
				return value.Bool(false), nil
			}
		}
		if tuple, ok := affixes[0].(*value.List); ok && tuple.Tuple {
			affixes = tuple.Items()
		}
		tests, err := lists.TryMap(affixes, func(affix value.Value) (ir.Expr, error) {
			return value.Convert(affix, ir.Bool, func(affix value.Value) (ir.Expr, error) {
				e, ok := value.StringExpr(affix)
				if !ok {
					return nil, value.Raise("%s takes a string or a tuple of strings, not %s", c.Name, affix.TypeName())
				} else if texts, ok := ir.KnownList(ir.Items{text, e}); ok {
					return ir.Truth(known(texts[0], texts[1])), nil
				}
				return op.Of(text, e), nil
			})
		})
		if err != nil {
			return nil, err
		}
		return c.Result(ir.Or(tests...)), nil
	}
}

func find(c *Call) (value.Value, error) {
	operands := ir.Items{c.operandExpr(), c.stringExpr("sub")}
	if _, known := ir.KnownList(operands); known || c.hasWindow() {
		return searcher(strings.Index, false)(c)
	}
	return c.Result(ir.OpFind.Of(operands...)), nil
}

func searcher(search func(text, part string) int, mustFind bool) func(*Call) (value.Value, error) {
	return func(c *Call) (value.Value, error) {
		text, first, exists := c.window()
		if at := search(text, c.String("sub")); exists && at >= 0 {
			return value.Int(first + utf8.RuneCountInString(text[:at])), nil
		} else if mustFind {
			return nil, value.Raise("%q is not in the string", c.String("sub"))
		}
		return value.Int(-1), nil
	}
}

func findLastOnNode(mustFind bool) func(*Call) (value.Value, error) {
	return func(c *Call) (value.Value, error) {
		text, part := c.operandExpr(), c.stringExpr("sub")
		if c.hasWindow() {
			return nil, value.NotKnown(c.Result(text), "the input of "+c.Name+" with a start or an end")
		}
		absent := number(-1)
		if mustFind {
			absent = value.Abort(value.Raise("the part is not in the string"), ir.Int)
		}
		fromEnd := ir.OpAdd.Of(ir.OpFind.Of(mirrored(text), mirrored(part)), ir.OpLength.Of(part))
		return c.Result(ir.Select(ir.OpContains.Of(text, part), ir.OpSubtract.Of(ir.OpLength.Of(text), fromEnd), absent)), nil
	}
}

func count(c *Call) (value.Value, error) {
	if text, _, exists := c.window(); exists {
		return value.Int(strings.Count(text, c.String("sub"))), nil
	}
	return value.Int(0), nil
}

func replace(c *Call) (value.Value, error) {
	operands, limit := ir.Items{c.operandExpr(), c.stringExpr("old"), c.stringExpr("new")}, c.Int("count")
	texts, known := ir.KnownList(operands)
	switch {
	case !known && limit >= 0:
		return replaceFirst(c, operands[1], limit)
	case !known:
		return c.Result(ir.OpReplace.Of(operands...)), nil
	case limit < 0:
		limit = math.MaxInt
	}
	if err := c.Spend(0, min(limit, strings.Count(texts[0], texts[1]))*len(texts[2])); err != nil {
		return nil, err
	}
	return value.String(strings.Replace(texts[0], texts[1], texts[2], limit)), nil
}

// replaceFirst is replace with a count, on the node.
func replaceFirst(c *Call, old ir.Expr, limit int) (value.Value, error) {
	if text, _ := ir.Known(old); text == "" {
		return nil, value.NotKnown(c.Result(ir.Concat(c.operandExpr(), old, c.stringExpr("new"))), "what replace with a count works on")
	}
	parts, err := c.Method("split", c.Operand, []value.Value{c.Arg("old"), value.Int(limit)}, nil)
	if err != nil {
		return nil, err
	}
	return c.Method("join", c.Arg("new"), []value.Value{parts}, nil)
}

func join(c *Call) (value.Value, error) {
	iterable, separator := c.Arg("iterable"), c.operandExpr()
	if d, ok := iterable.(value.Data); ok {
		iterable = d.Items()
	}
	if series, ok := iterable.(*value.Series); ok {
		items, err := series.Collect(ir.String, joinable)
		if err != nil {
			return nil, err
		}
		return c.Result(ir.OpJoin.Of(items, separator)), nil
	}
	items, err := value.Iterate(iterable)
	if text, _ := c.string(); err == nil {
		err = c.Spend(len(items), len(items)*len(text))
	}
	var parts []ir.Expr
	for i := 0; i < len(items) && err == nil; i++ {
		var item ir.Expr
		item, err = joinable(items[i])
		parts = append(parts, separator, item)
	}
	if err != nil {
		return nil, err
	}
	return c.Result(ir.Concat(parts[min(1, len(parts)):]...)), nil
}

func joinable(item value.Value) (ir.Expr, error) {
	return value.Convert(item, ir.String, func(item value.Value) (ir.Expr, error) {
		if text, ok := value.StringExpr(item); ok {
			return text, nil
		}
		return nil, value.Raise("the method join takes strings, not %s", item.TypeName()).WithHint("the filter join takes anything")
	})
}

// gap returns how many characters the operand is short of the argument width.
func (c *Call) gap() (text string, gap int, err error) {
	text, _ = c.string()
	gap = max(0, c.Int("width")) - utf8.RuneCountInString(text)
	return text, max(0, gap), c.Spend(0, max(0, gap))
}

func padder(before func(gap, width int) int) func(*Call) (value.Value, error) {
	return func(c *Call) (value.Value, error) {
		text, gap, err := c.gap()
		fill := c.String("fillchar")
		if err != nil {
			return nil, err
		} else if utf8.RuneCountInString(fill) != 1 {
			return nil, value.Raise("%s fills with exactly one character", c.Name)
		}
		left := before(gap, c.Int("width"))
		return value.String(strings.Repeat(fill, left) + text + strings.Repeat(fill, gap-left)), nil
	}
}

func zeroFill(c *Call) (value.Value, error) {
	text, gap, err := c.gap()
	if err != nil {
		return nil, err
	}
	sign := 0
	if strings.HasPrefix(text, "+") || strings.HasPrefix(text, "-") {
		sign = 1
	}
	return value.String(text[:sign] + strings.Repeat("0", gap) + text[sign:]), nil
}

func expandTabs(c *Call) (value.Value, error) {
	text, _ := c.string()
	size := min(max(c.Int("tabsize"), 0), value.MaxBytes+1)
	if err := c.Spend(0, size*strings.Count(text, "\t")); err != nil {
		return nil, err
	}
	var out strings.Builder
	column := 0
	for _, r := range text {
		if r != '\t' {
			out.WriteRune(r)
		} else if size > 0 {
			out.WriteString(strings.Repeat(" ", size-column%size))
		}
		column++
		if strings.ContainsRune("\t\r\n", r) {
			column = 0
		}
	}
	return value.String(out.String()), nil
}
