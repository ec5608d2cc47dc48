package filter

import (
	"cmp"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
)

var randomFilters = table{
	"random":  {Params: params{optional("start", none), optional("step", none), optional("seed", none)}, Run: seeded(random)},
	"shuffle": {Params: params{optional("seed", none)}, Run: seeded(shuffle)},
}

func seeded(draw func(*jinja.Call, *twister) (value.Value, error)) func(*jinja.Call) (value.Value, error) {
	return func(c *jinja.Call) (value.Value, error) {
		// Ansible's shuffle takes a seed such as 0 for none at all.
		if c.IsNone("seed") || c.Operand.TypeName() != "int" && !c.Bool("seed") {
			return nil, value.Refuse("%s with no seed would give other output on every build", c.Name).
				WithHint("write %s(seed=inventory_hostname), which differs by host and stays the same", c.Name)
		}
		source, err := newTwister(c.Arg("seed"))
		if err != nil {
			return nil, err
		}
		return draw(c, source)
	}
}

func random(c *jinja.Call, source *twister) (value.Value, error) {
	if end, ok := value.KnownInt(c.Operand); ok {
		return randomInRange(c, source, end)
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
	return items[source.below(uint64(len(items)))], nil
}

func randomInRange(c *jinja.Call, source *twister, end int64) (value.Value, error) {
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
	return value.Int(start + step*int64(source.below((distance-1)/stride+1))), nil
}

func shuffle(c *jinja.Call, source *twister) (value.Value, error) {
	if value.IsNumber(c.Operand) || c.Operand == none {
		return c.Operand, nil
	}
	items, err := itemsOf(c.Operand)
	for i := len(items) - 1; i > 0; i-- {
		j := source.below(uint64(i + 1))
		items[i], items[j] = items[j], items[i]
	}
	return value.NewList(items...), err
}
