package jinja

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

var (
	fieldPattern = regexp.MustCompile(`^\{([^.\[!:{}]*)((?:\.[^.\[!:{}]+|\[[^\]]+\])*)(?:!([rsa]))?(?::((?:[^{}]|\{[^{}]*\})*))?\}`)
	stepPattern  = regexp.MustCompile(`\.[^.\[]+|\[[^\]]+\]`)
	specPattern  = regexp.MustCompile(`(?s)^(?:(.)?([<>=^]))?([-+ ])?(#)?(0)?(\d*)([,_])?(?:\.(\d+))?([bcdeEfFgGosxX%])?$`)
)

// braces is one call of str.format.
type braces struct {
	*Call
	// automatic counts the fields with no name or number, which numbered ones exclude.
	automatic int
	numbered  bool
}

func braceFormat(c *Call) (value.Value, error) {
	pattern, _ := c.string()
	return (&braces{Call: c}).expand(pattern)
}

func (b *braces) expand(pattern string) (value.Value, error) {
	var parts []ir.Expr
	for {
		at := strings.IndexAny(pattern, "{}")
		if len(parts) > value.MaxItems {
			return nil, value.ErrTooLarge
		} else if at < 0 {
			return b.site.joinParts(append(parts, ir.Text(pattern)), value.NewList(b.Args...), b.Named)
		} else if strings.HasPrefix(pattern[at+1:], pattern[at:at+1]) {
			parts, pattern = append(parts, ir.Text(pattern[:at+1])), pattern[at+2:]
			continue
		}
		match := fieldPattern.FindStringSubmatch(pattern[at:])
		if match == nil {
			return nil, value.Raise("a brace in the pattern of format belongs to no field").WithHint("double it to mean a brace")
		}
		part, err := b.field(match[1], match[2], match[3], match[4])
		if err != nil {
			return nil, err
		}
		parts, pattern = append(parts, ir.Text(pattern[:at]), part), pattern[at+len(match[0]):]
	}
}

func (b *braces) field(name, path, conversion, spec string) (ir.Expr, error) {
	arg, err := b.argument(name)
	for _, step := range stepPattern.FindAllString(path, -1) {
		if err == nil {
			arg, err = b.follow(arg, step)
		}
	}
	if err == nil && conversion != "" {
		arg, err = b.convert(arg, conversion[0])
	}
	if err != nil {
		return nil, err
	}
	l, err := b.layout(spec, arg)
	if err != nil {
		return nil, err
	}
	return b.site.formatted(arg, l, braceText)
}

func (b *braces) argument(name string) (value.Value, error) {
	index, err := strconv.ParseUint(name, 10, 31)
	switch {
	case name == "":
		index = uint64(b.automatic)
		b.automatic++
	case err == nil:
		b.numbered = true
	default:
		if arg, ok := b.Named.Get(value.String(name)); ok {
			return arg, nil
		}
		return nil, value.Raise("format has no argument %q", name)
	}
	if b.numbered && b.automatic > 0 {
		return nil, value.Raise("the fields of format must be all numbered, or none")
	} else if int(index) >= len(b.Args) {
		return nil, value.Raise("the pattern of format has more fields than arguments")
	}
	return b.Args[index], nil
}

func (b *braces) follow(arg value.Value, step string) (value.Value, error) {
	if step[0] == '.' {
		return nil, value.Refuse("a field of format cannot read an attribute").WithHint("write [%s]", step[1:])
	}
	return b.site.item(arg, keyOrIndex(step[1:len(step)-1]))
}

func (b *braces) convert(arg value.Value, conversion byte) (value.Value, error) {
	if conversion == 's' {
		return b.site.concatenate(arg, value.String(""))
	}
	if err := b.site.run.walk(arg); err != nil {
		return nil, err
	}
	text, err := quoted(arg, conversion)
	return value.String(text), err
}

func (b *braces) layout(spec string, arg value.Value) (layout, error) {
	expanded, err := value.Value(value.String(spec)), error(nil)
	if strings.Contains(spec, "{") {
		expanded, err = b.expand(spec)
	}
	if err == nil {
		spec, err = value.KnownText(expanded, "a format")
	}
	match := specPattern.FindStringSubmatch(spec)
	if err != nil {
		return layout{}, err
	} else if match == nil {
		return layout{}, value.Refuse("the format %q is not valid, or not supported", spec)
	}
	l := layout{fill: match[1], align: match[2], sign: strings.Trim(match[3], "-"), alternate: match[4] != "", width: size(match[6]), grouping: match[7], precision: -1}
	if match[5] != "" && l.fill == "" {
		l.fill = "0"
		if l.align == "" && arg.TypeName() != "str" {
			l.align = "="
		}
	}
	if match[8] != "" {
		l.precision = size(match[8])
	}
	if match[9] != "" {
		l.verb = match[9][0]
	}
	return l, nil
}

func braceText(arg value.Value, l layout) (string, error) {
	if l == (layout{precision: -1}) {
		return value.KnownText(arg, "a value that is formatted")
	}
	n, isInteger := value.KnownInt(arg)
	if isInteger && l.verb == 0 {
		l.verb = 'd'
	}
	text, isText := arg.(value.String)
	switch {
	case isText && (l.verb == 0 || l.verb == 's') && l.sign+l.grouping == "" && l.align != "=" && !l.alternate:
		return l.text(string(text), "<"), nil
	case isInteger && l.verb == 'c':
		letter, err := character(n)
		return l.pad("", letter, ">"), err
	case isInteger && integerBases[l.verb] != 0 && l.precision < 0:
		return l.integer(n), nil
	case value.IsNumber(arg) && strings.ContainsRune("eEfFgG%\x00", rune(l.verb)):
		known, _ := value.KnownFloat(arg)
		return l.float(known), nil
	}
	return "", value.Raise("this format does not suit %s", value.AType(arg))
}
