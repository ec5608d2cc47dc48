package filter

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/lists"
)

var caseSensitive, attribute, reversed = optional("case_sensitive", no), optional("attribute", none), optional("reverse", no)

// These read only what they compare. The rest of an item may be anything.
var orderFilters = table{
	"sort":   {Params: params{reversed, caseSensitive, attribute}, Accepts: jinja.AnyItems, Run: onItems(sortItems), OnNode: onSeries(sortOnNode)},
	"min":    {Params: params{caseSensitive, attribute}, Accepts: jinja.AnyItems, Run: onItems(extreme(-1)), OnNode: onSeries(extremeOnNode(-1))},
	"max":    {Params: params{caseSensitive, attribute}, Accepts: jinja.AnyItems, Run: onItems(extreme(1)), OnNode: onSeries(extremeOnNode(1))},
	"unique": {Params: params{optional("case_sensitive", none), attribute}, Accepts: jinja.RunTime, Run: unique, OnNode: onSeries(uniqueOnNode)},
	"dictsort": {
		Params:  params{caseSensitive, optional("by", value.String("key")), reversed},
		Accepts: jinja.AnyItems, Run: sortDict, OnNode: onDict(sortDictOnNode),
	},
	"groupby": {
		Params:  params{required("attribute"), optional("default", none), caseSensitive},
		Accepts: jinja.AnyItems, Run: onItems(groupBy), OnNode: onSeries(groupByOnNode),
	},
}

// keyed is an item and what it is compared by.
type keyed struct{ item, key value.Value }

// keyOf follows a path from item, unless it is none, and heeds the argument case_sensitive.
func keyOf(c *jinja.Call, item, path value.Value) (value.Value, error) {
	if path != none {
		var err error
		item, err = c.Attribute(item, path)
		if err != nil {
			return nil, err
		}
	}
	if err := c.Walk(item); err != nil {
		return nil, err
	} else if _, runTime := value.RunTimeSource(item); runTime {
		return nil, value.NotKnown(item, "a value that "+c.Name+" compares")
	} else if _, isText := item.(value.String); isText && !c.Bool("case_sensitive") {
		return c.Method("lower", item, nil, nil)
	}
	return item, value.Fault(item)
}

func withKeys(c *jinja.Call, items []value.Value, path value.Value) ([]keyed, error) {
	return lists.TryMap(items, func(item value.Value) (keyed, error) {
		key, err := keyOf(c, item, path)
		return keyed{item, key}, err
	})
}

// sortKeyed keeps equal items in their order, in both directions.
func sortKeyed(all []keyed, descending bool) (*value.List, error) {
	var failure error
	slices.SortStableFunc(all, func(a, b keyed) int {
		if descending {
			a, b = b, a
		}
		order, err := value.Compare(a.key, b.key)
		failure = cmp.Or(failure, err)
		return order
	})
	return value.ListOf(all, func(k keyed) value.Value { return k.item }), failure
}

func sortItems(c *jinja.Call, items []value.Value) (value.Value, error) {
	paths := []value.Value{c.Arg("attribute")}
	if several, ok := paths[0].(value.String); ok {
		paths = value.Strings(strings.Split(string(several), ",")).Items()
	}
	all, err := lists.TryMap(items, func(item value.Value) (keyed, error) {
		keys, err := value.TryListOf(paths, func(path value.Value) (value.Value, error) { return keyOf(c, item, path) })
		return keyed{item, keys}, err
	})
	if err != nil {
		return nil, err
	}
	return sortKeyed(all, c.Bool("reverse"))
}

func sortDict(c *jinja.Call) (value.Value, error) {
	dict, err := listedDict(c.Operand)
	if err != nil {
		return nil, err
	}
	position, err := sortedPosition(c)
	if err != nil {
		return nil, err
	}
	all, err := withKeys(c, dict.Pairs(), position)
	if err != nil {
		return nil, err
	}
	return sortKeyed(all, c.Bool("reverse"))
}

