package yaml

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/rolec/rolec/compiler/internal/value"
)

// The forms of YAML 1.1's types, as Ansible accepts them.
var (
	words = map[string]value.Value{
		"": value.None{}, "~": value.None{}, "null": value.None{}, "Null": value.None{}, "NULL": value.None{},
		"yes": value.Bool(true), "Yes": value.Bool(true), "YES": value.Bool(true),
		"true": value.Bool(true), "True": value.Bool(true), "TRUE": value.Bool(true),
		"on": value.Bool(true), "On": value.Bool(true), "ON": value.Bool(true),
		"no": value.Bool(false), "No": value.Bool(false), "NO": value.Bool(false),
		"false": value.Bool(false), "False": value.Bool(false), "FALSE": value.Bool(false),
		"off": value.Bool(false), "Off": value.Bool(false), "OFF": value.Bool(false),
	}
	integerForm = regexp.MustCompile(`^[-+]?(0b[01_]+|0x[0-9a-fA-F_]+|0[0-7_]*|[1-9][0-9_]*(:[0-5]?[0-9])*)$`)
	floatForm   = regexp.MustCompile(`^(([-+]?[0-9][0-9_]*\.[0-9_]*|\.[0-9][0-9_]*)([eE][-+][0-9]+)?` +
		`|[-+]?[0-9][0-9_]*(:[0-5]?[0-9])+\.[0-9_]*|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$`)
	dateForm = regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)
	timeForm = regexp.MustCompile(`^(\d{4})-(\d\d?)-(\d\d?)(?:[Tt]|[ \t]+)(\d\d?):(\d\d):(\d\d)(?:\.(\d*))?` +
		`(?:[ \t]*(Z|([-+])(\d\d?)(?::(\d\d))?))?$`)
)

// maxDigits spares the arithmetic on a number that cannot fit anyway.
const maxDigits = 4300

// resolve gives the text of a plain scalar its type.
func resolve(text string) (value.Value, error) {
	if word, ok := words[text]; ok {
		return word, nil
	}
	switch {
	case text == "=" || text == "<<":
		return nil, fmt.Errorf("a bare %s has a special meaning in YAML", text)
	case !strings.Contains("+-.0123456789", text[:1]):
	case integerForm.MatchString(text):
		return parseInteger(text)
	case floatForm.MatchString(text):
		return parseFloat(text)
	case dateForm.MatchString(text):
		if _, err := time.Parse(time.DateOnly, text); err != nil || strings.HasPrefix(text, "0000") {
			return nil, fmt.Errorf("YAML reads %s as a date, and there is no such date", text)
		}
	case timeForm.MatchString(text):
		return parseTime(text)
	}
	return value.String(text), nil
}

func cutSign(text string) (digits string, negative bool) {
	digits, negative = strings.CutPrefix(strings.ReplaceAll(text, "_", ""), "-")
	return strings.TrimPrefix(digits, "+"), negative
}

func parseInteger(text string) (value.Value, error) {
	digits, negative := cutSign(text)
	if len(digits) > maxDigits {
		return tooLarge(), nil
	}
	total := new(big.Int)
	for part := range strings.SplitSeq(digits, ":") {
		base := 0 // by prefix
		if part != digits {
			base = 10
		}
		number, ok := new(big.Int).SetString(part, base)
		if !ok {
			return nil, fmt.Errorf("YAML reads %q as an integer, and it is not one", text)
		}
		total.Add(total.Mul(total, big.NewInt(60)), number)
	}
	if negative {
		total.Neg(total)
	}
	if !total.IsInt64() {
		return tooLarge(), nil
	}
	return value.Int(total.Int64()), nil
}

func tooLarge() value.Value {
	return value.Invalid{Err: value.Refuse("this integer does not fit in 64 bits").WithHint("put it in quotes to keep it as text")}
}

func parseFloat(text string) (value.Value, error) {
	digits, negative := cutSign(strings.ToLower(text))
	if digits == ".inf" || digits == ".nan" {
		digits = digits[1:]
	}
	parts := strings.Split(digits, ":")
	total := 0.0
	for place := range parts {
		number, err := strconv.ParseFloat(parts[len(parts)-1-place], 64)
		if errors.Is(err, strconv.ErrSyntax) {
			return nil, fmt.Errorf("YAML reads %q as a number, and it is not one", text)
		}
		total += float64(number * math.Pow(60, float64(place))) // the conversion forbids a fused multiply
	}
	if negative {
		total = -total
	}
	return value.Float(total), nil
}

// parseTime returns a timestamp as the text that Ansible renders for it.
func parseTime(text string) (value.Value, error) {
	field := timeForm.FindStringSubmatch(text)
	rendered := fmt.Sprintf("%s-%02s-%02s %02s:%s:%s", field[1], field[2], field[3], field[4], field[5], field[6])
	hours, _ := strconv.Atoi(field[10]) // digits or nothing
	minutes, _ := strconv.Atoi(field[11])
	offset, sign := hours*60+minutes, field[9]
	if _, err := time.Parse(time.DateTime, rendered); err != nil || field[1] == "0000" || offset >= 24*60 {
		return nil, fmt.Errorf("YAML reads %s as a time, and there is no such time", text)
	}
	if micro := (field[7] + "000000")[:6]; micro != "000000" {
		rendered += "." + micro
	}
	if offset == 0 {
		sign = "+"
	}
	if field[8] != "" {
		rendered += fmt.Sprintf("%s%02d:%02d", sign, offset/60, offset%60)
	}
	return value.String(rendered), nil
}

// resolveTagged gives text the type that its tag names.
func resolveTagged(tag, text string) (value.Value, error) {
	switch tag {
	case "!!str", "!!python/unicode":
		return value.String(text), nil
	case "!!null":
		return value.None{}, nil
	case "!!int":
		return parseInteger(text)
	case "!!float":
		return parseFloat(text)
	case "!!bool":
		if truth, ok := words[strings.ToLower(text)].(value.Bool); ok {
			return truth, nil
		}
		return nil, fmt.Errorf("%q is not a boolean", text)
	case "!vault", "!vault-encrypted":
		return value.Invalid{Err: value.Refuse("a value encrypted with ansible-vault cannot stand here").
			WithHint("put it in a variable, and use that")}, nil
	case "!!binary", "!!timestamp":
		return value.Invalid{Err: value.Refuse("rolec does not support the tag %s", tag).WithHint("write the value as text")}, nil
	}
	return nil, fmt.Errorf("the YAML tag %s is not supported here", tag)
}
