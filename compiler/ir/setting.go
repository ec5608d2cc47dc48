package ir

// Configure brings one setting of the machine to a state, with the system's own tool for it.
type Configure struct {
	Setting Setting
}

// Setting is one of the types in this file.
type Setting interface {
	settingOperands(v *operandVisitor)
}

// Hostname is the machine's name, now and after a reboot.
type Hostname struct {
	Name Expr
}

// Clock is the time zone, and whether the hardware clock keeps local time.
// Either may be left as it is.
type Clock struct {
	Zone  Expr
	Local Switch
}

// KernelModule is whether a module is loaded, and whether it is at boot.
type KernelModule struct {
	Name Expr
	// Parameters is a List.
	Parameters Expr
	Absent     bool
	AtBoot     Switch
}

// Locales is whether the locales in the List Names are generated.
type Locales struct {
	Names  Expr
	Absent bool
}

// Alternative is one choice of update-alternatives.
type Alternative struct {
	// Link and Priority may be absent, and then stay as they are.
	Name, Path, Link, Priority Expr
	// Followers, if set, is a List with a link, a name and a path for each.
	Followers Expr
	// At most one of these is set.
	Selected, Automatic, Absent bool
}

// SELinux is the mode ("enforcing", "permissive" or "disabled") and the policy,
// as they run and in the file Config.
type SELinux struct {
	Mode, Policy, Config Expr
	// AtBoot has grubby keep selinux=0 on the kernel's command line in step with Mode.
	AtBoot bool
	// NeedsReboot is a Bool.
	NeedsReboot *Var
}

// PolicyChange is what the settings within an SELinux policy share.
type PolicyChange struct {
	// Offline allows the change where SELinux is disabled.
	Offline bool
	// NoReload keeps the change from the running kernel.
	NoReload bool
}

// SELinuxPorts gives a type to the ports and ranges in the List Ports.
type SELinuxPorts struct {
	Ports, Protocol, Type Expr
	// OnlyLocal overlooks the ports that the policy itself has.
	Absent, OnlyLocal bool
	PolicyChange
}

// SELinuxBoolean is one of the policy's switches.
type SELinuxBoolean struct {
	Name           Expr
	On, Persistent bool
	PolicyChange
}

// SELinuxContext labels the paths that Target matches with Type, or like those
// below Substitute. Kind is semanage's letter for a kind of file.
type SELinuxContext struct {
	Target, Kind, Type, User, Level, Substitute Expr
	Absent                                      bool
	PolicyChange
}

// Footprint implements Action.
func (*Configure) Footprint() Footprint { return Footprint{Unbounded: true} }

func (c *Configure) operands(v *operandVisitor) { c.Setting.settingOperands(v) }

func (h *Hostname) settingOperands(v *operandVisitor)       { v.in(&h.Name) }
func (c *Clock) settingOperands(v *operandVisitor)          { v.in(&c.Zone) }
func (m *KernelModule) settingOperands(v *operandVisitor)   { v.in(&m.Name, &m.Parameters) }
func (l *Locales) settingOperands(v *operandVisitor)        { v.in(&l.Names) }
func (p *SELinuxPorts) settingOperands(v *operandVisitor)   { v.in(&p.Ports, &p.Protocol, &p.Type) }
func (b *SELinuxBoolean) settingOperands(v *operandVisitor) { v.in(&b.Name) }

func (a *Alternative) settingOperands(v *operandVisitor) {
	v.in(&a.Name, &a.Path, &a.Link, &a.Priority, &a.Followers)
}

func (s *SELinux) settingOperands(v *operandVisitor) {
	v.in(&s.Mode, &s.Policy, &s.Config)
	v.out(&s.NeedsReboot)
}

func (c *SELinuxContext) settingOperands(v *operandVisitor) {
	v.in(&c.Target, &c.Kind, &c.Type, &c.User, &c.Level, &c.Substitute)
}
