package platform

import "strings"

const (
	usualBinDir   = "/usr/local/bin"
	flatcarBinDir = "/opt/bin"
	osRelease     = "/etc/os-release"
)

var (
	debianFile = ReleaseFile{Path: osRelease, Variety: "Debian"}
	redHatFile = ReleaseFile{Path: "/etc/redhat-release", Variety: "RedHat"}
)

var table = []*Platform{
	{Name: Default, Boot: []BootFormat{Ignition, CloudInit}, BinDir: usualBinDir, ExtraPath: []string{flatcarBinDir}},
	server("debian-12", debian("12", "bookworm", bookwormBase)),
	server("debian-13", debian("13", "trixie", trixieBase)),
	server("ubuntu-22.04", ubuntu("22.04", "jammy")),
	server("ubuntu-24.04", ubuntu("24.04", "noble")),
	server("ubuntu-26.04", ubuntu("26.04", "resolute")),
	server("el-9", &OS{
		ID: "rhel", SilentClone: "ol", VersionID: "9", Packages: Dnf, Family: "RedHat", MajorVersion: "9",
		Clones: []*OS{rhel9, rocky9, almaLinux("9"), centOSStream("9"), oracleLinux("9")},
	}),
	server("rhel-9", rhel9),
	server("rhel-10", rhel("10", "Coughlan")),
	server("rocky-9", rocky9),
	server("rocky-10", rocky("10", "Red Quartz")),
	server("almalinux-9", almaLinux("9")),
	server("almalinux-10", almaLinux("10")),
	server("centos-stream-9", centOSStream("9")),
	server("centos-stream-10", centOSStream("10")),
	server("amazon-2023", amazonLinux("2023")),
	server("fedora-43", fedora("43")),
	server("fedora-44", fedora("44")),
	{
		Name: "flatcar", Boot: []BootFormat{Ignition}, BinDir: flatcarBinDir, ExtraPath: []string{flatcarBinDir},
		ReadOnly: []string{"/usr", "/bin", "/sbin", "/lib", "/lib64"}, Writable: []string{"/usr/share/oem", "/usr/tmp"},
		OS: &OS{ID: "flatcar", Family: "Flatcar", Distribution: "Flatcar", File: ReleaseFile{Path: osRelease, Variety: "Flatcar"}},
	},
	{
		Name: "fcos", Boot: []BootFormat{Ignition}, BinDir: usualBinDir, SealedRoot: true,
		ReadOnly: []string{"/usr", "/bin", "/sbin", "/lib", "/lib64", "/boot"},
		Writable: []string{"/usr/local", "/usr/tmp", "/etc", "/var", "/opt", "/home", "/srv", "/root", "/mnt", "/media", "/run", "/tmp", "/dev", "/proc", "/sys"},
		OS:       &OS{ID: "fedora", VariantID: "coreos", Family: "RedHat", Distribution: "Fedora", Release: EmptyRelease, File: redHatFile},
	},
}

var rhel9, rocky9 = rhel("9", "Plow"), rocky("9", "Blue Onyx")

// server is a system that can be written anywhere, and that boots with cloud-init.
func server(name string, os *OS) *Platform {
	return &Platform{Name: name, OS: os, Boot: []BootFormat{CloudInit}, BinDir: usualBinDir}
}

func debian(major, release, base string) *OS {
	return &OS{
		ID: "debian", VersionID: major, Packages: Apt, Archive: debianArchive(release, debianBase, base),
		Family: "Debian", Distribution: "Debian", MajorVersion: major, Release: release, File: debianFile,
	}
}

func ubuntu(version, release string) *OS {
	major, _, _ := strings.Cut(version, ".")
	os := debian(major, release, "")
	os.Archive = ubuntuArchive(release)
	os.ID, os.Distribution, os.VersionID, os.Version = "ubuntu", "Ubuntu", version, version
	return os
}

func redHatFamily(id, distribution, major, release string, file ReleaseFile, archive Archive) *OS {
	return &OS{ID: id, VersionID: major, Packages: Dnf, Archive: archive, Family: "RedHat", Distribution: distribution, MajorVersion: major, Release: release, File: file}
}

func rhel(major, release string) *OS {
	return redHatFamily("rhel", "RedHat", major, release, ReleaseFile{redHatFile.Path, redHatFile.Variety, "Red Hat"}, rhelArchive(major))
}

func rocky(major, release string) *OS {
	return redHatFamily("rocky", "Rocky", major, release, redHatFile, rockyArchive(major))
}

func almaLinux(major string) *OS {
	return redHatFamily("almalinux", "AlmaLinux", major, ReleaseOfMinorVersion, redHatFile, almaArchive(major))
}

func oracleLinux(major string) *OS {
	return redHatFamily("ol", "OracleLinux", major, "NA", ReleaseFile{"/etc/oracle-release", "OracleLinux", "Oracle Linux"}, Archive{})
}

func centOSStream(version string) *OS {
	os := redHatFamily("centos", "CentOS", version, "Stream", ReleaseFile{Path: "/etc/centos-release", Variety: "CentOS"}, centOSArchive(version))
	os.Version = version
	return os
}

func amazonLinux(version string) *OS {
	os := redHatFamily("amzn", "Amazon", version, "NA", ReleaseFile{Path: osRelease, Variety: "Amazon"}, amazonArchive(version))
	os.Version, os.MinorVersion = version, "NA"
	return os
}

func fedora(version string) *OS {
	os := redHatFamily("fedora", "Fedora", version, EmptyRelease, redHatFile, fedoraArchive(version))
	os.Version, os.Dnf5 = version, true
	return os
}
