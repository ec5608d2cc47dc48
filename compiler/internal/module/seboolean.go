package module

import (
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{
		Name:        "seboolean",
		Collection:  "ansible.posix",
		Options:     options("name state persistent ignore_selinux_state"),
		Unsupported: []string{"state", "persistent"},
		Lower:       lowerSeboolean,
	})
}

func lowerSeboolean(c *Call) {
	c.Require("name", "state")
	c.Emit(&ir.Configure{Setting: &ir.SELinuxBoolean{
		Name: c.echoed("name", ""), On: c.Bool("state", false), Persistent: c.Bool("persistent", false), PolicyChange: c.policyChange(),
	}})
}
