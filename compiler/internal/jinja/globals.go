package jinja

import (
	"math/big"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// globals are Jinja's own functions.
var globals map[string]value.Value

func init() {
	globals = map[string]value.Value{}
	for name, f := range map[string]Function{
		"range":     {Variadic: true, Accepts: RunTimeArgs, Run: newRange},
		"dict":      {Variadic: true, Accepts: ChoiceArgs, Run: dictOnNode},
		"namespace": {Variadic: true, Accepts: ChoiceArgs, Run: newNamespace},
		"cycler":    {Variadic: true, Accepts: ChoiceArgs, Run: newCycler},
		"joiner":    {Params: []Param{Optional("sep", value.String(", "))}, Accepts: RunTimeArgs, Run: newJoiner},
		"lipsum": {Variadic: true, Run: func(*Call) (value.Value, error) {
			return nil, value.Refuse("lipsum makes random text, and compiling must give the same bytes each time").WithHint("write the text out")
		}},
	} {
		globals[name] = Global(name, f)
	}
}

func newRange(c *Call) (value.Value, error) {
	if len(c.Args) == 0 || len(c.Args) > 3 || c.Named.Len() > 0 {
		return nil, value.Raise("range takes one to three integers")
	}
	bounds := []ir.Expr{number(0), nil, number(1)}
	given := bounds[max(0, 2-len(c.Args)):]
	for i, arg := range c.Args {
		var ok bool
		given[i], ok = value.IntExpr(arg)
		if !ok {
			return nil, value.Raise("range takes integers, not %s", arg.TypeName()).WithHint("convert it with | int")
		}
	}
	step, ok := bounds[2].(ir.Number)
	if !ok {
		return nil, value.NotKnown(c.Args[2], "the step of a range")
	} else if step == 0 {
		return nil, value.Raise("the step of a range cannot be zero")
	}
	start, startIsKnown := bounds[0].(ir.Number)
	stop, stopIsKnown := bounds[1].(ir.Number)
	if startIsKnown && stopIsKnown {
		return knownRange(int64(start), int64(stop), int64(step))
	}
	return runTimeRange(bounds[0], bounds[1], step, value.SourceOf(c.Args...)), nil
}

func knownRange(start, stop, step int64) (value.Value, error) {
	if start == stop || (start < stop) != (step > 0) {
		return value.NewList(), nil
	}
	last := new(big.Int).Sub(big.NewInt(stop), big.NewInt(start))
	last.Abs(last).Sub(last, big.NewInt(1)).Quo(last, big.NewInt(step)).Abs(last)
	if last.Cmp(big.NewInt(maxRange)) >= 0 {
		return nil, value.Refuse("a range can have at most %d items", maxRange)
	}
	items := make([]value.Value, last.Int64()+1)
	for i := range items {
		items[i] = value.Int(start + int64(i)*step)
	}
	return value.NewList(items...), nil
}

func runTimeRange(start, stop ir.Expr, step ir.Number, from value.Source) value.Value {
	low, high, stride := start, stop, step
	if step < 0 {
		low, high, stride = stop, start, -step
	}
	return &value.Series{Length: value.StepsBetween(low, high, stride), From: from, At: func(index ir.Expr) value.Value {
		if step != 1 {
			index = ir.OpMultiply.Of(index, step)
		}
		return value.FromExpr(value.Offset(start, index), from)
	}}
}

// dictOf reads the arguments of dict: a dict or a list of pairs, and then named ones.
func dictOf(c *Call) (*value.Dict, error) {
	if len(c.Args) > 1 {
		return nil, value.Raise("%s takes at most one argument without a name", c.Name)
	}
	for _, arg := range c.Named.All() {
		if err := value.Fault(arg); err != nil {
			return nil, err
		}
	}
	dict := value.NewDict()
	if len(c.Args) == 1 {
		if err := addEntries(dict, c.Args[0]); err != nil {
			return nil, err
		}
	}
	return dict.Update(c.Named), nil
}

func addEntries(dict *value.Dict, entries value.Value) error {
	if entries = value.HeldIfUnlisted(entries); entries.TypeName() == "dict" {
		other, err := value.AsDict(entries)
		if err != nil {
			return err
		}
		for key, item := range other.All() {
			dict.Set(key, item)
		}
		dict.PartialIf(other)
		return nil
	}
	pairs, err := value.Iterate(entries)
	if err != nil {
		return err
	}
	for _, entry := range pairs {
		pair, err := value.Iterate(entry)
		if err != nil {
			return err
		} else if len(pair) != 2 {
			return value.Raise("a dict is made from pairs, not from %d items", len(pair))
		} else if err := checkKey(pair[0]); err != nil {
			return err
		}
		dict.Set(pair[0], pair[1])
	}
	return nil
}
