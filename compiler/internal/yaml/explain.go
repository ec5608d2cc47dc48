package yaml

import (
	"reflect"
	"regexp"
	"strings"

	syntax "gopkg.in/yaml.v3"

	"github.com/rolec/rolec/compiler/diag"
)

const quoteTemplate = `put the whole value in quotes: "{{ name }}"`

var (
	errorPrefix    = regexp.MustCompile(`^yaml: (line \d+: )?`)
	unprintable    = regexp.MustCompile(`[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\x{fffe}\x{ffff}]`)
	misplacedBlank = regexp.MustCompile(`^([ -]*(?:[\w.-]+:)?)\x{a0}`)
	// lineValue matches a line up to where its value starts.
	lineValue = regexp.MustCompile(`^\s*(?:- +)*(?:[\w.-]+: +)?`)
)

// explain words a syntax error, and names the usual mistake behind it.
func (b *builder) explain(decoder *syntax.Decoder, err error) *diag.Diagnostic {
	problem := errorPrefix.ReplaceAllString(err.Error(), "")
	pos, context := b.mark(decoder, "parser", "problem_mark"), b.mark(decoder, "parser", "context_mark")
	line := b.line(pos)
	valueAt := len(lineValue.FindString(line))
	lineStart := diag.Pos{Source: b.source, Line: pos.Line, Column: 1}
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t-"))]
	blank, hasBlank := b.noBreakSpace(pos.Line)
	is := func(part string) bool { return strings.Contains(problem, part) }
	switch {
	case is("control characters"):
		if at := unprintable.FindStringIndex(b.source.Text); at != nil {
			pos = b.source.PosAt(at[0])
		}
		return diag.Errorf(pos, "YAML does not allow this control character").WithHint(`remove it, or write it as an escape in double quotes: "\x1b"`)
	case is("unknown anchor"):
		return diag.Errorf(b.mark(decoder, "event", "start_mark"), "this alias names no anchor: %s", problem).QuotingSource().
			WithHint("define the anchor above it; if this is text that starts with *, put it in quotes")
	case is("exceeded max depth"):
		return diag.Errorf(context, "values are nested deeper than the limit of %d", MaxDepth).WithHint("flatten them")
	case strings.Contains(indent, "\t"):
		return diag.Errorf(advance(lineStart, indent[:strings.IndexByte(indent, '\t')]), "YAML does not allow a tab in indentation").WithHint("indent with spaces")
	case hasBlank:
		return diag.Errorf(blank, "this is a no-break space, which YAML does not take for a space").WithHint("type an ordinary space in its place")
	case strings.HasPrefix(line, "```"):
		return diag.Errorf(lineStart, "this is a Markdown fence, not YAML").WithHint("remove the lines of backticks")
	case strings.HasPrefix(line[valueAt:], "{{"), strings.HasPrefix(line[valueAt:], "{%"):
		return diag.Errorf(advance(lineStart, line[:valueAt]), "YAML reads a value that starts with %s as a mapping", line[valueAt:valueAt+2]).WithHint(quoteTemplate)
	case is("mapping values are not allowed") && pos.Column > valueAt:
		return diag.Errorf(pos, `YAML does not allow ": " inside a value without quotes`).WithHint("put the whole value in quotes")
	case is("mapping values are not allowed"):
		return diag.Errorf(pos, "this key continues the value above it").WithHint(`line it up with the keys beside it, and check the line above for a missing ": "`)
	case is("unknown escape"), is("hexdecimal"):
		return diag.Errorf(pos, "YAML does not know this escape").WithHint("double the backslash, or use single quotes")
	case is("unexpected end of stream"), is("unexpected document indicator"):
		return diag.Errorf(context, "this quote is never closed").WithHint("close it")
	case is("could not find expected ':'"):
		return diag.Errorf(context, "this line is neither a key nor a part of the value above it").WithHint(`write "key: value", with a space after the colon, or indent the line`)
	case is("cannot start any token"):
		return diag.Errorf(pos, "a YAML value cannot start with this character").WithHint("put the whole value in quotes")
	case is("expected ',' or"):
		return diag.Errorf(pos, "this is not valid YAML: %s", problem).WithNote(context, "the bracket opens here").
			WithHint("close the bracket, and put quotes around items that hold {{ }} or brackets")
	case pos.Column > valueAt+1 && strings.IndexAny(line[valueAt:], `"'[`) == 0:
		return diag.Errorf(pos, "text follows the end of the value").WithHint("put the whole value in quotes of a kind that it does not hold")
	}
	return diag.Errorf(pos, "this is not valid YAML: %s", problem).WithHint("check that the line is indented as the entries beside it are")
}

// noBreakSpace finds one where YAML needs a space, as text from a web page has
// them. The parser notices it on that line or a little later.
func (b *builder) noBreakSpace(line int) (diag.Pos, bool) {
	for number := line; number > max(0, line-3); number-- {
		start := diag.Pos{Source: b.source, Line: number, Column: 1}
		if before := misplacedBlank.FindStringSubmatch(b.line(start)); before != nil {
			return advance(start, before[1]), true
		}
	}
	return diag.Pos{}, false
}

// mark returns a position from the decoder's private state, because its errors
// give no column, and often the line where the enclosing block starts. Should
// the library change, this gives the file's start, and the tests fail.
func (b *builder) mark(decoder *syntax.Decoder, holder, name string) diag.Pos {
	number := func(leaf string) int {
		field := reflect.ValueOf(decoder)
		for _, step := range []string{"parser", holder, name, leaf} {
			field = reflect.Indirect(field)
			if field.Kind() != reflect.Struct {
				return 0
			}
			field = field.FieldByName(step)
		}
		if field.Kind() != reflect.Int {
			return 0
		}
		return int(field.Int())
	}
	return diag.Pos{Source: b.source, Line: number("line") + 1, Column: number("column") + 1}
}

func (b *builder) line(pos diag.Pos) string {
	pos.Column = 1
	line, _, _ := strings.Cut(b.textFrom(pos), "\n")
	return line
}
