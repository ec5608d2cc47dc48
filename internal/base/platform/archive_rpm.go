package platform

import "strings"

// keysFolder is where the package distribution-gpg-keys has the keys of most RPM systems.
const keysFolder = "/usr/share/distribution-gpg-keys/"

// rpmArchive takes the repositories as pairs of an ID and its settings.
func rpmArchive(key string, repositories ...[2]string) Archive {
	archive := Archive{Keyring: keysFolder + key, KeyringPackage: "distribution-gpg-keys"}
	for _, repository := range repositories {
		archive.Repositories = append(archive.Repositories, "["+repository[0]+"]\n"+repository[1]+"\n")
	}
	return archive
}

const disabled = "\nenabled=0"

// rebuildArchive is for the systems that have RHEL's repositories, under a server's folder.
func rebuildArchive(key, folder string, extras ...[2]string) Archive {
	at := func(name string) string { return "baseurl=" + folder + "/" + name + "/$basearch/os" }
	return rpmArchive(key, append([][2]string{
		{"baseos", at("BaseOS")}, {"appstream", at("AppStream")}, {"crb", at("CRB") + disabled}, {"highavailability", at("HighAvailability") + disabled},
	}, extras...)...)
}

func rockyArchive(major string) Archive {
	const folder = "https://dl.rockylinux.org/pub/rocky/$releasever"
	return rebuildArchive("rocky/RPM-GPG-KEY-Rocky-"+major, folder, [2]string{"extras", "baseurl=" + folder + "/extras/$basearch/os"})
}

func almaArchive(major string) Archive {
	const folder = "https://repo.almalinux.org/almalinux/$releasever"
	return rebuildArchive("alma/RPM-GPG-KEY-AlmaLinux-"+major, folder, [2]string{"extras", "baseurl=" + folder + "/extras/$basearch/os"})
}

// centOSArchive leaves out extras-common, which another key signs.
func centOSArchive(major string) Archive {
	key := "centos/RPM-GPG-KEY-CentOS-Official"
	if major != "9" {
		key += "-SHA256"
	}
	return rebuildArchive(key, "https://mirror.stream.centos.org/$releasever-stream")
}

// rhelArchive is the Universal Base Image's: the part of RHEL that needs no subscription.
func rhelArchive(major string) Archive {
	at := func(name string) [2]string {
		return [2]string{"ubi-" + name, "baseurl=https://cdn-ubi.redhat.com/content/public/ubi/dist/ubi$releasever/$releasever/$basearch/" + name + "/os"}
	}
	return rpmArchive("redhat/RPM-GPG-KEY-redhat"+major+"-release", at("baseos"), at("appstream"))
}

func amazonArchive(version string) Archive {
	return rpmArchive("amazon-linux/RPM-GPG-KEY-amazon-linux-"+version,
		[2]string{"amazonlinux", "mirrorlist=https://cdn.amazonlinux.com/al$releasever/core/mirrors/latest/$basearch/mirror.list"})
}

func fedoraArchive(version string) Archive {
	const folder = "baseurl=https://dl.fedoraproject.org/pub/fedora/linux/"
	return rpmArchive("fedora/RPM-GPG-KEY-fedora-"+version+"-primary",
		[2]string{"fedora", folder + "releases/$releasever/Everything/$basearch/os"}, [2]string{"updates", folder + "updates/$releasever/Everything/$basearch"})
}

// RPMBase names what every system with dnf provides: the shell, the basic tools, and the libraries that those, rpm and dnf need.
var RPMBase = strings.Fields(`/bin/sh /usr/bin/sh /bin/bash /usr/bin/bash /usr/bin/env /sbin/ldconfig /usr/sbin/ldconfig bash coreutils filesystem setup
	glibc glibc-common grep sed rpm system-release rtld ld-linux-x86-64.so.2 ld-linux-aarch64.so.1 libc.so.6 libm.so.6 libdl.so.2 libpthread.so.0 librt.so.1
	libresolv.so.2 libutil.so.1 libgcc libgcc_s.so.1 libstdc++ libstdc++.so.6 libacl.so.1 libbz2.so.1 libcap.so.2 libcrypto.so.3 libssl.so.3 openssl-libs
	libcurl.so.4 liblzma.so.5 libpcre2-8.so.0 libpopt.so.0 libselinux.so.1 libsqlite3.so.0 libtinfo.so.6 libxml2.so.2 libz.so.1 zlib libzstd.so.1`)
