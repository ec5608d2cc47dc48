package finder

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

// A pin is kept under the candidate that led to its module. So a machine that lacks
// the collections and their redirects still comes to the same one.

const repin = "rolec fetch --modules"

// holdToPin checks a module that is here against its pin, which also stands in for any imports that are not.
func (f *Finder) holdToPin(candidate fullName, code *packed) (*packed, *diag.Diagnostic) {
	pin, isPinned := f.Pinned.Modules[candidate.String()]
	isPinned = isPinned && !f.Repins
	switch {
	case code.absent != "" && f.AllowsAbsent && code.pin.Own:
		partial := *code
		partial.pin.Digest, partial.pin.Python, partial.pin.SetsFacts, partial.pin.NoLog = pin.Digest, pin.Python, pin.SetsFacts, pin.NoLog
		return &partial, nil
	case code.absent != "" && f.AllowsAbsent && isPinned:
		return &packed{pin: pin}, nil
	case code.absent != "":
		return nil, f.lacks(code.absent, "the module %s needs %s", code.pin.Name, titleOf(code.absent))
	case isPinned && !agree(pin, code.pin):
		return nil, differs(pin, code.pin)
	}
	f.see(candidate, code.pin)
	return code, nil
}

// agree reports whether a module is the one that was pinned. An edit to the project's
// own may change what it takes from its sources, and then only their releases can be compared.
func agree(pin, here lockfile.Module) bool {
	if pin.Own && here.Own && !slices.Equal(pin.Imports, here.Imports) {
		return !slices.ContainsFunc(here.Releases(), func(release lockfile.Release) bool {
			return slices.ContainsFunc(pin.Releases(), func(pinned lockfile.Release) bool { return pinned.Name == release.Name && pinned != release })
		})
	}
	return pin.Name == here.Name && pin.Digest == here.Digest || here.Own && here.Digest == ""
}

func differs(pin, here lockfile.Module) *diag.Diagnostic {
	if pin.From != here.From && pin.From != "" && here.From != "" {
		return diag.Errorf(diag.Pos{}, "the module %s comes from %s here, but %s pins %s", here.Name, here.From, lockfile.Name, pin.From).
			WithHint("install what is pinned, or accept this copy with: %s", repin)
	}
	return diag.Errorf(diag.Pos{}, "the files of the module %s are not those that %s pins", here.Name, lockfile.Name).
		WithHint("install %s again, or accept this copy with: %s", cmp.Or(pin.From, "it"), repin)
}

// pinOfMissing returns the pin of a candidate that leads to no file. The project's own modules come and go with its files.
func (f *Finder) pinOfMissing(candidate fullName) (lockfile.Module, bool) {
	pin, isPinned := f.Pinned.Modules[candidate.String()]
	if isPinned && f.Repins {
		f.see(candidate, lockfile.Module{})
	}
	return pin, isPinned && !f.Repins && !pin.Own
}

func (f *Finder) fromPin(pin lockfile.Module, end route) (*packed, *diag.Diagnostic) {
	switch {
	case f.AllowsAbsent && (end.absent != "" || end.name.collection == legacy):
		return &packed{pin: pin}, nil
	case end.absent != "":
		return nil, f.lacks(end.absent, "this needs the module %s, which %s pins at %s", pin.Name, lockfile.Name, cmp.Or(pin.From, "one copy"))
	}
	return nil, diag.Errorf(diag.Pos{}, "the module %s is pinned in %s, but is not on this machine", pin.Name, lockfile.Name).
		WithHint("install %s, or drop the pin with: %s", cmp.Or(pin.From, "it"), repin)
}

func (f *Finder) see(candidate fullName, pin lockfile.Module) {
	f.seenLock.Lock()
	defer f.seenLock.Unlock()
	if f.seen.Modules == nil {
		f.seen.Modules = map[string]lockfile.Module{}
	}
	// Hosts may have different modules of one name, and their order must not count.
	if earlier, isSeen := f.seen.Modules[candidate.String()]; !isSeen || earlier.Digest < pin.Digest {
		f.seen.Modules[candidate.String()] = pin
	}
}

func (f *Finder) seeGroup(name string, members []string) {
	f.seenLock.Lock()
	defer f.seenLock.Unlock()
	if f.seen.Groups == nil {
		f.seen.Groups = map[string]lockfile.Names{}
	}
	f.seen.Groups[name] = members
}

// Seen returns the pins of all that was asked for, as lockfile.ModulePins.Merge takes them.
func (f *Finder) Seen() lockfile.ModulePins {
	f.seenLock.Lock()
	defer f.seenLock.Unlock()
	return lockfile.ModulePins{Modules: maps.Clone(f.seen.Modules), Groups: maps.Clone(f.seen.Groups)}
}
