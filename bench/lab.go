package main

import (
	"fmt"
	"os"
	"os/exec"
)

// labTest runs a test of the lab, as only a test can boot its hosts, and returns the log.
func labTest(name string) (log string, ran bool) {
	if os.Geteuid() != 0 {
		fmt.Println("  skipped: the lab needs root")
		return "", false
	}
	output, err := exec.Command("go", "test", "-count=1", "-v", "-timeout=30m", "-tags=e2e,full", "-run=^"+name+"$", "./e2e").CombinedOutput()
	if err != nil {
		check(fmt.Errorf("%s: %w\n%s", name, err, output))
	}
	return string(output), true
}
