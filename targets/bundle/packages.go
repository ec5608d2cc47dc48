package bundle

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/platform"
	"github.com/rolec/rolec/internal/shared/artifacts"
	"github.com/rolec/rolec/internal/shared/deb"
	"github.com/rolec/rolec/internal/shared/packages"
	"github.com/rolec/rolec/internal/shared/wiring"
)

// install.sh gives apt or dnf the bundle's packages as its only source, for the length
// of the run. So a step that installs stays as it is, once it is known that they serve it.

const preinstallHint = "put it on the machines' image, and list it in rolec_preinstalled_packages"

func packagesHint(ending string) string {
	return fetchHint + "; or put its " + ending + " file and those of its dependencies in the folder of --packages; or " + preinstallHint
}

// supply is what a bundle has for one of a host's package managers.
type supply interface {
	isEmpty() bool
	serves(spec string) bool
	// hint says what to do about a spec that it does not serve.
	hint(spec string) string
	// prepare gives any step the options that it needs offline.
	prepare(p *ir.Package, site *wiring.Site)
	// install checks the dependencies of some specs that it serves, has install.sh try them, and returns what
	// the step must ask for. p and site are nil for a package that is declared.
	install(pos diag.Pos, specs []string, isPublic bool, p *ir.Package, site *wiring.Site) []string
}

// aptSupply implements supply.
type aptSupply struct{ *packageChecker }

func (a aptSupply) isEmpty() bool { return len(a.debs) == 0 }

func (a aptSupply) serves(spec string) bool { return len(serving(a.debs, spec)) > 0 }

func (a aptSupply) hint(string) string {
	if !mayHave(a.Program.Host, platform.Apt) {
		return preinstallHint
	}
	return packagesHint(".deb")
}

func (aptSupply) prepare(p *ir.Package, _ *wiring.Site) { p.Options = withoutRelease(p.Options) }

func (a aptSupply) install(pos diag.Pos, specs []string, isPublic bool, p *ir.Package, site *wiring.Site) []string {
	var manner []string
	if p != nil {
		manner = a.manner(p, site)
	}
	a.rehearse(pos, specs, isPublic, manner...)
	return specs
}

// supplyFor lets the packages that there are decide, where only the node knows its manager.
func (c *packageChecker) supplyFor(manager ir.PackageManager) supply {
	host := c.Program.Host
	if manager == ir.Dnf || manager == ir.AnyManager && mayHave(host, platform.Dnf) && (!mayHave(host, platform.Apt) || len(c.debs) == 0 && c.dnf.isUsed()) {
		return c.dnf
	}
	return aptSupply{c}
}

// packageChecker holds one host's package steps to what it can install.
type packageChecker struct {
	*host
	builder  *builder
	stock    *deb.Stock
	dnf      *dnfSupply
	problems diag.List
	// archives are the files that earlier steps install, which may be a later one's dependencies. afterUnknownArchive says that there are more.
	archives            []*deb.Package
	afterUnknownArchive bool
	// served has the calls that choose among packages, as for Python 2 and for Python 3, where all is there for some choice.
	served map[*ir.Call]bool
}

func (b *builder) addPackages(h *host) {
	if !b.chooseDebs(h) || !b.chooseRPMs(h) {
		return
	}
	c := &packageChecker{host: h, builder: b, stock: deb.NewStock(h.debs, h.assumed)}
	c.dnf = newDnfSupply(c)
	c.noteServed()
	dropped := map[ir.Step]bool{}
	for _, site := range h.Sites {
		switch step := site.Step.(type) {
		case *ir.PackageIndex:
			dropped[step] = true
		case *ir.AptSource:
			step.Refresh = nil
		case *ir.Package:
			h.checks.add("apt")
			dropped[step] = dropped[step] || !c.step(step, site)
		}
	}
	for _, declared := range h.Program.Offline.Packages {
		h.checks.add("apt")
		supply := c.supplyFor(ir.AnyManager)
		wanted, missing := c.sort(supply, []string{declared.Name}, true)
		if len(missing) > 0 {
			c.report(c.missing(supply, declared.Pos, missing))
		}
		supply.install(declared.Pos, wanted, true, nil, nil)
	}
	b.problems = append(b.problems, c.problems...)
	rewrite(h.Program, func(step ir.Step) []ir.Step {
		if dropped[step] {
			return nil
		}
		return []ir.Step{step}
	})
}

