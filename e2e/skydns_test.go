//go:build e2e

package e2e

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
)

// SkyDNS has no release to download. This stand-in shows what the unit gives
// it: its settings, and the right to listen on port 53.
const skydnsStandIn = `#!/bin/sh
id -un; env
exec busybox httpd -f -p "$SKYDNS_ADDR"
`

func TestOriginalSkyDNS(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	url := l.Handle("skydns", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, skydnsStandIn) })
	vars := fmt.Sprintf("skydns_program=skydns skydns_url=%s skydns_checksum=sha256:%x", url, sha256.Sum256([]byte(skydnsStandIn)))
	h := l.Host("node", 11)
	shell.configure(lab.Build(t, traps, "--strict", "skydns.yml", "-e", vars), h)

	h.Await("ss -Hlnt | grep -F 127.0.0.1:53")
	// The program's first line may come before systemd's own.
	expectMention(t, "the log", "\n"+journal(h, "skydns.service"),
		"\nskydns\n", "ETCD_MACHINES=http://127.0.0.1:2379", "SKYDNS_DOMAIN=skydns.local", "SKYDNS_PATH_PREFIX=skydns")
}

func TestCoreDNSThatCannotListenFailsTheRun(t *testing.T) {
	t.Parallel()
	e := newExample(t)
	e.vars["skydns_address"] = "192.168.122.250"
	h := e.member(shell, 1)
	lab.Boot(h)
	recap, err := h.TryApply(e.build().File(h.Name, "apply.sh"))
	if err == nil {
		t.Error("apply.sh succeeded")
	}
	expectMention(t, "the log", recap.Log, "cannot assign requested address")
}
