package awk

import (
	"slices"
	"strconv"

	"github.com/rolec/rolec/compiler/ir"
)

func (c *compiler) collect(x *ir.Collect) *term {
	index, count := "i"+strconv.Itoa(height(x)), c.term(x.Count)
	defer c.bind(x.Index, c.loopVariable(index))()
	body, parts := "put(%s)", []*term{c.term(ir.OpData.Of(x.Yield))}
	if x.Where != nil && x.Where != ir.Truth(true) {
		body, parts = "if (%s)\n\t\t\tput(%s)", []*term{c.term(x.Where), parts[0]}
	}
	return c.loop("", body, []*term{count}, parts, index)
}

func (c *compiler) scan(x *ir.Scan) *term {
	level, before := strconv.Itoa(height(x)), []*term{c.term(x.Start), c.term(x.Count)}
	defer c.bind(x.Index, c.loopVariable("i"+level))()
	defer c.bind(x.State, c.loopVariable("state"+level))()
	return c.loop("\tput(state"+level+" = %s)\n", "put(state"+level+" = %s)", before, []*term{c.term(x.Next)}, "i"+level, "state"+level)
}

// loop returns the list that a statement puts together, once for each round. The
// last of the terms before it is the count, and the first of its variables the index.
func (c *compiler) loop(start, statement string, before, inside []*term, variables ...string) *term {
	index := variables[0]
	t := c.make("\tbase = Height\n"+start+"\trounds = %s\n"+
		"\tfor ("+index+" = 0; "+index+" < rounds + 0 && Error == \"\"; "+index+"++)\n\t\t"+statement+"\n"+
		"\treturn closeList(base)\n", slices.Concat(before, inside)...)
	t.locals = append([]string{"base", "rounds"}, variables...)
	t.free = slices.DeleteFunc(t.free, func(name string) bool { return slices.Contains(variables, name) })
	for _, part := range inside {
		c.markInvariant(part, variables...)
	}
	return costly(t)
}

func (c *compiler) loopVariable(name string) *term {
	t := c.atom(name)
	t.free = []string{name}
	return t
}

func (c *compiler) bind(v *ir.Var, to *term) (undo func()) {
	outer := c.bound[v]
	c.bound[v] = to
	return func() { c.bound[v] = outer }
}

// height counts the loops that x is, and has one inside another. A loop's variables
// are named by it, so that equal loops are equal terms wherever they stand.
func height(x ir.Expr) (deepest int) {
	if x == nil {
		return 0
	}
	for _, part := range ir.Parts(x) {
		deepest = max(deepest, height(part))
	}
	switch x.(type) {
	case *ir.Collect, *ir.Scan:
		deepest++
	}
	return deepest
}

// markInvariant finds the outermost parts of a loop's body that read none of its variables.
func (c *compiler) markInvariant(t *term, variables ...string) {
	if !slices.ContainsFunc(t.free, func(name string) bool { return slices.Contains(variables, name) }) {
		t.invariant = true
	} else {
		for _, part := range t.parts {
			c.markInvariant(part, variables...)
		}
	}
}
