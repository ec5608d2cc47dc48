package argspec

import (
	"encoding/json"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/internal/shlex"
	"github.com/rolec/rolec/compiler/internal/value"
)

// optionType is one of the types that an option can have.
type optionType struct {
	words string
	// convert returns a known value as Ansible would convert it, and whether it can.
	convert func(value.Value) (value.Value, bool)
}

var types = map[string]optionType{
	"raw":     {"anything", func(v value.Value) (value.Value, bool) { return v, true }},
	"str":     {"text", toText},
	"path":    {"a path", toText},
	"bool":    {"true or false", toBool},
	"int":     {"a whole number", toInt},
	"float":   {"a number", toFloat},
	"list":    {"a list", toList},
	"dict":    {"a mapping", toDict},
	"json":    {"JSON text, a list or a mapping", toJSON},
	"jsonarg": {"JSON text, a list or a mapping", toJSON},
	"bytes":   {"a size such as 10MB", sizeIn(`B|(?i:[a-z]*bytes?)`)},
	"bits":    {"a size such as 10Mb", sizeIn(`b|(?i:[a-z]*bits?)`)},
}

// textOf is empty for a value with parts that only the node knows.
func textOf(v value.Value) string {
	text, _ := value.KnownText(v, "")
	return text
}

func toText(v value.Value) (value.Value, bool) {
	if !value.IsKey(v) {
		return value.String(v.TypeName()), true // Its parts need not be rendered to see that it fits.
	}
	return value.String(textOf(v)), true
}

func toBool(v value.Value) (value.Value, bool) {
	on, err := value.Boolean(v)
	return value.Bool(on), err == nil
}

func toFloat(v value.Value) (value.Value, bool) {
	if v.TypeName() == "bool" {
		return v, true
	}
	text := strings.TrimSpace(textOf(v))
	number, err := strconv.ParseFloat(text, 64)
	return value.Float(number), err == nil && !strings.ContainsAny(text, "xX")
}

func toInt(v value.Value) (value.Value, bool) {
	v, fits := toFloat(v)
	number, _ := v.(value.Float)
	return v, fits && math.Mod(float64(number), 1) == 0
}

func toList(v value.Value) (value.Value, bool) {
	if list, ok := v.(*value.List); ok {
		return list, true
	}
	return value.Strings(strings.Split(textOf(v), ",")), value.IsKey(v) && v != value.None{}
}

func toDict(v value.Value) (value.Value, bool) {
	text, isText := v.(value.String)
	if !isText {
		return v, v.TypeName() == "dict"
	}
	if strings.HasPrefix(string(text), "{") { // Python's quotes will do too.
		return v, json.Valid([]byte(text)) || json.Valid([]byte(strings.ReplaceAll(string(text), "'", `"`)))
	}
	words, err := shlex.Split(strings.ReplaceAll(string(text), ",", " "))
	dict := value.NewDict()
	for _, word := range words {
		key, item, ok := strings.Cut(word, "=")
		if !ok {
			return v, false
		}
		dict.With(key, value.String(item))
	}
	return dict, err == nil && dict.Len() > 0
}

func toJSON(v value.Value) (value.Value, bool) {
	text, _ := toText(v)
	return text, v.TypeName() == "str" || !value.IsKey(v)
}

func sizeIn(unit string) func(value.Value) (value.Value, bool) {
	size := regexp.MustCompile(`^\s*\d*\.?\d+\s*(?:[BKMGTPEZYbkmgtpezy](?:` + unit + `)?)?\s*$`)
	return func(v value.Value) (value.Value, bool) { return v, size.MatchString(textOf(v)) }
}
