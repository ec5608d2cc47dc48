package main

import (
	"errors"
	"os"
	"path/filepath"
)

func growth(b *bench) error {
	const few, many = 1000, 10_000
	small, large := filepath.Join(b.dir, "small"), filepath.Join(b.dir, "large")
	if err := errors.Join(fleetProject(few, 1).write(small), fleetProject(many, 1).write(large)); err != nil {
		return err
	}
	forgetBuild := func() error { return errors.Join(os.RemoveAll(small), fleetProject(few, 1).write(small)) }
	for _, round := range []struct {
		name    string
		prepare func() error
	}{{"making certificates", forgetBuild}, {"built again", func() error { return nil }}} {
		ofLarge, ofSmall, err := b.sideBySide(large, small, round.prepare)
		if err != nil {
			return err
		}
		ofSmall.print("1,000, " + round.name)
		ofLarge.print("10,000, " + round.name)
		b.atMost(12, "CPU of 10,000 over 1,000", ratio(ofLarge.cpu, ofSmall.cpu))
		b.atMost(1024, "MiB for 10,000", ofLarge.peakMiB)
	}
	return nil
}

// sideBySide builds the small project over and over while the large one is built
// once, and gives its mean. A machine's speed drifts within minutes, and so both feel that alike.
func (b *bench) sideBySide(large, small string, prepareSmall func() error) (ofLarge, ofSmall cost, err error) {
	ended := make(chan error, 1)
	go func() {
		var err error
		ofLarge, err = b.once(b.rolec, "build", "-C", large)
		ended <- err
	}()
	runs := 0
	for ; err == nil && (runs == 0 || len(ended) == 0); runs++ {
		var one cost
		if err = prepareSmall(); err == nil {
			one, err = b.once(b.rolec, "build", "-C", small)
		}
		ofSmall = cost{elapsed: ofSmall.elapsed + one.elapsed, cpu: ofSmall.cpu + one.cpu, peakMiB: max(ofSmall.peakMiB, one.peakMiB)}
	}
	err = errors.Join(err, <-ended)
	return ofLarge, ofSmall.each(runs), err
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
