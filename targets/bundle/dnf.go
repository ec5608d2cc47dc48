package bundle

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/artifacts"
	"github.com/rolec/rolec/internal/shared/packages"
	"github.com/rolec/rolec/internal/shared/rpm"
	"github.com/rolec/rolec/internal/shared/walk"
	"github.com/rolec/rolec/internal/shared/wiring"
)

// install.sh puts dnf.sh first on the PATH, as dnf and yum. These are its part of the terms.
const (
	// onlyTheBundle makes the real dnf fail, should it be reached without dnf.sh.
	onlyTheBundle  = "--repo=rolec-bundle"
	allowDowngrade = "--setopt=allow_downgrade=1"
	// dnfFolder leads to dnf.sh, for the tasks that set their own PATH.
	dnfFolder = "/run/rolec-bundle"
)

// dnfSupply implements supply.
type dnfSupply struct {
	*packageChecker
	rpmStock *rpm.Stock
	// files are the packages that tasks put on the host and install from there, by their paths. installed has those of the steps so far.
	files     map[string]*rpm.Package
	installed []*rpm.Package
	// afterRemoval says that an earlier step may have taken away what conflicts with a later one's packages.
	afterRemoval bool
}

func newDnfSupply(c *packageChecker) *dnfSupply {
	d := &dnfSupply{packageChecker: c, rpmStock: rpm.NewStock(c.rpms.all, c.rpms.assumed), files: map[string]*rpm.Package{}}
	for _, want := range c.request.Wants {
		if want.Path == "" {
			continue
		} else if p, err := c.builder.readRPM(want.File); err == nil {
			d.files[want.Path] = p
		} else if want.File.Download == nil || c.builder.files[artifactPath(c.builder.pins.Downloads[want.File.Download.Name].Digest)] != nil {
			c.report(diag.Errorf(want.Pos, "cannot bundle the package of this task: %v", err).WithHint("check where it comes from"))
		}
	}
	if d.isUsed() {
		c.builder.addRPMIndex(c.host)
		for call := range walk.Each[*ir.Call](walk.Plays(c.Program)) {
			call.Env = lists.Map(call.Env, func(v ir.EnvVar) ir.EnvVar {
				if v.Name == "PATH" {
					v.Value = ir.Concat(ir.Text(dnfFolder+":"), v.Value)
				}
				return v
			})
		}
	}
	return d
}

// isUsed is false for a host that relies on its image, whose dnf is left as it is.
func (d *dnfSupply) isUsed() bool { return len(d.rpms.all)+len(d.files) > 0 }

func (d *dnfSupply) isEmpty() bool { return len(d.rpms.all) == 0 }

func (d *dnfSupply) serves(spec string) bool {
	return d.files[spec] != nil || len(d.rpms.serving(spec)) > 0
}

func (d *dnfSupply) hint(spec string) string {
	switch {
	case strings.HasPrefix(spec, "@") && strings.Contains(spec, ":"):
		return packages.StreamHint
	case strings.HasPrefix(spec, "@"):
		return "a bundle has no groups: name its packages, which dnf group info lists"
	}
	return packagesHint(".rpm")
}

func optionsOf(p *ir.Package) []string {
	items, _ := p.Options.(ir.Items)
	return lists.Map(items, func(item ir.Expr) string { known, _ := ir.Known(item); return known })
}

func (d *dnfSupply) prepare(p *ir.Package, site *wiring.Site) {
	d.afterRemoval = d.afterRemoval || p.State == ir.PackagesAbsent
	items, isList := p.Options.(ir.Items)
	if !d.isUsed() || p.Manager != ir.Dnf || !isList && p.Options != nil {
		return
	} else if options := optionsOf(p); slices.Contains(options, "--security") || slices.Contains(options, "--bugfix") {
		d.report(artifacts.Unbundlable(site.Task, "it chooses updates by advisories, which a bundle does not have", "name the packages to upgrade"))
	}
	if items = append(slices.Clone(items), ir.Text(onlyTheBundle)); p.Downgrade {
		items = append(items, ir.Text(allowDowngrade))
	}
	p.Options = items
}

func (d *dnfSupply) install(pos diag.Pos, specs []string, isPublic bool, p *ir.Package, site *wiring.Site) []string {
	specs = slices.Clone(specs)
	earlier := len(d.installed)
	var tried []string
	for i, spec := range specs {
		if file := d.files[spec]; file != nil {
			d.installed = append(d.installed, file)
			tried = append(tried, lists.Map(file.Requirements(), rpm.Dependency.String)...)
			continue
		} else if strings.Contains(spec, "://") {
			specs[i] = d.rpms.serving(spec)[0].String()
		}
		tried = append(tried, specs[i])
	}
	find := func(stock *rpm.Stock) (all []string) {
		for _, spec := range specs {
			if file := d.files[spec]; file != nil {
				all = append(all, lists.Map(stock.With(file).Gaps(file), rpm.Gap.String)...)
			} else {
				all = append(all, rpmGaps(stock, d.rpms.serving(spec), spec)...)
			}
		}
		return all
	}
	switch {
	case len(find(d.rpmStock)) > 0: // Then it stands on another task's file, if on anything, and cannot be tried ahead.
		d.lacks(pos, isPublic, ".rpm", find(d.rpmStock.With(d.installed...)))
	case isPublic && len(tried) > 0 && !strings.ContainsAny(strings.Join(tried, ""), "|\t\n"):
		manner := d.dnfManner(p, site)
		if len(d.installed) > earlier { // A file's requirements are not to be upgraded.
			manner = slices.DeleteFunc(manner, func(word string) bool { return word == "latest" })
		}
		if !slices.Contains(manner, "may") {
			d.checks.add("program", "dnf")
		}
		d.checks.add("rpms", strings.Join(tried, "|"), strings.Join(manner, " "))
	}
	return specs
}

// dnfManner returns the words that tell install.sh how a step installs: dnf's own options, "latest", "only-installed" and "may".
func (d *dnfSupply) dnfManner(p *ir.Package, site *wiring.Site) (words []string) {
	if p == nil {
		return nil
	}
	for _, option := range optionsOf(p) {
		if slices.Contains([]string{packages.NoWeakDependencies, packages.NoBest, "--best", "--allowerasing", allowDowngrade}, option) {
			words = append(words, option)
		}
	}
	if p.State == ir.PackagesLatest {
		if words = append(words, "latest"); p.OnlyInstalled {
			words = append(words, "only-installed")
		}
	}
	if !isCertain(site) || d.afterRemoval || slices.Contains(optionsOf(p), "--setopt=strict=0") {
		words = append(words, "may")
	}
	return words
}
