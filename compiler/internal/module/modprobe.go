package module

import (
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{Name: "modprobe", Collection: "community.general", Options: options("name state params persistent"), Lower: lowerModprobe})
}

func lowerModprobe(c *Call) {
	c.Require("name")
	atBoot := map[string]ir.Switch{"present": ir.On, "absent": ir.Off}[c.OneOf("persistent", "disabled", "disabled", "present", "absent")]
	c.Emit(&ir.Configure{Setting: &ir.KernelModule{
		Name: c.echoed("name", ""), Parameters: c.shellWords("params", c.echoed("params", "")), Absent: c.absent(), AtBoot: atBoot,
	}})
	c.Return("state", value.String(c.String("state", "present")))
}
