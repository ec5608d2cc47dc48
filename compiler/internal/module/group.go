package module

import (
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{Name: "group", Options: options("name state gid system non_unique force gid_min gid_max local"), Unsupported: append([]string{"rc"}, streamFields...), OnFailure: []string{"name"}, Lower: lowerGroup})
}

func lowerGroup(c *Call) {
	group := &ir.Group{Name: c.accountName(), Absent: c.absent(), Entry: c.Var("entry", ir.String)}
	if group.Absent {
		group.Force = c.Bool("force", false)
	} else {
		group.GID, group.MinGID, group.MaxGID = c.numeral("gid"), c.numeral("gid_min"), c.numeral("gid_max")
		group.System, group.NonUnique = c.Bool("system", false), c.Bool("non_unique", false)
	}
	if group.NonUnique {
		c.Require("gid")
	}
	c.Emit(group)
	c.Return("state", value.String(c.String("state", "present")))
	exists := ir.Not(equals(group.Entry, ""))
	c.Return("gid", c.fieldIf(exists, "gid", integer(piece(group.Entry, ":", 2))))
	c.Return("system", c.fieldIf(exists, "system", ir.Truth(group.System)))
	c.unlessAccountForeseen(group.Entry, group.Absent)
}

// unlessAccountForeseen leaves nothing of an account in the result if check mode
// only foresees that it comes or goes.
func (c *Call) unlessAccountForeseen(entry *ir.Var, absent bool) {
	pending := equals(entry, "")
	if absent {
		pending = ir.Not(pending)
	}
	c.unlessForeseen(ir.And(pending, equals(c.Message, "")), "name", "state", "gid", "system")
}

// accountName reads the name of a user or group, which is also a field of the result.
func (c *Call) accountName() ir.Expr {
	if c.Bool("local", false) {
		c.Decline("local", "rolec manages accounts with useradd and groupadd, and not with libuser", `remove "local", or run luseradd in a command`)
	}
	usable := c.Require("name")
	name := c.settled("name", c.textOr("name", ""))
	if known, ok := ir.Known(name); ok && usable && strings.Trim(known, "0123456789") == "" {
		c.Report("name", value.Raise("%q is not a name for a %s", known, c.Module.Name).WithHint("start it with a letter"))
	}
	c.Return("name", c.Unknown(name))
	return name
}
