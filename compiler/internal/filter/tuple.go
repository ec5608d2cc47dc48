package filter

import (
	"math"
	"slices"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// tupleFilters make lists of tuples, as Python's itertools do.
var tupleFilters = table{
	"zip":          withNodeForm(ofLists("strict", no, zip), zipOnNode),
	"zip_longest":  withNodeForm(ofLists("fillvalue", none, zipLongest), zipLongestOnNode),
	"product":      withNodeForm(ofLists("repeat", value.Int(1), product), productOnNode),
	"permutations": {Params: params{optional("r", none)}, Accepts: jinja.AnyItems, Run: onItems(permutations)},
	"combinations": {Params: params{required("r")}, Accepts: jinja.AnyItems, Run: onItems(combinations)},
}

// ofLists makes a filter of any number of lists and one named option.
func ofLists(name string, fallback value.Value, run func(*jinja.Call, [][]value.Value, value.Value) (value.Value, error)) jinja.Function {
	return jinja.Function{Variadic: true, Accepts: jinja.AnyItems, Run: func(c *jinja.Call) (value.Value, error) {
		option := fallback
		for key, arg := range c.Named.All() {
			option = arg
			if key != value.String(name) {
				return nil, value.Raise("%s has no argument %q", c.Name, key)
			}
		}
		operands, err := lists.TryMap(append([]value.Value{c.Operand}, c.Args...), itemsOf)
		if err != nil {
			return nil, err
		}
		return run(c, operands, option)
	}}
}

func lengthRange(all [][]value.Value) (shortest, longest int) {
	lengths := lists.Map(all, func(list []value.Value) int { return len(list) })
	return slices.Min(lengths), slices.Max(lengths)
}

func zip(c *jinja.Call, lists [][]value.Value, _ value.Value) (value.Value, error) {
	shortest, longest := lengthRange(lists)
	if strict, err := namedFlag(c, "strict"); err != nil {
		return nil, err
	} else if strict && shortest != longest {
		return nil, value.Raise("the lists differ in length")
	}
	return rows(c, lists, shortest, nil)
}

func zipLongest(c *jinja.Call, lists [][]value.Value, fill value.Value) (value.Value, error) {
	_, longest := lengthRange(lists)
	return rows(c, lists, longest, fill)
}

func zipLongestOnNode(c *jinja.Call) (value.Value, error) {
	fill, given := c.Named.Get(value.String("fillvalue"))
	if !given {
		fill = none
	} else if c.Named.Len() == 1 {
		c.Named = value.NewDict()
	}
	columns, err := seriesOfAll(c)
	if err != nil {
		return nil, err
	}
	longest := columns[0].Length
	for _, column := range columns[1:] {
		longest = ir.Select(value.IntLess(longest, column.Length), column.Length, longest)
	}
	return &value.Series{Length: longest, From: value.SourceOf(append(c.Args, c.Operand)...), At: func(index ir.Expr) value.Value {
		return value.NewTuple(lists.Map(columns, func(column *value.Series) value.Value { return itemOr(column, index, fill) })...)
	}}, nil
}

// itemOr is fill past the end of a list.
func itemOr(items *value.Series, index ir.Expr, fill value.Value) value.Value {
	return value.OrInvalid(either(value.IntLess(index, items.Length), items, func() (value.Value, error) { return items.At(index), nil }, just(fill)))
}

func rows(c *jinja.Call, columns [][]value.Value, count int, fill value.Value) (value.Value, error) {
	if err := c.Spend(count*len(columns), 0); err != nil {
		return nil, err
	}
	all := value.NewList()
	for i := range count {
		row := value.NewTuple()
		for _, column := range columns {
			if i < len(column) {
				row.Append(column[i])
			} else {
				row.Append(fill)
			}
		}
		all.Append(row)
	}
	return all, nil
}

// maxTupleSize bounds the tuples of product, permutations and combinations.
const maxTupleSize = 1000

// picks lists, in order, every tuple that has an item of each pool and whose
// indexes are allowed one after the other. factor is how many times as many
// tuples there are with the pool at a position as with only those before it.
func picks(c *jinja.Call, pools [][]value.Value, factor func(position int) float64, allowed func(earlier []int, next int) bool) (value.Value, error) {
	all, count := value.NewList(), 1.0
	for position := range pools {
		if factor(position) <= 0 {
			return all, nil
		}
		count *= factor(position)
	}
	if err := c.Spend(int(min(count*float64(len(pools)+1), math.MaxInt32)), 0); err != nil {
		return nil, err
	}
	var extend func(indexes []int) error
	extend = func(indexes []int) error {
		if len(indexes) == len(pools) {
			tuple := value.NewTuple()
			for pool, index := range indexes {
				tuple.Append(pools[pool][index])
			}
			all.Append(tuple)
			return nil
		}
		err := c.Spend(0, len(pools[len(indexes)])*(len(indexes)+1))
		for next := 0; err == nil && next < len(pools[len(indexes)]); next++ {
			if allowed(indexes, next) {
				err = extend(append(indexes, next))
			}
		}
		return err
	}
	return all, extend(nil)
}

func repeatPools(pools [][]value.Value, times value.Value) ([][]value.Value, error) {
	count, ok := value.KnownInt(times)
	if !ok || count < 0 {
		return nil, value.Raise("the size of the tuples must be an integer, and not negative")
	} else if count > int64(maxTupleSize/len(pools)) {
		return nil, value.Refuse("tuples of more than %d items are not supported", maxTupleSize)
	}
	return slices.Repeat(pools, int(count)), nil
}

func product(c *jinja.Call, lists [][]value.Value, repeat value.Value) (value.Value, error) {
	pools, err := repeatPools(lists, repeat)
	if err != nil {
		return nil, err
	}
	return picks(c, pools, func(i int) float64 { return float64(len(pools[i])) }, func([]int, int) bool { return true })
}

func permutations(c *jinja.Call, items []value.Value) (value.Value, error) {
	size := c.Arg("r")
	if size == none {
		size = value.Int(len(items))
	}
	pools, err := repeatPools([][]value.Value{items}, size)
	if err != nil {
		return nil, err
	}
	left := func(i int) float64 { return float64(len(items) - i) }
	return picks(c, pools, left, func(earlier []int, next int) bool { return !slices.Contains(earlier, next) })
}

func combinations(c *jinja.Call, items []value.Value) (value.Value, error) {
	pools, err := repeatPools([][]value.Value{items}, c.Arg("r"))
	if err != nil {
		return nil, err
	}
	binomial := func(i int) float64 { return float64(len(items)-i) / float64(i+1) }
	return picks(c, pools, binomial, func(earlier []int, next int) bool {
		leavesEnough := len(items)-next >= len(pools)-len(earlier)
		return leavesEnough && (len(earlier) == 0 || next > earlier[len(earlier)-1])
	})
}
