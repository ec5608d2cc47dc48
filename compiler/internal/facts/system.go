package facts

import (
	"path"
	"regexp"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

var systemFacts = finders{
	"hostname":       textIn("names", ir.NodeNames, "hostname"),
	"nodename":       textIn("names", ir.NodeNames, "nodename"),
	"kernel":         textIn("names", ir.NodeNames, "kernel"),
	"kernel_version": textIn("names", ir.NodeNames, "kernel_version"),
	"fqdn":           textIn("domain", ir.NodeDomain, "fqdn"),
	"domain":         textIn("domain", ir.NodeDomain, "domain"),
	"machine_id":     wordIn("/etc/machine-id", "first"),
	"dns":            resolver,
	"selinux":        selinux,
	"systemd": func(n *node) value.Value {
		t := n.table("systemd", ir.NodeSystemd)
		return t.ifHas("version", t.dict("features").With("version", t.number("version")), value.Missing("systemd does not run on this node"))
	},
	"system_capabilities_enforced": textIn("capabilities", ir.NodeCapabilities, "enforced"),
	"system_capabilities": func(n *node) value.Value {
		t := n.table("capabilities", ir.NodeCapabilities)
		return value.Choose(t.is("enforced", "N/A"), value.String("N/A"), t.texts("current"), n.from)
	},
	"apparmor": func(n *node) value.Value {
		enabled := n.ask("apparmor", question{ir.PathExists, ir.Text("/sys/kernel/security/apparmor")}, ir.Bool)
		return value.NewDict().With("status", value.Choose(enabled, value.String("enabled"), value.String("disabled"), n.from))
	},
	"fips": func(n *node) value.Value {
		t := n.file("/proc/sys/crypto/fips_enabled")
		return t.value(t.is("line", "1"))
	},
	"date_time": func(n *node) value.Value {
		return partial("ansible_date_time", n.table("clock", ir.NodeClock).dict(`year month weekday weekday_number weeknumber day hour minute second
			epoch epoch_int date time iso8601_micro iso8601 iso8601_basic iso8601_basic_short tz tz_offset`), "tz_dst")
	},
	"ssh_host_key_rsa_public":             wordIn("/etc/ssh/ssh_host_rsa_key.pub", "second"),
	"ssh_host_key_rsa_public_keytype":     wordIn("/etc/ssh/ssh_host_rsa_key.pub", "first"),
	"ssh_host_key_ecdsa_public":           wordIn("/etc/ssh/ssh_host_ecdsa_key.pub", "second"),
	"ssh_host_key_ecdsa_public_keytype":   wordIn("/etc/ssh/ssh_host_ecdsa_key.pub", "first"),
	"ssh_host_key_ed25519_public":         wordIn("/etc/ssh/ssh_host_ed25519_key.pub", "second"),
	"ssh_host_key_ed25519_public_keytype": wordIn("/etc/ssh/ssh_host_ed25519_key.pub", "first"),
}

var accountFacts = finders{
	"user_id":            textIn("account", ir.NodeAccount, "id"),
	"user_gecos":         textIn("account", ir.NodeAccount, "gecos"),
	"user_dir":           textIn("account", ir.NodeAccount, "dir"),
	"user_shell":         textIn("account", ir.NodeAccount, "shell"),
	"user_uid":           numberIn("account", ir.NodeAccount, "uid"),
	"user_gid":           numberIn("account", ir.NodeAccount, "gid"),
	"real_user_id":       numberIn("account", ir.NodeAccount, "uid"),
	"effective_user_id":  numberIn("account", ir.NodeAccount, "uid"),
	"real_group_id":      numberIn("account", ir.NodeAccount, "group_id"),
	"effective_group_id": numberIn("account", ir.NodeAccount, "group_id"),
	"env":                environment,
}

var virtualFacts = finders{
	"virtualization_type":       textIn("hypervisor", ir.NodeHypervisor, "type"),
	"virtualization_role":       textIn("hypervisor", ir.NodeHypervisor, "role"),
	"virtualization_tech_guest": func(n *node) value.Value { return n.table("layers", ir.NodeLayers).texts("guest") },
}

func textIn(name string, property ir.Property, key string) func(*node) value.Value {
	return func(n *node) value.Value { return n.table(name, property).text(key) }
}

func numberIn(name string, property ir.Property, key string) func(*node) value.Value {
	return func(n *node) value.Value { return n.table(name, property).number(key) }
}

func (n *node) file(name string) table { return n.tableOf(path.Base(name), ir.NodeFile, ir.Text(name)) }

// wordIn is for a fact that a node without the file lacks.
func wordIn(file, word string) func(*node) value.Value {
	return func(n *node) value.Value {
		t := n.file(file)
		return t.ifHas(word, t.text(word), value.Missing("this node has no %s", file))
	}
}

func resolver(n *node) value.Value {
	t := n.table("resolver", ir.NodeResolver)
	fields := value.NewDict().With("domain", t.optional("domain"))
	for _, list := range []string{"nameservers", "search"} {
		fields.With(list, t.ifHas(list, t.texts(list), absent(list)))
	}
	return partial("ansible_dns", fields, "options sortlist")
}

func selinux(n *node) value.Value {
	t := n.table("selinux", ir.NodeSELinux)
	enabled := value.NewDict().With("status", value.String("enabled")).With("policyvers", t.number("policyvers")).Update(t.dict("config_mode mode type"))
	return t.ifHas("mode", enabled, value.NewDict().With("status", value.String("disabled")))
}

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func environment(n *node) value.Value {
	from := n.from
	n.probed = true
	return byName("ansible_env", func(name string) value.Value {
		unset := value.Missing("the environment variable %s is not set on this node", name)
		if name == "LC_ALL" || !variableName.MatchString(name) {
			return value.Invalid{Err: value.Refuse("rolec cannot read the environment variable %q", name).WithHint("use a variable of your own")}
		}
		n.from = from
		t := n.tableOf("env."+name, ir.NodeVariable, ir.Text(name))
		return t.ifHas("set", t.value(ir.OpJoin.Of(t.entries("line"), ir.Text("\n"))), unset)
	})
}
