package module

import (
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{
		Name:        "seport",
		Collection:  "community.general",
		Options:     options("ports proto setype state reload local ignore_selinux_state"),
		Unsupported: []string{"ports", "proto", "setype", "state"},
		Lower:       lowerSeport,
	})
}

func lowerSeport(c *Call) {
	c.Require("ports", "proto", "setype")
	c.Emit(&ir.Configure{Setting: &ir.SELinuxPorts{
		Ports: c.List("ports"), Protocol: ir.Text(c.OneOf("proto", "", "tcp", "udp", "dccp", "sctp")), Type: c.Text("setype"),
		Absent: c.absent(), OnlyLocal: c.Bool("local", false), PolicyChange: c.policyChange(),
	}})
}
