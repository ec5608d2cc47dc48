package module

import (
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{
		Name: "reboot",
		Options: options("boot_time_command connect_timeout msg post_reboot_delay pre_reboot_delay",
			"reboot_command reboot_timeout search_paths test_command"),
		Traits:      Traits{Async: NeverAsync},
		Unsupported: []string{"start"},
		OnFailure:   []string{"elapsed", "rebooted"},
		Lower:       lowerReboot,
	})
}

func lowerReboot(c *Call) {
	if connection, ok := c.Variable("ansible_connection").(value.String); ok && strings.TrimPrefix(string(connection), "ansible.builtin.") == "local" {
		c.Report("", value.Raise("with a local connection, reboot would take down the machine that is in control").
			WithHint("reach the host by ssh, or skip the task there"))
	}
	// Ansible takes a negative delay for none.
	reboot := &ir.Reboot{
		Command: c.Text("reboot_command"), SearchPaths: c.List("search_paths"),
		BootTime: c.textOr("boot_time_command", "cat /proc/sys/kernel/random/boot_id"), Test: c.textOr("test_command", "whoami"),
		SettleSeconds: max(0, c.Int("post_reboot_delay", 0)), TimeoutSeconds: c.count("reboot_timeout", 600),
		ConnectSeconds: c.count("connect_timeout", 0),
		Rebooted:       c.Output("rebooted", ir.Bool), Elapsed: c.Output("elapsed", ir.Int),
	}
	if line, known := ir.Known(reboot.Command); known && strings.TrimSpace(line) == "" {
		c.Reject("reboot_command", "reboot_command is empty", "remove it, and shutdown is used")
	} else if reboot.Command == nil {
		reboot.Message, reboot.DelayMinutes = c.textOr("msg", "Reboot initiated by Ansible"), max(0, c.Int("pre_reboot_delay", 0))/60
	}
	if reboot.SearchPaths == nil {
		reboot.SearchPaths = ir.Texts("/sbin", "/bin", "/usr/sbin", "/usr/bin", "/usr/local/sbin")
	}
	c.Emit(reboot)
}
