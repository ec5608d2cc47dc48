package module

import (
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{
		Name:        "mount",
		Collection:  "ansible.posix",
		Options:     options("path|name src fstype opts dump passno state boot fstab backup"),
		Refused:     map[string]string{"opts_no_log": `put "no_log: true" on the task`},
		Unsupported: []string{"name", "src", "fstype", "opts", "dump", "passno", "boot", "fstab"},
		Lower:       lowerMount,
	})
}

func lowerMount(c *Call) {
	if !c.Require("path", "state") {
		return
	}
	point := c.Path("path")
	c.Return("backup_file", value.String(""))
	switch state := c.OneOf("state", "", "present", "mounted", "absent", "absent_from_fstab", "unmounted", "remounted", "ephemeral"); state {
	case "unmounted":
		status := c.Var("status", ir.Int)
		c.Emit(
			&ir.Run{Argv: ir.Items{ir.Text("mountpoint"), ir.Text("-q"), point}, Observes: true, Status: status},
			&ir.If{Cond: ir.OpIntEqual.Of(status, ir.Number(0)), Then: []ir.Step{
				&ir.Run{Argv: ir.Items{ir.Text("umount"), point}, Foreseen: true},
			}})
	case "remounted":
		c.Emit(&ir.Run{Argv: remountCommand(c, point), Foreseen: true})
	case "ephemeral":
		c.Decline("state", "rolec does not support the state ephemeral", `use "state: mounted" with "boot: false", or run mount in a command`)
	default:
		entry := &ir.MountEntry{
			Point: point, Source: c.Path("src"),
			Absent: state == "absent" || state == "absent_from_fstab", Live: state == "absent" || state == "mounted",
		}
		if !entry.Absent && state != "" {
			c.Require("src", "fstype")
			entry.Type, entry.Options = c.Text("fstype"), c.textOr("opts", "defaults")
			entry.Dump, entry.Pass = c.textOr("dump", "0"), c.textOr("passno", "0")
			if !c.Bool("boot", true) {
				entry.Options = ir.Concat(entry.Options, ir.Text(",noauto"))
			}
		}
		c.Emit(&ir.Edit{
			Path: c.textOr("fstab", "/etc/fstab"), Change: entry, Missing: ir.MissingCreated, Link: ir.LinkFollowed,
			Safeguards: ir.Safeguards{Backup: c.Bool("backup", false)}, BackupPath: c.Output("backup_file", ir.String),
		})
	}
}

func remountCommand(c *Call, point ir.Expr) ir.Items {
	flags := ir.Expr(ir.Text("remount"))
	if opts := c.textOr("opts", "defaults"); opts != ir.Text("defaults") {
		flags = ir.Concat(flags, ir.Text(","), opts)
	}
	argv := ir.Items{ir.Text("mount"), ir.Text("-o"), flags}
	if fstab := c.Text("fstab"); fstab != nil {
		argv = append(argv, ir.Text("-T"), fstab)
	}
	return append(argv, point)
}
