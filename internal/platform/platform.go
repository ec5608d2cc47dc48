// Package platform is the table of systems that rolec compiles for.
package platform

import (
	"slices"

	"github.com/rolec/rolec/internal/filetree"
)

// Platform is one value of rolec_platform.
type Platform struct {
	Name string
	// OS is nil for a platform that stands for many systems.
	OS *OS
	// Boot lists the boot formats that are built by default.
	Boot []BootFormat
	// ReadOnly lists trees that cannot be written, except below Writable.
	ReadOnly, Writable []string
	// SealedRoot says that nothing new can be made directly in /.
	SealedRoot bool
	// BinDir is where a program that the system does not ship belongs.
	BinDir string
}

// OS describes a system as /etc/os-release and Ansible's facts do. An empty
// fact differs among the platform's machines.
type OS struct {
	// ID is the ID in /etc/os-release, or one of the words of its ID_LIKE if
	// Clones is set.
	ID     string
	Clones bool
	// SilentClone is the ID of a clone whose ID_LIKE does not say so.
	SilentClone string
	// VersionID is the VERSION_ID there, or its part before a dot. Empty is any.
	VersionID string

	Family, Distribution, Version, MajorVersion, Release string
	Packages                                             PackageManager
}

// PackageManager is a package manager, by Ansible's name for it.
type PackageManager string

// The package managers.
const (
	NoPackages PackageManager = ""
	Apt        PackageManager = "apt"
	Dnf        PackageManager = "dnf"
)

// BootFormat is a target that a platform reads at first boot.
type BootFormat string

// The boot formats.
const (
	Ignition  BootFormat = "ignition"
	CloudInit BootFormat = "cloud-init"
)

// Default is the platform of a host that names none.
const Default = "generic"

const usualBinDir = "/usr/local/bin"

var table = []*Platform{
	{Name: Default, Boot: []BootFormat{Ignition, CloudInit}, BinDir: usualBinDir},
	{Name: "debian-12", Boot: []BootFormat{CloudInit}, BinDir: usualBinDir, OS: &OS{
		ID: "debian", VersionID: "12", Packages: Apt,
		Family: "Debian", Distribution: "Debian", MajorVersion: "12", Release: "bookworm",
	}},
	{Name: "debian-13", Boot: []BootFormat{CloudInit}, BinDir: usualBinDir, OS: &OS{
		ID: "debian", VersionID: "13", Packages: Apt,
		Family: "Debian", Distribution: "Debian", MajorVersion: "13", Release: "trixie",
	}},
	{Name: "ubuntu-22.04", Boot: []BootFormat{CloudInit}, BinDir: usualBinDir, OS: &OS{
		ID: "ubuntu", VersionID: "22.04", Packages: Apt,
		Family: "Debian", Distribution: "Ubuntu", Version: "22.04", MajorVersion: "22", Release: "jammy",
	}},
	{Name: "ubuntu-24.04", Boot: []BootFormat{CloudInit}, BinDir: usualBinDir, OS: &OS{
		ID: "ubuntu", VersionID: "24.04", Packages: Apt,
		Family: "Debian", Distribution: "Ubuntu", Version: "24.04", MajorVersion: "24", Release: "noble",
	}},
	{Name: "el-9", Boot: []BootFormat{CloudInit}, BinDir: usualBinDir, OS: &OS{
		ID: "rhel", Clones: true, SilentClone: "ol", VersionID: "9", Packages: Dnf,
		Family: "RedHat", MajorVersion: "9",
	}},
	{
		Name: "flatcar", Boot: []BootFormat{Ignition}, BinDir: "/opt/bin",
		ReadOnly: []string{"/usr", "/bin", "/sbin", "/lib", "/lib64"}, Writable: []string{"/usr/share/oem", "/usr/tmp"},
		OS: &OS{ID: "flatcar", Family: "Flatcar", Distribution: "Flatcar"},
	},
	{
		Name: "fcos", Boot: []BootFormat{Ignition}, BinDir: usualBinDir, SealedRoot: true,
		ReadOnly: []string{"/usr", "/bin", "/sbin", "/lib", "/lib64", "/boot"},
		Writable: []string{"/usr/local", "/usr/tmp", "/etc", "/var", "/opt", "/home", "/srv", "/root", "/mnt", "/media", "/run", "/tmp", "/dev", "/proc", "/sys"},
		OS:       &OS{ID: "fedora", Family: "RedHat", Distribution: "Fedora"},
	},
}

// Find returns the platform of that name.
func Find(name string) (*Platform, bool) {
	i := slices.IndexFunc(table, func(p *Platform) bool { return p.Name == name })
	if i < 0 {
		return nil, false
	}
	return table[i], true
}

// Names lists the platforms.
func Names() []string {
	names := make([]string, len(table))
	for i, p := range table {
		names[i] = p.Name
	}
	return names
}

// IsReadOnly reports whether a clean absolute path cannot be written.
func (p *Platform) IsReadOnly(path string) bool {
	holds := func(tree string) bool { return filetree.Holds(tree, path) }
	return !slices.ContainsFunc(p.Writable, holds) && (p.SealedRoot || slices.ContainsFunc(p.ReadOnly, holds))
}

// DefaultArch is the architecture of a host that names none.
const DefaultArch = "amd64"

// Machines maps each value of rolec_arch to what uname -m prints.
var Machines = map[string]string{"amd64": "x86_64", "arm64": "aarch64"}