// sortedPosition returns the index, in a key and its value, of what dictsort goes by.
func sortedPosition(c *jinja.Call) (value.Value, error) {
	position := slices.Index([]string{"key", "value"}, c.String("by"))
	if position < 0 {
		return nil, value.Raise(`a dict can only be sorted by "key" or "value"`)
	}
	return value.Int(position), nil
}

// extreme finds the first item that no other lies beyond, in a direction.
func extreme(direction int) func(*jinja.Call, []value.Value) (value.Value, error) {
	return func(c *jinja.Call, items []value.Value) (value.Value, error) {
		if len(items) == 0 {
			return value.Missing("there is no %s of an empty list", c.Name), nil
		} else if c.IsNone("attribute") && slices.ContainsFunc(items, isRunTimeNumber) {
			return extremeOfFew(items, direction)
		}
		all, err := withKeys(c, items, c.Arg("attribute"))
		if err != nil {
			return nil, err
		}
		best := all[0]
		for _, k := range all[1:] {
			if order, err := value.Compare(k.key, best.key); err != nil {
				return nil, err
			} else if order == direction {
				best = k
			}
		}
		return best.item, nil
	}
}

func isRunTimeNumber(v value.Value) bool {
	return !value.IsKey(v) && value.AnySide(v, value.IsNumber)
}

// maxFew bounds extremeOfFew, where each item doubles the expression.
const maxFew = 3

// extremeOfFew serves such as [ansible_processor_vcpus, 8] | min, which the shell can do by itself.
func extremeOfFew(items []value.Value, direction int) (value.Value, error) {
	if len(items) > maxFew {
		return nil, value.NotKnown(value.NewList(items...), "the least or greatest of so many numbers")
	}
	beyond, best := relation(value.Less), items[0]
	if direction > 0 {
		beyond = flipped(beyond)
	}
	for _, item := range items[1:] {
		better, err := beyond(item, best)
		if err != nil {
			return nil, err
		}
		best = value.Choose(better, item, best, value.SourceOf(items...))
	}
	return best, nil
}

func unique(c *jinja.Call) (value.Value, error) {
	if _, runTime := value.RunTimeSource(c.Operand); runTime && c.IsNone("attribute") {
		return distinctCandidates(c, c.Operand, c.Bool("case_sensitive"))
	}
	items, err := itemsOf(c.Operand)
	if err != nil {
		return nil, err
	}
	all, err := withKeys(c, items, c.Arg("attribute"))
	if err != nil {
		return nil, err
	}
	// Ansible retries what Jinja cannot hash in its own way, which knows no options.
	if i := slices.IndexFunc(all, func(k keyed) bool { return !isHashable(k.key) }); i >= 0 {
		if c.Arg("case_sensitive") == no || !c.IsNone("attribute") {
			return nil, errUnhashable(all[i].key)
		}
		return distinct(c, items, nil)
	}
	seen, kept := newMembers(c), value.NewList()
	for _, k := range all {
		if seen.add(k.key) {
			kept.Append(k.item)
		}
	}
	return kept, seen.err
}

func groupBy(c *jinja.Call, items []value.Value) (value.Value, error) {
	// Ansible raises the undefined attribute before Jinja can put the default in its place.
	all, err := withKeys(c, items, c.Arg("attribute"))
	if err != nil {
		return nil, err
	} else if _, err := sortKeyed(all, false); err != nil {
		return nil, err
	}
	groups := value.NewList()
	var members *value.List
	for i, k := range all {
		if same, _ := value.Same(k.key, all[max(i-1, 0)].key); i == 0 || !same {
			name, err := c.Attribute(k.item, c.Arg("attribute"))
			if err != nil {
				return nil, err
			}
			members = value.NewList()
			groups.Append(newGroup(name, members))
		}
		members.Append(k.item)
	}
	return groups, nil
}

func newGroup(name, members value.Value) value.Value {
	group := value.NewTuple(name, members)
	group.Fields = []string{"grouper", "list"}
	return group
}
