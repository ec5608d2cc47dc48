package jinja

import (
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func (c *constant) evaluate(site) (value.Value, error) { return c.value, nil }

func (l *stringLiteral) evaluate(s site) (value.Value, error) {
	v, err := undefinedIfCaught(s.run.host.Markup(l.text, s.pos()))
	return s.run.own(v), err
}

func (v *variable) evaluate(s site) (value.Value, error) {
	if !v.isLocal {
		found := s.lookup(v.name)
		return found, s.run.checkCurrent(v.name, found)
	} else if found, ok := s.frame.get(v.name); ok {
		return found, s.run.checkCurrent(v.name, found)
	}
	unset := value.Missing("%q is undefined here, because the template sets it later", v.name)
	return value.Undefined{Err: unset.Err.WithHint("set it earlier, or give the template's own variable another name")}, nil
}

func (c *captured) evaluate(s site) (value.Value, error) { return s.inner().capture(c.body) }

func (l *listLiteral) evaluate(s site) (value.Value, error) {
	items, err := s.evalAll(l.items)
	if err != nil {
		return nil, err
	}
	list := value.NewList(items...)
	list.Tuple = l.tuple
	return s.run.made(list, true)
}

func (d *dictLiteral) evaluate(s site) (value.Value, error) {
	var keys, items []value.Value
	for i := range d.keys {
		key, err := s.eval(d.keys[i])
		if err != nil {
			return nil, err
		} else if err := checkKey(key); err != nil && !value.IsNotKnown(err) {
			return nil, err
		}
		item, err := s.eval(d.values[i])
		if err != nil {
			return nil, err
		}
		keys, items = append(keys, key), append(items, item)
	}
	if !value.NewList(keys...).IsFlat() {
		s.run.noteAdded(items...)
		return value.DictOnNode(keys, items)
	}
	dict := value.NewDict()
	for i, key := range keys {
		dict.Set(key, items[i])
	}
	return s.run.made(dict, true)
}

func checkKey(key value.Value) error {
	switch key := key.(type) {
	case value.Undefined, value.Invalid:
		return value.Fault(key)
	case value.Unknown, value.Data, *value.Choice:
		return value.NotKnown(key, "the key of a dict")
	}
	switch {
	case value.IsKey(key):
		return nil
	case key.TypeName() == "list", key.TypeName() == "dict":
		return value.Raise("%s cannot be the key of a dict", value.AType(key))
	}
	return value.Refuse("%s as the key of a dict is not supported", value.AType(key)).WithHint("use a string")
}

func (a *attribute) evaluate(s site) (value.Value, error) {
	of, err := s.eval(a.of)
	if err != nil {
		return nil, err
	}
	return s.member(of, a.name, afterDot)
}

func (i *subscript) evaluate(s site) (value.Value, error) {
	of, err := s.eval(i.of)
	if err != nil {
		return nil, err
	}
	key, err := s.eval(i.key)
	if err != nil {
		return nil, err
	}
	return s.item(of, key)
}

func (i *slicing) evaluate(s site) (value.Value, error) {
	operands, err := s.evalAll(i.operands)
	if err != nil {
		return nil, err
	}
	return value.Across(operands, func(operands []value.Value) (value.Value, error) {
		if value.Fault(operands[0]) != nil {
			return operands[0], nil
		} else if err := s.run.read(operands[0]); err != nil {
			return nil, err
		}
		part, err := value.Slice(operands[0], operands[1], operands[2], operands[3])
		if err != nil {
			return nil, err
		}
		return s.run.made(part, s.run.isLiteral(operands[0]))
	})
}

func (u *unary) evaluate(s site) (value.Value, error) {
	if u.operator == "not" {
		_, holds, from, err := s.test(u.operand)
		if err != nil {
			return nil, err
		}
		return value.FromExpr(ir.Not(holds), from), nil
	}
	operand, err := s.eval(u.operand)
	if err != nil {
		return nil, err
	}
	return value.Across([]value.Value{operand}, func(sides []value.Value) (value.Value, error) { return signed(u.operator, sides[0]) })
}

func (b *binary) evaluate(s site) (value.Value, error) {
	left, err := s.eval(b.left)
	if err != nil {
		return nil, err
	}
	right, err := s.eval(b.right)
	if err != nil {
		return nil, err
	}
	return s.operate(b.operator, left, right)
}

func (l *logical) evaluate(s site) (value.Value, error) {
	left, decides, from, err := s.test(l.left)
	if err != nil {
		return nil, err
	} else if !l.isOr {
		decides = ir.Not(decides)
	}
	switch decides {
	case ir.Truth(true):
		return left, nil
	case ir.Truth(false):
		return s.eval(l.right)
	}
	return s.either(decides, from,
		func() (value.Value, error) { return withTruth(left, l.isOr), nil },
		func() (value.Value, error) { return s.eval(l.right) })
}

// withTruth returns what v is, given whether it is true.
func withTruth(v value.Value, truth bool) value.Value {
	if v.TypeName() == "bool" {
		return value.Bool(truth)
	}
	choice, ok := v.(*value.Choice)
	if !ok {
		return v
	}
	// An alternative that fails has done so in the test.
	impossible := func(side value.Value) bool {
		holds, err := value.Truth(side)
		return err != nil || holds == ir.Truth(!truth)
	}
	switch {
	case impossible(choice.Then):
		return withTruth(choice.Else, truth)
	case impossible(choice.Else):
		return withTruth(choice.Then, truth)
	}
	return value.Choose(choice.If, withTruth(choice.Then, truth), withTruth(choice.Else, truth), choice.From)
}

func (c *conditional) evaluate(s site) (value.Value, error) {
	_, holds, from, err := s.test(c.test)
	if err != nil {
		return nil, err
	}
	return s.either(holds, from, func() (value.Value, error) { return s.eval(c.then) }, func() (value.Value, error) {
		if c.otherwise == nil {
			return value.Blank{}, nil
		}
		return s.eval(c.otherwise)
	})
}

func (c *comparison) evaluate(s site) (value.Value, error) {
	left, err := s.eval(c.left)
	if err != nil {
		return nil, err
	}
	return c.from(s, left)
}

func (c *comparison) from(s site, left value.Value) (value.Value, error) {
	s.at = c.offset
	right, err := s.eval(c.right)
	if err != nil {
		return nil, err
	}
	outcome, err := across2(left, right, func(a, b value.Value) (value.Value, error) { return s.compare(c.operator, a, b) })
	if err != nil || c.next == nil {
		return outcome, s.placed(err)
	}
	holds, err := value.Truth(s.settle(outcome))
	if err != nil {
		return nil, err
	}
	return s.either(holds, value.SourceOf(outcome),
		func() (value.Value, error) { return c.next.from(s, s.run.branch.narrow(right)) },
		func() (value.Value, error) { return value.Bool(false), nil })
}

// across2 is value.Across for two operands.
func across2(a, b value.Value, operation func(a, b value.Value) (value.Value, error)) (value.Value, error) {
	if !isChoice(a) && !isChoice(b) {
		return operation(a, b)
	}
	return value.Across([]value.Value{a, b}, func(sides []value.Value) (value.Value, error) { return operation(sides[0], sides[1]) })
}

func isChoice(v value.Value) bool {
	_, ok := v.(*value.Choice)
	return ok
}
