package jinja

import (
	"maps"
	"slices"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/wording"
)

// object is a value of the evaluator that has attributes.
type object interface {
	value.Value
	// attribute returns an Undefined for a name that it does not have.
	attribute(s site, name string) (value.Value, error)
}

var _ = []object{&builtin{}, &cycler{}, &loop{}, &macro{}, module{}, &namespace{}, templateSelf{}}

// callable is a value of the evaluator that can be called. named may be nil.
type callable interface {
	value.Value
	call(s site, args []value.Value, named *value.Dict) (value.Value, error)
}

// builtin is a global function, or a method with its operand.
type builtin struct {
	name     string
	function Function
	operand  value.Value
}

// Global returns a function as a value for Environment.Globals.
func Global(name string, f Function) value.Value { return &builtin{name: name, function: f} }

func (*builtin) TypeName() string { return "function" }

func (b *builtin) call(s site, args []value.Value, named *value.Dict) (value.Value, error) {
	operand := b.operand
	if err := s.run.checkMethod(b.name, operand, args, named); err != nil {
		return nil, err
	} else if !isMutator(b.name) {
		operand = s.run.handOver(operand)
	}
	return s.apply(b.name, b.function, operand, args, named)
}

func (b *builtin) attribute(_ site, name string) (value.Value, error) {
	if b.name == "dict" && name == "fromkeys" {
		return &builtin{name, methods["dict"][name], nil}, nil
	}
	missing := value.Missing("the function %s has no attribute %q", b.name, name)
	return value.Undefined{Err: missing.Err.WithHint("if a variable or a key named %s is meant, set it, or write x['%[1]s']", b.name)}, nil
}

// methods holds Python's methods by the name of the type.
var methods map[string]map[string]Function

func init() {
	methods = map[string]map[string]Function{
		"str": stringMethods(), "list": listMethods(), "tuple": sequenceMethods(), "dict": dictMethods(),
		"datetime": timeMethods(), "timedelta": durationMethods(),
	}
}

// unsupported lists the other attributes that Python's types have. They must
// not pass for undefined, or default would hide them.
var unsupported = map[string][]string{
	"str":   {"encode", "format_map", "maketrans", "translate"},
	"int":   {"as_integer_ratio", "bit_count", "bit_length", "conjugate", "denominator", "from_bytes", "imag", "is_integer", "numerator", "real", "to_bytes"},
	"float": {"as_integer_ratio", "conjugate", "fromhex", "hex", "imag", "is_integer", "real"},
	"datetime": {
		"astimezone", "combine", "ctime", "date", "dst", "fold", "fromisocalendar", "fromisoformat", "fromordinal", "fromtimestamp", "isocalendar", "max", "min", "now",
		"replace", "resolution", "strptime", "time", "timetuple", "timetz", "today", "toordinal", "tzinfo", "tzname", "utcfromtimestamp", "utcnow", "utcoffset", "utctimetuple",
	},
	"timedelta": {"max", "min", "resolution"},
}

var python2Methods = map[string]string{"iteritems": "items()", "iterkeys": "keys()", "itervalues": "values()", "has_key": "KEY in DICT"}

// access is how a member is asked for.
type access uint8

const (
	inBrackets access = iota // an item is tried first
	afterDot                 // a method is
	forCall                  // it is after a dot, and is called
)

func (s site) item(of, key value.Value) (value.Value, error) { return s.member(of, key, inBrackets) }

// member returns of.key or of[key].
func (s site) member(of, key value.Value, how access) (value.Value, error) {
	return across2(of, key, func(of, key value.Value) (value.Value, error) {
		if value.Fault(of) != nil {
			return of, nil
		} else if err := value.Fault(key); err != nil {
			return nil, err
		}
		name, isName := key.(value.String)
		if holder, ok := of.(object); ok && isName {
			return holder.attribute(s, string(name))
		} else if ok && key.TypeName() == "str" {
			return nil, value.NotKnown(key, "the name of an attribute")
		}
		if field := timeField(of, string(name)); field != nil {
			return field, nil
		}
		method := methodOf(of, string(name))
		// A field of Data is more likely a dict's key than another type's method that is never called.
		_, ofDict := methods["dict"][string(name)]
		isMethod := method.Run != nil && (!value.IsData(of) || ofDict || how == forCall)
		if !isMethod || how == inBrackets {
			found, err := s.element(of, key)
			if _, missing := found.(value.Undefined); !missing || !isName {
				return found, err
			} else if !isMethod {
				return noAttribute(of, string(name), found)
			}
		}
		return &builtin{string(name), method, of}, nil
	})
}

func (s site) element(of, key value.Value) (value.Value, error) {
	if dict, ok := of.(*value.Dict); ok {
		if found, ok := dict.Get(key); ok {
			return found, nil
		}
	} else if text, ok := of.(value.String); ok {
		if err := s.run.read(text); err != nil {
			return nil, err
		}
	}
	return value.Item(of, key)
}

func noAttribute(of value.Value, name string, missing value.Value) (value.Value, error) {
	kind := of.TypeName()
	if slices.Contains(unsupported[kind], name) {
		return nil, value.Refuse("the attribute %q of %s is not supported", name, kind).WithHint("use a filter in its place")
	} else if instead, ok := python2Methods[name]; ok && kind == "dict" {
		return value.Undefined{Err: missing.(value.Undefined).Err.WithHint("only Python 2 had this method: write %s", instead)}, nil
	} else if kind == "dict" {
		return missing, nil
	}
	return value.Missing("the %s has no attribute %q", kind, name).Suggesting(func() string {
		return wording.Hint(name, slices.Collect(maps.Keys(methods[kind])), value.HintUndefined)
	}), nil
}
