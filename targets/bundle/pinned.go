package bundle

import (
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/shared/artifacts"
	"github.com/rolec/rolec/internal/shared/deb"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

// This file adds the packages that rolec fetch has pinned.

// setsFolder has an index for each set, so that a host sees no version that was resolved for another.
const setsFolder = artifacts.PackagesFolder + "/sets"

// addPinnedDebs adds a set, less the packages that were also collected by hand, and reports whether the cache had it.
func (b *builder) addPinnedDebs(h *host, set lockfile.PackageSet) (complete bool) {
	host, byHand, index := h.Program.Host, h.debs, ""
	var missing []string
	for _, pin := range set.Packages {
		if slices.ContainsFunc(byHand, func(p *deb.Package) bool { return p.Name == pin.Name }) {
			continue
		}
		p, err := b.cachedDeb(pin.Digest)
		if err != nil || p.Name != pin.Name || deb.Compare(p.Version, pin.Version) != 0 {
			missing = append(missing, pin.Name)
			continue
		}
		name := path.Join(artifacts.PackagesFolder, host.Platform, p.FileName())
		if other := b.files[name]; other != nil && other.sha256 != p.SHA256 {
			name = strings.TrimSuffix(name, ".deb") + "_" + p.SHA256[:12] + ".deb" // Two repositories have each built this version.
		}
		b.addPackageFile(name, debFile(p), pin.Origin, host)
		h.debs, index = append(h.debs, p), index+p.IndexEntry(name)
	}
	dir := path.Join(setsFolder, h.request.Key())
	b.addText(dir+"/Packages", plainMode, []byte(index))
	h.checks.add("repository", dir)
	return b.useSet(h, set, len(h.debs)-len(byHand), missing)
}

// useSet ends the adding of a set, of whose packages some were added and some are missing.
func (b *builder) useSet(h *host, set lockfile.PackageSet, added int, missing []string) (complete bool) {
	if len(missing) > 0 {
		b.problems.Add(artifacts.ForHost(h.Program.Host, diag.Errorf(h.request.Wants[0].Pos, "the cache lacks pinned packages, or has them damaged: %s", strings.Join(missing, ", ")).WithHint(fetchHint)))
		return false
	}
	if set.For = nil; added == len(set.Packages) { // The bundle's lock promises only what it holds.
		b.used.PinPackages(h.request.Shelf(), h.request.Key(), set)
	}
	return true
}

// cachedDeb reads a package once for all hosts.
func (b *builder) cachedDeb(digest string) (*deb.Package, error) {
	if p := b.cachedDebs[digest]; p != nil {
		return p, nil
	}
	entry, _ := b.cache.Find(digest) // If it is not there, it cannot be read.
	p, err := deb.Read(entry.Path)
	if err != nil {
		return nil, err
	} else if p.SHA256 != artifacts.Hex(digest) {
		return nil, diag.Errorf(diag.Pos{}, "%s is damaged", entry.Path)
	}
	b.cachedDebs[digest] = p
	return p, nil
}
