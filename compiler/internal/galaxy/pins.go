package galaxy

import (
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

// checkPins refuses pins that have not followed a changed collection. A review compares
// modules by their pins, so it would miss what the change does to them.
func (p *planner) checkPins(old, now choice) {
	for _, h := range now.copies {
		for _, key := range slices.Sorted(maps.Keys(p.Work.Pins.Modules)) {
			pin := p.Work.Pins.Modules[key]
			isOfAnother := slices.ContainsFunc(pin.Releases(), func(release lockfile.Release) bool {
				return release.Name == h.name && release.Version != h.version
			})
			isPassedBy := p.Base.Pins.Modules[key].Digest == pin.Digest && slices.ContainsFunc(old.copies, func(before *held) bool {
				return before.name == h.name && before.module(pin.Name) != h.module(pin.Name)
			})
			if now.kind == Collection && (isOfAnother || isPassedBy) {
				p.problems.Add(diag.Errorf(now.pos, "%s pins the module %s as it is in another copy of %s than this requires", lockfile.Name, pin.Name, h.name).
					WithHint("install the requirements, run rolec fetch --modules, and commit %s", lockfile.Name))
				break
			}
		}
	}
}

// module returns the source of a module by its full name, or nothing if it is not in this collection.
func (h *held) module(name string) string {
	short, isHere := strings.CutPrefix(name, h.name+".")
	source, err := h.files.Join("plugins/modules/" + strings.ReplaceAll(short, ".", "/") + ".py").Read()
	if !isHere || err != nil {
		return ""
	}
	return source.Text
}
