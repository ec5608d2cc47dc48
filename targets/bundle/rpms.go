package bundle

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/platform"
	"github.com/rolec/rolec/internal/shared/artifacts"
	"github.com/rolec/rolec/internal/shared/lockfile"
	"github.com/rolec/rolec/internal/shared/packages"
	"github.com/rolec/rolec/internal/shared/rpm"
)

// This file chooses a host's RPMs, and makes a repository of them.

//go:embed dnf.sh
var dnfScript []byte

// hostRPMs are those that the bundle has for one host.
type hostRPMs struct {
	all []*rpm.Package
	// byPath has them by their paths in the bundle, and byURL the pinned ones that tasks name by a URL, under its public name.
	byPath, byURL map[string]*rpm.Package
	// assumed has what the host provides already.
	assumed []string
}

func rpmFile(p *rpm.Package) packageFile {
	return packageFile{p.Name + " " + p.Version.String() + " (" + p.Arch + ")", p.FileName(), p.Path, p.SHA256, p.Size}
}

func fitsHost(p *rpm.Package, host ir.Host) bool {
	return p.Arch == "noarch" || p.Arch == platform.Machines[host.Arch] || p.Arch == "i686" && host.Arch == "amd64"
}

// chooseRPMs gives a host the packages of --packages, and its pinned ones unless those are enough.
func (b *builder) chooseRPMs(h *host) (complete bool) {
	host := h.Program.Host
	h.rpms = hostRPMs{byPath: map[string]*rpm.Package{}, byURL: map[string]*rpm.Package{}, assumed: h.Program.Offline.Preinstalled}
	if !mayHave(host, platform.Dnf) {
		return true
	}
	for _, shelf := range []string{"", host.Platform} {
		for _, p := range b.packages.rpms[shelf] {
			if fitsHost(p, host) {
				b.addRPM(h, shelf, p, "")
			}
		}
	}
	set, isPinned := h.request.Pinned(b.pins)
	isPinned = isPinned && h.request.Manager == platform.Dnf && !h.Program.Offline.NoRepositories
	// Only a set that was resolved against an empty system leaves nothing to the image.
	if len(h.rpms.all) > 0 || !isPinned {
		h.rpms.assumed = slices.Concat(h.rpms.assumed, platform.RPMBase)
	}
	if !isPinned || len(h.rpms.all) > 0 && b.rpmsSuffice(h, set) {
		return true
	}
	return b.addPinnedRPMs(h, set)
}

// addRPM adds a package's file. origin is its repository, and empty if it was collected by hand.
func (b *builder) addRPM(h *host, shelf string, p *rpm.Package, origin string) {
	if p.Stream != "" { // dnf installs those only with the streams' own index.
		b.problems.Add(diag.Errorf(diag.Pos{}, "cannot bundle %s: it is of the modular stream %s", p.Path, p.Stream).WithHint(packages.StreamHint))
	}
	name := path.Join(artifacts.PackagesFolder, shelf, p.FileName())
	if other := b.files[name]; other != nil && other.sha256 != p.SHA256 {
		name = strings.TrimSuffix(name, ".rpm") + "_" + p.SHA256[:12] + ".rpm" // Two repositories have each built this version.
	}
	b.addPackageFile(name, rpmFile(p), origin, h.Program.Host)
	h.rpms.all, h.rpms.byPath[name] = append(h.rpms.all, p), p
}

// rpmsSuffice reports whether a host's packages do all that a set would.
func (b *builder) rpmsSuffice(h *host, set lockfile.PackageSet) bool {
	stock := rpm.NewStock(h.rpms.all, h.rpms.assumed)
	return !slices.ContainsFunc(h.request.Wants, func(want packages.Want) bool {
		if want.File != nil {
			p, err := b.readRPM(want.File)
			return err == nil && len(stock.With(p).Gaps(p)) > 0
		}
		serving := h.rpms.serving(want.Spec)
		return !slices.Contains(set.Lacks, want.Spec) && (len(serving) == 0 || len(rpmGaps(stock, serving, want.Spec)) > 0)
	})
}

