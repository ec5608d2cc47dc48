package facts

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// This file has the facts as one dict, for what lists them or uses them whole.

// whole returns all that was asked for, by the keys of ansible_facts. The probes of a value that is never used are pruned.
func (n *node) whole() value.Data {
	n.listing = true
	defer func() { n.listing = false }()
	all := value.NewDict()
	for _, name := range catalogue() {
		if n.wants(name) && n.mayHave(name) {
			all.With(KeyOf(name), n.entry(name))
		}
	}
	n.from.What = "ansible_facts"
	held := Held(all, n.from)
	if n.includes(Network) {
		held.Expr = ir.OpUpdate.Of(n.wantedLinks().Expr, held.Expr)
	}
	return held
}

// KeyOf returns the key that a fact has in ansible_facts.
func KeyOf(name string) string {
	if name == Local {
		return Prefix + Local
	}
	return name
}

// Held returns a mapping as the node holds it. If it cannot, to use that is an error.
func Held(mapping value.Value, from value.Source) value.Data {
	held, err := value.ToData(mapping)
	if err != nil {
		held = value.Abort(err, ir.Data)
	}
	return value.Data{Expr: held, From: from}
}

// mayHave is false for a fact that rolec refuses, and that Ansible would not have gathered either.
func (n *node) mayHave(name string) bool {
	switch {
	case name == "facter" || name == "ohai": // Their facts have other names.
		return false
	case name == "discovered_interpreter_python":
		interpreter, isKnown := n.Interpreter.(value.String)
		return n.Interpreter == nil || isKnown && strings.HasPrefix(string(interpreter), "auto")
	case hasWord(unsupportedOthers, name):
		return n.includes(Hardware) && n.includes(Network) && n.includes(Virtual)
	}
	return true
}

// entry returns a fact as a part of the whole, where what it requires of the node counts only if it is read.
func (n *node) entry(name string) value.Value {
	n.required = nil
	fact := OrAbsent(name, n.fact(name))
	if strings.HasSuffix(name, "cmdline") { // A container may have none.
		fact = n.file("/proc/cmdline").ifHas("line", fact, value.Absent(name))
	}
	for _, r := range n.required {
		fact = value.Choose(r.holds, fact, value.Invalid{Err: value.Raise("%s", r.problem)}, n.from)
	}
	return fact
}

// OrAbsent returns a fact as a value of a dict, which lacks its key where the fact is undefined.
func OrAbsent(name string, fact value.Value) value.Value {
	switch fact := fact.(type) {
	case value.Undefined:
		return value.Absent(name)
	case *value.Choice:
		return &value.Choice{If: fact.If, Then: OrAbsent(name, fact.Then), Else: OrAbsent(name, fact.Else), From: fact.From}
	}
	return fact
}

func (n *node) wantedLinks() document {
	if n.Filter == nil {
		return n.links()
	}
	return n.links().changed(func(name ir.Expr, link document) (ir.Expr, value.Data) { return name, link.data() }, func(name ir.Expr) ir.Expr {
		match := &ir.Search{Pattern: ir.Pattern{Source: ir.Text(n.Filter.String())}, Subject: ir.Concat(ir.Text(Prefix), name)}
		return ir.OpIntLess.Of(ir.Number(0), ir.OpCount.Of(match))
	})
}

// bare lists the keys that are the same in a result of setup as in ansible_facts.
var bare = ir.Texts(Prefix+Local, "gather_subset", "module_setup", "discovered_interpreter_python")

// AsVariables returns what Gather has, as setup's result has it.
func AsVariables(facts *value.View) *value.View {
	view := byName("ansible_facts", func(name string) value.Value {
		if fact, ok := strings.CutPrefix(name, Prefix); ok || slices.Contains(bare, ir.Expr(ir.Text(name))) {
			return facts.Get(fact)
		}
		return value.Missing("there is no fact %q", name)
	}, func() value.Data {
		return document(facts.Whole()).changed(func(key ir.Expr, fact document) (ir.Expr, value.Data) {
			return ir.Select(ir.OpHas.Of(bare, key), key, ir.Concat(ir.Text(Prefix), key)), fact.data()
		}, nil).data()
	})
	view.Keys = func() ([]string, error) {
		names, err := facts.Keys()
		return lists.Map(names, func(name string) string { return Prefix + name }), err
	}
	return view
}
