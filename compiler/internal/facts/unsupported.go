package facts

import "strings"

// The facts that Ansible gathers on Linux and rolec does not. They are listed so
// that reading one is an error, and not a false "is defined".
const (
	unsupportedMinimal = "cmdline proc_cmdline selinux_python_present gather_subset discovered_interpreter_python"
	// Ansible gathers these with "all" or by name. They are refused whatever the subset.
	unsupportedOthers   = "is_chroot loadavg facter ohai hostnqn iscsi_iqn fibre_channel_wwn"
	unsupportedHardware = "devices device_links lvm form_factor"
	unsupportedNetwork  = "locally_reachable_ips"
	unsupportedVirtual  = "virtualization_tech_host"
)

func unsupported(names string) finders {
	group := finders{}
	for name := range strings.FieldsSeq(names) {
		group[name] = nil
	}
	return group
}
