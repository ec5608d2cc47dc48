package main

import (
	"errors"
	"fmt"
	"path/filepath"
)

func growth(b *bench) error {
	var builds []cost
	for _, workers := range []int{1000, 10_000} {
		dir := filepath.Join(b.dir, fmt.Sprint(workers))
		if err := fleetProject(workers, 1).write(dir); err != nil {
			return err
		}
		first, err := b.once(b.rolec, "build", "-C", dir)
		if err != nil {
			return err
		}
		later, err := b.median(3, b.rolec, "build", "-C", dir)
		if err != nil {
			return err
		}
		first.print(fmt.Sprintf("%d, with their certificates to make", workers))
		later.print(fmt.Sprintf("%d, built again", workers))
		builds = append(builds, first, later)
	}
	b.atMost(12, "CPU of 10,000 over 1,000, first build", ratio(builds[2].cpu, builds[0].cpu))
	b.atMost(12, "CPU of 10,000 over 1,000, built again", ratio(builds[3].cpu, builds[1].cpu))
	b.atMost(1024, "MiB for 10,000", max(builds[2].peakMiB, builds[3].peakMiB))
	return nil
}

func diff(b *bench) error {
	const workers = 1000
	if err := errors.Join(fleetProject(workers, 1).write(filepath.Join(b.dir, "old")), fleetProject(workers, 2).write(filepath.Join(b.dir, "new"))); err != nil {
		return err
	}
	review, err := b.median(5, b.rolec, "diff", "old", "new")
	if err != nil {
		return err
	}
	review.print("rolec diff")
	b.atMost(5, "seconds", review.elapsed.Seconds())
	b.atMost(500, "MiB", review.peakMiB)
	return review.expect("kubelet.service restarts")
}
