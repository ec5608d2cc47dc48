package fetch

import (
	"errors"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/app/resolve"
)

// This file decides how grave it is that some hosts' packages could not be resolved.

// refusedSet is the failure that makes a run change nothing.
type refusedSet struct{ *diag.Diagnostic }

func (r refusedSet) Unwrap() error { return r.Diagnostic }

func isRefusal(err error) bool {
	return errors.As(err, new(refusedSet)) || errors.As(err, new(resolve.Distrust))
}

// reportUnresolved says why some demands have no set. That is no error for hosts
// which had no pins: their packages may be collected by hand, or there may be no bundle.
func (f *fetcher) reportUnresolved(demands []*demand) {
	for _, d := range demands {
		if d.failure == nil {
			continue
		}
		report := diag.Noticef
		if isRefusal(d.failure) {
			report = diag.Errorf
		} else if f.hadPins(d, demands) {
			report, f.incomplete = diag.Errorf, true
			f.refused = f.refused || errors.As(d.failure, new(resolve.Unverified))
		}
		var found diag.List
		found.Add(d.failure)
		cause := found[0]
		problem := report(cause.Pos, "no packages were fetched for %s on %s: %s", d.Host.Platform, d.Host.Arch, cause.Message)
		f.report(d.about(problem.WithHint("%s", strings.TrimPrefix(cause.Hint+"; to do without them, pass --no-packages", "; "))))
	}
}

// hadPins reports whether a demand may have had a set. The lock names no hosts,
// so that is so if more sets have fallen out of use than this run has made.
func (f *fetcher) hadPins(d *demand, all []*demand) bool {
	shelf, unexplained := f.Pins.Packages[d.Shelf()], 0
	for key, set := range shelf {
		isUsed := slices.ContainsFunc(all, func(other *demand) bool { return other.Obstacle == nil && other.Key() == key })
		if !isUsed && (f.Owner == "" || slices.Contains(set.For, f.Owner)) {
			unexplained++
		}
	}
	for _, set := range f.sets {
		if _, isOld := shelf[set.Key]; set.Shelf == d.Shelf() && !isOld {
			unexplained--
		}
	}
	_, isPinned := d.Pinned(f.Pins)
	return isPinned || unexplained > 0
}
