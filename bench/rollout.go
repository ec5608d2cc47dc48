package main

import (
	"fmt"
	"regexp"
	"strconv"
)

func rollout(b *bench) {
	log, ran := labTest("TestRolloutOfTheExample")
	if !ran {
		return
	}
	figures := regexp.MustCompile(`(ansible-playbook takes .*): ([\d.]+) times faster`).FindStringSubmatch(log)
	if figures == nil {
		check(fmt.Errorf("the lab gave no figures:\n%s", log))
	}
	fmt.Printf("  %s\n", figures[1])
	b.atLeast(20, "Ansible's time over rolec rollout's", must(strconv.ParseFloat(figures[2], 64)))
}
