//go:build e2e

package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/app/cli"
	"github.com/rolec/rolec/internal/testkit"
)

const cloudProject = "testdata/cloud"

// fetchStage is the part of Ignition that uses the network. Host.Ignite goes on from what it leaves.
const fetchStage = `IGNITION_CONFIG_FILE=/run/config.ign /usr/lib/dracut/modules.d/30ignition/ignition -platform file -stage fetch -root / -log-to-stdout 2>&1`

// A machine that the inventory does not list boots from its group's stub, which
// first meets a config that was tampered with.
func TestStubOfAGroup(t *testing.T) {
	each(t, bootFormats, func(t *testing.T, format target) {
		l := lab.New(t)
		out := filepath.Join(t.TempDir(), "out")
		var honest atomic.Bool
		base := l.Handle("configs/", func(w http.ResponseWriter, r *http.Request) {
			content, err := os.ReadFile(filepath.Join(out, "_remote", filepath.Base(r.URL.Path)))
			if err != nil {
				http.NotFound(w, r)
			} else if honest.Load() {
				_, _ = w.Write(content) // The client reports a short answer.
			} else {
				_, _ = w.Write(append(content, '\n')) // It would still work.
			}
		})
		var log strings.Builder
		args := []string{"build", "-C", cloudProject, "-o", out, "--group=workers", "--remote-base=" + base, "-e", "rolec_cidr=192.168.122.0/24"}
		if cli.Run(args, &log, &log) != 0 {
			t.Fatal(&log)
		}
		stub := testkit.Read(t, out, "workers", format.file)

		h := l.Host("unlisted", 77)
		if format.name == ignition.name {
			h.WriteFile("/run/config.ign", stub, 0o600)
			expectMention(t, "Ignition's log", h.Run("! "+fetchStage), "hash verification failed")
			honest.Store(true)
			h.Run(fetchStage)
			h.Ignite(stub)
			lab.Boot(h)
		} else {
			h.Seed(stub)
			lab.Boot(h)
			expectMention(t, "the boot unit's log", awaitFailure(h), "does not have the SHA-256")
			h.Run("test ! -e /etc/identity")
			honest.Store(true)
		}
		awaitBootUnit(h)
		expect(t, h, "cat /etc/identity", "unlisted 192.168.122.77")
		expect(t, h, "cat /etc/from-snippet", "snippet")
		if recap := h.Apply(testkit.Read(t, out, "workers", shell.file)); recap.Changed != 0 {
			t.Errorf("apply.sh changed something after the boot:\n%s", recap.Log)
		}
	})
}
