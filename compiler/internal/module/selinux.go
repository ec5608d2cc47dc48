package module

import (
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{
		Name:        "selinux",
		Collection:  "ansible.posix",
		Options:     options("state policy configfile|conf|file update_kernel_param"),
		Unsupported: []string{"msg", "policy"},
		Lower:       lowerSELinux,
	})
}

func lowerSELinux(c *Call) {
	c.Require("state")
	mode := c.OneOf("state", "", "enforcing", "permissive", "disabled")
	if mode != "" && mode != "disabled" {
		c.Require("policy")
	}
	c.Return("state", value.String(mode))
	c.Emit(&ir.Configure{Setting: &ir.SELinux{
		Mode: ir.Text(mode), Policy: c.Text("policy"), Config: c.echoed("configfile", "/etc/selinux/config"),
		AtBoot: c.Bool("update_kernel_param", false), NeedsReboot: c.Output("reboot_required", ir.Bool),
	}})
}

func (c *Call) policyChange() ir.PolicyChange {
	return ir.PolicyChange{Offline: c.Bool("ignore_selinux_state", false), NoReload: !c.Bool("reload", true)}
}
