package ir

// The properties of the node as a whole. Each is a table: a String of lines,
// each a key, a tab and a value, that OpEntry and OpEntries read. A table is
// taken at one moment, so a key that is computed later still finds what was
// true then. Keys are named as Ansible names the facts.
const (
	NodeNames        Property = firstTable + iota // nodename, hostname, kernel, kernel_version
	NodeDomain                                    // fqdn, domain
	NodeRoute                                     // the default route of the IP version Of: address, interface, gateway
	NodeInterfaces                                // "ansible_eth0 mtu", "ansible_eth0 ipv6 0 address", ...
	NodeResolver                                  // nameservers, search, domain
	NodeProcessors                                // vcpus, count, cores, threads_per_core, nproc, words
	NodeMemory                                    // the lines of /proc/meminfo, in MiB
	NodeMounts                                    // "0 mount", "0 device", ...
	NodeHypervisor                                // type, role
	NodeRelease                                   // id, version, major_version, minor_version; name_first, name_rest: the words of its name
	NodeLSB                                       // id, release, major_release, codename, description
	NodePython                                    // the interpreter Of, or else the one that Ansible would find: version, minor, micro, executable
	NodeSELinux                                   // status, mode, config_mode, type, policyvers
	NodeClock                                     // the fields of ansible_date_time
	NodeAccount                                   // the call's user: id, uid, gid, gecos, dir, shell, group_id
	NodeVariable                                  // the environment variable Of: set, line
	NodeFile                                      // the file Of: line (its first), and that line's first and second word
	NodeServices                                  // "cron.service state", "cron.service status"
	NodeInitScripts                               // "cron state"
	NodeDatabase                                  // getent, with the Items Of: a separator, then its arguments: status, "root fields"
	NodePackages                                  // "curl 0 version", "curl 0 arch", ...
	NodeSystemd                                   // version, features
	NodeCapabilities                              // the call's user's: enforced, current
	NodeLayers                                    // guest: each kind of container and hypervisor that the node is in
)

const firstTable Property = 128

// tableSources lists the paths that a role could write to change a table.
var tableSources = map[Property][]string{
	NodeNames:       {"/etc/hostname"},
	NodeDomain:      {"/etc/hostname", "/etc/hosts", "/etc/resolv.conf", "/etc/nsswitch.conf"},
	NodeRoute:       networkSettings,
	NodeInterfaces:  networkSettings,
	NodeResolver:    {"/etc/resolv.conf"},
	NodeMounts:      {"/etc/fstab"},
	NodeSELinux:     {"/etc/selinux"},
	NodeDatabase:    {"/etc"},
	NodeClock:       {"/etc/localtime"},
	NodeServices:    {"/etc/systemd/system", "/lib/systemd/system", "/usr/lib/systemd/system"},
	NodeInitScripts: {"/etc/init.d"},
}

var networkSettings = []string{"/etc/systemd/network", "/etc/NetworkManager", "/etc/netplan", "/etc/network"}

// reads returns the paths that a probe depends on.
func (p *Probe) reads() []Expr {
	if p.Property < firstTable || p.Property == NodeFile {
		return paths(p.Of)
	}
	return Texts(tableSources[p.Property]...)
}
