package bundle

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/deb"
	"github.com/rolec/rolec/internal/shared/packages"
	"github.com/rolec/rolec/internal/shared/wiring"
)

// This file has install.sh ask apt, before anything changes, whether the bundle's packages fit those that the host has.

// manner returns the words that tell install.sh how a step installs: apt-get's own options, "latest", and "may" if the run can do without it.
func (c *packageChecker) manner(p *ir.Package, site *wiring.Site) (words []string) {
	if slices.ContainsFunc(c.request.Wants, func(want packages.Want) bool {
		return want.Step == p && slices.Contains(want.Options, packages.NoRecommends)
	}) {
		words = append(words, packages.NoRecommends)
	}
	if p.Downgrade {
		words = append(words, "--allow-downgrades")
	}
	if p.OnlyInstalled {
		words = append(words, "--only-upgrade")
	}
	if p.State == ir.PackagesLatest {
		words = append(words, "latest")
	}
	if !isCertain(site) || p.State == ir.PackagesRepaired {
		words = append(words, "may")
	}
	return words
}

// rehearse checks the dependencies of some specs that the bundle serves, and has install.sh try them.
func (c *packageChecker) rehearse(pos diag.Pos, specs []string, isPublic bool, manner ...string) {
	standsAlone := c.needs(pos, isPublic, func(stock *deb.Stock) (all []deb.Gap) {
		for _, spec := range specs {
			all = append(all, gaps(stock, serving(c.debs, spec), spec)...)
		}
		return all
	})
	var words []string
	for _, text := range specs {
		spec := deb.ParseSpec(text)
		names, bound := []string{spec.Name}, ""
		if !spec.IsPlain() {
			names = lists.Distinct(lists.Map(serving(c.debs, text), func(p *deb.Package) string { return p.Name }))
		}
		if spec.AtLeast {
			bound = ">=" + spec.Version
		} else if spec.Version != "" {
			bound = "=" + spec.Version
		}
		if !strings.ContainsAny(bound, " \t\n") {
			words = append(words, lists.Map(names, func(name string) string { return name + bound })...)
		}
	}
	if standsAlone && isPublic && len(words) > 0 {
		c.addRehearsal("packages", []string{strings.Join(words, " ")}, manner)
	}
}

// archive does the same for a step that installs a file.
func (c *packageChecker) archive(step *ir.Package, site *wiring.Site) {
	at := slices.IndexFunc(c.request.Wants, func(want packages.Want) bool { return want.Step == step })
	if at < 0 {
		c.report(diag.Noticef(site.Task.Origin.Pos, "only the node has this task's package, so the bundle may lack its dependencies, and those of later tasks").
			WithHint("list them in rolec_packages"))
		c.afterUnknownArchive = true
		return
	}
	file, pos, isPublic := c.request.Wants[at].File, site.Task.Origin.Pos, !site.Task.SecretArguments
	p, err := c.builder.readArchive(file)
	if err != nil {
		// A download that is not in the cache has been reported.
		if file.Download == nil || c.builder.files[artifactPath(c.builder.pins.Downloads[file.Download.Name].Digest)] != nil {
			c.report(diag.Errorf(pos, "cannot bundle the package of this task: %v", err).WithHint("check where it comes from"))
		}
		c.afterUnknownArchive = true
		return
	}
	if c.needs(pos, isPublic, func(stock *deb.Stock) []deb.Gap { return stock.With(p).Gaps(p) }) && isPublic {
		// The comma keeps the field from being empty.
		c.addRehearsal("deb", []string{p.Name, p.Version, p.Dependencies() + ","}, c.manner(step, site))
	}
	c.archives = append(c.archives, p)
}

func (c *packageChecker) addRehearsal(kind string, fields, manner []string) {
	if len(manner) > 0 {
		fields = append(fields, strings.Join(manner, " "))
	}
	if !slices.Contains(manner, "may") {
		c.checks.add("program", "apt-get")
	}
	c.checks.add(kind, fields...)
}
