package review

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

// stepBetween names the way from one set of keys to another that agrees with it.
func stepBetween(old, new ir.Trust) *Rotation {
	isSamePair := slices.Equal(slices.Sorted(slices.Values(old.Trusted)), slices.Sorted(slices.Values(new.Trusted)))
	if len(old.Trusted) == len(new.Trusted) && !isSamePair {
		return &Rotation{Name: new.Name, Step: new.Step, Leaps: true}
	}
	// A side with one key is both the end of one rotation and the start of the next, so only the other's step tells.
	from, to := old.Step, new.Step
	if len(old.Trusted) == 1 {
		from = beside(to)
	} else if len(new.Trusted) == 1 {
		to = beside(from)
	}
	return &Rotation{Name: new.Name, Step: max(from, to), Undone: to < from}
}

// beside returns the step with one key that is next to a step with two.
func beside(step int) int {
	if lockfile.Step(step) == lockfile.TrustBoth {
		return 0
	}
	return int(lockfile.DropOld)
}

func (r *Rotation) phrase(hosts string) phrase {
	step := lockfile.Step(r.Step).String()
	switch {
	case r.Leaps:
		return say("%s goes by more than one step, to "+step+" of another rotation, on %s", r.Name, hosts)
	case r.Undone:
		return say("%s undoes "+step+" on %s", r.Name, hosts)
	}
	return say("%s takes "+step+" on %s", r.Name, hosts)
}
