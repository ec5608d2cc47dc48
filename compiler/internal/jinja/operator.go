package jinja

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// operate applies an arithmetic operator, or ~.
func (s site) operate(operator string, a, b value.Value) (value.Value, error) {
	if operator == "~" && isChoice(a) && isChoice(b) {
		// Text with two branches in a row is smaller than its four cases.
		return s.concatenate(a, b)
	}
	return across2(a, b, func(a, b value.Value) (value.Value, error) {
		if err := value.Fault(a, b); err != nil {
			return beyond64Bits(operator, a, b, err)
		}
		aType, bType := a.TypeName(), b.TypeName()
		switch {
		case operator == "~":
			return s.concatenate(a, b)
		case (value.IsData(a) || value.IsData(b)) && (operator != "%" || aType != "str"):
			return s.operateOnData(operator, a, b)
		case operator == "+" && aType == "str" && bType == "str":
			if err := s.run.checkJoined(b, a); err != nil {
				return nil, err
			}
			return s.joinText(a, b, s.concatenate)
		case value.IsNumber(a) && value.IsNumber(b):
			return arithmetic(operator, a, b)
		case operator == "+" && aType == bType && (aType == "list" || aType == "tuple"):
			return s.joinLists(a, b)
		case operator == "*" && isInteger(b) && isSequence(a):
			return s.repeat(a, b)
		case operator == "*" && isInteger(a) && isSequence(b):
			return s.repeat(b, a)
		case operator == "%" && aType == "str":
			return s.joinText(a, b, s.percentFormat)
		case isTemporal(a) || isTemporal(b):
			return timeArithmetic(operator, a, b)
		}
		err := value.Raise("%s cannot be used between %s and %s", operator, aType, bType)
		if aType == "str" || bType == "str" {
			err = err.WithHint("join text with ~, or make it a number with | int")
		}
		return nil, err
	})
}

// operateOnData keeps the known parts of a text in sight. The node does all the rest.
func (s site) operateOnData(operator string, a, b value.Value) (value.Value, error) {
	if operator != "+" || a.TypeName() != "str" && b.TypeName() != "str" {
		s.run.noteAdded(itemsOnly(a), itemsOnly(b))
		return operateOnNode(operator, a, b)
	}
	x, _ := value.StringExpr(a)
	y, _ := value.StringExpr(b)
	return value.Unknown{Expr: ir.Concat(x, y), From: value.SourceOf(a, b)}, s.run.checkJoined(b, a)
}

func operateOnNode(operator string, a, b value.Value) (value.Value, error) {
	operands, err := lists.TryMap([]value.Value{a, b}, value.ToData)
	if err != nil {
		return nil, err
	}
	return value.FromExpr(ir.OpOperate.Of(ir.Text(operator), operands[0], operands[1]), value.SourceOf(a, b)), nil
}

// beyond64Bits computes with integers that are at fault only for their size.
func beyond64Bits(operator string, a, b value.Value, fault error) (value.Value, error) {
	x, aIsInteger := value.Integer(a)
	y, bIsInteger := value.Integer(b)
	if !aIsInteger || !bIsInteger || operator == "~" {
		return nil, fault
	}
	return integerArithmetic(operator, x, y)
}

func isInteger(v value.Value) bool { return v.TypeName() == "int" || v.TypeName() == "bool" }

func isSequence(v value.Value) bool {
	return slices.Contains([]string{"str", "list", "tuple"}, v.TypeName())
}

// text returns Python's str(v).
func (s site) text(v value.Value) (ir.Expr, error) {
	if err := s.run.walk(v); err != nil {
		return nil, err
	}
	return value.Text(v)
}

func (s site) concatenate(a, b value.Value) (value.Value, error) {
	x, err := s.text(a)
	if err != nil {
		return nil, err
	}
	y, err := s.text(b)
	if err != nil {
		return nil, err
	}
	if left, ok := x.(ir.Text); ok {
		if right, ok := y.(ir.Text); ok {
			return value.String(left + right), s.run.spend(0, len(left)+len(right))
		}
	}
	return value.FromExpr(ir.Concat(x, y), value.SourceOf(a, b)), nil
}

func (s site) joinLists(a, b value.Value) (value.Value, error) {
	first, firstIsKnown := a.(*value.List)
	second, secondIsKnown := b.(*value.List)
	if firstIsKnown && secondIsKnown {
		joined := first.Clone()
		joined.Extend(second)
		return s.run.made(joined, s.run.isLiteral(a) && s.run.isLiteral(b))
	}
	return value.JoinSeries(a, b)
}

func (s site) repeat(sequence, times value.Value) (value.Value, error) {
	known, ok := value.KnownInt(times)
	if !ok {
		return operateOnNode("*", sequence, times)
	}
	count := int(min(max(known, 0), value.MaxBytes+1))
	switch sequence := sequence.(type) {
	case value.String:
		if err := s.run.spend(0, len(sequence)*count); err != nil {
			return nil, err
		}
		return value.String(strings.Repeat(string(sequence), count)), nil
	case *value.List:
		if err := s.run.spend(sequence.Len()*count, 0); err != nil {
			return nil, err
		}
		list := value.NewList(slices.Repeat(sequence.Items(), count)...)
		list.Tuple = sequence.Tuple
		return s.run.made(list, s.run.isLiteral(sequence))
	}
	return operateOnNode("*", sequence, times)
}

// compare applies a comparison to operands that are no Choice.
func (s site) compare(operator string, a, b value.Value) (value.Value, error) {
	if err := s.run.readForComparing(operator, b); err != nil {
		return nil, err
	}
	holds, err := relation(operator, value.CountAgainst(a, b), value.CountAgainst(b, a))
	if err != nil {
		return nil, err
	} else if known, ok := holds.(ir.Truth); ok {
		return value.Bool(known), nil
	}
	return value.Unknown{Expr: holds, From: value.SourceOf(a, b)}, nil
}

// readForComparing spends for the right operand, whose size bounds the work.
func (r *run) readForComparing(operator string, v value.Value) error {
	switch v.(type) {
	case *value.Dict, *value.View:
		if strings.HasSuffix(operator, "in") {
			return nil
		}
	case *value.List:
	default:
		return r.read(v)
	}
	return r.walk(v)
}

func relation(operator string, a, b value.Value) (ir.Expr, error) {
	switch operator {
	case "==":
		return value.Equal(a, b)
	case "!=":
		return value.Negated(value.Equal(a, b))
	case "<":
		return value.Less(a, b)
	case ">":
		return value.Less(b, a)
	case "<=":
		return atMost(a, b)
	case ">=":
		return atMost(b, a)
	case "not in":
		return value.Negated(relation("in", a, b))
	}
	if missing, ok := a.(value.Undefined); ok && b.TypeName() == "list" {
		// An empty list compares nothing, so even an undefined value is not in it.
		if hasItems, _ := value.Truth(b); hasItems != ir.Truth(true) {
			return ir.And(hasItems, value.Abort(missing.Err, ir.Bool)), nil
		}
	}
	return value.Contains(b, a)
}

func atMost(a, b value.Value) (ir.Expr, error) {
	// NaN is neither above nor at most anything.
	if a != a || b != b {
		_, err := value.Less(a, b)
		return ir.Truth(false), err
	}
	return value.Negated(value.Less(b, a))
}
