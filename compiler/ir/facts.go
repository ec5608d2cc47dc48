package ir

// The properties of the node as a whole, whose keys are named as Ansible names the facts.
// These are tables, which the shell reads with no process: a String with a line for each
// key, of that key, a tab and its value. OpEntry and OpIntEntry read them.
const (
	NodeNames      Property = firstOfNode + iota // nodename, hostname, kernel, kernel_version
	NodeDomain                                   // fqdn, domain
	NodeRoute                                    // the default route of the IP version Of: address, interface, gateway
	NodeProcessors                               // vcpus, count, cores, threads_per_core, nproc
	NodeMemory                                   // the lines of /proc/meminfo, in MiB
	NodeHypervisor                               // type, role
	NodeRelease                                  // id, version, major_version, minor_version; name_first, name_rest: the words of its name
	NodeLSB                                      // id, release, major_release, codename, description
	NodePython                                   // the interpreter Of, or else the one that Ansible would find: version, minor, micro, executable
	NodeSELinux                                  // mode, config_mode, type, policyvers
	NodeClock                                    // the fields of ansible_date_time, but for that of NodeSummerZone
	NodeSummerZone                               // tz_dst
	NodeAccount                                  // the call's user: id, uid, gid, gecos, dir, shell, group_id
	NodeFile                                     // the file Of: line (its first), and that line's first and second word
	NodeSystemd                                  // version, features

	// NodeVariable is a String: the environment variable Of. Its Status is 0 if that is set.
	NodeVariable

	// These are Strings for OpLiteral: JSON with no white space, in the form that Ansible gives it.

	NodeInterfaces     // interfaces, all_ipv4_addresses, all_ipv6_addresses, default_ipv4, default_ipv6; links: the fact of each interface
	NodeResolver       // ansible_dns
	NodeProcessorNames // ansible_processor
	NodeProcessorFlags // flags: ansible_flags, if the processor has any
	NodeMounts         // ansible_mounts
	NodeEnvironment    // ansible_env
	NodeCapabilities   // the call's user's: current, enforced
	NodeLayers         // ansible_virtualization_tech_guest
	NodeServices       // those of systemd
	NodeInitScripts    // the other services
	NodePackages       // those of the manager Of
	NodeDatabase       // getent, with the Items Of: a separator, then its arguments. Its Status is getent's.
	NodeLocalFacts     // each fact in the folder Of: its text, and otherwise: its value unless that text is JSON
)

const firstOfNode Property = 128

// nodeSources lists the paths that a role could write to change a property.
var nodeSources = map[Property][]string{
	NodeNames:       {"/etc/hostname"},
	NodeDomain:      {"/etc/hostname", "/etc/hosts", "/etc/resolv.conf", "/etc/nsswitch.conf"},
	NodeRoute:       networkSettings,
	NodeInterfaces:  networkSettings,
	NodeResolver:    {"/etc/resolv.conf"},
	NodeMounts:      {"/etc/fstab"},
	NodeSELinux:     {"/etc/selinux"},
	NodeDatabase:    {"/etc"},
	NodeClock:       {"/etc/localtime"},
	NodeSummerZone:  {"/etc/localtime"},
	NodeServices:    {"/etc/systemd/system", "/lib/systemd/system", "/usr/lib/systemd/system"},
	NodeInitScripts: {"/etc/init.d"},
}

var networkSettings = []string{"/etc/systemd/network", "/etc/NetworkManager", "/etc/netplan", "/etc/network"}

// reads returns the paths that a probe depends on.
func (p *Probe) reads() []Expr {
	if p.Property < Chance || p.Property == NodeFile || p.Property == NodeLocalFacts {
		return paths(p.Of)
	}
	return Texts(nodeSources[p.Property]...)
}
