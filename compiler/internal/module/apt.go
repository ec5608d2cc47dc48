package module

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/platform"
)

const (
	aptIndexOptions = "update_cache|update-cache update_cache_retries update_cache_retry_max_delay"
	aptOptions      = "name|package|pkg state deb upgrade cache_valid_time " + aptIndexOptions + " purge autoremove autoclean clean " +
		"install_recommends|install-recommends default_release|default-release only_upgrade fail_on_autoremove force " +
		"allow_unauthenticated|allow-unauthenticated allow_downgrade|allow-downgrade|allow_downgrades|allow-downgrades " +
		"allow_change_held_packages dpkg_options policy_rc_d lock_timeout " +
		// rolec always runs apt-get, and needs no Python library.
		"force_apt_get auto_install_module_deps"
)

var (
	aptUnsupported = []string{"cache_update_time", "diff", "rc"}
	aptOnFailure   = strings.Fields("cache_updated stdout stderr stdout_lines stderr_lines")
)

func init() {
	register(&Module{Name: "apt", Options: options(aptOptions), Unsupported: aptUnsupported, OnFailure: aptOnFailure, Lower: lowerApt})
}

func lowerApt(c *Call) {
	c.needManager(platform.Apt)
	c.Exclusive("deb", "name")
	step := &ir.Package{
		Manager: ir.Apt, Names: c.packageNames(), Archive: c.Path("deb"),
		State: packageStates[c.OneOf("state", "present", "present", "latest", "absent", "build-dep", "fixed")],
		Purge: c.Bool("purge", false), OnlyInstalled: c.Bool("only_upgrade", false),
		Downgrade: c.Bool("allow_downgrade", false) || c.Bool("force", false), ServicePolicy: c.numeral("policy_rc_d"),
	}
	if step.Archive != nil && step.State != ir.PackagesPresent {
		c.Report("state", value.Raise("a .deb file can only be present").WithHint(`to remove its package, give "name:"`))
	}
	c.checkAptNames(step)
	c.aptUpgrade(step)
	hasWork := step.Names != nil || step.Archive != nil || step.State == ir.PackagesUpgraded || step.State == ir.PackagesFullyUpgraded

	c.Return("cache_updated", value.Bool(false))
	if c.Bool("clean", false) {
		c.Emit(&ir.Run{Argv: ir.Texts("apt-get", "clean"), Foreseen: true})
		if !hasWork {
			c.onlyIf(ir.Truth(false), "cache_updated")
			c.Return("msg", value.String(""))
			c.Unsupported(streamFields...)
			return
		}
	}
	if fresh := c.count("cache_valid_time", 0); c.Bool("update_cache", false) || fresh > 0 {
		index := c.aptIndex()
		index.FreshSeconds, index.Counts, index.Refreshed = fresh, !hasWork, c.Output("cache_updated", ir.Bool)
		c.Emit(index)
		c.onlyIf(ir.Not(ir.Or(c.failedWith("Failed to update apt cache"), c.failedWith("Failed to lock apt"))), "cache_updated")
		if !hasWork {
			return
		}
	}
	switch {
	case hasWork, step.State == ir.PackagesRepaired:
	case c.Bool("autoclean", false):
		step.State = ir.PackagesTidied
	case c.Bool("autoremove", false):
		step.State = ir.PackagesNeeded
	default:
		c.onlyIf(ir.Truth(step.State != ir.PackagesAbsent), "cache_updated")
		return
	}
	step.Options = c.aptGetOptions(step)
	step.Stdout, step.Stderr = c.Var("stdout", ir.String), c.Var("stderr", ir.String)
	c.Emit(step)
	c.returnAptRun(step)
}

// returnAptRun gives the result what Ansible says of a run of apt-get, which depends on the goal.
func (c *Call) returnAptRun(step *ir.Package) {
	installs := slices.Contains([]ir.PackageState{ir.PackagesPresent, ir.PackagesLatest, ir.PackagesBuildable, ir.PackagesRepaired}, step.State)
	c.onlyIf(ir.And(ir.Truth(installs && step.Archive == nil), ir.Not(c.failedWith("No package"))), "cache_updated")
	if step.Archive != nil { // Ansible's are those of dpkg.
		c.Unsupported(streamFields...)
		return
	}
	if step.State == ir.PackagesUpgraded || step.State == ir.PackagesFullyUpgraded {
		c.Return("msg", c.Unknown(step.Stdout))
	}
	ran := ir.Not(equals(step.Stdout, ""))
	for _, stream := range []struct {
		name string
		text ir.Expr
	}{{"stdout", step.Stdout}, {"stderr", step.Stderr}} {
		c.Return(stream.name, c.fieldIf(ran, stream.name, stream.text))
		c.Return(stream.name+"_lines", c.fieldIf(ran, stream.name+"_lines", ir.OpLines.Of(stream.text)))
	}
}

func (c *Call) checkAptNames(step *ir.Package) {
	names, _ := ir.KnownList(step.Names)
	for _, name := range names {
		if strings.Count(name, "=") > 1 || strings.ContainsAny(name, " <") {
			c.Report("name", value.Raise("%q is not a package for apt", name).WithHint("write NAME, NAME=VERSION or NAME>=VERSION"))
		} else if name == "*" && len(names) > 1 && step.State == ir.PackagesLatest {
			c.Report("name", value.Raise(`"*" cannot be upgraded together with other names`).WithHint("give it a task of its own"))
		}
	}
}

func (c *Call) aptUpgrade(step *ir.Package) {
	upgradeEverything(step)
	// YAML has read a bare yes or no as a boolean.
	switch c.OneOf("upgrade", "no", "dist", "full", "safe", "yes", "no", "True", "False") {
	case "no", "False":
		return
	case "dist", "full":
		step.State = ir.PackagesFullyUpgraded
	default:
		step.State = ir.PackagesUpgraded
	}
	c.Exclusive("upgrade", "name")
	c.Exclusive("upgrade", "deb")
}

func (c *Call) aptIndex() *ir.PackageIndex {
	return &ir.PackageIndex{
		Manager: ir.Apt, Attempts: c.count("update_cache_retries", 5), LongestPauseSeconds: c.count("update_cache_retry_max_delay", 12),
	}
}

func (c *Call) aptGetOptions(step *ir.Package) ir.Expr {
	o := programOptions{call: c}
	if c.Has("dpkg_options") {
		for option := range strings.SplitSeq(c.String("dpkg_options", ""), ",") {
			o.add(option != "", "-oDpkg::Options::=--"+strings.TrimSpace(option))
		}
	}
	o.add(c.Has("lock_timeout"), "-oDPkg::Lock::Timeout="+strconv.Itoa(c.count("lock_timeout", 0)))
	o.choice("install_recommends", "--install-recommends", "--no-install-recommends")
	o.text("--target-release=", c.Text("default_release"))
	o.add(c.Bool("autoremove", false) && step.State != ir.PackagesNeeded && step.State != ir.PackagesTidied, "--auto-remove")
	o.flag("fail_on_autoremove", "--no-remove")
	o.flag("allow_unauthenticated", "--allow-unauthenticated")
	o.flag("allow_change_held_packages", "--allow-change-held-packages")
	o.flag("force", "--force-yes")
	return o.list()
}
