package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
)

// rollout takes its figures from a test, as only a test can boot the lab's hosts.
func rollout(b *bench) {
	if os.Geteuid() != 0 {
		fmt.Println("  skipped: the lab needs root")
		return
	}
	log, err := exec.Command("go", "test", "-count=1", "-v", "-timeout=30m", "-tags=e2e,full", "-run=^TestRolloutOfTheExample$", "./e2e").CombinedOutput()
	figures := regexp.MustCompile(`(ansible-playbook takes .*): ([\d.]+) times faster`).FindSubmatch(log)
	if err != nil || figures == nil {
		check(fmt.Errorf("the lab gave no figures:\n%s", log))
	}
	times := must(strconv.ParseFloat(string(figures[2]), 64))
	fmt.Printf("  %s\n", figures[1])
	b.atLeast(20, "Ansible's time over rolec rollout's", times)
}
