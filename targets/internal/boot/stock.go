package boot

import (
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/internal/filetree"
	"github.com/rolec/rolec/internal/unitfile"
	"github.com/rolec/rolec/targets/internal/node"
)

// A boot format cannot look before it writes, so this file says what may be
// taken for granted about a stock image. A step that would need more is left
// to the script.

// stockFolders exist on every platform.
var stockFolders = []string{
	"/etc", "/etc/default", "/etc/modprobe.d", "/etc/modules-load.d", "/etc/profile.d", "/etc/ssl", "/etc/sudoers.d",
	"/etc/sysctl.d", "/etc/systemd", "/etc/systemd/network", unitfile.AdminFolder, "/etc/tmpfiles.d", "/etc/udev/rules.d",
	"/usr/local/bin", "/usr/local/sbin", "/var", "/var/cache", "/var/lib", "/var/log",
}

// stockRoots exist too, but may be symbolic links.
var stockRoots = []string{"/", "/opt", "/srv", "/usr/local"}

// reserved lists the trees that only the script may write.
var reserved = setOf(
	[]string{node.StateDir, node.BootUnitPath},
	// Mounted, emptied or made later in the boot.
	strings.Fields("/boot /dev /home /media /mnt /proc /root /run /sys /tmp /var/lock /var/run /var/tmp"),
	// Other names for trees, which would hide that two steps share a path.
	strings.Fields("/bin /lib /lib64 /sbin /var/home /var/mnt /var/opt /var/roothome /var/srv /var/usrlocal"),
	// Read or written when accounts are made.
	inEtc("default/useradd group gshadow login.defs passwd shadow skel subgid subuid"),
	// Written by cloud-init or by the first boot itself.
	inEtc("apt cloud default/keyboard default/locale fstab hostname hosts locale.conf locale.gen machine-id netplan ntp.conf"),
	inEtc("chrony chrony.conf ssh systemd/timesyncd.conf.d timezone yum.repos.d"),
	// Shipped as links, which cloud-init would write through, or with a mode or group that must be kept.
	inEtc("alternatives at.deny crypttab grub2.cfg localtime mtab nsswitch.conf os-release pam.d pki rc.local resolv.conf"),
	inEtc("security ssl/certs ssl/private sudo.conf sudoers sysctl.d/99-sysctl.conf modules-load.d/modules.conf vconsole.conf"),
	// Folders of programs and private files, whose modes a task that names none must keep.
	inEtc("audit cron.daily cron.hourly cron.monthly cron.weekly dhcp grub.d init.d kernel network NetworkManager polkit-1 rc.d sssd update-motd.d"),
)

func setOf(lists ...[]string) map[string]bool {
	set := map[string]bool{}
	for _, name := range slices.Concat(lists...) {
		set[name] = true
	}
	return set
}

func inEtc(names string) []string {
	paths := strings.Fields(names)
	for i, name := range paths {
		paths[i] = "/etc/" + name
	}
	return paths
}

// isOpen reports whether a format may write a clean absolute path.
func isOpen(name string) bool {
	if slices.Contains(stockRoots, name) || filetree.Holds("/usr", name) && !filetree.Holds("/usr/local", name) {
		return false
	}
	for ; name != "/"; name = path.Dir(name) {
		if reserved[name] {
			return false
		}
	}
	return true
}

// looksLikeFile reports whether a path, by its name, cannot be a folder of a
// stock image. Ignition would delete such a folder, where Ansible writes into it.
func looksLikeFile(name string) bool {
	folder, base := path.Dir(name), path.Base(name)
	extension := path.Ext(base)
	switch {
	case extension == ".d", extension == ".wants", extension == ".requires", strings.HasPrefix(base, "cron."):
		return false
	case path.Base(folder) == "bin", path.Base(folder) == "sbin", path.Ext(folder) == ".d", folder == "/etc/default":
		return true
	}
	return extension != base && strings.Trim(extension, ".0123456789") != ""
}

// isStockUser reports whether Ignition would change an account that exists,
// which it does in another way than Ansible.
func isStockUser(name string) bool { return name == "root" || name == "core" }
