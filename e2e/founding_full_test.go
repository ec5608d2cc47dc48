//go:build e2e && full

package e2e

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"strings"
	"testing"
	"time"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

// caMadeAgo returns a certificate as rolec would have made it some days ago.
func caMadeAgo(t *testing.T, days int) string {
	public, private, err := ed25519.GenerateKey(nil)
	testkit.Succeed(t, err)
	template := &x509.Certificate{NotBefore: time.Now().UTC().AddDate(0, 0, -days-1), NotAfter: time.Now().AddDate(100, 0, 0)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	testkit.Succeed(t, err)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
}

func TestMayFound(t *testing.T) {
	t.Parallel()
	for _, system := range []lab.System{lab.Debian, lab.Flatcar, lab.FCOS} {
		l := lab.New(t)
		l.System = system
		h := l.Host("first", 11)
		h.WriteFile("/run/may-found.sh", testkit.Read(t, "../roles/founding/files/may-found.sh"), 0o755)
		h.WriteFile("/run/new", caMadeAgo(t, 29), 0o644)
		h.WriteFile("/run/old", caMadeAgo(t, 32), 0o644)
		h.Run("cd /run; cat new old >both; touch mark empty")

		const notNew = "run: touch absent"
		for script, refusal := range map[string]string{
			"may '' new '' absent":                                     "",
			"may '' old '' absent":                                     notNew,
			"may '' both '' absent":                                    notNew,
			"may '' old '' mark":                                       "",
			"may '' empty '' absent":                                   "has no certificate",
			"may '' '' '' absent":                                      "",
			"may '' old $(date -ud '1 min' +%F) absent":                "",
			"may '' new $(date -ud yesterday +%F) absent":              notNew,
			"may '' '' $(date -ud yesterday +%F) absent":               notNew,
			"may '' new 2099-02-31 absent":                             "invalid date",
			"may 2380 new '' absent":                                   "",
			"call 2381 & may 2381 new '' mark":                         "another member calls",
			"may 2382 new '' absent & sleep 2; may 2382 new '' absent": "cannot listen",
		} {
			said, err := h.Try(`cd /run; exec 2>&1
				may() { sh may-found.sh "$@"; }
				call() { curl -s --retry 5 --retry-delay 1 --retry-connrefused ` + h.Address + `:$1 >/dev/null; }
				` + script)
			if (err != nil) != (refusal != "") || !strings.Contains(said, refusal) {
				t.Errorf("%s: %s said %q and ended with %v, want %q", system, script, said, err, refusal)
			}
		}
	}
}
