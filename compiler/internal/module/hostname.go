package module

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{Name: "hostname", Options: options("name use"), Withheld: []string{"diff"}, Lower: lowerHostname})
}

func lowerHostname(c *Call) {
	c.Require("name")
	c.OneOf("use", "systemd", "systemd", "debian")
	c.Emit(&ir.Configure{Setting: &ir.Hostname{Name: c.echoed("name", "")}})
	after := c.Machine().Gather(c.Later(), c.Pos)
	c.gather(after, func(fact string) bool {
		return slices.Contains([]string{"hostname", "nodename", "fqdn", "domain"}, fact)
	})
}
