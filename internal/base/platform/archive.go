package platform

import (
	"slices"
	"strings"
)

// Archive is where a system's own packages come from.
type Archive struct {
	// Repositories are those of a new installation, written as in rolec_repositories.
	Repositories []string
	// Keyring is the file with the keys that sign them, and KeyringPackage the package that has it.
	Keyring, KeyringPackage string
	// Base names the packages that every installation has, and some that those provide.
	Base []string
}

func debianArchive(release string, base ...string) Archive {
	return Archive{
		Repositories: []string{
			"deb http://deb.debian.org/debian " + release + " main",
			"deb http://deb.debian.org/debian " + release + "-updates main",
			"deb http://deb.debian.org/debian-security " + release + "-security main",
		},
		Keyring: "/usr/share/keyrings/debian-archive-keyring.gpg", KeyringPackage: "debian-archive-keyring",
		Base: strings.Fields(strings.Join(base, " ")),
	}
}

func ubuntuArchive(release string) Archive {
	archive := Archive{Keyring: "/usr/share/keyrings/ubuntu-archive-keyring.gpg", KeyringPackage: "ubuntu-keyring", Base: AnyDebianBase}
	for _, server := range []string{"[arch=amd64] http://archive.ubuntu.com/ubuntu", "[arch=arm64] http://ports.ubuntu.com/ubuntu-ports"} {
		for _, pocket := range []string{"", "-updates", "-security", "-backports"} {
			archive.Repositories = append(archive.Repositories, "deb "+server+" "+release+pocket+" main restricted universe multiverse")
		}
	}
	return archive
}

// The essential packages and apt, with all that they depend on.
const (
	debianBase = `apt apt-transport-https awk base-files base-passwd bash bsdutils coreutils dash debconf debconf-2.0 debian-archive-keyring
		debianutils diffutils dpkg findutils grep gzip hostname init-system-helpers libacl1 libattr1 libaudit-common libaudit1 libblkid1
		libbz2-1.0 libc-bin libc6 libcap-ng0 libcap2 libcrypt1 libdb5.3 libdebconfclient0 libfile-path-perl libfile-temp-perl libgcc-s1 libgcc1
		libgmp10 libhogweed6 libio-socket-ip-perl liblz4-1 liblzma5 libmd0 libmount1 libnettle8 libpam-modules libpam-modules-bin libpam-runtime
		libpam0g libpcre2-8-0 libscalar-list-utils-perl libseccomp2 libselinux1 libsmartcols1 libsocket-perl libstdc++6 libsystemd0 libtinfo6
		libudev1 libuuid1 libxxhash0 libz1 libzstd1 lsb-base mawk ncurses-base ncurses-bin perl-base sed sysvinit-utils tar usr-is-merged
		util-linux zlib1g`
	bookwormBase = `adduser gcc-12-base gpgv libapt-pkg6.0 libffi8 libgcrypt20 libgnutls30 libgpg-error0 libidn2-0 libp11-kit0
		libsemanage-common libsemanage2 libsepol2 libtasn1-6 libunistring2 login passwd perlapi-5.36.0 util-linux-extra`
	trixieBase = `gcc-14-base libapt-pkg7.0 libdb5.3t64 libhogweed6t64 liblastlog2-2 libnettle8t64 libsqlite3-0 libssl3 libssl3t64
		openssl-provider-legacy perlapi-5.40.0 perlapi-5.40.1 sqv`
)

// AnyDebianBase stands for Archive.Base where the table has no list of a release's own. It errs on the side of too many.
var AnyDebianBase = slices.Concat(strings.Fields(debianBase), strings.Fields(bookwormBase), strings.Fields(trixieBase),
	[]string{"libapt-pkg6.0t64", "libgnutls30t64", "libunistring5", "ubuntu-keyring"})
