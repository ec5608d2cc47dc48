//go:build e2e && full

package e2e

import (
	"testing"

	"github.com/rolec/rolec/e2e/lab"
)

// TestDnf is TestModules for RPM packages.
func TestDnf(t *testing.T) {
	t.Parallel()
	w := newTwins(t, lab.New(t), "dnf", "rpm -qa | sort", "/var/cache/dnf", "/var/cache/debconf", "/var/lib/dnf", "/var/lib/rpm", "/usr/lib/sysimage", "/root/.rpmdb", "/root/.gnupg")
	w.apply("dnf.yml")
}

// TestAptKey needs the last release of Debian that has apt-key.
func TestAptKey(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Release = "bookworm"
	newTwins(t, l, "apt", "apt-key list | grep lab.example", "/var/cache/debconf", "/root/.gnupg").apply("apt_key.yml")
}
