//go:build e2e

package lab_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/e2e/lab"
)

func TestHostIsConfined(t *testing.T) {
	t.Parallel()
	h := lab.New(t).Host("a", 11)
	for _, kind := range []string{"pid", "mnt", "net", "uts", "ipc", "cgroup"} {
		ours, err := os.Readlink("/proc/self/ns/" + kind)
		if err != nil {
			t.Fatal(err)
		}
		if theirs := h.Run("readlink /proc/1/ns/" + kind + " /proc/self/ns/" + kind); strings.Contains(theirs, ours) {
			t.Errorf("the host shares %s with this machine", ours)
		}
	}
	for _, check := range []struct{ script, want string }{
		{"findmnt -no VFS-OPTIONS -T /proc/sys/kernel | cut -d, -f1", "ro"},
		{"findmnt -no VFS-OPTIONS -T /sys/kernel | cut -d, -f1", "ro"},
		{"findmnt -lno FSTYPE | sort -u | xargs", "cgroup2 devpts overlay proc sysfs tmpfs"},
		{"cat /proc/1/cgroup | grep ^0::", "0::/"},
		{"find /dev -type b", ""},
		{"ip route | cut -d' ' -f1", "192.168.122.0/24"},
		{"find / -xdev -name 'etcd*' -o -name 'coredns*' -o -name 'kube*' -o -name 'containerd*' -o -name runc -o -name haproxy", ""},
	} {
		if got := h.Run(check.script); got != check.want {
			t.Errorf("%s printed %q, want %q", check.script, got, check.want)
		}
	}
}

func TestStateSurvivesRebootAndShowsDifferences(t *testing.T) {
	t.Parallel()
	served := t.TempDir()
	if err := os.WriteFile(filepath.Join(served, "note"), []byte("hello\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	l := lab.New(t)
	a, b := l.Host("a", 11), l.Host("b", 12)
	lab.Boot(a, b)
	b.Run("curl -fsS -o /srv/note " + l.Serve("files", served) + "/note")
	b.Run("groupadd crew; chgrp crew /srv/note; rm /etc/issue; systemctl mask --now cron")
	lab.Reboot(b)

	want := a.State()
	want["/srv/note"] = "-rw-r--r-- root:crew\nhello\n"
	want["/etc/issue"] = "removed"
	want["/etc/systemd/system/cron.service"] = "Lrwxrwxrwx root:root -> /dev/null"
	want["group crew"] = ""
	want["unit cron.service"] = "masked inactive"
	if diff := cmp.Diff(want, b.State()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
