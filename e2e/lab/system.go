//go:build e2e

package lab

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// System is what a host runs.
type System string

// The systems. The last two are made of Debian's parts: recipes/coreos.sh says
// what they have of the real ones.
const (
	Debian System = "debian"
	// MinimalDebian has nothing but apt and what it takes to boot.
	MinimalDebian System = "minimal"
	Flatcar       System = "flatcar"
	FCOS          System = "fcos"
)

// Ignition is a release of Ignition.
type Ignition string

// The releases.
const (
	// OldIgnition is Debian's 2.14, the release in Flatcar's oldest LTS.
	OldIgnition Ignition = "old"
	// NewIgnition is the release in go.mod, whose validator rolec uses.
	NewIgnition Ignition = "new"
)

// Ignitions lists the releases, for a test that wants each.
var Ignitions = []Ignition{OldIgnition, NewIgnition}

// Platform returns the rolec_platform of the lab's system and release.
func (l *Lab) Platform() string {
	if l.System != Debian && l.System != MinimalDebian {
		return string(l.System)
	}
	return map[string]string{"bookworm": "debian-12", "trixie": "debian-13"}[l.Release]
}

// rootFilesystem returns the image of the lab's system.
func (l *Lab) rootFilesystem() string {
	l.t.Helper()
	if l.System == MinimalDebian {
		return l.Provide("minimal", l.Release)
	}
	debian := l.Provide("debian", l.Release)
	if l.System == Debian {
		return debian
	}
	return l.Provide("coreos", string(l.System), debian,
		l.Debs("bzip2", "conntrack", "gawk", "iptables", "jq", "libnss-cache", "network-manager", "nftables", "socat", "wget", "zstd"))
}

// Ignite applies a config with the real Ignition, before the first boot.
func (h *Host) Ignite(config string) {
	l := h.lab
	l.t.Helper()
	if l.Ignition == NewIgnition {
		version := output(l.t, exec.Command("go", "list", "-m", "-f={{.Version}}", "github.com/coreos/ignition/v2"))
		h.WriteFile("/run/lab/bin/ignition", l.read(l.Provide("ignition", version), "ignition"), 0o755)
	}
	h.WriteFile("/run/config.ign", config, 0o600)
	h.Run("unshare --mount sh -c " + Quote(h.labScript("ignite.sh")))
}

// ship writes a file as if the image had come with it, even in a read-only /usr.
func (h *Host) ship(name, content string, mode os.FileMode) {
	h.lab.t.Helper()
	if h.system != Flatcar || !strings.HasPrefix(name, "/usr/") {
		h.WriteFile(name, content, mode)
		return
	}
	h.Run("mount -o remount,bind,rw /usr")
	h.WriteFile(name, content, mode)
	h.Run("mount -o remount,bind,ro /usr")
}

func (l *Lab) read(path ...string) string {
	l.t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	l.check(err)
	return string(content)
}