func (c *packageChecker) report(problem *diag.Diagnostic) {
	c.problems.Add(artifacts.ForHost(c.Program.Host, problem))
}

// step checks and rewrites a step, and reports whether it has anything left to do.
func (c *packageChecker) step(p *ir.Package, site *wiring.Site) (stays bool) {
	supply := c.supplyFor(p.Manager)
	supply.prepare(p, site)
	names, known := ir.KnownList(p.Names)
	switch {
	case p.State == ir.PackagesAbsent || p.State == ir.PackagesNeeded || p.State == ir.PackagesTidied:
		return true
	case p.Archive != nil:
		c.archive(p, site)
		return true
	case p.State == ir.PackagesBuildable:
		c.report(artifacts.Unbundlable(site.Task, "it needs the index of source packages", "name the packages that the build needs"))
		return true
	case p.State == ir.PackagesUpgraded || p.State == ir.PackagesFullyUpgraded:
		if supply.isEmpty() {
			c.report(artifacts.Unbundlable(site.Task, "it upgrades all packages, and the bundle has none for it", "name the packages to upgrade in rolec_packages, or give their files with --packages"))
		}
		return true
	case p.Names == nil:
		return true
	case !known:
		c.report(artifacts.Unbundlable(site.Task, "only the node knows which packages it installs", "take the names from variables"))
		return true
	}

	isPublic := !site.Task.SecretArguments
	wanted, missing := c.sort(supply, names, isPublic && !site.May())
	wanted = supply.install(site.Task.Origin.Pos, wanted, isPublic, p, site)
	if len(missing) > 0 {
		problem := c.missing(supply, site.Task.Origin.Pos, missing)
		if c.served[site.Call] {
			problem = diag.Noticef(problem.Pos, "the node chooses what this task installs, and the task fails if that is %s, which the bundle lacks", strings.Join(missing, ", "))
			wanted = names
		}
		if !isPublic {
			problem = c.Program.Conceal(problem)
		}
		c.report(problem)
	}
	p.Names = ir.Texts(wanted...)
	return len(wanted) > 0 || len(names) == 0
}

// noteServed comes before any step is rewritten.
func (c *packageChecker) noteServed() {
	c.served = map[*ir.Call]bool{}
	for _, site := range c.Sites {
		if p, ok := site.Step.(*ir.Package); ok && site.May() {
			names, _ := ir.KnownList(p.Names)
			if _, missing := c.sort(c.supplyFor(p.Manager), names, false); len(names) > 0 && len(missing) == 0 {
				c.served[site.Call] = true
			}
		}
	}
}

// sort returns the names that the bundle's packages serve, and those that nothing
// does. The rest are on the image, which install.sh verifies if asked to.
func (c *packageChecker) sort(supply supply, specs []string, verify bool) (bundled, missing []string) {
	for _, spec := range specs {
		parsed := deb.ParseSpec(spec)
		name := parsed.Name
		switch {
		case supply.serves(spec):
			bundled = append(bundled, spec)
		case name == "" || !slices.Contains(c.Program.Offline.Preinstalled, name) && !slices.Contains(c.Program.Offline.Preinstalled, packages.NameIn(spec)):
			missing = append(missing, spec)
		case verify && parsed.IsPlain():
			c.checks.add("installed", name)
		}
	}
	return bundled, missing
}

func (c *packageChecker) missing(supply supply, pos diag.Pos, specs []string) *diag.Diagnostic {
	for i, spec := range specs {
		specs[i] = artifacts.WithoutCredentials(spec) // dnf takes URLs.
	}
	what := "the package " + specs[0]
	if len(specs) > 1 {
		what = "the packages " + strings.Join(specs, ", ")
	}
	return diag.Errorf(pos, "cannot bundle %s for %s on %s", what, c.Program.Host.Platform, c.Program.Host.Arch).WithHint("%s", supply.hint(specs[0]))
}

// withoutRelease drops default_release, which names a source that apt then does not have.
func withoutRelease(options ir.Expr) ir.Expr {
	items, isList := options.(ir.Items)
	if !isList {
		return options
	}
	return slices.DeleteFunc(slices.Clone(items), func(option ir.Expr) bool {
		known, _ := ir.Known(option)
		return strings.HasPrefix(known, "--target-release=")
	})
}
