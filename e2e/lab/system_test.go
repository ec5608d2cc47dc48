//go:build e2e

package lab_test

import (
	"strings"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/base/platform"
)

func TestEachIgnitionRuns(t *testing.T) {
	t.Parallel()
	// 2.14 knows no specification after 3.3.0.
	const config = `{"ignition": {"version": "SPEC"}, "storage": {"files": [{"path": "/srv/note", "contents": {"source": "data:,hello"}}]}}`
	for release, spec := range map[lab.Ignition]string{lab.OldIgnition: "3.3.0", lab.NewIgnition: "3.5.0"} {
		l := lab.New(t)
		l.Ignition = release
		h := l.Host("a", 11)
		h.Ignite(strings.Replace(config, "SPEC", spec, 1))
		if got := h.ReadFile("/srv/note"); got != "hello" {
			t.Errorf("the %s Ignition wrote %q", release, got)
		}
	}
}

func TestCoreOSLikeHosts(t *testing.T) {
	t.Parallel()
	for system, lacks := range map[lab.System]string{lab.Flatcar: "setpriv", lab.FCOS: "unzip wget"} {
		t.Run(string(system), func(t *testing.T) {
			t.Parallel()
			l := lab.New(t)
			l.System = system
			h := l.Host("a", 11)
			lab.Boot(h)
			for _, check := range []struct{ script, want string }{
				{"systemctl is-system-running --wait || systemctl status --failed", "running"},
				{"for name in python3 perl apt-get dpkg dnf busybox cloud-init crontab " + lacks + "; do command -v $name || true; done", ""},
				{"cd ~core; stat -c %U .", "core"},
				{"id -un etcd; ! usermod -c changed etcd 2>&1", "etcd\nusermod: user 'etcd' does not exist in /etc/passwd"},
			} {
				if got := h.Run(check.script); got != check.want {
					t.Errorf("%s printed %q, want %q", check.script, got, check.want)
				}
			}

			// The compiler's table and the host are two readings of the same sources.
			row, _ := platform.Find(l.Platform())
			for _, dir := range strings.Fields("/ /bin /etc /home /lib /mnt /opt /root /sbin /srv /tmp /usr/bin /usr/local/bin /usr/share/oem /usr/tmp /var") {
				name := strings.TrimSuffix(dir, "/") + "/new"
				if _, err := h.Try("mkdir -p " + name); (err != nil) != row.IsReadOnly(name) {
					t.Errorf("%s: the table says that read-only is %t, and mkdir says %v", name, row.IsReadOnly(name), err)
				}
			}
		})
	}
}
