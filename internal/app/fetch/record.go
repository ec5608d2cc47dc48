package fetch

import (
	"errors"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

// Record puts the items' pins into the lock in a folder. Unless update is set, it
// replaces none, which another process may have made meanwhile.
func Record(dir string, items []Item, update bool) error {
	var clashes []error
	err := lockfile.UpdatePins(dir, func(pins *lockfile.Pins) (changed bool) {
		for _, item := range items {
			if item.IsPackage {
				continue
			}
			old := pins.Images[item.Name][item.Arch]
			if item.Arch == "" {
				old = pins.Downloads[item.Name].Digest
			}
			switch {
			case old == item.Digest:
				continue
			case old != "" && !update:
				clashes = append(clashes, diag.Errorf(diag.Pos{}, "%s was pinned to other content meanwhile", item.Name).WithHint("run it again"))
				continue
			case item.Arch == "":
				pins.PinDownload(item.Name, lockfile.Download{Digest: item.Digest, Name: item.FileName})
			default:
				pins.PinImage(item.Name, item.Arch, item.Digest)
			}
			changed = true
		}
		return changed
	})
	return errors.Join(append(clashes, err)...)
}
