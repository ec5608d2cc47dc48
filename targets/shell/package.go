package shell

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	action((*emitter).packages)
	action((*emitter).packageIndex)
}

var (
	packageGoals = map[ir.PackageState]word{
		ir.PackagesPresent: "to=install", ir.PackagesLatest: "to=latest", ir.PackagesAbsent: "to=remove",
		ir.PackagesUpgraded: "to=upgrade", ir.PackagesFullyUpgraded: "to=dist-upgrade", ir.PackagesNeeded: "to=autoremove",
		ir.PackagesBuildable: "to=build-dep", ir.PackagesRepaired: "to=repair", ir.PackagesTidied: "to=autoclean",
	}
	managerPrefixes = map[ir.PackageManager]string{ir.AnyManager: "any", ir.Apt: "apt", ir.Dnf: "dnf"}
	managerPrograms = map[ir.PackageManager]string{ir.AnyManager: "apt-get|dnf", ir.Apt: "apt-get", ir.Dnf: "dnf"}
)

func (e *emitter) packages(p *ir.Package) {
	e.need(managerPrograms[p.Manager])
	names, known := ir.KnownList(p.Names)
	if p.Names != nil && (!known || slices.ContainsFunc(names, func(name string) bool { return strings.ContainsAny(name, "*?[") })) {
		e.enable("package_wildcards")
	}
	if p.Names != nil && (!known || slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, "=") })) {
		e.enable("package_versions")
	}
	if e.mayHaveDnf5 && p.Manager != ir.Apt && (p.Options != nil || p.Names != nil && !known || slices.ContainsFunc(names, isPackageGroup)) {
		e.enable("dnf5") // Otherwise the two are called alike.
	}
	if p.Stdout != nil || p.Stderr != nil {
		e.enable("package_output")
	}
	e.mayDownload(p.Archive)
	list := cmp.Or[ir.Expr](p.Names, ir.Items{})
	e.callWith(managerPrefixes[p.Manager]+"_packages", list, packageGoals[p.State], e.option("archive", p.Archive), e.pin(p.Pin), e.option("options", p.Options),
		flag("only_installed", p.OnlyInstalled), flag("downgrade", p.Downgrade), flag("purge", p.Purge), e.option("policy", p.ServicePolicy),
		e.into("stdout", p.Stdout), e.into("stderr", p.Stderr), e.into("status", p.Status))
}

func isPackageGroup(name string) bool { return strings.HasPrefix(name, "@") }

func (e *emitter) packageIndex(p *ir.PackageIndex) {
	e.need(managerPrograms[p.Manager])
	if p.Manager == ir.Dnf {
		e.call("dnf_index")
		return
	}
	e.call(managerPrefixes[p.Manager]+"_index", e.refreshOptions(p),
		e.amountIfAny("fresh", p.FreshSeconds), flag("counts", p.Counts), e.into("refreshed", p.Refreshed))
}

func (e *emitter) refreshOptions(p *ir.PackageIndex) word {
	return together(e.amount("tries", p.Attempts), e.amount("pause", p.LongestPauseSeconds))
}
