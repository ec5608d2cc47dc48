//go:build e2e

package e2e

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

// writer writes to a cluster from one host, in the background.
//
//	w := startWrites(t, client, "etcdctl --command-timeout=2s put /written/$n yes", 300*time.Millisecond)
//	...
//	w.expectNoneLost("etcdctl get --keys-only --prefix /written/", 20)
type writer struct {
	t    *testing.T
	host *lab.Host
	dir  string
}

// writeLoop takes its folder and the pause. It starts no process but the write's and sleep.
const writeLoop = `
n=0
until [ -e "$1/stop" ]; do
	n=$((n + 1))
	if (. "$1/write") >/dev/null 2>>"$1/errors"; then
		read -r now _ </proc/uptime
		echo "$n $now" >>"$1/acknowledged"
	fi
	sleep "$2"
done
read -r now _ </proc/uptime
echo "$n $now" >"$1/stopped"`

// startWrites repeats a script with $n at 1, 2, 3..., and returns once a write has been acknowledged,
// by the exit status 0. The script must limit its own time. The host need not have booted, but must stay up.
func startWrites(t *testing.T, h *lab.Host, write string, pause time.Duration) writer {
	t.Helper()
	w := writer{t, h, h.Run("mktemp -d /var/tmp/writes.XXXXXX")}
	h.WriteFile(w.dir+"/write", write+"\n", 0o600)
	h.Run(fmt.Sprintf("setsid sh -c %s writer %s %.3f </dev/null >/dev/null 2>&1 &", lab.Quote(writeLoop), w.dir, pause.Seconds()))
	w.awaitWrite()
	return w
}

// awaitWrite waits until one more write has been acknowledged.
func (w writer) awaitWrite() {
	w.t.Helper()
	count := "$(cat " + w.dir + "/acknowledged 2>/dev/null | wc -l)"
	w.host.Await(fmt.Sprintf(`[ %s -gt %s ] || { tail -n 3 %s/errors; exit 1; }`, count, w.host.Run("echo "+count), w.dir))
}

var finalNumber = regexp.MustCompile(`\d+$`)

// expectNoneLost stops the writer, and runs a script on its host that lists what is stored, as words that
// end in their $n. It returns the longest time in which no write was acknowledged.
func (w writer) expectNoneLost(list string, atLeast int) (longestGap time.Duration) {
	w.t.Helper()
	w.host.Run("touch " + w.dir + "/stop")
	tried, end := w.parse(w.host.Await("grep . " + w.dir + "/stopped"))

	stored := map[string]bool{}
	for word := range strings.FieldsSeq(w.host.Await(list)) {
		stored[finalNumber.FindString(word)] = true
	}
	var lost []string
	var moments []time.Duration
	for line := range strings.Lines(w.host.ReadFile(w.dir + "/acknowledged")) {
		n, moment := w.parse(line)
		if moments = append(moments, moment); !stored[n] {
			lost = append(lost, n)
		}
	}
	acknowledged := len(moments)
	moments = append(moments, end)
	for i := range acknowledged {
		longestGap = max(longestGap, moments[i+1]-moments[i])
	}

	w.t.Logf("of %s writes, %d were acknowledged and %d of those lost; the longest gap was %s", tried, acknowledged, len(lost), longestGap)
	if len(lost) > 0 {
		w.t.Errorf("these acknowledged writes are lost: %s", lost)
	}
	if acknowledged < atLeast {
		w.t.Errorf("want at least %d acknowledged writes. The last errors:\n%s", atLeast, w.host.Run("tail -n 5 "+w.dir+"/errors"))
	}
	return longestGap
}

// parse reads a line of writeLoop's.
func (w writer) parse(line string) (n string, uptime time.Duration) {
	w.t.Helper()
	n, text, _ := strings.Cut(strings.TrimSpace(line), " ")
	seconds, err := strconv.ParseFloat(text, 64)
	testkit.Succeed(w.t, err)
	return n, time.Duration(seconds * float64(time.Second)).Round(10 * time.Millisecond)
}
