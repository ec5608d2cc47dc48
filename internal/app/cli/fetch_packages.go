package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/internal/base/platform"
	"github.com/rolec/rolec/internal/shared/lockfile"
	"github.com/rolec/rolec/internal/shared/packages"
)

// ownerOf names a playbook with its inventories, by their paths from the folder of rolec.lock. It is empty if
// the options may leave out some of the packages that those need.
func ownerOf(project compiler.Options, home string) string {
	isVariable := func(text string) bool {
		name, isPlatform := strings.CutPrefix(text, "rolec_platform=")
		return !isPlatform || !slices.Contains(platform.Names(), name)
	}
	root, _, err := foldersOf(project)
	if err != nil || project.Limit+project.Group+project.Role != "" || len(project.Tags)+len(project.SkipTags) > 0 || slices.ContainsFunc(project.ExtraVars, isVariable) {
		return ""
	}
	fromHome := func(name string) string {
		if !filepath.IsAbs(name) {
			name = filepath.Join(root, name)
		}
		relative, _ := filepath.Rel(home, name) // Both are absolute.
		return filepath.ToSlash(relative)
	}
	words := []string{fromHome(cmp.Or(project.Playbook, "site.yml"))}
	for _, inventory := range project.Inventories {
		words = append(words, "-i", fromHome(inventory))
	}
	for _, variable := range []string{"ANSIBLE_CONFIG", "ANSIBLE_INVENTORY"} {
		if name := os.Getenv(variable); name != "" {
			words = append(words, variable+"="+fromHome(name))
		}
	}
	return strings.Join(append(words, project.ExtraVars...), " ")
}

// listedPackages returns a request's pins, with NAME=VERSION as their names. What has none is there as it is asked for.
func listedPackages(r *packages.Request, pins lockfile.Pins) (listed []lockfile.Package) {
	if r.IsSecret {
		return nil
	}
	set, isPinned := r.Pinned(pins)
	if !isPinned {
		set.Lacks = r.Specs()
	}
	for _, pin := range set.Packages {
		listed = append(listed, lockfile.Package{Name: pin.Name + "=" + pin.Version, Digest: pin.Digest})
	}
	for _, spec := range set.Lacks {
		if !slices.ContainsFunc(r.Wants, func(want packages.Want) bool { return want.File != nil && want.Spec == spec }) {
			listed = append(listed, lockfile.Package{Name: spec})
		}
	}
	return listed
}
