//go:build e2e && full

package e2e

import (
	"path/filepath"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

// A new libc makes every process outdated, the boot script among them.
func TestNeedrestartSparesOnlyTheBoot(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	h := l.Host("node", 11)
	h.WriteFile("/run/debs.tar", testkit.Read(t, filepath.Join(l.Debs("needrestart"), "..", "debs.tar")), 0o600)
	h.Run("mkdir /run/debs; tar -xf /run/debs.tar -C /run/debs; dpkg -i /run/debs/*.deb")
	ignition.configure(lab.Build(t, traps, "upheaval.yml", listVar(t, "upheavals",
		"libc=$(realpath /usr/lib/*/libc.so.6); cp -p $libc $libc.new; mv $libc.new $libc",
		"needrestart -l -r a >/srv/needrestart 2>&1")), h)
	expect(t, h, "cat /srv/log", "attempt\nend")
	expectMention(t, "needrestart's output", h.ReadFile("/srv/needrestart"), bootUnit)
	if count := starts(h, "cron.service"); count != 2 {
		t.Errorf("cron was started %d times, want 2", count)
	}
}
