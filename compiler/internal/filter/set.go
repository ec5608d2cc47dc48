package filter

import (
	"cmp"
	"slices"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// Ansible lists a Python set here. For numbers its order is fixed, and is
// followed (hashset.go). For strings it changes from run to run, so any order is
// one that Ansible might give, and items stay in the order in which they came.
var setFilters = table{
	"union":                setOperation{name: "union", keeps: func(_, _ bool) bool { return true }, ofNumbers: (*hashSet).union}.function(),
	"intersect":            setOperation{name: "intersect", keeps: func(a, b bool) bool { return a && b }, ofNumbers: (*hashSet).intersection}.function(),
	"difference":           setOperation{name: "difference", keeps: func(a, b bool) bool { return a && !b }, ofNumbers: (*hashSet).difference}.function(),
	"symmetric_difference": setOperation{name: "symmetric_difference", keeps: func(a, b bool) bool { return a != b }, ofNumbers: (*hashSet).symmetricDifference}.function(),
}

type setOperation struct {
	name      string
	keeps     func(inFirst, inSecond bool) bool
	ofNumbers func(a, b *hashSet) *hashSet
}

func (op setOperation) function() jinja.Function {
	return jinja.Function{Params: params{required("b")}, Accepts: runTimeInputs | jinja.Views, Run: op.run}
}

func (op setOperation) run(c *jinja.Call) (value.Value, error) {
	if value.IsUnlisted(c.Arg("b")) && !op.keeps(false, true) {
		return op.onNode(c)
	}
	operands := value.NewList(keysIfView(c.Operand), keysIfView(c.Arg("b")))
	if err := c.Walk(operands); err != nil {
		return nil, err
	} else if _, runTime := value.RunTimeSource(operands); runTime {
		return op.onNode(c)
	}
	first, err := itemsOf(c.Operand)
	if err != nil {
		return nil, err
	}
	second, err := itemsOf(c.Arg("b"))
	if err != nil {
		return nil, err
	}
	both := slices.Concat(first, second)
	if !slices.ContainsFunc(both, func(v value.Value) bool { return !hasFixedHash(v) }) {
		return value.NewList(op.ofNumbers(newHashSet(first), newHashSet(second)).items()...), nil
	}
	inFirst, inSecond := newMembers(c, first...), newMembers(c, second...)
	kept, err := distinct(c, both, func(item value.Value) bool { return op.keeps(inFirst.has(item), inSecond.has(item)) })
	return kept, cmp.Or(err, inFirst.err, inSecond.err)
}

// keysIfView keeps the values of a mapping such as hostvars from being read.
func keysIfView(v value.Value) value.Value {
	if _, isView := v.(*value.View); isView {
		keys, _ := value.Iterate(v) // Whoever needs them reports why there are none.
		return value.NewList(keys...)
	}
	return v
}

func (op setOperation) onNode(c *jinja.Call) (value.Value, error) {
	if op.mayListNumbers(c.Operand, c.Arg("b")) {
		return op.inSetOrder(c)
	}
	first, err := sequenceOf(c.Operand)
	if err != nil {
		return nil, err
	}
	second := c.Arg("b")
	if !value.IsUnlisted(second) || op.keeps(false, true) {
		second, err = sequenceOf(second)
		if err != nil {
			return nil, err
		}
	}
	if op.keeps(false, true) {
		first, err = op.eitherSide(c, first, second)
	} else {
		first, err = filterBy(c, op.keeps(true, true), first, second)
	}
	if err != nil {
		return nil, err
	}
	return c.Filter("unique", first, []value.Value{yes}, nil)
}

// mayListNumbers reports whether the result could be numbers whose order is that of a set.
func (op setOperation) mayListNumbers(first, second value.Value) bool {
	if hasOtherThanNumbers(first) || hasOtherThanNumbers(second) {
		return false
	}
	// A list of strings may be empty, and leave only the numbers of the other.
	inFirst, inSecond := mayHoldNumbers(first), mayHoldNumbers(second)
	return inFirst && (inSecond || op.keeps(true, false)) || inSecond && op.keeps(false, true)
}

func mayHaveFixedHash(v value.Value) bool {
	return value.AnySide(v, func(side value.Value) bool { return side == none || mayBeNumber(side) })
}

func hasOtherThanNumbers(v value.Value) bool {
	items, _ := value.Iterate(v) // There are none, if only the node can list them.
	return value.IsUnlisted(v) || slices.ContainsFunc(items, func(item value.Value) bool { return !mayHaveFixedHash(item) })
}

func mayHoldNumbers(v value.Value) bool {
	if series, ok := v.(*value.Series); ok {
		return mayHaveFixedHash(series.Sample())
	}
	items, _ := value.Iterate(v)
	return value.IsData(v) || len(items) > 0
}

func (op setOperation) inSetOrder(c *jinja.Call) (value.Value, error) {
	args := []ir.Expr{ir.Text(op.name)}
	for _, operand := range []value.Value{c.Operand, c.Arg("b")} {
		items, err := sequenceOf(operand)
		if err != nil {
			return nil, err
		}
		list, err := value.ToData(items)
		if err != nil {
			return nil, err
		}
		args = append(args, list)
	}
	return value.ListIn(ir.OpSet.Of(args...), value.SourceOf(c.Operand, c.Arg("b"))), nil
}

// filterBy returns the items of a list that are in another, or those that are not.
func filterBy(c *jinja.Call, inside bool, list, other value.Value) (value.Value, error) {
	name := "reject"
	if inside {
		name = "select"
	}
	return c.Filter(name, list, []value.Value{value.String("in"), other}, nil)
}

// eitherSide returns the items of both lists, less the shared ones if those are not kept.
func (op setOperation) eitherSide(c *jinja.Call, first, second value.Value) (value.Value, error) {
	if op.keeps(true, true) {
		return c.Operate("+", first, second)
	}
	onlyFirst, err := filterBy(c, false, first, second)
	if err != nil {
		return nil, err
	}
	onlySecond, err := filterBy(c, false, second, first)
	if err != nil {
		return nil, err
	}
	return c.Operate("+", onlyFirst, onlySecond)
}

// distinctCandidates keeps strings known, when the node only says which of them a list has.
func distinctCandidates(c *jinja.Call, list value.Value, caseMatters bool) (value.Value, error) {
	items, err := streamOf(list)
	if err != nil {
		return nil, err
	}
	items.from = value.SourceOf(list)
	items, err = items.distinct(func(item value.Value) (ir.Expr, error) {
		return value.Convert(item, ir.String, func(side value.Value) (ir.Expr, error) {
			if side.TypeName() != "str" {
				return nil, value.NotKnown(list, "a list of other things than strings that is given to "+c.Name)
			} else if caseMatters {
				return value.Text(side)
			}
			lowered, err := c.Method("lower", side, nil, nil)
			if err != nil {
				return nil, err
			}
			return value.Text(lowered)
		})
	})
	if err != nil {
		return nil, err
	}
	return items.list()
}

// distinct returns the first of each kind of item that is wanted. A nil wanted takes all.
func distinct(c *jinja.Call, items []value.Value, wanted func(value.Value) bool) (value.Value, error) {
	seen, kept := newMembers(c), value.NewList()
	for _, item := range items {
		if (wanted == nil || wanted(item)) && seen.add(item) {
			kept.Append(item)
		}
	}
	return kept, seen.err
}

// members is a set of known values of any kind. It remembers its first error.
type members struct {
	call       *jinja.Call
	scalars    *value.Dict
	containers []value.Value
	err        error
}

func newMembers(c *jinja.Call, items ...value.Value) *members {
	m := &members{call: c, scalars: value.NewDict()}
	for _, item := range items {
		m.add(item)
	}
	return m
}

func (m *members) has(item value.Value) bool {
	if value.IsKey(item) {
		_, found := m.scalars.Get(item)
		return found
	}
	m.err = cmp.Or(m.err, m.call.Spend(0, len(m.containers)))
	return m.err != nil || slices.ContainsFunc(m.containers, func(other value.Value) bool {
		same, err := value.Same(item, other)
		m.err = cmp.Or(m.err, err)
		return same
	})
}

// add reports whether item is new.
func (m *members) add(item value.Value) bool {
	if m.has(item) {
		return false
	} else if value.IsKey(item) {
		m.scalars.Set(item, none)
	} else {
		m.containers = append(m.containers, item)
	}
	return true
}

func isHashable(v value.Value) bool {
	if tuple, ok := v.(*value.List); ok && tuple.Tuple {
		return !slices.ContainsFunc(tuple.Items(), func(item value.Value) bool { return !isHashable(item) })
	}
	return value.IsKey(v)
}

func errUnhashable(v value.Value) error {
	return value.Raise("%s cannot be a key or a member of a set", value.AType(v))
}
