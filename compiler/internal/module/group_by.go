package module

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

func init() {
	register(&Module{
		Name:    "group_by",
		Options: options("key parents"),
		Traits:  Traits{Computes: true, ChangesInventory: true, Public: []string{"key", "parents"}},
		Lower:   lowerGroupBy,
	})
}

func lowerGroupBy(c *Call) {
	if !c.Require("key") || !c.knowsArguments("key", "parents") {
		return
	}
	dashed := func(option string, v value.Value) string {
		return strings.ReplaceAll(c.inventoryName(option, v), " ", "-")
	}
	group, parents := dashed("key", c.Value("key")), []string{"all"}
	if c.Has("parents") {
		names := []value.Value{c.Value("parents")}
		if list, ok := names[0].(*value.List); ok {
			names = list.Items()
		}
		parents = lists.Map(names, func(name value.Value) string { return dashed("parents", name) })
	}
	c.Return("add_group", value.String(group))
	c.Return("parent_groups", value.Strings(parents))
	c.changeInventory(inventory.Change{Groups: []string{group}, Parents: parents}, "joined the group "+group)
}

// knowsArguments reports each argument that only the node knows. Not even a
// choice between known ones will do, since it would be other hosts' concern.
// A withheld secret will do, but for these options, which give names.
func (c *Call) knowsArguments(names ...string) bool {
	for _, arg := range c.Args {
		if _, late := value.RunTimeSource(arg.Value); late && (slices.Contains(names, arg.Name) || !value.HoldsSecret(arg.Value)) {
			c.Report(arg.Name, value.NotKnown(arg.Value, "what "+c.Module.Name+" puts in the inventory").
				WithHint("the inventory is settled when compiling: name a platform that fixes the fact, or declare the value in the inventory, or use when"))
		}
	}
	return len(c.errors) == 0
}

// inventoryName reads the name of a host or a group.
func (c *Call) inventoryName(option string, v value.Value) string {
	name, _ := v.(value.String)
	if name == "" {
		c.Report(option, value.Raise("the name of a host or a group must be text, and not empty").WithHint("look at the value of %q; write a number in quotes", option))
	}
	return string(name)
}

// changeInventory makes a change that has no errors. As in Ansible, it counts on every run.
func (c *Call) changeInventory(change inventory.Change, report string) {
	if len(c.errors) > 0 {
		return
	}
	change.Pos = c.Pos
	if c.ChangeInventory(change) {
		c.Emit(&ir.Print{Message: ir.Text(report), Changes: true})
	}
}
