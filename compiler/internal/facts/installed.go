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
	scripts := func() document { return n.document("init_scripts", ir.NodeInitScripts, nil) }
	units := func() document { return n.document("services", ir.NodeServices, nil) }
	all := func() document { return document{ir.OpUpdate.Of(scripts().Expr, units().Expr), n.from} }
	return byAnyName(n.from.What, func(name ir.Expr) value.Value {
		// An init script is known by its bare name, and a unit by its whole one.
		among := all
		if known, ok := ir.Known(name); strings.HasSuffix(known, ".service") {
			among = units
		} else if ok {
			among = scripts
		}
		return among().find(name, service.shape, value.Missing("this node has no such service"))
	}, func() value.Data { return all().data() })
}

// Packages returns ansible_facts.packages, from "apt", from "rpm", from the one
// that the node has if manager is "auto", or from each that it has if that is "all".
func Packages(manager string, probe func(...ir.Step), pos diag.Pos) *value.View {
	n := newNode(Machine{}, probe, pos)
	n.from.What = "ansible_facts.packages"
	all := func() document { return n.document("packages", ir.NodePackages, ir.Text(manager)) }
	return byAnyName(n.from.What, func(name ir.Expr) value.Value {
		return all().find(name, listOf(packageVersion.shape), value.Missing("this node has no such package"))
	}, func() value.Data { return all().data() })
}
