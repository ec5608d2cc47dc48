package filter

import (
	"cmp"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// With a seed these give what Python does. With none the node draws, since a build must give the same bytes each time.
var randomFilters = table{
	"random":  {Params: params{optional("start", none), optional("step", none), optional("seed", none)}, Run: random},
	"shuffle": {Params: params{optional("seed", none)}, Run: shuffle},
}

// hasSeed allows for Ansible's shuffle, which takes a seed such as 0 for none at all.
func hasSeed(c *jinja.Call) bool {
	return !c.IsNone("seed") && (c.Operand.TypeName() == "int" || c.Bool("seed"))
}

// drawOnNode returns a number from 0 to count-1.
func drawOnNode(c *jinja.Call, count uint64) (value.Value, error) {
	if c.RepeatsOnNode() {
		return nil, repeatedDraw(c.Name)
	} else if count > ir.MaxChance {
		return nil, value.Refuse("with no seed, %s chooses among at most 2**60 numbers", c.Name).WithHint("join two smaller ones with ~")
	}
	return c.Host().Draw(int64(count), value.Source{What: c.Name + " with no seed", Pos: c.Pos()})
}

func repeatedDraw(filter string) error {
	return value.Refuse("%s with no seed cannot be applied to each item of a list that only the node knows", filter).
		WithHint("make that the loop of a task, or write %s(seed=inventory_hostname)", filter)
}

// oneOf returns the index of one among some choices.
func oneOf(c *jinja.Call, choices uint64) (value.Value, error) {
	if !hasSeed(c) {
		return drawOnNode(c, choices)
	}
	source, err := newTwister(c.Arg("seed"))
	if err != nil {
		return nil, err
	}
	return value.Int(source.below(choices)), nil
}

func random(c *jinja.Call) (value.Value, error) {
	if end, ok := value.KnownInt(c.Operand); ok {
		return randomInRange(c, end)
	}
	items, err := itemsOf(c.Operand)
	switch {
	case err != nil || c.Operand.TypeName() == "dict":
		return nil, wrongOperand(c, "an integer or a list")
	case c.Bool("start") || c.Bool("step"):
		return nil, value.Raise("start and step can only be used with an integer")
	case len(items) == 0:
		return nil, value.Raise("there is nothing to choose from")
	}
	index, err := oneOf(c, uint64(len(items)))
	if err != nil {
		return nil, err
	}
	return value.Item(value.NewList(items...), index)
}

func randomInRange(c *jinja.Call, end int64) (value.Value, error) {
	var start, step int64
	if c.Bool("start") {
		start = int64(c.Int("start"))
	}
	if c.Bool("step") {
		step = int64(c.Int("step"))
	}
	step = cmp.Or(step, 1)
	// Unsigned numbers hold the distance between any two integers.
	distance, stride := uint64(end-start), uint64(step)
	if step < 0 {
		distance, stride = -distance, -stride
	}
	if cmp.Compare(end, start) != cmp.Compare(step, 0) {
		return nil, value.Raise("there is nothing to choose from between %d and %d", start, end)
	}
	index, err := oneOf(c, (distance-1)/stride+1)
	if err != nil {
		return nil, err
	} else if drawn, isLate := index.(value.Unknown); isLate {
		if step != 1 {
			drawn.Expr = ir.OpMultiply.Of(drawn.Expr, ir.Number(step))
		}
		return value.FromExpr(value.Offset(drawn.Expr, ir.Number(start)), drawn.From), nil
	}
	return value.Int(start + step*int64(index.(value.Int))), nil
}

func shuffle(c *jinja.Call) (value.Value, error) {
	if value.IsNumber(c.Operand) || c.Operand == none {
		return c.Operand, nil
	}
	items, err := itemsOf(c.Operand)
	if err != nil {
		return nil, err
	} else if !hasSeed(c) {
		return shuffleOnNode(c, items)
	}
	source, err := newTwister(c.Arg("seed"))
	if err != nil {
		return nil, err
	}
	for i := len(items) - 1; i > 0; i-- {
		j := source.below(uint64(i + 1))
		items[i], items[j] = items[j], items[i]
	}
	return value.NewList(items...), nil
}

// shuffleOnNode sorts the items by a lot that each draws.
func shuffleOnNode(c *jinja.Call, items []value.Value) (value.Value, error) {
	const lots = 1 << 48 // So many that two are as good as never equal, and so few that awk compares them as they are.
	if len(items) < 2 {
		return value.NewList(items...), nil
	}
	pairs := value.NewList()
	for _, item := range items {
		lot, err := drawOnNode(c, lots)
		if err != nil {
			return nil, err
		}
		pairs.Append(value.NewList(lot, item))
	}
	sorted, err := c.Filter("sort", pairs, nil, value.NewDict().With("attribute", value.Int(0)))
	if err != nil {
		return nil, err
	}
	return c.Filter("map", sorted, nil, value.NewDict().With("attribute", value.Int(1)))
}
