package lower

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// gatheredVariable returns the fact that a variable stands for, or else what otherwise gives.
func (s *scope) gatheredVariable(name string, otherwise func() value.Value) value.Value {
	var found []binding
	for _, g := range s.gatherings(strings.HasPrefix(name, facts.Prefix)) {
		if fact, ok := strings.CutPrefix(name, g.prefix); ok {
			found = appendFact(found, g, fact)
		}
	}
	return s.latest(name, found, otherwise)
}

func appendFact(found []binding, g gathering, name string) []binding {
	v := g.facts.Get(name)
	if _, absent := v.(value.Undefined); absent {
		return found
	}
	return append(found, binding{when: g.when, value: v, from: g.from})
}

// gatherings lists the owner's facts. Those of another host are the ones that
// need no probe, and are looked up only if wanted.
func (s *scope) gatherings(wanted bool) []gathering {
	switch {
	case s.owner == nil:
		return nil
	case s.owner == s.host:
		return s.gathered
	case !wanted || len(s.gathered) == 0 && s.Limit == "":
		return nil
	}
	machine, err := s.describeMachine()
	if err != nil {
		return nil // It is reported when that host is lowered.
	}
	return []gathering{{when: ir.Truth(true), facts: machine.Gather(nil, diag.Pos{}), prefix: facts.Prefix}}
}

// connectionVariables start as facts do, but are none.
var connectionVariables = []string{"host", "port", "user", "connection", "become", "password", "facts"}

// factsView returns ansible_facts. A fact that the inventory declares stands in
// for the gathered one, under either of its names.
func (s *scope) factsView() *value.View {
	return &value.View{
		Get: func(name string) value.Value {
			if declared := s.declaredFact(name); declared != nil {
				return declared
			}
			var found []binding
			for _, g := range s.gatherings(true) {
				found = appendFact(found, g, name)
			}
			return s.latest(name, found, func() value.Value {
				missing := value.Missing("ansible_facts has no %q", name)
				if len(s.gathered) == 0 {
					missing.Err = missing.Err.WithHint("no facts are gathered: set gather_facts, or add a setup task")
				}
				return missing
			})
		},
		Keys: func() ([]string, error) {
			var names []string
			for _, g := range s.gatherings(true) {
				more, err := g.facts.Keys()
				if err != nil {
					return nil, err
				}
				names = append(names, more...)
			}
			slices.Sort(names)
			return slices.Compact(names), nil
		},
	}
}

func (s *scope) declaredFact(name string) value.Value {
	declared := strongestFirst(s.inventoryLayers(), []layer{{nodes: s.ExtraVars}})
	if slices.Contains(connectionVariables, name) {
		return nil
	}
	if v := s.find(facts.Prefix+name, declared); v != nil {
		return v
	}
	if all, ok := s.find("ansible_facts", declared).(*value.Dict); ok {
		v, _ := all.Get(value.String(name))
		return v
	}
	return nil
}
