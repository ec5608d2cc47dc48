package main

import (
	"fmt"
	"regexp"
	"slices"
	"time"
)

// mixed takes its times from a test, which also compares the hosts' end states.
func mixed(b *bench) {
	log, ran := labTest("TestMixedRole")
	if !ran {
		return
	}
	median := func(tool, run string) time.Duration {
		var times []time.Duration
		for _, match := range regexp.MustCompile(`timed: `+regexp.QuoteMeta(tool+", "+run)+`: (\S+)`).FindAllStringSubmatch(log, -1) {
			times = append(times, must(time.ParseDuration(match[1])))
		}
		if times == nil {
			check(fmt.Errorf("the lab gave no time for %s:\n%s", tool, log))
		}
		slices.Sort(times)
		return times[len(times)/2]
	}
	const ansible = "ansible-playbook"
	ours := []string{"apply.sh", "rolec rollout"}
	for _, tool := range append(ours, ansible) {
		fmt.Printf("  %-44s %10s first run %10s with nothing to change\n", tool, rounded(median(tool, "first")), rounded(median(tool, "again")))
	}
	for _, tool := range ours {
		fmt.Printf("  %-44s %10.1f\n", "First run: Ansible over "+tool, ratio(median(ansible, "first"), median(tool, "first")))
	}
	for _, tool := range ours {
		b.atLeast(30, "No change: Ansible over "+tool, ratio(median(ansible, "again"), median(tool, "again")))
	}
}
