package module

import (
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/platform"
)

const dnfOptions = "name|pkg state update_cache|expire-cache update_only autoremove allow_downgrade allowerasing best nobest " +
	"enablerepo disablerepo exclude disable_excludes enable_plugin disable_plugin security bugfix skip_broken install_weak_deps " +
	"disable_gpg_check sslverify validate_certs conf_file releasever cacheonly use_backend " +
	// dnf itself waits for its lock.
	"lock_timeout"

var (
	dnfRefused = map[string]string{
		"list":          "use package_facts, or run dnf list in a command",
		"download_only": "run dnf download in a command",
		"download_dir":  "run dnf download in a command",
		"installroot":   "run dnf --installroot in a command",
	}
	dnfUnsupported = []string{"results", "changes", "failures"}
)

func init() {
	register(&Module{Name: "dnf", Aliases: []string{"yum", "dnf5"}, Options: options(dnfOptions), Refused: dnfRefused, Unsupported: dnfUnsupported, OnFailure: []string{"rc"}, Lower: lowerDnf})
}

func lowerDnf(c *Call) {
	c.needManager(platform.Dnf)
	c.Exclusive("best", "nobest")
	c.OneOf("use_backend", "auto", "auto", "dnf", "dnf4", "dnf5", "yum", "yum4")
	autoremove, state := c.Bool("autoremove", false), "present"
	if autoremove {
		state = "absent"
	}
	step := &ir.Package{
		Manager: ir.Dnf, Names: c.packageNames(), OnlyInstalled: c.Bool("update_only", false), Downgrade: c.Bool("allow_downgrade", false),
		State: packageStates[c.OneOf("state", state, "present", "installed", "latest", "absent", "removed")],
	}
	if autoremove && step.State != ir.PackagesAbsent {
		c.Report("autoremove", value.Raise("autoremove goes only with the state absent").WithHint("give it a task of its own"))
	}
	names, _ := ir.KnownList(step.Names)
	for _, name := range names {
		if strings.Contains(name, " ") && !strings.ContainsAny(name, "@<=>") {
			c.Report("name", value.Raise("%q is not the name of one package", name).WithHint("give the names as a list"))
		}
	}
	upgradeEverything(step)
	if autoremove && step.Names == nil {
		step.State = ir.PackagesNeeded
	}
	step.Options = c.dnfArguments(step)
	if c.Bool("update_cache", false) {
		c.Emit(&ir.PackageIndex{Manager: ir.Dnf})
	}
	c.Unsupported("msg")
	c.Return("rc", value.Int(0))
	if step.Names != nil || step.State == ir.PackagesUpgraded || step.State == ir.PackagesNeeded {
		step.Status = c.Output("rc", ir.Int)
		c.Emit(step)
	}
}

func (c *Call) dnfArguments(step *ir.Package) ir.Expr {
	o := programOptions{call: c}
	// What is enabled overrules what is disabled, so it comes later.
	for _, list := range [][2]string{
		{"disablerepo", "--disablerepo="}, {"enablerepo", "--enablerepo="}, {"exclude", "--exclude="},
		{"disable_plugin", "--disableplugin="}, {"enable_plugin", "--enableplugin="},
	} {
		o.text(list[1], ir.Text(strings.Join(c.Strings(list[0]), ",")))
	}
	o.text("--disableexcludes=", c.Text("disable_excludes"))
	o.text("--config=", c.Text("conf_file"))
	o.text("--releasever=", c.Text("releasever"))
	o.choice("best", "--best", "--nobest")
	o.choice("nobest", "--nobest", "--best")
	o.flag("allowerasing", "--allowerasing")
	o.flag("skip_broken", "--setopt=strict=0")
	o.flag("disable_gpg_check", "--nogpgcheck")
	o.flag("disable_gpg_check", "--setopt=localpkg_gpgcheck=0") // The other leaves that of files as the runtime has set it.
	o.flag("cacheonly", "--cacheonly")
	if step.State == ir.PackagesLatest || step.State == ir.PackagesUpgraded {
		o.flag("security", "--security")
		o.flag("bugfix", "--bugfix")
	}
	o.flag("autoremove", "--setopt=clean_requirements_on_remove=1")
	o.add(!c.Bool("install_weak_deps", true), "--setopt=install_weak_deps=0")
	o.add(!c.Bool("sslverify", true) || !c.Bool("validate_certs", true), "--setopt=sslverify=0")
	return o.list()
}
