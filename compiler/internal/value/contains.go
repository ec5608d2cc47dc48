package value

import (
	"strings"

	"github.com/rolec/rolec/compiler/ir"
)

func (c *comparer) contains(container, item Value) (ir.Expr, error) {
	if IsData(container) {
		return relationOnNode(ir.OpIn, container, item)
	}
	if text, ok := StringExpr(container); ok {
		part, ok := StringExpr(item)
		if !ok {
			return nil, Raise("only a string can be looked for in a string, not %s", item.TypeName())
		} else if isLiteral(text) && isLiteral(part) {
			return ir.Truth(strings.Contains(string(text.(ir.Text)), string(part.(ir.Text)))), nil
		}
		return ir.OpContains.Of(text, part), nil
	}
	switch container := container.(type) {
	case *List:
		return c.listContains(container, item)
	case *Series:
		return c.seriesContains(container, item)
	case *Dict, *View:
		return c.hasKey(container, item)
	case Blank:
		return ir.Truth(false), nil
	}
	return nil, Raise("%s holds no items to look among", container.TypeName())
}

func (c *comparer) seriesContains(series *Series, item Value) (ir.Expr, error) {
	text, _ := StringExpr(item)
	switch _, fewCandidates := series.Candidates().Count.(ir.Number); {
	case series.KeysOf != nil:
		return c.hasKey(series.KeysOf, item)
	case series.Strings() != nil && item.TypeName() == "str":
		return listHas(series.Whole, text), nil
	case !fewCandidates:
		return relationOnNode(ir.OpIn, series, item)
	}
	var terms []ir.Expr
	for i := range series.Candidates().Count.(ir.Number) {
		candidate, kept := series.Candidates().At(i)
		same, err := c.relate((*comparer).equal, Assume(candidate, kept, true), item)
		if IsRaised(err) {
			same = Abort(err, ir.Bool)
		} else if err != nil {
			return nil, err
		}
		terms = append(terms, ir.And(kept, same))
	}
	return ir.Or(terms...), nil
}

func (c *comparer) listContains(list *List, item Value) (ir.Expr, error) {
	if index, ok := list.Place(item); ok {
		return ir.Truth(index >= 0), nil
	}
	if IsData(item) && list.IsFlat() {
		return relationOnNode(ir.OpIn, list, item)
	}
	var terms []ir.Expr
	for i := range list.Len() {
		term, err := c.relate((*comparer).equal, list.At(i), item)
		if err != nil {
			return nil, err
		} else if term != ir.Truth(false) {
			terms = append(terms, term)
		}
		if term == ir.Truth(true) {
			break
		}
	}
	return ir.Or(terms...), nil
}

func (c *comparer) hasKey(mapping, key Value) (ir.Expr, error) {
	if key.TypeName() == "list" || key.TypeName() == "dict" {
		return nil, Raise("%s cannot be the key of a dict", key.TypeName())
	}
	if view, ok := mapping.(*View); ok {
		if found := view.find(key); found != nil {
			return Defined(found)
		} else if IsUnlisted(view) {
			return relationOnNode(ir.OpIn, view, key)
		}
	}
	dict, err := AsDict(mapping)
	if err != nil {
		return nil, err
	} else if IsKey(key) {
		i := dict.place(key)
		if i < 0 {
			return ir.Truth(false), dict.Unsupported(key)
		}
		return isPresent(dict.entries[i].value), dict.Unsupported(key)
	} else if IsData(key) {
		keys := NewDict()
		for _, name := range dict.Keys() {
			keys.Set(name, None{})
		}
		return relationOnNode(ir.OpIn, keys, key)
	}
	return c.listContains(NewList(dict.Keys()...), key)
}

// Absent returns the value of a field that a result turns out to lack.
func Absent(field string) Undefined {
	missing := Missing("the result has no attribute %q", field)
	missing.Err.absent, missing.Err.wording = true, "object of type 'dict' has no attribute '"+field+"'"
	return missing
}

// isPresent returns whether a dict's value is anything but Absent.
func isPresent(v Value) ir.Expr {
	switch v := v.(type) {
	case Undefined:
		return ir.Truth(!v.Err.absent)
	case *Choice:
		return ir.Select(v.If, isPresent(v.Then), isPresent(v.Else))
	}
	return ir.Truth(true)
}
