package module

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{
		Name:       "sysctl",
		Collection: "ansible.posix",
		Options:    options("name|key value|val state reload sysctl_set ignoreerrors sysctl_file"),
		Lower:      lowerSysctl,
	})
}

func lowerSysctl(c *Call) {
	parameter := &ir.KernelParameter{
		Reload: c.Bool("reload", true), Set: c.Bool("sysctl_set", false), IgnoreUnknown: c.Bool("ignoreerrors", false),
	}
	if c.Require("name") {
		parameter.Name = stripped(c.Text("name"), blanks)
	}
	if !c.absent() && c.Require("value") {
		parameter.Value = kernelValue(c.Text("value"))
	}
	if parameter.Name == ir.Text("") {
		c.Reject("name", "the name of the kernel parameter is empty", "write one such as net.ipv4.ip_forward")
	}
	if parameter.Value == ir.Text("") {
		c.Reject("value", "the value of the kernel parameter is empty", `to remove the entry, use "state: absent"`)
	}
	c.Emit(&ir.Edit{
		Path: expanded(c.textOr("sysctl_file", "/etc/sysctl.conf")), Change: parameter,
		Missing: ir.MissingCreatedAlone, Link: ir.LinkFollowed,
	})
}

// kernelValue turns the words for true and false into 1 and 0.
func kernelValue(text ir.Expr) ir.Expr {
	isAmong := func(words ...string) ir.Expr {
		if known, ok := ir.Known(text); ok {
			return ir.Truth(slices.Contains(words, strings.ToLower(known)))
		}
		return ir.OpHas.Of(ir.Texts(words...), ir.OpLower.Of(text))
	}
	return ir.Select(isAmong("y", "yes", "on", "t", "true"), ir.Text("1"),
		ir.Select(isAmong("n", "no", "off", "f", "false"), ir.Text("0"), stripped(text, blanks)))
}
