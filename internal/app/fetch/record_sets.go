package fetch

import (
	"maps"
	"slices"

	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/lockfile"
	"github.com/rolec/rolec/internal/shared/packages"
)

// RecordSets puts a run's sets of packages into the lock in a folder. Unless the run was to update, it replaces none.
// The owner's other sets on the run's shelves go, unless another owner has them.
func RecordSets(dir string, result Result, options Options) error {
	update, owner := options.Update, options.Owner
	return lockfile.UpdatePins(dir, func(pins *lockfile.Pins) (changed bool) {
		for _, set := range result.Sets {
			old, isPinned := pins.Packages[set.Shelf][set.Key]
			if isPinned && !update {
				set.PackageSet = old
			}
			if set.For = old.For; owner != "" {
				set.For = lists.Distinct(append(slices.Clone(old.For), owner))
			}
			pins.PinPackages(set.Shelf, set.Key, set.PackageSet)
			changed = changed || !isPinned || update || len(set.For) != len(old.For)
		}
		if owner == "" || result.Incomplete {
			return changed
		}
		for _, name := range lists.Distinct(lists.Map(options.Packages, (*packages.Request).Shelf)) {
			for key, old := range pins.Packages[name] {
				if !slices.Contains(old.For, owner) || slices.ContainsFunc(result.Sets, func(set Set) bool { return set.Key == key }) {
					continue
				}
				old.For = slices.DeleteFunc(old.For, func(other string) bool { return other == owner })
				if pins.Packages[name][key], changed = old, true; len(old.For) == 0 {
					delete(pins.Packages[name], key)
				}
			}
		}
		maps.DeleteFunc(pins.Packages, func(_ string, shelf lockfile.Shelf) bool { return len(shelf) == 0 })
		return changed
	})
}
