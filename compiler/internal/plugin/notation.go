package plugin

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/filter"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/lists"
)

// Values go to Python and back as JSON, with their keys in order. What JSON lacks
// is a mapping of one key that starts with $. plugin.py has the other half.

// encoder writes values. The first error ends its work.
type encoder struct {
	bytes.Buffer
	// what names the values in an error.
	what string
	// text changes each string.
	text func(string) string
	// lazy says that an undefined value or omit is passed on, as in a plugin's arguments.
	lazy bool
	err  error
}

func (e encoder) encode(v value.Value) (json.RawMessage, error) {
	if err := value.MeasureWhole(v).Err(); err != nil {
		return nil, err
	}
	e.value(v)
	return e.Bytes(), e.err
}

func (e *encoder) value(v value.Value) {
	if e.err != nil {
		return
	}
	switch v := v.(type) {
	case value.None:
		e.WriteString("null")
	case value.Bool:
		e.WriteString(strconv.FormatBool(bool(v)))
	case value.Int:
		e.WriteString(strconv.FormatInt(int64(v), 10))
	case value.Float:
		if math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) {
			e.tagged("$float", value.String(v.String()))
		} else {
			e.WriteString(v.String())
		}
	case value.String:
		e.string(e.text(string(v)))
	case value.Time:
		e.tagged("$datetime", value.NewList(value.Int(v.Clock), offsetOf(v)))
	case value.Duration:
		e.tagged("$timedelta", value.Int(v))
	case *value.List:
		e.list(v)
	case *value.Dict:
		e.dict(v)
	case *value.View:
		var whole *value.Dict
		if whole, e.err = v.Dict(); e.err == nil {
			e.dict(whole)
		}
	default:
		e.other(v)
	}
}

func offsetOf(t value.Time) value.Value {
	if t.Zoned {
		return value.Int(t.Offset)
	}
	return value.None{}
}

func (e *encoder) other(v value.Value) {
	undefined, isUndefined := v.(value.Undefined)
	if number, isLarge := value.Integer(v); isLarge {
		e.WriteString(number.String())
	} else if isUndefined && e.lazy {
		e.tagged("$undefined", value.String(undefined.Err.InAnsiblesWords()))
	} else if v == (value.Omit{}) && e.lazy {
		e.tagged("$omit", value.None{})
	} else if err := value.Fault(v); err != nil {
		// Ansible fails only if the plugin reads this part, so nothing may catch it.
		fatal := value.At(diag.Pos{}, err)
		fatal.Kind = value.Unsupported
		e.err = fatal
	} else if _, late := value.RunTimeSource(v); late {
		e.err = value.NotKnown(v, e.what).WithHint(`"rolec prepare" runs it beforehand: set the value in the inventory, save facts with "rolec facts", or do this on the node`)
	} else {
		e.err = value.Refuse("%s cannot be a value of the type %s", e.what, v.TypeName()).WithHint("give it plain data")
	}
}

func (e *encoder) string(text string) {
	if !utf8.ValidString(text) {
		e.WriteString(`{"$bytes":"` + base64.StdEncoding.EncodeToString([]byte(text)) + `"}`)
		return
	}
	quoted, _ := json.Marshal(text) // Any string can be.
	e.Write(quoted)
}

func (e *encoder) tagged(tag string, v value.Value) {
	e.WriteString(`{"` + tag + `":`)
	e.value(v)
	e.WriteByte('}')
}

func (e *encoder) list(l *value.List) {
	items := value.NewList(l.Items()...)
	switch {
	case l.Fields != nil:
		e.tagged("$namedtuple", value.NewList(value.Strings(l.Fields), items))
		return
	case l.Tuple:
		e.tagged("$tuple", items)
		return
	}
	e.WriteByte('[')
	for i := range items.Len() {
		if i > 0 {
			e.WriteByte(',')
		}
		e.value(items.At(i))
	}
	e.WriteByte(']')
}

