package facts

import (
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/platform"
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
	"os_family":      ofSystem(func(n *node, os *platform.OS) value.Value { return n.fixed(os.Family) }),
	"pkg_mgr": ofSystem(func(n *node, os *platform.OS) value.Value {
		if os.Dnf5 {
			return value.String("dnf5")
		}
		return n.fixed(string(os.Packages))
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
	err := value.Refuse("%s is not known on the platform %s", n.from.What, n.Platform.Name).WithHint("%s", remedy)
	if n.Platform.OS == nil {
		err = err.Because(diag.NoPlatform)
	}
	return value.Invalid{Err: err}
}

// fixed returns a fact from the platform's row, which may lack it.
func (n *node) fixed(text string) value.Value {
	if text == "" {
		return n.unknown("declare it in the inventory")
	}
	return value.String(text)
}

// lsb is empty on a node without lsb_release, but Ubuntu always has it.
func lsb(n *node, os *platform.OS) value.Value {
	if os.ID == "ubuntu" {
		description := n.later("ansible_lsb.description", func() value.Value { return n.table("lsb", ir.NodeLSB).text("description") })
		return value.NewDict().With("id", value.String(os.Distribution)).With("description", description).With("release", value.String(os.Version)).
			With("codename", value.String(os.Release)).With("major_release", value.String(os.MajorVersion))
	}
	t := n.table("lsb", ir.NodeLSB)
	return t.ifHas("id", t.dict("id description release codename major_release"), empty("ansible_lsb is empty, as lsb_release is not installed"))
}

// python knows the major version, which roles read to choose python3- packages.
func python(n *node) value.Value {
	part := func(name string) value.Value {
		return n.later("ansible_python.version."+name, func() value.Value { return n.ifPython(func(t table) value.Value { return t.number(name) }) })
	}
	version := value.NewDict().With("major", value.Int(3)).With("minor", part("minor")).With("micro", part("micro"))
	executable := n.later("ansible_python.executable", func() value.Value { return n.pythonText("executable") })
	return partial("ansible_python", "version version_info executable has_sslcontext type", value.NewDict().
		With("version", partial("ansible_python.version", "major minor micro releaselevel serial", version)).With("executable", executable))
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

// pythonText is a fact of that kind whose type, at least, is known. That would fail a list of all facts.
func (n *node) pythonText(key string) value.Value {
	fact := n.ifPython(func(t table) value.Value { return t.text(key) })
	if text, err := value.Text(fact); err == nil && !n.listing {
		return value.FromExpr(text, n.from)
	}
	return fact
}
