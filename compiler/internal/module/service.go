package module

func init() {
	// Under systemd, Ansible too has no use for the options of other init systems.
	register(&Module{
		Name:    "service",
		Options: options(unitOptions, "use pattern runlevel sleep arguments|args"),
		Traits:  Traits{Prints: PrintsArguments, Public: []string{"name"}},
		Lower:   lowerService,
	})
}

func lowerService(c *Call) {
	c.OneOf("use", "auto", "auto", "service", "ansible.builtin.service", "ansible.legacy.service", "systemd", "systemd_service", "ansible.builtin.systemd", "ansible.builtin.systemd_service")
	lowerSystemd(c)
}
