package module

import (
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{Name: "locale_gen", Collection: "community.general", Options: options("name state"), Unsupported: []string{"name"}, Lower: lowerLocaleGen})
}

func lowerLocaleGen(c *Call) {
	if c.Require("name") {
		c.Emit(&ir.Configure{Setting: &ir.Locales{Names: c.List("name"), Absent: c.absent()}})
	}
	c.Return("mechanism", value.String("glibc"))
	c.Return("ubuntu_mode", value.Bool(false))
}
