package lower

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// Fact returns the fact that a variable stands for, or else what otherwise gives.
func (s *scope) Fact(name string, otherwise func() value.Value) value.Value {
	fact, prefixed := strings.CutPrefix(name, facts.Prefix)
	if !s.Config.InjectsFacts && name != facts.Prefix+facts.Local {
		return otherwise()
	} else if prefixed {
		if v := s.declaredFact(fact); v != nil {
			return v
		} else if v := s.uncachedFact(fact); v != nil {
			return v
		}
	}
	if s.owner == s.host && len(s.gatherings(prefixed)) == 0 {
		return otherwise()
	} else if prefixed && !facts.IsLikely(fact) {
		if v := otherwise(); v != nil {
			return v
		}
	}
	var found []vars.Binding
	for _, g := range s.lessSuperseded(s.gatherings(prefixed), fact) {
		if fact, ok := strings.CutPrefix(name, g.Prefix); ok {
			found = appendFact(found, g, fact)
		}
	}
	return vars.Latest(s, name, found, otherwise)
}

// computedVariable returns the fact that a name such as 'ansible_' ~ interface
// stands for, or nil for a name that is not made so.
func (s *scope) computedVariable(name value.Unknown) value.Value {
	if fact := withoutPrefix(name.Expr); fact != nil {
		return s.computedFact(value.Unknown{Expr: fact, From: name.From})
	}
	return nil
}

// withoutPrefix returns a text less the facts' prefix, or nil unless it is sure to start with that.
func withoutPrefix(text ir.Expr) ir.Expr {
	if known, ok := ir.Known(text); ok && strings.HasPrefix(known, facts.Prefix) {
		return ir.Text(known[len(facts.Prefix):])
	}
	apply, ok := text.(*ir.Apply)
	if !ok || len(apply.Args) == 0 {
		return nil
	}
	rest := withoutPrefix(apply.Args[0])
	if rest != nil && apply.Op == ir.OpConcat {
		return ir.Concat(append([]ir.Expr{rest}, apply.Args[1:]...)...)
	} else if rest != nil && apply.Op == ir.OpReplace && slices.Contains([]ir.Expr{ir.Text("-"), ir.Text(":"), ir.Text(".")}, apply.Args[1]) {
		return ir.OpReplace.Of(rest, apply.Args[1], apply.Args[2])
	}
	return nil
}

// computedFact returns the fact whose name only the node knows, or nil if none are gathered.
func (s *scope) computedFact(name value.Unknown) value.Value {
	var found []vars.Binding
	for _, g := range s.gatherings(true) {
		if g.Facts.Lookup != nil {
			found = append(found, vars.Binding{When: g.When, Value: g.Facts.Lookup(name), From: g.From})
		}
	}
	return s.foundByName(name, vars.Latest(s, "the fact", found, func() value.Value { return nil }))
}

func appendFact(found []vars.Binding, g vars.Gathering, name string) []vars.Binding {
	v := g.Facts.Get(name)
	if _, absent := v.(value.Undefined); absent {
		return found
	}
	return append(found, vars.Binding{When: g.When, Value: v, From: g.From})
}

// gatherings lists the owner's facts. Those that setup finds on another host are looked up only if wanted.
func (s *scope) gatherings(wanted bool) []vars.Gathering {
	switch {
	case s.owner == nil:
		return nil
	case s.owner == s.host && wanted:
		return s.withDelegated(cmp.Or(s.frozen, s.store).Gathered())
	case s.owner == s.host:
		return cmp.Or(s.frozen, s.store).Gathered()
	case !wanted:
		return s.foreignGatherings()
	case len(s.store.Gathered()) == 0 && s.Limit == "" && (s.owner.Saved == nil || !s.isGathered(s.owner)) && s.link.History(s.owner, fleet.HasFacts, s.now) == nil:
		return s.foreignGatherings()
	}
	machine, err := s.seenFromAfar()
	if err != nil {
		return nil // It is reported when that host is lowered.
	}
	machine.Ask = s.theirFact
	return []vars.Gathering{gatheredFromAfar(machine)}
}

// foreignGatherings returns what modules such as package_facts have found on another host.
func (s *scope) foreignGatherings() (all []vars.Gathering) {
	for _, told := range s.link.History(s.owner, fleet.HasModuleFacts, s.now) {
		all = append(all, s.theirFacts(told.Event))
	}
	for _, g := range s.store.Gathered() {
		if g.Prefix == "" && s.isLeftOutOfBuild() { // It is taken to run the tasks that this host does.
			names, _ := g.Facts.Keys()
			all = append(all, s.theirFacts(fleet.Event{Binding: vars.Binding{Value: value.Strings(names)}}))
		}
	}
	return all
}

// connectionVariables start as facts do, but are none.
var connectionVariables = []string{"host", "port", "user", "connection", "become", "password", "facts"}

