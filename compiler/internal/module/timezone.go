package module

import (
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{Name: "timezone", Collection: "community.general", Options: options("name hwclock|rtc"), Unsupported: []string{"msg", "diff"}, Lower: lowerTimezone})
}

func lowerTimezone(c *Call) {
	if !c.Has("hwclock") {
		c.Require("name")
	}
	local := map[string]ir.Switch{"local": ir.On, "UTC": ir.Off}[c.OneOf("hwclock", "", "local", "UTC")]
	c.Emit(&ir.Configure{Setting: &ir.Clock{Zone: c.Text("name"), Local: local}})
}
