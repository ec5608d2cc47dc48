package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
)

// rollout takes its figures from a test, as only a test can boot the lab's hosts.
func rollout(b *bench) error {
	if os.Geteuid() != 0 {
		fmt.Println("  skipped: the lab needs root")
		return nil
	}
	log, err := exec.Command("go", "test", "-count=1", "-v", "-timeout=30m", "-tags=e2e,full", "-run=^TestRolloutOfTheExample$", "./e2e").CombinedOutput()
	figures := regexp.MustCompile(`(ansible-playbook takes .*): ([\d.]+) times faster`).FindSubmatch(log)
	if err != nil || figures == nil {
		return fmt.Errorf("the lab gave no figures:\n%s", log)
	}
	times, err := strconv.ParseFloat(string(figures[2]), 64)
	fmt.Printf("  %s\n", figures[1])
	b.atLeast(20, "Ansible's time over rolec rollout's", times)
	return err
}