// factsView returns ansible_facts. A fact that the inventory declares stands in
// for the gathered one, under either of its names.
func (s *scope) factsView() *value.View {
	view := &value.View{Lookup: s.computedFact, Keys: s.factKeys}
	view.Get = func(key string) value.Value { return s.foundInFacts(key, s.factByKey(key)) }
	if s.owner == s.host {
		view.Whole = s.allFacts
		view.MayBeEmpty = !slices.ContainsFunc(s.gatherings(true), func(g vars.Gathering) bool { return s.Decided(g.When) == ir.Truth(true) })
	}
	return view
}

func (s *scope) factByKey(key string) value.Value {
	name := key
	if key == facts.KeyOf(facts.Local) {
		name = facts.Local
	}
	if declared := s.declaredFact(name); declared != nil {
		return declared
	}
	var found []vars.Binding
	if key == facts.KeyOf(name) {
		for _, g := range s.lessSuperseded(s.gatherings(true), name) {
			found = appendFact(found, g, name)
		}
	}
	return vars.Latest(s, name, append(found, s.Bindings(vars.Slot{Level: vars.Cached, Name: name})...), func() value.Value {
		if v := s.uncachedFact(name); v != nil {
			return v
		}
		missing := value.Missing("ansible_facts has no %q", key).Suggesting(func() string { return facts.Suggest(key) })
		if s.owner != s.host && s.owner.Saved != nil && s.owner.Saved.Facts.Has(key) {
			missing.Err = missing.Err.WithHint("%s", gatherFirst(s.owner))
		} else if len(s.store.Gathered()) == 0 {
			missing.Err = missing.Err.WithHint("no facts are gathered: set gather_facts, or add a setup task")
		} else if key == facts.Local {
			missing.Err = missing.Err.WithHint("its key is ansible_local")
		}
		return missing
	})
}

// factKeys lists ansible_facts, unless only the node can.
func (s *scope) factKeys() ([]string, error) {
	if len(s.found) > 0 {
		return nil, facts.Unlisted("ansible_facts")
	}
	var names []string
	for _, g := range s.gatherings(true) {
		more, err := g.Facts.Keys()
		if err != nil {
			return nil, err
		} else if s.Decided(g.When) != ir.Truth(true) {
			return nil, facts.Unlisted("ansible_facts")
		}
		names = append(names, more...)
	}
	for _, name := range s.cachedFacts() {
		if s.Decided(s.Bindings(vars.Slot{Level: vars.Cached, Name: name})[0].When) != ir.Truth(true) {
			return nil, facts.Unlisted("ansible_facts")
		}
		names = append(names, facts.KeyOf(name))
	}
	return lists.Distinct(names), nil
}

// cachedFacts names what set_fact has put into ansible_facts.
func (s *scope) cachedFacts() (names []string) {
	for _, slot := range s.store.Slots() {
		if slot.Level == vars.Cached && len(s.Bindings(slot)) > 0 {
			names = append(names, slot.Name)
		}
	}
	return names
}

// allFacts returns ansible_facts as the node holds it.
func (s *scope) allFacts() value.Data {
	from := value.Source{What: "ansible_facts"}
	none := facts.Held(value.NewDict(), from).Expr
	all := none
	for _, g := range s.gatherings(true) {
		from.Pos = g.From.Pos
		all = ir.OpUpdate.Of(all, ir.Select(s.Decided(g.When), facts.Held(g.Facts, from).Expr, none))
	}
	for _, name := range slices.Concat(s.declaredFacts(), s.cachedFacts()) {
		key := facts.KeyOf(name)
		all = ir.OpUpdate.Of(all, facts.Held(value.NewDict().With(key, facts.OrAbsent(key, s.factByKey(key))), from).Expr)
	}
	return value.Data{Expr: s.withFound(all), From: from}
}

// declaredFacts names the facts that the inventory has.
func (s *scope) declaredFacts() (names []string) {
	for _, variable := range vars.Names(s) {
		if name, ok := strings.CutPrefix(variable, facts.Prefix); ok && facts.IsLikely(name) && s.declaredFact(name) != nil {
			names = append(names, name)
		}
	}
	if all, ok := s.declared("ansible_facts").(*value.Dict); ok {
		for _, key := range all.Keys() {
			if name, ok := key.(value.String); ok {
				names = append(names, string(name))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (s *scope) declared(variable string) value.Value {
	if v := vars.ValueAt(s, variable, vars.Extra); v != nil {
		return v
	}
	return vars.ValueAt(s, variable, vars.Inventory)
}

func (s *scope) declaredFact(name string) value.Value {
	if slices.Contains(connectionVariables, name) {
		return nil
	}
	variable := facts.Prefix + name
	s.noteRead(variable)
	if v := s.declared(variable); v != nil {
		return v
	}
	if all, ok := s.declared("ansible_facts").(*value.Dict); ok {
		v, _ := all.Get(value.String(name))
		return v
	}
	return nil
}
