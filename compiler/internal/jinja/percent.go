package jinja

import (
	"math"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

var directivePattern = regexp.MustCompile(`^(\([^)]*\))?([-+ #0]*)(\*|\d*)(\.(?:\*|\d*))?[hlL]?([diuoxXeEfFgGcrsa])`)

// percent is one use of the operator % on a string.
type percent struct {
	site
	operand value.Value
	unused  []value.Value
}

func (s site) percentFormat(pattern, operand value.Value) (value.Value, error) {
	rest, err := value.KnownText(pattern, "the pattern before %")
	if err != nil {
		return nil, err
	}
	p := percent{s, operand, []value.Value{operand}}
	if tuple, ok := operand.(*value.List); ok && tuple.Tuple {
		p.unused = tuple.Items()
	}
	var parts []ir.Expr
	for found := true; found; {
		if len(parts) > value.MaxItems {
			return nil, value.ErrTooLarge
		}
		var before string
		before, rest, found = strings.Cut(rest, "%")
		part := ir.Expr(ir.Text(""))
		if strings.HasPrefix(rest, "%") {
			part, rest = ir.Text("%"), rest[1:]
		} else if found {
			part, rest, err = p.directive(rest)
			if err != nil {
				return nil, err
			}
		}
		parts = append(parts, ir.Text(before), part)
	}
	if kind := operand.TypeName(); len(p.unused) > 0 && kind != "dict" && kind != "list" {
		return nil, value.Raise("the pattern before %% has too few places for its arguments")
	}
	return s.joinParts(parts, operand)
}

// joinParts returns formatted text, whose run-time parts come from inputs.
func (s site) joinParts(parts []ir.Expr, inputs ...value.Value) (value.Value, error) {
	bytes := 0
	for _, part := range parts {
		text, _ := ir.Known(part)
		bytes += len(text)
	}
	if err := s.run.spend(len(parts), bytes); err != nil {
		return nil, err
	}
	joined := ir.Concat(parts...)
	if text, known := ir.Known(joined); known {
		return value.String(text), nil
	}
	return value.Unknown{Expr: joined, From: value.SourceOf(inputs...)}, nil
}

func (p *percent) next() (value.Value, error) {
	if len(p.unused) == 0 {
		return nil, value.Raise("the pattern before %% has more places than arguments").WithHint("give several arguments in parentheses")
	}
	arg := p.unused[0]
	p.unused = p.unused[1:]
	return arg, value.Fault(arg)
}

func (p *percent) directive(text string) (part ir.Expr, rest string, err error) {
	match := directivePattern.FindStringSubmatch(text)
	if match == nil {
		return nil, "", value.Raise("a %% in the pattern starts no format that Python knows").WithHint("write %%%% for a percent sign")
	}
	if key := match[1]; key != "" {
		if value.IsOfType(p.operand, "dict") == ir.Truth(false) {
			return nil, "", value.Raise("%%%s needs a dict, not %s", key, p.operand.TypeName())
		}
		arg, err := value.Item(p.operand, value.String(key[1:len(key)-1]))
		if err != nil {
			return nil, "", err
		}
		p.unused = []value.Value{arg}
	}
	l, err := p.layout(match[2], match[3], match[4], match[5][0])
	if err != nil {
		return nil, "", err
	}
	arg, err := p.next()
	if err == nil {
		part, err = p.formatted(arg, l, percentText)
	}
	return part, text[len(match[0]):], err
}

func (p *percent) layout(flags, width, precision string, verb byte) (l layout, err error) {
	l = layout{alternate: strings.Contains(flags, "#"), precision: -1, verb: verb, align: ">"}
	if verb == 'i' || verb == 'u' {
		l.verb = 'd'
	}
	l.width, err = p.size(width)
	if err == nil && precision != "" {
		l.precision, err = p.size(precision[1:])
		l.precision = max(l.precision, 0)
	}
	if strings.Contains(flags, "-") || l.width < 0 {
		l.align, l.width = "<", max(l.width, -l.width)
	} else if strings.Contains(flags, "0") && !strings.ContainsRune("crsa", rune(verb)) {
		l.align, l.fill = "=", "0"
	}
	for _, sign := range [...]string{" ", "+"} {
		if strings.Contains(flags, sign) {
			l.sign = sign
		}
	}
	return l, err
}

func (p *percent) size(text string) (int, error) {
	if text != "*" {
		return size(text), nil
	}
	arg, err := p.next()
	if err != nil {
		return 0, err
	} else if n, ok := arg.(value.Int); ok {
		return int(max(min(n, value.MaxBytes+1), -value.MaxBytes-1)), nil
	}
	return 0, value.Refuse("* in a format needs a known integer")
}

// formatted writes a value with a layout.
func (s site) formatted(arg value.Value, l layout, known func(value.Value, layout) (string, error)) (ir.Expr, error) {
	if err := s.run.walk(arg); err != nil {
		return nil, err
	}
	return value.Convert(arg, ir.String, func(arg value.Value) (ir.Expr, error) {
		if _, runTime := value.RunTimeSource(arg); runTime {
			return formattedOnNode(arg, l)
		} else if err := s.run.spend(0, l.width+max(l.precision, 0)); err != nil {
			return nil, err
		}
		text, err := known(arg, l)
		if err == nil {
			err = s.run.spend(0, len(text))
		}
		return ir.Text(text), err
	})
}

func percentText(arg value.Value, l layout) (text string, err error) {
	f, isFloat := arg.(value.Float)
	n, isInteger := value.KnownInt(arg)
	letter, _ := arg.(value.String)
	switch {
	case l.verb == 's':
		text, err = value.KnownText(arg, "a value that is formatted")
	case l.verb == 'r' || l.verb == 'a':
		text, err = quoted(arg, l.verb)
	case l.verb == 'c' && isInteger:
		text, err = character(n)
	case l.verb == 'c' && utf8.RuneCountInString(string(letter)) == 1:
		text = string(letter)
	case integerBases[l.verb] != 0 && isInteger:
		return l.integer(n), nil
	case l.verb == 'd' && isFloat && math.Abs(float64(f)) < math.MaxInt64:
		return l.integer(int64(f)), nil
	case l.verb == 'd' && isFloat:
		return "", value.ErrOverflow
	case integerBases[l.verb] == 0 && l.verb != 'c' && (isFloat || isInteger):
		known, _ := value.KnownFloat(arg)
		return l.float(known), nil
	default:
		return "", value.Raise("%%%c cannot format %s", l.verb, value.AType(arg)).WithHint("convert it first, with | int or | float")
	}
	return l.text(text, ">"), err
}
