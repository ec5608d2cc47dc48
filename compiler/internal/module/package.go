package module

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/platform"
)

func init() {
	all := options(aptOptions, "use")
	for _, option := range options(dnfOptions) {
		if !slices.ContainsFunc(all, func(o Option) bool { return o.Name == option.Name }) {
			all = append(all, option)
		}
	}
	register(&Module{Name: "package", Options: all, Refused: dnfRefused, Unsupported: slices.Concat(aptUnsupported, dnfUnsupported), OnFailure: append([]string{"rc"}, aptOnFailure...), Lower: lowerPackage})
}

// lowerPackage hands its options on to the module of the node's package manager.
func lowerPackage(c *Call) {
	use := strings.TrimPrefix(c.String("use", "auto"), "ansible.builtin.")
	if os := c.Platform().OS; use == "auto" && os != nil {
		use = string(os.Packages)
	}
	switch use {
	case "apt":
		c.onlyOptions(aptOptions, "apt has no option %q", "remove it, or set it only where dnf installs packages")
		lowerApt(c)
	case "dnf", "dnf4", "dnf5", "yum":
		c.onlyOptions(dnfOptions, "dnf has no option %q", "remove it, or set it only where apt installs packages")
		lowerDnf(c)
	case "auto":
		c.onlyOptions("name state update_cache", "the option %q depends on the package manager, which is not known", `set rolec_platform, or add "use: apt" or "use: dnf"`)
		lowerAnyPackage(c)
	case "ansible.posix.rhel_rpm_ostree": // Many roles choose it on the node, where it then fails only if chosen.
		c.Report("use", value.Raise("rolec does not manage the packages of an rpm-ostree system").WithHint("put them in its image"))
	case string(platform.NoPackages):
		c.needManager(platform.NoPackages)
	default:
		c.Reject("use", fmt.Sprintf("rolec cannot install packages with %q", use), "use apt or dnf, or run the package manager in a command")
	}
}

func (c *Call) onlyOptions(list, problem, remedy string) {
	allowed := &Module{Options: options(list, "use")}
	for _, arg := range c.Args {
		if _, ok := allowed.Option(arg.Name); !ok && c.Has(arg.Name) {
			c.Reject(arg.Name, fmt.Sprintf(problem, arg.Name), remedy)
		}
	}
}

var packageStates = map[string]ir.PackageState{
	"present": ir.PackagesPresent, "installed": ir.PackagesPresent, "latest": ir.PackagesLatest,
	"absent": ir.PackagesAbsent, "removed": ir.PackagesAbsent, "build-dep": ir.PackagesBuildable, "fixed": ir.PackagesRepaired,
}

func lowerAnyPackage(c *Call) {
	c.Require("name")
	step := &ir.Package{Names: c.packageNames(), State: packageStates[c.OneOf("state", "present", "present", "latest", "absent")]}
	upgradeEverything(step)
	if c.Bool("update_cache", false) {
		index := c.aptIndex()
		index.Manager, index.Counts = ir.AnyManager, step.Names == nil && step.State != ir.PackagesUpgraded
		c.Emit(index)
	}
	if step.Names != nil || step.State == ir.PackagesUpgraded {
		c.Emit(step)
	}
	c.Unsupported("cache_updated", "stdout", "stderr", "stdout_lines", "stderr_lines", "rc")
}

// needManager reports a platform that lacks this package manager.
func (c *Call) needManager(manager platform.PackageManager) {
	switch p := c.Platform(); {
	case p.OS == nil:
	case p.OS.Packages == platform.NoPackages:
		c.Report("", value.Raise("%s has no package manager", p.Name).
			WithHint("download the program into %s with get_url or unarchive, or run it in a container", p.BinDir))
	case p.OS.Packages != manager:
		c.Report("", value.Raise("%s is for systems with %s, and %s has %s", c.Module.Name, manager, p.Name, p.OS.Packages).
			WithHint(`add "when: ansible_facts.pkg_mgr == '%s'"`, manager))
	}
}

// packageNames reads the option name, and returns nil if that lists nothing.
func (c *Call) packageNames() ir.Expr {
	list := c.filledList("name")
	items, ok := list.(ir.Items)
	if !ok {
		return list
	}
	names := make(ir.Items, len(items))
	for i, item := range items {
		names[i] = stripped(item, blanks)
		if name, known := ir.Known(names[i]); known && (name == "" || name[0] == '-' || name[0] == '[') {
			c.Report("name", value.Raise("%q is not the name of a package", name).WithHint("give a flat list of names"))
		}
	}
	return names
}

// upgradeEverything rewrites the latest version of "*" as an upgrade.
func upgradeEverything(step *ir.Package) {
	if names, _ := ir.KnownList(step.Names); step.State == ir.PackagesLatest && slices.Equal(names, []string{"*"}) {
		step.State, step.Names = ir.PackagesUpgraded, nil
	}
}
