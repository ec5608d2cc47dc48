package shell

import "github.com/rolec/rolec/compiler/ir"

func init() { action(configure) }

func configure(e *emitter, c *ir.Configure) {
	switch s := c.Setting.(type) {
	case *ir.Hostname:
		e.need("hostnamectl")
		e.call("set_hostname", e.word(s.Name))
	case *ir.Clock:
		e.need("timedatectl")
		e.call("set_clock", e.option("zone", s.Zone), yesOrNo("local_rtc", s.Local))
	case *ir.KernelModule:
		e.need("modprobe")
		e.callWith("kernel_module", s.Parameters, e.option("name", s.Name), flag("absent", s.Absent), yesOrNo("at_boot", s.AtBoot))
	case *ir.Locales:
		e.callWith("generate_locales", s.Names, flag("absent", s.Absent))
	case *ir.Alternative:
		e.need("update-alternatives")
		e.call("alternative", e.option("name", s.Name), e.option("path", s.Path), e.option("link", s.Link), e.option("priority", s.Priority),
			e.option("followers", s.Followers), flag("selected", s.Selected), flag("automatic", s.Automatic), flag("absent", s.Absent))
	case *ir.SELinux:
		e.call("selinux_mode", e.option("to", s.Mode), e.option("policy", s.Policy), e.option("path", s.Config),
			flag("at_boot", s.AtBoot), e.into("needs_reboot", s.NeedsReboot))
	case *ir.SELinuxPorts:
		e.need("semanage")
		e.call("selinux_ports", e.option("ports", s.Ports), e.option("protocol", s.Protocol), e.option("type", s.Type),
			flag("absent", s.Absent), flag("only_local", s.OnlyLocal), flag("offline", s.Offline), flag("no_reload", s.NoReload))
	case *ir.SELinuxBoolean:
		e.call("selinux_boolean", e.option("name", s.Name), flag("on", s.On), flag("persistent", s.Persistent), flag("offline", s.Offline))
	case *ir.SELinuxContext:
		e.need("semanage")
		e.call("selinux_context", e.option("target", s.Target), e.option("kind", s.Kind), e.option("type", s.Type), e.option("user", s.User),
			e.option("level", s.Level), e.option("substitute", s.Substitute), flag("absent", s.Absent), flag("offline", s.Offline), flag("no_reload", s.NoReload))
	default:
		e.unknown(s)
	}
}

// yesOrNo returns the argument NAME=yes or NAME=no, or an absent one.
func yesOrNo(name string, setting ir.Switch) word {
	return map[ir.Switch]word{ir.On: word(name + "=yes"), ir.Off: word(name + "=no")}[setting]
}
