package encode

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rolec/rolec/compiler/internal/value"
)

// Style is a way to write a YAML scalar, named by its indicator.
type Style string

// The styles.
const (
	Plain        Style = ""
	SingleQuoted Style = "'"
	DoubleQuoted Style = `"`
	Literal      Style = "|"
	Folded       Style = ">"
)

type scalar struct {
	text     string
	isString bool
}

func newScalar(v value.Value) (scalar, error) {
	switch v := v.(type) {
	case value.String:
		if !utf8.ValidString(string(v)) {
			return scalar{}, value.Raise("text that is not UTF-8 cannot be written as YAML")
		}
		return scalar{string(v), true}, nil
	case value.None:
		return scalar{text: "null"}, nil
	case value.Bool:
		return scalar{text: strconv.FormatBool(bool(v))}, nil
	case value.Int:
		return scalar{text: strconv.FormatInt(int64(v), 10)}, nil
	case value.Float:
		text := strings.NewReplacer("nan", ".nan", "inf", ".inf").Replace(v.String())
		if !strings.Contains(text, ".") {
			text = strings.Replace(text, "e", ".0e", 1)
		}
		return scalar{text: text}, nil
	case value.Unknown, value.Data, *value.Series, *value.Choice:
		return scalar{}, value.NotKnown(v, "a value that is written as YAML")
	case value.Time:
		return scalar{}, value.Refuse("rolec cannot write a datetime as YAML").WithHint("make it text first, with the filter string")
	case value.Undefined, value.Invalid:
		return scalar{}, value.Fault(v)
	}
	return scalar{}, value.Raise("%s cannot be written as YAML", v.TypeName())
}

// lineBreaks is what YAML 1.1 takes for the end of a line.
const lineBreaks = "\n\r\u0085\u2028\u2029"

var (
	// typed matches the plain scalars that YAML 1.1 does not read as strings.
	typed = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`|~|null|Null|NULL|<<|=`,
		`yes|Yes|YES|no|No|NO|true|True|TRUE|false|False|FALSE|on|On|ON|off|Off|OFF`,
		`[-+]?(?:0b[01_]+|0[0-7_]*|0x[0-9a-fA-F_]+|[1-9][0-9_]*(?::[0-5]?\d)*)`,
		`(?:[-+]?\d[0-9_]*\.|\.\d)[0-9_]*(?:[eE][-+]\d+)?|[-+]?\d[0-9_]*(?::[0-5]?\d)+\.[0-9_]*`,
		`[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)`,
		`\d{4}-\d\d-\d\d`,
		`\d{4}-\d\d?-\d\d?(?:[Tt]|[ \t]+)\d\d?:\d\d:\d\d(?:\.\d*)?(?:[ \t]*(?:Z|[-+]\d\d?(?::\d\d)?))?`,
	}, "|") + `)$`)
	// syntax matches what would not survive as a plain scalar.
	syntax         = regexp.MustCompile(`^(?:---|\.\.\.|[ #,\[\]{}&*!|>'"%@` + "`" + `]|[-?](?: |$))|:(?: |$)| #| $`)
	spaceThenBreak = regexp.MustCompile(` [` + lineBreaks + `]`)
	breakThenSpace = regexp.MustCompile(`[` + lineBreaks + `] `)
)

func isBreak(r rune) bool { return strings.ContainsRune(lineBreaks, r) }

// needsEscape reports whether only double quotes can hold r.
func needsEscape(r rune) bool {
	return r < ' ' && r != '\n' || r > '~' && r < 0xa0 || r == 0xfeff || r > 0xfffd
}

func (s scalar) multiline() bool { return strings.ContainsAny(s.text, lineBreaks) }

// style returns the wanted style, or the next that can hold the text at a place.
func (s scalar) style(wanted Style, at place) Style {
	if strings.ContainsFunc(s.text, needsEscape) || spaceThenBreak.MatchString(s.text) {
		return DoubleQuoted
	}
	if wanted == Plain && !s.canBePlain(at) {
		wanted = SingleQuoted
	}
	switch wanted {
	case SingleQuoted:
		if breakThenSpace.MatchString(s.text) {
			return DoubleQuoted
		}
	case Literal, Folded:
		if at.inFlow || at.shortKey || s.text == "" || strings.HasSuffix(s.text, " ") {
			return DoubleQuoted
		}
	default:
	}
	return wanted
}

func (s scalar) canBePlain(at place) bool {
	return !s.isString || !s.multiline() && !typed.MatchString(s.text) && !syntax.MatchString(s.text) &&
		(!at.inFlow || !strings.ContainsAny(s.text, ",?[]{}:"))
}
