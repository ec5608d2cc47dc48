package inventory

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

// iniValue types a value as Ansible does in INI: what is a Python literal has
// that value, and anything else is text. So True is a boolean, and true is not.
func iniValue(text string, pos diag.Pos) *yaml.Node {
	r := &literalReader{rest: text}
	v := r.tuple("")
	switch {
	case r.failed, plainImaginary().MatchString(text):
		return yaml.FromText(text, pos)
	case r.unsupported != "":
		refusal := value.Refuse("Ansible reads this value as Python, and rolec does not support %s there", r.unsupported).
			WithHint("set the variable in group_vars or host_vars")
		return yaml.FromValue(value.Invalid{Err: value.At(pos, refusal)}, pos)
	}
	node := yaml.FromValue(v, pos)
	if unquoted, isText := node.Text(); isText {
		return yaml.FromText(unquoted, iniLine{text, pos}.at(max(0, strings.Index(text, unquoted))))
	}
	if node.Kind == yaml.Scalar {
		node.Raw = text
	}
	return node
}

const (
	digits      = `[0-9](?:_?[0-9])*`
	decimalForm = `(?:` + digits + `(?:\.(?:` + digits + `)?)?|\.` + digits + `)(?:[eE][-+]?` + digits + `)?`
)

var (
	numberStart  = regexp.MustCompile(`^(?:[-+][ \t]*)?(?:0[xX](?:_?[[:xdigit:]])+|0[oO](?:_?[0-7])+|0[bB](?:_?[01])+|(` + decimalForm + `))`)
	complexStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[-+]?(?:` + decimalForm + ` *[-+] *)?` + decimalForm + `[jJ]`)
	})
	// Ansible turns a complex number back into text, and these come back unchanged.
	plainImaginary = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[1-9][0-9]{0,14}j$`) })
	stringStart    = regexp.MustCompile(`^(?i:(u|r|b|br|rb)?)("""|'''|"|')`)
)

// literalReader reads a Python literal. Once it has failed, its results mean nothing.
type literalReader struct {
	rest        string
	depth       int
	failed      bool
	unsupported string
}

func (r *literalReader) fail() value.Value {
	r.failed = true
	return value.None{}
}

// take consumes a token if it comes next. The empty token is the end of the text.
func (r *literalReader) take(token string) (found bool) {
	r.rest = strings.TrimLeft(r.rest, " \t")
	if token == "" {
		return r.rest == "" || r.rest[0] == '#'
	}
	r.rest, found = strings.CutPrefix(r.rest, token)
	return found
}

// items reads items up to closer, and reports whether it saw a comma.
func (r *literalReader) items(closer string, item func()) (comma bool) {
	r.depth++
	r.failed = r.failed || r.depth > yaml.MaxDepth
	for !r.failed && !r.take(closer) {
		item()
		if !r.take(",") {
			r.failed = r.failed || !r.take(closer)
			break
		}
		comma = true
	}
	r.depth--
	return comma
}

// tuple reads one value, or several with commas, which become a list.
func (r *literalReader) tuple(closer string) value.Value {
	list := value.NewList()
	comma := r.items(closer, func() { list.Append(r.value()) })
	switch {
	case list.Len() == 1 && !comma:
		return list.At(0)
	case list.Len() == 0 && closer == "":
		return r.fail()
	}
	return list
}

func (r *literalReader) value() value.Value {
	switch {
	case r.take("("):
		return r.tuple(")")
	case r.take("["):
		list := value.NewList()
		r.items("]", func() { list.Append(r.value()) })
		return list
	case r.take("{"):
		return r.dict()
	case r.take("True"):
		return value.Bool(true)
	case r.take("False"):
		return value.Bool(false)
	case r.take("None"):
		return value.None{}
	case stringStart.MatchString(r.rest):
		return r.adjacentStrings()
	}
	return r.number()
}

func (r *literalReader) dict() value.Value {
	dict := value.NewDict()
	r.items("}", func() {
		key := r.value()
		if !r.take(":") {
			r.unsupported = "a set"
		} else if item := r.value(); value.IsKey(key) {
			dict.Set(key, item)
		} else {
			r.unsupported = "a key of this type"
		}
	})
	return dict
}

func (r *literalReader) number() value.Value {
	if spelling := complexStart().FindString(r.rest); spelling != "" {
		r.rest, r.unsupported = r.rest[len(spelling):], "a complex number"
		return value.None{}
	}
	match := numberStart.FindStringSubmatch(r.rest)
	if match == nil {
		return r.fail()
	}
	r.rest = r.rest[len(match[0]):]
	text, decimal := strings.Join(strings.Fields(match[0]), ""), match[1]
	if strings.ContainsAny(decimal, ".eE") {
		number, _ := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64) // too large is infinite, as in Python
		return value.Float(number)
	}
	if strings.HasPrefix(decimal, "0") && strings.Trim(decimal, "0_") != "" {
		return r.fail() // 0644 is no number in Python
	}
	number, err := strconv.ParseInt(text, 0, 64)
	if errors.Is(err, strconv.ErrRange) {
		r.unsupported = "an integer of over 64 bits"
	}
	return value.Int(number)
}

func (r *literalReader) adjacentStrings() value.Value {
	var joined strings.Builder
	for {
		start := stringStart.FindStringSubmatch(r.rest)
		if start == nil {
			return value.String(joined.String())
		}
		prefix, quote, body := strings.ToLower(start[1]), start[2], r.rest[len(start[0]):]
		end := 0
		for ; end < len(body) && !strings.HasPrefix(body[end:], quote); end++ {
			if body[end] == '\\' {
				end++
			}
		}
		if end >= len(body) {
			return r.fail()
		}
		body, r.rest = body[:end], strings.TrimLeft(body[end+len(quote):], " \t")
		if strings.Contains(prefix, "b") && (strings.Contains(body, `\`) || utf8.RuneCountInString(body) < len(body)) {
			r.unsupported = "bytes that are not plain ASCII"
		}
		if !strings.Contains(prefix, "r") {
			body = value.Unescape(body, r.oddEscape)
		}
		joined.WriteString(body)
	}
}

func (r *literalReader) oddEscape(escape string) string {
	switch escape[1] {
	case 'N':
		r.unsupported = `the escape \N`
	case 'x', 'u', 'U':
		r.failed = true
	}
	return escape
}
