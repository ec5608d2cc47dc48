package bundle

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/platform"
	"github.com/rolec/rolec/internal/shared/deb"
	"github.com/rolec/rolec/internal/shared/lockfile"
	"github.com/rolec/rolec/internal/shared/packages"
)

// This file finds the dependencies that a host's .deb files lack. Conflicts depend on what the host has, and are for install.sh.

// chooseDebs gives a host the packages of --packages, and its pinned ones unless those are enough.
func (b *builder) chooseDebs(h *host) (complete bool) {
	h.debs, h.assumed = b.packages.of(h.Program.Host), h.Program.Offline.Preinstalled
	b.addRepositories(h)
	set, isPinned := h.request.Pinned(b.pins)
	isPinned = isPinned && h.request.Manager == platform.Apt && !h.Program.Offline.NoRepositories
	// Only a set that was resolved against an empty system leaves nothing to the image.
	if len(h.debs) > 0 || !isPinned {
		h.assumed = slices.Concat(h.assumed, h.request.Archive.Base)
		if h.request.Archive.Base == nil {
			h.assumed = append(h.assumed, platform.AnyDebianBase...)
		}
	}
	if !isPinned || len(h.debs) > 0 && b.isServed(h, set) {
		return true
	}
	return b.addPinnedDebs(h, set)
}

// isServed reports whether a host's packages do all that a set would.
func (b *builder) isServed(h *host, set lockfile.PackageSet) bool {
	stock := deb.NewStock(h.debs, h.assumed)
	return !slices.ContainsFunc(h.request.Wants, func(want packages.Want) bool {
		if want.File != nil {
			p, err := b.readArchive(want.File)
			return err == nil && len(stock.With(p).Gaps(p)) > 0
		}
		serving := serving(h.debs, want.Spec)
		return !slices.Contains(set.Lacks, want.Spec) && (len(serving) == 0 || len(gaps(stock, serving, want.Spec)) > 0)
	})
}

func (b *builder) readArchive(file *packages.File) (*deb.Package, error) {
	if file.Download != nil {
		return b.cachedDeb(b.pins.Downloads[file.Download.Name].Digest)
	}
	return deb.Parse(strings.NewReader(file.Text))
}

func serving(debs []*deb.Package, spec string) []*deb.Package {
	parsed := deb.ParseSpec(spec)
	return slices.DeleteFunc(slices.Clone(debs), func(p *deb.Package) bool { return !p.Serves(parsed) })
}

// gaps returns what is missing for a spec, given the packages that serve it. One of them will do, or with a wildcard, one for each name.
func gaps(stock *deb.Stock, serving []*deb.Package, spec string) (all []deb.Gap) {
	anyWillDo := deb.ParseSpec(spec).IsPlain()
	for _, p := range serving {
		if !slices.ContainsFunc(serving, func(other *deb.Package) bool {
			return (anyWillDo || other.Name == p.Name) && len(stock.Gaps(other)) == 0
		}) {
			all = append(all, stock.Gaps(p)...)
		}
	}
	return all
}

// needs reports what is missing for something that a host installs. It returns whether the bundle's own packages are enough, without any earlier step's file.
func (c *packageChecker) needs(pos diag.Pos, isPublic bool, find func(*deb.Stock) []deb.Gap) (standsAlone bool) {
	if len(find(c.stock)) == 0 {
		return true
	} else if !c.afterUnknownArchive {
		c.lacks(pos, isPublic, ".deb", lists.Map(find(c.stock.With(c.archives...)), deb.Gap.String))
	}
	return false
}

// lacks reports the dependencies that are missing, if there are any. ending is that of the packages' files.
func (c *packageChecker) lacks(pos diag.Pos, isPublic bool, ending string, missing []string) {
	if len(missing) == 0 {
		return
	}
	host := c.Program.Host
	problem := diag.Errorf(pos, "the bundle lacks dependencies for %s on %s: %s", host.Platform, host.Arch, strings.Join(lists.Distinct(missing), "; ")).
		WithHint("have rolec fetch resolve them, add their %s files with --packages, or if the machines' image has them, list them in rolec_preinstalled_packages", ending)
	if !isPublic {
		problem = c.Program.Conceal(problem)
	}
	c.report(problem)
}
