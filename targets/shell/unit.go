package shell

import "github.com/rolec/rolec/compiler/ir"

func init() { action((*emitter).unit) }

var unitVerbs = map[ir.UnitState]word{
	ir.UnitStarted: "to=start", ir.UnitStopped: "to=stop", ir.UnitRestarted: "to=restart", ir.UnitReloaded: "to=reload",
}

func (e *emitter) unit(u *ir.Unit) {
	e.need("systemctl")
	if u.State == ir.UnitStopped {
		e.enable("stops")
	}
	if u.Enabled == ir.Off {
		e.enable("disables")
	}
	if _, known := ir.Known(u.Name); !known && u.Name != nil {
		e.enable("loose_unit")
	}
	var scope word
	if u.Scope != "" {
		scope = "scope=" + e.literal(u.Scope)
	}
	e.call("systemd_unit", e.option("name", u.Name), unitVerbs[u.State], yesOrNo("enabled", u.Enabled), yesOrNo("masked", u.Masked),
		flag("daemon_reload", u.DaemonReload), flag("daemon_reexec", u.DaemonReexec), flag("no_block", u.NoBlock), flag("force", u.Force),
		scope, e.into("properties", u.Properties))
}
