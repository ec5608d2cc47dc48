package facts

import (
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/platform"
)

// platformFacts are known as far as the platform fixes them.
var platformFacts = finders{
	"system":         constant("Linux"),
	"service_mgr":    constant("systemd"),
	"userspace_bits": constant("64"),
	"architecture":   architecture,
	"machine":        architecture,
	"userspace_architecture": func(n *node) value.Value {
		if n.Arch != "amd64" {
			return value.Missing("Ansible has userspace_architecture only on x86")
		}
		return architecture(n)
	},
	"python":         python,
	"python_version": func(n *node) value.Value { return n.pythonText("version") },
	"distribution_file_variety": ofSystem(func(n *node, os *platform.OS) value.Value {
		if os.Packages != platform.Apt {
			return n.fixed("")
		}
		return n.fixed(os.Family)
	}),
	"os_family":            ofSystem(func(n *node, os *platform.OS) value.Value { return n.fixed(os.Family) }),
	"pkg_mgr":              ofSystem(func(n *node, os *platform.OS) value.Value { return n.fixed(string(os.Packages)) }),
	"distribution_release": ofSystem(func(n *node, os *platform.OS) value.Value { return n.fixed(os.Release) }),
	"distribution":         ofSystem(distribution),
	"distribution_version": ofSystem(version),
	"distribution_major_version": ofSystem(func(n *node, os *platform.OS) value.Value {
		return n.fixedOr(os.MajorVersion, "major_version")
	}),
	"distribution_minor_version": ofSystem(func(n *node, os *platform.OS) value.Value {
		if os.ID != "debian" {
			return n.fixed("")
		}
		return n.release().optional("minor_version")
	}),
	"lsb": ofSystem(lsb),
}

func constant(text value.String) func(*node) value.Value {
	return func(*node) value.Value { return text }
}

func architecture(n *node) value.Value { return value.String(platform.Machines[n.Arch]) }

// ofSystem is for a fact that needs a platform to be named.
func ofSystem(find func(*node, *platform.OS) value.Value) func(*node) value.Value {
	return func(n *node) value.Value {
		if n.Platform.OS == nil {
			return n.unknown("name a platform with rolec_platform or --platform: " + strings.Join(platform.Names()[1:], ", "))
		}
		return find(n, n.Platform.OS)
	}
}

func (n *node) unknown(remedy string) value.Value {
	return value.Invalid{Err: value.Refuse("%s is not known on the platform %s", n.from.What, n.Platform.Name).WithHint("%s", remedy)}
}

// fixed returns a fact from the platform's row, which may lack it.
func (n *node) fixed(text string) value.Value {
	if text == "" {
		return n.unknown("declare it in the inventory")
	}
	return value.String(text)
}

// fixedOr is fixed for a fact that the node's release has too.
func (n *node) fixedOr(text, key string) value.Value {
	if text == "" {
		return n.release().text(key)
	}
	return value.String(text)
}

func (n *node) release() table { return n.table("release", ir.NodeRelease) }

// version starts with known text where the platform fixes the major version, so
// that much of what roles ask of it is decided at compile time.
func version(n *node, os *platform.OS) value.Value {
	if os.Version != "" || os.MajorVersion == "" {
		return n.fixedOr(os.Version, "version")
	}
	release := n.release()
	full := release.value(ir.Concat(ir.Text(os.MajorVersion+"."), release.entry("minor_version")))
	if !os.Clones {
		return full
	}
	// CentOS Stream has no minor version.
	return &value.Choice{If: release.has("minor_version"), Then: full, Else: value.String(os.MajorVersion), From: n.from}
}

// distribution chooses among known names on a platform with clones, so that a
// comparison with any other name is decided at compile time.
func distribution(n *node, os *platform.OS) value.Value {
	if !os.Clones {
		return n.fixed(os.Distribution)
	}
	release := n.release()
	var name value.Value = value.Invalid{Err: value.Raise("rolec does not know Ansible's name for this distribution: declare ansible_distribution")}
	for _, clone := range [][2]string{{"ol", "OracleLinux"}, {"centos", "CentOS"}, {"almalinux", "AlmaLinux"}, {"rocky", "Rocky"}, {"rhel", "RedHat"}} {
		name = value.Choose(release.is("id", clone[0]), value.String(clone[1]), name, n.from)
	}
	return name
}

// lsb is empty on a node without lsb_release, but Ubuntu always has it.
func lsb(n *node, os *platform.OS) value.Value {
	if os.ID == "ubuntu" {
		description := n.later("ansible_lsb", func() value.Value { return n.table("lsb", ir.NodeLSB).text("description") })
		return value.NewDict().With("id", value.String(os.Distribution)).With("description", description).With("release", value.String(os.Version)).
			With("codename", value.String(os.Release)).With("major_release", value.String(os.MajorVersion))
	}
	t := n.table("lsb", ir.NodeLSB)
	return t.ifHas("id", t.dict("id description release codename major_release"), empty("ansible_lsb is empty, as lsb_release is not installed"))
}

// python knows the major version, which roles read to choose python3- packages.
func python(n *node) value.Value {
	part := func(name string) value.Value {
		return n.later("ansible_python", func() value.Value { return n.ifPython(func(t table) value.Value { return t.number(name) }) })
	}
	version := value.NewDict().With("major", value.Int(3)).With("minor", part("minor")).With("micro", part("micro"))
	executable := n.later("ansible_python", func() value.Value { return n.pythonText("executable") })
	return partial("ansible_python", value.NewDict().With("version", partial("ansible_python.version", version, "releaselevel serial")).With("executable", executable),
		"version_info has_sslcontext type")
}

// ifPython is for a fact that Ansible always has, since it cannot run without Python.
func (n *node) ifPython(fact func(table) value.Value) value.Value {
	var named ir.Expr
	if n.Interpreter != nil {
		text, err := value.KnownText(n.Interpreter, "ansible_python_interpreter")
		if err != nil {
			return value.Invalid{Err: value.At(n.from.Pos, err)}
		} else if !strings.HasPrefix(text, "auto") {
			named = ir.Text(text)
		}
	}
	t := n.tableOf("python", ir.NodePython, named)
	return t.ifHas("version", fact(t), value.Invalid{Err: value.Raise("this node has no Python for Ansible to describe")})
}

// pythonText is a fact of that kind whose type, at least, is known.
func (n *node) pythonText(key string) value.Value {
	fact := n.ifPython(func(t table) value.Value { return t.text(key) })
	if text, err := value.Text(fact); err == nil {
		return value.FromExpr(text, n.from)
	}
	return fact
}
