package facts

import (
	"cmp"
	"path"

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
	"dns":            func(n *node) value.Value { return resolver.shape(n.document("dns", ir.NodeResolver, nil)) },
	Local:            local,
	"module_setup":   func(*node) value.Value { return value.Bool(true) },
	"selinux":        selinux,
	"systemd": func(n *node) value.Value {
		t := n.table("systemd", ir.NodeSystemd)
		return t.ifHas("version", value.NewDict().With("version", t.number("version")).Update(t.dict("features")), value.Missing("systemd does not run on this node"))
	},
	"system_capabilities_enforced": func(n *node) value.Value { return text(n.capabilities().field("enforced")) },
	"system_capabilities":          func(n *node) value.Value { return anything(n.capabilities().field("current")) },
	"apparmor": func(n *node) value.Value {
		enabled := n.ask(question{ir.PathExists, ir.Text("/sys/kernel/security/apparmor")}, &ir.Var{Name: "facts.apparmor", Of: ir.Bool}, nil).Into
		return value.NewDict().With("status", value.Choose(enabled, value.String("enabled"), value.String("disabled"), n.from))
	},
	"fips": func(n *node) value.Value {
		t := n.file("/proc/sys/crypto/fips_enabled")
		return t.value(t.is("line", "1"))
	},
	"date_time": func(n *node) value.Value {
		clock := n.table("clock", ir.NodeClock)
		return clock.dict(`year month weekday weekday_number weeknumber day hour minute second epoch epoch_int date time
			iso8601_micro iso8601 iso8601_basic iso8601_basic_short tz`).Update(n.table("summer_zone", ir.NodeSummerZone).dict("tz_dst")).Update(clock.dict("tz_offset"))
	},
	"ssh_host_key_dsa_public":             wordIn("/etc/ssh/ssh_host_dsa_key.pub", "second"),
	"ssh_host_key_dsa_public_keytype":     wordIn("/etc/ssh/ssh_host_dsa_key.pub", "first"),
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
	"virtualization_tech_guest": func(n *node) value.Value { return listOf(text)(n.document("layers", ir.NodeLayers, nil)) },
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

func (n *node) capabilities() document { return n.document("capabilities", ir.NodeCapabilities, nil) }

var resolver = record{what: "ansible_dns", sometimes: fields{"nameservers search sortlist": listOf(text), "domain": text, "options": anything}}

// local reads each of the node's own facts as JSON, if it is that.
func local(n *node) value.Value {
	files := n.document("local", ir.NodeLocalFacts, cmp.Or[ir.Expr](n.LocalFolder, ir.Text("/etc/ansible/facts.d")))
	read := func(file document) value.Data {
		content := ir.OpAsString.Of(file.field("text").Expr)
		return value.Data{Expr: ir.Select(ir.OpIsJSON.Of(content), ir.OpFromJSON.Of(content), file.field("otherwise").Expr), From: file.From}
	}
	return byAnyName("ansible_local", func(name ir.Expr) value.Value {
		return files.find(name, func(file document) value.Value { return read(file) }, value.Missing("this node has no such local fact"))
	}, func() value.Data {
		return files.changed(func(name ir.Expr, file document) (ir.Expr, value.Data) { return name, read(file) }, nil).data()
	})
}

func selinux(n *node) value.Value {
	t := n.table("selinux", ir.NodeSELinux)
	enabled := value.NewDict().With("status", value.String("enabled")).With("policyvers", t.number("policyvers")).Update(t.dict("config_mode mode type"))
	return t.ifHas("mode", enabled, value.NewDict().With("status", value.String("disabled")))
}

// environment asks for a variable whose name is known by itself, so that the shell can read it.
func environment(n *node) value.Value {
	from := n.from
	n.probed = true
	return byName("ansible_env", func(name string) value.Value {
		variable := n.ask(question{ir.NodeVariable, ir.Text(name)}, &ir.Var{Name: "env." + name, Of: ir.String}, &ir.Var{Name: "unset." + name, Of: ir.String})
		return value.Choose(ir.OpEqual.Of(variable.Status, ir.Text("0")), value.FromExpr(variable.Into, from),
			value.Missing("the environment variable %s is not set on this node", name), from)
	}, func() value.Data {
		return value.Data{Expr: n.document("env", ir.NodeEnvironment, nil).Expr, From: from}
	})
}
