package module

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/lists"
)

func init() {
	register(&Module{
		Name:      "add_host",
		AnyOption: true,
		Traits:    Traits{Computes: true, ChangesInventory: true, FirstHostOnly: true, Public: hostAndGroupOptions},
		Lower:     lowerAddHost,
	})
}

var hostAndGroupOptions = []string{"name", "hostname", "host", "groupname", "groups", "group"}

func lowerAddHost(c *Call) {
	if !c.knowsArguments(hostAndGroupOptions...) {
		return
	}
	nameOption := c.firstGiven("name", "hostname", "host")
	if !c.Require(nameOption) {
		return
	}
	name, port := inventory.SplitPort(c.inventoryName(nameOption, c.Value(nameOption)))
	groups, vars := c.groupsToJoin(c.firstGiven("groupname", "groups", "group")), value.NewDict()
	secrets := map[string]string{}
	for _, arg := range c.Args {
		secrets[arg.Name] = strings.Join(arg.Secrets, ", ")
		if value.HoldsSecret(arg.Value) && !value.IsSecret(arg.Value) {
			arg.Value = value.Derive("variable", arg.Value)
		}
		// Ansible keeps the aliases host and group as variables too.
		if !slices.Contains([]string{"name", "hostname", "groupname", "groups"}, arg.Name) && arg.Value != (value.Omit{}) {
			c.Report(arg.Name, value.CheckName(arg.Name))
			vars.With(arg.Name, arg.Value)
		}
	}
	if port != 0 {
		vars.With("ansible_ssh_port", value.Int(port))
	}
	c.Return("add_host", value.NewDict().With("host_name", value.String(name)).With("groups", value.Strings(groups)).With("host_vars", vars.Clone()))
	c.changeInventory(inventory.Change{Name: name, Groups: groups, Vars: vars, Secrets: secrets}, "added the host "+name)
}

// firstGiven returns the first of these options that is given, or else the very first.
func (c *Call) firstGiven(names ...string) string {
	return names[max(0, slices.IndexFunc(names, c.Has))]
}

func (c *Call) groupsToJoin(option string) []string {
	var names []value.Value
	switch given := c.Value(option).(type) {
	case nil:
	case *value.List:
		names = given.Items()
	case value.String:
		if given != "" {
			names = value.Strings(strings.Split(string(given), ",")).Items()
		}
	default:
		names = []value.Value{given}
	}
	var groups []string
	for _, name := range names {
		if text, ok := name.(value.String); ok {
			name = value.String(strings.TrimSpace(string(text)))
		}
		groups = lists.AppendNew(groups, c.inventoryName(option, name))
	}
	return groups
}
