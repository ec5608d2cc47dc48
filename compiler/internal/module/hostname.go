package module

import (
	"slices"

	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{Name: "hostname", Options: options("name use"), Unsupported: []string{"diff"}, Lower: lowerHostname})
}

func lowerHostname(c *Call) {
	c.Require("name")
	if use := c.OneOf("use", "systemd", "systemd", "debian", "alpine", "generic", "openrc", "redhat", "sles"); use != "systemd" && use != "debian" {
		c.Decline("use", "rolec sets a host's name only as systemd and Debian do", `remove "use"`)
	}
	name := c.echoed("name", "")
	c.Emit(&ir.Configure{Setting: &ir.Hostname{Name: name}})
	found := c.Machine().Gather(facts.Request{}, c.Later(), c.Pos)
	// Even in check mode, these two have the new name.
	given := map[string]ir.Expr{"hostname": piece(name, ".", 0), "nodename": name}
	names := []string{"hostname", "nodename", "fqdn", "domain"}
	c.gather(&value.View{Keys: func() ([]string, error) { return names, nil }, Get: func(fact string) value.Value {
		if text, ok := given[fact]; ok {
			return value.Choose(c.Checking, c.Unknown(text), found.Get(fact), c.Source())
		} else if !slices.Contains(names, fact) {
			return value.Missing("the fact %q was not gathered", fact)
		}
		return found.Get(fact)
	}})
}
