package module

import (
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// unitOptions are the options of systemd, which service hands on to it.
const unitOptions = "name|service|unit state enabled masked force scope no_block daemon_reload|daemon-reload daemon_reexec|daemon-reexec"

func init() {
	register(&Module{
		Name:    "systemd",
		Aliases: []string{"systemd_service"},
		Options: options(unitOptions),
		Traits:  Traits{Prints: PrintsArguments, Public: []string{"name"}},
		Lower:   lowerSystemd,
	})
}

var unitStates = map[string]ir.UnitState{
	"started": ir.UnitStarted, "stopped": ir.UnitStopped, "restarted": ir.UnitRestarted, "reloaded": ir.UnitReloaded,
}

func lowerSystemd(c *Call) {
	unit := &ir.Unit{
		Name: c.Text("name"), State: unitStates[c.OneOf("state", "", "started", "stopped", "restarted", "reloaded")],
		Enabled: c.Switch("enabled"), Masked: c.Switch("masked"), Force: c.Bool("force", false), NoBlock: c.Bool("no_block", false),
		DaemonReload: c.Bool("daemon_reload", false), DaemonReexec: c.Bool("daemon_reexec", false),
	}
	if scope := c.OneOf("scope", "system", "system", "user", "global"); scope != "system" {
		unit.Scope = scope
	}
	if c.Has("state") || c.Has("enabled") || c.Has("masked") {
		c.Require("name")
	} else if !c.Has("name") && !c.Has("daemon_reload") && !c.Has("daemon_reexec") {
		c.Reject("state", c.Module.Name+" has nothing to do", `add "name:" and "state:", or "daemon_reload: true"`)
	}
	if name, known := ir.Known(unit.Name); known && c.Value("name") != nil && (name == "" || strings.ContainsAny(name, "*?[")) {
		c.Report("name", value.Raise("%q is not the name of one unit", name).WithHint("name each unit in full, and loop over them"))
	}
	c.Emit(unit)
	c.returnUnit(unit)
}

func (c *Call) returnUnit(unit *ir.Unit) {
	if unit.Name == nil {
		c.Return("name", value.None{})
		c.Return("status", value.NewDict())
		return
	}
	c.Return("name", c.Unknown(c.settled("name", unit.Name)))
	if unit.Enabled != ir.Unset {
		c.Return("enabled", value.Bool(unit.Enabled == ir.On))
	}
	if unit.State == ir.UnitStopped {
		c.Return("state", value.String("stopped"))
	} else if unit.State != ir.UnitUntouched {
		c.Return("state", value.String("started"))
	}
	unit.Properties = c.Var("status", ir.String)
	c.Return("status", &value.View{
		Get: func(key string) value.Value { return c.labelled(unit.Properties, key, "=") },
		Keys: func() ([]string, error) {
			return nil, value.Refuse("the properties of a unit cannot be listed").WithHint("read one by its name, as in status.ActiveState")
		},
	})
}
