package main

import (
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

func growth(b *bench) {
	const few, many = 1000, 10_000
	small, large := filepath.Join(b.dir, "small"), filepath.Join(b.dir, "large")
	fleetProject(few, 1).write(small)
	fleetProject(many, 1).write(large)
	forgetBuild := func() {
		check(os.RemoveAll(small))
		fleetProject(few, 1).write(small)
	}
	for _, round := range []struct {
		name    string
		prepare func()
	}{{"making certificates", forgetBuild}, {"built again", func() {}}} {
		ofLarge, ofSmall := b.sideBySide(large, small, round.prepare)
		ofSmall.print("1,000, " + round.name)
		ofLarge.print("10,000, " + round.name)
		b.atMost(12, "CPU of 10,000 over 1,000", ratio(ofLarge.cpu, ofSmall.cpu))
		b.atMost(1024, "MiB for 10,000", ofLarge.peakMiB)
	}
}

// sideBySide builds the small project over and over while the large one is built
// once, and gives its mean. A machine's speed drifts within minutes, and so both feel that alike.
func (b *bench) sideBySide(large, small string, prepareSmall func()) (ofLarge, ofSmall cost) {
	var building errgroup.Group
	var ended atomic.Bool
	building.Go(func() (err error) {
		defer ended.Store(true)
		ofLarge, err = b.try(b.rolec, "build", "-C", large)
		return err
	})
	defer func() { check(building.Wait()) }() // Even after a failure, so that no build outlives its folder.
	runs := 0
	for ; runs == 0 || !ended.Load(); runs++ {
		prepareSmall()
		one := b.once(b.rolec, "build", "-C", small)
		ofSmall = cost{elapsed: ofSmall.elapsed + one.elapsed, cpu: ofSmall.cpu + one.cpu, peakMiB: max(ofSmall.peakMiB, one.peakMiB)}
	}
	return ofLarge, ofSmall.each(runs)
}

func diff(b *bench) {
	const workers = 1000
	fleetProject(workers, 1).write(filepath.Join(b.dir, "old"))
	fleetProject(workers, 2).write(filepath.Join(b.dir, "new"))
	review := b.median(5, b.rolec, "diff", "old", "new")
	review.print("rolec diff")
	b.atMost(150, "Its time over the yardstick", ratio(review.elapsed, b.yardstick()))
	b.atMost(500, "MiB", review.peakMiB)
	review.expect("kubelet.service restarts")
}

// yardstick returns a time that follows the machine's speed and not rolec's, for work that
// has no rival to be compared with: Butane's CPU for one host of the project templates.
func (b *bench) yardstick() time.Duration {
	own := *b
	own.dir = filepath.Join(b.dir, "yardstick")
	templatesProject(1).write(own.dir)
	butane := butaneForAHost(&own)
	butane.print("the yardstick: butane, a host's config.bu")
	return butane.cpu
}
