// Package platform is the table of systems that rolec compiles for.
//
// What differs between systems is a field of the table, so that other code need
// not ask for one by name. provider.go has the clouds' limits on user-data.
package platform

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/internal/base/filetree"
	"github.com/rolec/rolec/internal/base/lists"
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
	// ExtraPath lists the folders that a login may have on its PATH after the usual ones.
	ExtraPath []string
}

// OS describes a system as /etc/os-release and Ansible's facts do. An empty
// fact differs among the platform's machines.
type OS struct {
	// ID is the ID in /etc/os-release, or one of the words of its ID_LIKE if
	// Clones is set.
	ID string
	// Clones lists the systems of that kind whose facts are known.
	Clones []*OS
	// SilentClone is the ID of a clone whose ID_LIKE does not say so.
	SilentClone string
	// VersionID is the VERSION_ID there, or its part before a dot. Empty is any.
	VersionID string
	// VariantID is the VARIANT_ID there, if that tells it from another system with the same ID.
	VariantID string

	Family, Distribution, Version, MajorVersion, Release string
	// MinorVersion is empty where Ansible has none, or finds it on the node.
	MinorVersion string
	File         ReleaseFile
	Packages     PackageManager
	Archive      Archive
	// Dnf5 says that dnf is the program of that name.
	Dnf5 bool
}

// The values of OS.Release that are no names.
const (
	EmptyRelease          = "(empty)"
	ReleaseOfMinorVersion = "(in os-release)" // two words or more, in brackets in VERSION
)

// Names lists the words by which /etc/os-release may name the system, its release and its variant, in no certain case.
func (os *OS) Names() []string {
	names := []string{os.ID, os.Distribution, os.Release, os.VariantID, "GNU", "Linux", "LTS"}
	if os.Family == "RedHat" && os.VariantID == "" {
		names = append(names, "Red", "Hat", "Enterprise", "server", "cloud")
	}
	for _, clone := range os.Clones {
		names = append(names, clone.Names()...)
	}
	return names
}

// Likes lists the words that its ID_LIKE may have.
func (os *OS) Likes() []string {
	return map[string][]string{"Debian": {"debian"}, "RedHat": {"rhel", "centos", "fedora"}, "Flatcar": {"coreos"}}[os.Family]
}

// ReleaseFile is the file that Ansible knows a system by, as the facts distribution_file_* have it.
type ReleaseFile struct{ Path, Variety, SearchString string }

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

// Find returns the platform of that name.
func Find(name string) (*Platform, bool) {
	i := slices.IndexFunc(table, func(p *Platform) bool { return p.Name == name })
	if i < 0 {
		return nil, false
	}
	return table[i], true
}

// Detect returns the name of the platform that fits a system best, by its /etc/os-release. It is empty if none does.
func Detect(id, version, variant string) string {
	fits := func(os *OS) bool {
		return os.ID == id && (os.VariantID == "" || os.VariantID == variant) && (os.VersionID == "" || strings.HasPrefix(version+".", os.VersionID+"."))
	}
	for _, isBest := range []func(*OS) bool{
		func(os *OS) bool { return os.VariantID != "" && fits(os) },
		func(os *OS) bool { return os.Clones == nil && fits(os) },
		func(os *OS) bool { return slices.ContainsFunc(os.Clones, fits) },
	} {
		if i := slices.IndexFunc(table, func(p *Platform) bool { return p.OS != nil && isBest(p.OS) }); i >= 0 {
			return table[i].Name
		}
	}
	return ""
}

// Names lists the platforms.
func Names() []string {
	return lists.Map(table, func(p *Platform) string { return p.Name })
}

// IsReadOnly reports whether a clean absolute path cannot be written.
func (p *Platform) IsReadOnly(path string) bool {
	holds := func(tree string) bool { return filetree.Holds(tree, path) }
	return !slices.ContainsFunc(p.Writable, holds) && (p.SealedRoot || slices.ContainsFunc(p.ReadOnly, holds))
}

// LacksPython reports whether the system ships without it. Those that have no package manager do.
func (p *Platform) LacksPython() bool { return p.OS != nil && p.OS.Packages == NoPackages }

// DefaultArch is the architecture of a host that names none.
const DefaultArch = "amd64"

// Machines maps each value of rolec_arch to what uname -m prints.
var Machines = map[string]string{"amd64": "x86_64", "arm64": "aarch64"}