func (e *encoder) dict(d *value.Dict) {
	for _, key := range d.Keys() {
		if text, isText := key.(value.String); !isText || strings.HasPrefix(string(text), "$") || !utf8.ValidString(string(text)) {
			pairs := value.NewList()
			for key, item := range d.All() {
				pairs.Append(value.NewList(key, item))
			}
			e.tagged("$dict", pairs)
			return
		}
	}
	separator := ""
	e.WriteByte('{')
	for key, item := range d.All() {
		e.WriteString(separator)
		e.value(key)
		e.WriteByte(':')
		e.value(item)
		separator = ","
	}
	e.WriteByte('}')
}

func unchanged(text string) string { return text }

// decode reads a value, and changes each string in it.
func decode(encoded json.RawMessage, text func(string) string) (value.Value, error) {
	parsed, err := filter.ParseJSON(string(encoded))
	if err != nil {
		return nil, errDamaged
	}
	d := decoder{text: text}
	decoded := d.value(parsed)
	if d.damaged {
		return nil, errDamaged
	}
	return decoded, nil
}

var errDamaged = value.Refuse("the recorded answer to this is damaged").WithHint("remove it, and run: rolec prepare")

type decoder struct {
	text    func(string) string
	damaged bool
}

// as returns a part that must have some type.
func as[T value.Value](d *decoder, v value.Value, otherwise T) T {
	if typed, ok := v.(T); ok {
		return typed
	}
	d.damaged = true
	return otherwise
}

func (d *decoder) items(v value.Value) []value.Value { return as(d, v, value.NewList()).Items() }

func (d *decoder) pair(v value.Value) (first, second value.Value) {
	if items := d.items(v); len(items) == 2 {
		return items[0], items[1]
	}
	d.damaged = true
	return value.None{}, value.None{}
}

func (d *decoder) value(v value.Value) value.Value {
	switch v := v.(type) {
	case value.String:
		return value.String(d.text(string(v)))
	case *value.List:
		return value.ListOf(v.Items(), d.value)
	case *value.Dict:
		dict := value.NewDict()
		for key, item := range v.All() {
			if tag := string(as(d, key, value.String(""))); strings.HasPrefix(tag, "$") {
				return d.tagged(tag, d.value(item))
			}
			dict.Set(d.value(key), d.value(item))
		}
		return dict
	}
	return v
}

func (d *decoder) tagged(tag string, v value.Value) value.Value {
	text := func(v value.Value) string { return string(as(d, v, value.String(""))) }
	switch tag {
	case "$omit":
		return value.Omit{}
	case "$undefined":
		return value.Missing("%s", text(v))
	case "$float":
		number, err := strconv.ParseFloat(text(v), 64)
		d.damaged = d.damaged || err != nil
		return value.Float(number)
	case "$bytes":
		raw, err := base64.StdEncoding.DecodeString(text(v))
		d.damaged = d.damaged || err != nil
		return value.String(raw)
	case "$timedelta":
		return value.Duration(as(d, v, value.Int(0)))
	case "$datetime":
		clock, zone := d.pair(v)
		offset, isZoned := zone.(value.Int)
		return value.Time{Clock: int64(as(d, clock, value.Int(0))), Zoned: isZoned, Offset: int(offset)}
	case "$tuple":
		return value.NewTuple(d.items(v)...)
	case "$namedtuple":
		fields, items := d.pair(v)
		tuple := value.NewTuple(d.items(items)...)
		tuple.Fields = lists.Map(d.items(fields), text)
		d.damaged = d.damaged || len(tuple.Fields) != tuple.Len()
		return tuple
	case "$dict":
		dict := value.NewDict()
		for _, pair := range d.items(v) {
			if key, item := d.pair(pair); value.IsKey(key) {
				dict.Set(key, item)
			} else {
				d.damaged = true
			}
		}
		return dict
	}
	d.damaged = true
	return value.None{}
}
