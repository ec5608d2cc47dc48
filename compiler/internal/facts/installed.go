package facts

import (
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// Services returns ansible_facts.services, probed as Gather's facts are.
func Services(probe func(...ir.Step), pos diag.Pos) *value.View {
	n := newNode(Machine{}, probe, pos)
	n.from.What = "ansible_facts.services"
	describe := func(all table, name ir.Expr, source value.String, fields string, otherwise value.Value) value.Value {
		service := all.under(name)
		return service.ifHas("state", value.NewDict().With("name", all.value(name)).With("source", source).Update(service.dict(fields)), otherwise)
	}
	return byAnyName(n.from.What, func(name ir.Expr) value.Value {
		var found value.Value = value.Missing("this node has no such service")
		// An init script is known by its bare name, and a unit by its whole one.
		known, isKnown := ir.Known(name)
		isUnit := strings.HasSuffix(known, ".service")
		if !isUnit {
			found = describe(n.table("init_scripts", ir.NodeInitScripts), name, "sysv", "state", found)
		}
		if isUnit || !isKnown {
			found = describe(n.table("services", ir.NodeServices), name, "systemd", "state status", found)
		}
		return found
	})
}

// Packages returns ansible_facts.packages, from "apt", from "rpm", from the one
// that the node has if manager is "auto", or from each that it has if that is "all".
func Packages(manager string, probe func(...ir.Step), pos diag.Pos) *value.View {
	n := newNode(Machine{}, probe, pos)
	n.from.What = "ansible_facts.packages"
	return byAnyName(n.from.What, func(name ir.Expr) value.Value {
		all := n.tableOf("packages", ir.NodePackages, ir.Text(manager))
		versions := all.under(name)
		return versions.ifHas("index", versions.series(versions.entries("index"), func(version table) value.Value {
			epoch := value.Choose(version.is("epoch", "(none)"), value.None{}, version.number("epoch"), n.from)
			fields := version.dict("version arch source").With("name", all.value(name)).With("epoch", version.ifHas("epoch", epoch, absent("epoch"))).
				With("release", version.optional("release")).With("category", version.optional("category"))
			return partial("a package", fields, "origin")
		}), value.Missing("this node has no such package"))
	})
}

// byAnyName is byName for keys that the node may compute.
func byAnyName(what string, get func(name ir.Expr) value.Value) *value.View {
	view := byName(what, func(name string) value.Value { return get(ir.Text(name)) })
	view.Lookup = func(name value.Unknown) value.Value { return get(name.Expr) }
	return view
}
