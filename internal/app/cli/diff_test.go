package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// BenchmarkDiff compares the Kubernetes example with 1,000 workers before and
// after one kubelet flag. Routes between all nodes would be quadratic, so there are none.
func BenchmarkDiff(b *testing.B) {
	project := func(level int) string {
		dir := b.TempDir()
		if err := writeExample(dir, "kubernetes"); err != nil {
			b.Fatal(err)
		}
		var hosts strings.Builder
		hosts.WriteString("[workers]\n")
		for i := range 1000 {
			fmt.Fprintf(&hosts, "node%d ansible_host=10.1.%d.%d\n", i, i/250, i%250+1)
		}
		fmt.Fprintf(&hosts, "[workers:vars]\nkubelet_extra_args=['--v=%d']\n", level)
		if err := os.WriteFile(filepath.Join(dir, "fleet.ini"), []byte(hosts.String()), 0o644); err != nil {
			b.Fatal(err)
		}
		return dir
	}
	args := []string{"diff", project(1), project(2), "-i", "inventory.ini", "-i", "fleet.ini", "-e", "kubernetes_pod_network=none", "--exit-code"}
	for b.Loop() {
		var report, problems strings.Builder
		if Run(args, &report, &problems); !strings.Contains(report.String(), "kubelet.service restarts") {
			b.Fatal(&report, &problems)
		}
	}
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64(usage.Maxrss)/1024, "peak-MiB")
}
