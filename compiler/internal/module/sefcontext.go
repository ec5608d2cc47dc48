package module

import (
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{
		Name:        "sefcontext",
		Collection:  "community.general",
		Options:     options("target|path ftype setype seuser selevel|serange substitute|equal state reload ignore_selinux_state"),
		Unsupported: []string{"ftype", "setype", "seuser", "serange", "substitute", "state", "diff"},
		Lower:       lowerSefcontext,
	})
}

func lowerSefcontext(c *Call) {
	c.Require("target")
	for _, option := range []string{"setype", "ftype", "seuser", "selevel"} {
		c.Exclusive(option, "substitute")
	}
	absent := c.absent()
	if !absent && !c.Has("substitute") {
		c.Require("setype")
	}
	c.Emit(&ir.Configure{Setting: &ir.SELinuxContext{
		Target: c.echoed("target", ""), Kind: ir.Text(c.OneOf("ftype", "a", "a", "b", "c", "d", "f", "l", "p", "s")),
		Type: c.Text("setype"), User: c.Text("seuser"), Level: c.Text("selevel"), Substitute: c.Text("substitute"),
		Absent: absent, PolicyChange: c.policyChange(),
	}})
}
