//go:build e2e && full

package e2e

import (
	"strings"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

// askService deploys the Service shop, with two replicas and a disruption budget, and has a pod on each
// worker ask it twice a second. The function that it returns fails the test for each request that has failed since.
func askService(t *testing.T, cp *lab.Host, workers []*lab.Host) (expectAnswered func()) {
	t.Helper()
	const answers = "/var/log/customer/answers"
	cp.WriteFile("/run/shop.yaml", strings.ReplaceAll(testkit.Read(t, "testdata/kubernetes/shop.yaml"), "IMAGE", lab.BusyboxImage), 0o644)
	cp.Await(asAdmin + "apply -f /run/shop.yaml")
	cp.Await(asAdmin + "rollout status --timeout=15s deployment/shop")
	for _, h := range workers {
		h.Await(`[ "$(tail -n 6 ` + answers + ` | grep -c ' hello$')" = 6 ]; : >` + answers)
	}

	return func() {
		t.Helper()
		for _, h := range workers {
			// A client that has stopped would see no failure.
			h.Await("before=$(wc -l <" + answers + `); sleep 2; [ "$(wc -l <` + answers + `)" -gt "$before" ]`)
			requests := strings.Split(h.Run("cat "+answers), "\n")
			var failed []string
			for _, line := range requests {
				if !strings.HasSuffix(line, " hello") {
					failed = append(failed, line)
				}
			}
			t.Logf("the Service answered %d of %d requests from %s", len(requests)-len(failed), len(requests), h.Name)
			if len(failed) > 0 {
				t.Errorf("requests from %s failed:\n%s", h.Name, strings.Join(failed, "\n"))
			}
		}
	}
}
