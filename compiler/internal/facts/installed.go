package facts

import (
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

var (
	service = record{what: "a service", always: fields{"name state source": text}, sometimes: fields{"status": text}}

	packageVersion = record{
		what:        "a package",
		always:      fields{"name version arch source": text},
		sometimes:   fields{"release category": text, "epoch": anything},
		unsupported: "origin",
	}
)

// Services returns ansible_facts.services, probed as Gather's facts are.
func Services(probe func(...ir.Step), pos diag.Pos) *value.View {
	n := newNode(Machine{}, probe, pos)
	n.from.What = "ansible_facts.services"
	scripts := func() register { return register{n.json("init_scripts", ir.NodeInitScripts, nil), "{", n.from} }
	units := func() register { return register{n.json("services", ir.NodeServices, nil), "{", n.from} }
	all := func() document { return document{ir.OpUpdate.Of(scripts().all().Expr, units().all().Expr), n.from} }
	return byAnyName(n.from.What, func(name ir.Expr) value.Value {
		missing := value.Missing("this node has no such service")
		// An init script is known by its bare name, and a unit by its whole one.
		if known, ok := ir.Known(name); strings.HasSuffix(known, ".service") {
			return units().find(name, service.shape, missing)
		} else if ok {
			return scripts().find(name, service.shape, missing)
		}
		return all().find(name, service.shape, missing)
	}, func() value.Data { return all().data() })
}

// Packages returns ansible_facts.packages, from "apt", from "rpm", from the one
// that the node has if manager is "auto", or from each that it has if that is "all".
func Packages(manager string, probe func(...ir.Step), pos diag.Pos) *value.View {
	n := newNode(Machine{}, probe, pos)
	n.from.What = "ansible_facts.packages"
	installed := func() register { return register{n.json("packages", ir.NodePackages, ir.Text(manager)), "[", n.from} }
	return byAnyName(n.from.What, func(name ir.Expr) value.Value {
		return installed().find(name, listOf(packageVersion.shape), value.Missing("this node has no such package"))
	}, func() value.Data { return installed().all().data() })
}