// addPinnedRPMs adds a set, less the packages that were also collected by hand, and reports whether the cache had it.
func (b *builder) addPinnedRPMs(h *host, set lockfile.PackageSet) (complete bool) {
	byHand := h.rpms.all
	var missing []string
	for _, pin := range set.Packages {
		p, err := b.cachedRPM(pin.Digest)
		if at := slices.IndexFunc(byHand, func(p *rpm.Package) bool { return p.Name == pin.Name && (p.Arch == "i686") == (pin.Arch == "i686") }); at >= 0 {
			p = byHand[at]
		} else if err != nil || p.Name != pin.Name || p.Version.String() != pin.Version {
			missing = append(missing, pin.Name)
			continue
		} else {
			b.addRPM(h, h.Program.Host.Platform, p, pin.Origin)
		}
		for _, want := range h.request.Wants {
			if want.At != nil && want.At.Origin() == pin.Origin && want.At.Parts[0] == pin.Path {
				h.rpms.byURL[want.Spec] = p
			}
		}
	}
	return b.useSet(h, set, len(h.rpms.all)-len(byHand), missing)
}

// cachedRPM reads a package once for all hosts.
func (b *builder) cachedRPM(digest string) (*rpm.Package, error) {
	if p := b.cachedRPMs[digest]; p != nil {
		return p, nil
	}
	entry, _ := b.cache.Find(digest) // If it is not there, it cannot be read.
	p, err := rpm.Read(entry.Path)
	if err != nil {
		return nil, err
	} else if p.SHA256 != artifacts.Hex(digest) {
		return nil, diag.Errorf(diag.Pos{}, "%s is damaged", entry.Path)
	}
	b.cachedRPMs[digest] = p
	return p, nil
}

func (b *builder) readRPM(file *packages.File) (*rpm.Package, error) {
	if file.Download != nil {
		return b.cachedRPM(b.pins.Downloads[file.Download.Name].Digest)
	}
	return rpm.Parse(strings.NewReader(file.Text))
}

// addRPMIndex makes the host's packages dnf's only source. Hosts with the same ones share an index.
func (b *builder) addRPMIndex(h *host) {
	index := rpm.Index(h.rpms.byPath)
	dir := path.Join(setsFolder, fmt.Sprintf("%.6x", sha256.Sum256(index[rpm.ListingFile])))
	for name, content := range index {
		b.addText(dir+"/"+name, plainMode, content)
	}
	b.addText("dnf.sh", plainMode, dnfScript)
	h.checks.add("dnf", dir)
}

// serving returns the packages that dnf could take for a spec. For a URL, that is the pinned one, or one whose file has its name.
func (r hostRPMs) serving(spec string) []*rpm.Package {
	if !strings.Contains(spec, "://") {
		return slices.DeleteFunc(slices.Clone(r.all), func(p *rpm.Package) bool { return !p.Serves(spec) })
	}
	for _, isHidden := range []bool{false, true} {
		if p := r.byURL[artifacts.PublicName(spec, isHidden)]; p != nil {
			return []*rpm.Package{p}
		}
	}
	_, file := packages.SplitURL(spec)
	name, _ := url.PathUnescape(file) // Then no name fits.
	return slices.DeleteFunc(slices.Clone(r.all), func(p *rpm.Package) bool { return filepath.Base(p.Path) != name && p.FileName() != name })
}

// rpmGaps returns what is missing for a spec, given the packages that serve it. One of them will do, or with a wildcard, one for each name.
func rpmGaps(stock *rpm.Stock, serving []*rpm.Package, spec string) (all []string) {
	anyWillDo := !strings.ContainsAny(spec, "*?[")
	for _, p := range serving {
		if !slices.ContainsFunc(serving, func(other *rpm.Package) bool {
			return (anyWillDo || other.Name == p.Name) && len(stock.Gaps(other)) == 0
		}) {
			all = append(all, lists.Map(stock.Gaps(p), rpm.Gap.String)...)
		}
	}
	return all
}
