package filter

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

var layoutFilters = table{
	"indent": {
		Params:  params{optional("width", value.Int(4)), optional("first", no), optional("blank", no)},
		Accepts: jinja.RunTime, Layout: true, Run: indent,
	},
	"comment": {Params: params{optional("style", value.String("plain"))}, Variadic: true, Layout: true, Run: onString(commentKnown), OnNode: onNodeString(comment)},
	"truncate": {
		Params: params{optional("length", value.Int(255)), optional("killwords", no), optional("end", value.String("...")), optional("leeway", none)},
		Run:    onString(shorten),
	},
	"wordwrap": {
		Params: params{optional("width", value.Int(79)), optional("break_long_words", yes), optional("wrapstring", none), optional("break_on_hyphens", yes)},
		Run:    onString(wordwrap),
	},
	"wordcount": {Run: onText(func(_ *jinja.Call, text string) (value.Value, error) {
		return value.Int(len(word().FindAllStringIndex(text, -1))), nil
	})},
	"pprint": {Run: prettyPrint},
}

var word = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\pN_]+`) })

// repeated is Python's text * count.
func repeated(c *jinja.Call, text string, count int) (string, error) {
	count = min(max(count, 0), 1<<30)
	if err := c.Spend(0, count*len(text)); err != nil {
		return "", err
	}
	return strings.Repeat(text, count), nil
}

// spacing reads an argument that is either text or a number of spaces.
func spacing(c *jinja.Call, name string) (string, error) {
	if text, ok := c.Arg(name).(value.String); ok {
		return string(text), nil
	}
	return repeated(c, " ", c.Int(name))
}

func indent(c *jinja.Call) (value.Value, error) {
	text, ok := value.StringExpr(c.Operand)
	if !ok {
		return nil, wrongOperand(c, "a string")
	}
	margin, err := spacing(c, "width")
	if err != nil {
		return nil, err
	}
	lines, err := c.Method("splitlines", c.Result(ir.Concat(text, ir.Text("\n"))), nil, nil)
	if err != nil {
		return nil, err
	}
	indented := func(index, line ir.Expr) ir.Expr {
		wanted := ir.Expr(ir.Truth(true))
		if !c.Bool("blank") {
			wanted, _ = value.Truth(value.FromExpr(line, value.Source{}))
		}
		wanted = ir.Select(value.IntEqual(index, ir.Number(0)), ir.Truth(c.Bool("first")), wanted)
		return ir.Concat(ir.Select(wanted, ir.Text(margin), ir.Text("")), line)
	}
	all, err := value.Texts(lines)
	if err != nil {
		return nil, err
	}
	known, counted := all.(ir.Items)
	if !counted {
		i := value.NewIndex()
		each := &ir.Collect{Count: ir.OpCount.Of(all), Index: i, Where: ir.Truth(true), Yield: indented(i, ir.OpItem.Of(all, i))}
		return joinTexts(c, each, ir.Text("\n"))
	} else if err := c.Spend(0, len(known)*len(margin)); err != nil {
		return nil, err
	}
	for i, line := range known {
		known[i] = indented(ir.Number(i), line)
	}
	return joinTexts(c, known, ir.Text("\n"))
}

type commentStyle struct{ beginning, decoration, end string }

var commentStyles = map[string]commentStyle{
	"plain":  {decoration: "# "},
	"erlang": {decoration: "% "},
	"c":      {decoration: "// "},
	"cblock": {"/*", " * ", " */"},
	"xml":    {"<!--", " - ", "-->"},
}

// commentOptions reads the named arguments of comment, which ignores those that it does not know.
type commentOptions struct {
	call *jinja.Call
	err  error
}

func (o *commentOptions) text(name, fallback string) string {
	arg, given := o.call.Named.Get(value.String(name))
	text, ok := arg.(value.String)
	if !given {
		return fallback
	} else if !ok {
		o.err = value.Raise("the argument %q of comment must be a string, not %s", name, arg.TypeName())
	}
	return string(text)
}

// times repeats a line as often as an argument says.
func (o *commentOptions) times(name, line string) string {
	arg, given := o.call.Named.Get(value.String(name))
	if !given {
		return line
	}
	count, ok := asFloat(arg)
	if !ok || !isFinite(count) {
		o.err = value.Raise("the argument %q of comment must be a number", name)
		return ""
	}
	lines, err := repeated(o.call, line, int(min(count, 1<<30)))
	if err != nil {
		o.err = err
	}
	return lines
}

func commentKnown(c *jinja.Call, text string) (value.Value, error) { return comment(c, ir.Text(text)) }

func comment(c *jinja.Call, text ir.Expr) (value.Value, error) {
	if _, runTime := value.RunTimeSource(c.Named); runTime {
		return nil, value.NotKnown(c.Named, "an argument of "+c.Name)
	}
	style, ok := commentStyles[c.String("style")]
	if !ok || len(c.Args) > 0 {
		return nil, value.Raise("%q is not a style of comment", c.String("style")).WithHint("use plain, c, cblock, erlang or xml, or give decoration=")
	}
	o := &commentOptions{call: c}
	newline, decoration := o.text("newline", "\n"), o.text("decoration", style.decoration)
	bare := strings.TrimRightFunc(decoration, value.IsSpace)
	known, _ := ir.Known(text)
	if err := c.Spend(0, (strings.Count(known, newline)+1)*len(decoration)); err != nil {
		return nil, err
	}
	var out strings.Builder
	if beginning := o.text("beginning", style.beginning); beginning != "" {
		out.WriteString(beginning + newline)
	}
	if prefix := o.text("prefix", bare); prefix == newline {
		out.WriteString(o.times("prefix_count", newline))
	} else if prefix != "" {
		out.WriteString(o.times("prefix_count", prefix+newline))
	}
	body := ir.Concat(ir.Text(decoration), replaceAll(text, newline, newline+decoration))
	after := o.times("postfix_count", newline+o.text("postfix", bare))
	if end := o.text("end", style.end); end != "" {
		after += newline + end
	}
	return c.Result(ir.Concat(ir.Text(out.String()), replaceAll(body, decoration+newline, bare+newline), ir.Text(after))), o.err
}

func replaceAll(text ir.Expr, old, replacement string) ir.Expr {
	if known, ok := ir.Known(text); ok {
		return ir.Text(strings.ReplaceAll(known, old, replacement))
	}
	return ir.OpReplace.Of(text, ir.Text(old), ir.Text(replacement))
}

func shorten(c *jinja.Call, text string) (value.Value, error) {
	length, end, leeway := c.Int("length"), c.String("end"), c.IntOr("leeway", 5)
	characters, room := []rune(text), length-utf8.RuneCountInString(end)
	if length < 0 || room < 0 || leeway < 0 {
		return nil, value.Raise("the length must leave room for %q, and the leeway cannot be negative", end)
	} else if len(characters)-leeway <= length {
		return c.Operand, nil
	}
	kept := string(characters[:room])
	if space := strings.LastIndexByte(kept, ' '); space >= 0 && !c.Bool("killwords") {
		kept = kept[:space]
	}
	return value.String(kept + end), nil
}

// pageWidth is where Python's pprint starts to cut a string up.
const pageWidth = 80

// prettyPrint is repr, because pprint does not look into Ansible's lists and dicts.
func prettyPrint(c *jinja.Call) (value.Value, error) {
	text, err := value.Repr(c.Operand)
	if kind := c.Operand.TypeName(); kind != "list" && kind != "dict" && utf8.RuneCountInString(text) > pageWidth {
		return nil, value.Refuse("pprint of a %s longer than a line is not supported", kind).WithHint("use to_nice_json")
	}
	return value.String(text), err
}
