package lower

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/secrecy"
)

// scope is the variables that one task sees.
type scope struct {
	*lowerer
	*frame
	// owner is whose variables they are. It is nil where no host is chosen yet.
	owner *inventory.Host
	// hostOnly leaves out the play's and the roles' variables, as hostvars does.
	hostOnly bool
	// picks is set by picking.
	picks bool
	// frozen, if set, is what tasks had set at an earlier time, and hides what they have since.
	frozen *store
	// beforeLoop is what tasks had set when a loop that sets variables began.
	beforeLoop *store
	// locals, such as a loop's item, override everything.
	locals map[string]value.Value
	// itemMarks are those of the loop that the locals come from.
	itemMarks marks
	// known keeps variables once they are rendered, while the lowerer's version is knownAt.
	known   []knownVariable
	knownAt int
	// rendering lists the variables being rendered, which all scopes of a task share.
	rendering *[]*yaml.Node
	// templates counts the template lookups that lead here.
	templates int
}

type knownVariable struct {
	name  string
	value value.Value
	marks marks
}

func (l *lowerer) scope(f frame) *scope { return l.scopeIn(&f) }

// scopeIn is scope for a frame that stays as it is, and so needs no copy.
func (l *lowerer) scopeIn(f *frame) *scope {
	return &scope{lowerer: l, frame: f, owner: l.host, rendering: new([]*yaml.Node)}
}

// staticScope is for what Ansible renders when it reads a playbook, before any host.
func (l *lowerer) staticScope(f frame) *scope {
	s := l.scope(f)
	s.owner = nil
	return s
}

// withLocals returns a fresh scope with more locals.
func (s *scope) withLocals(locals map[string]value.Value) *scope {
	inner := *s
	inner.known, inner.locals = nil, map[string]value.Value{}
	maps.Copy(inner.locals, s.locals)
	maps.Copy(inner.locals, locals)
	return &inner
}

// Variable implements templar.Scope.
func (s *scope) Variable(name string) (value.Value, bool) {
	v, ok := s.locals[name]
	if ok {
		s.mark(s.itemMarks)
	} else {
		v = s.rendered(name)
	}
	return s.narrowed(v), v != nil
}

// rendered is resolve, done once for each name.
func (s *scope) rendered(name string) value.Value {
	if s.knownAt != s.version {
		s.knownAt, s.known = s.version, nil
	}
	for i := range s.known {
		if known := &s.known[i]; known.name == name {
			s.mark(known.marks)
			return known.value
		}
	}
	var v value.Value
	if read := s.tracking(func() { v = s.resolve(name) }); v != nil || read.any() {
		s.known = append(s.known, knownVariable{name, v, read})
	}
	return v
}

// get is Variable with an Undefined for a name that is not set.
func (s *scope) get(name string) value.Value {
	if v, ok := s.Variable(name); ok {
		return v
	}
	if v := s.Sealed(name); v != nil {
		return v
	}
	return value.Missing("%q is undefined", name)
}

// resolve applies Ansible's precedence, strongest first. It returns nil for a
// name that is not set.
func (s *scope) resolve(name string) value.Value {
	if name == "ansible_play_name" {
		s.mark(s.play.nameMarks)
	}
	if v := s.magic(name); v != nil {
		return v
	}
	if v := s.merged(name); v != nil {
		return v
	}
	found := s.holder(name)
	if found.among == overridingBand {
		v := s.valueIn(found.layer, name)
		return s.latest(name, s.setInLoop(name), func() value.Value { return v })
	}
	return s.latest(name, s.setIn(factTier, name), func() value.Value {
		return s.latest(name, s.setIn(includedTier, name), func() value.Value {
			if found.among == declaredBand {
				return s.valueIn(found.layer, name)
			}
			return s.gatheredVariable(name, func() value.Value {
				if found.among == defaultsBand {
					return s.valueIn(found.layer, name)
				}
				return s.fallback(name)
			})
		})
	})
}

func (s *scope) setIn(t tier, name string) []binding {
	switch s.owner {
	case nil:
		return nil
	case s.host:
		return cmp.Or(s.frozen, &s.store).bindings[slot{t, name}]
	}
	return s.setOn(s.owner, slot{t, name})
}

func (s *scope) isSetByTask(name string) bool {
	return len(s.setIn(factTier, name))+len(s.setIn(includedTier, name)) > 0
}

// setInLoop returns what earlier items of the task's loop have set, which overrides everything.
func (s *scope) setInLoop(name string) []binding {
	if s.beforeLoop == nil {
		return nil
	}
	earlier := s.beforeLoop.bindings[slot{factTier, name}]
	return slices.DeleteFunc(slices.Clone(s.setIn(factTier, name)), func(set binding) bool { return slices.Contains(earlier, set) })
}

func (s *scope) find(name string, layers stack) value.Value {
	if found := layers.holder(name); found != nil {
		return s.valueIn(found, name)
	}
	return nil
}

func (s *scope) valueIn(found *layer, name string) value.Value {
	s.mark(found.marks)
	v := found.values[name]
	if node, ok := found.nodes[name]; ok {
		v = s.variable(name, node)
	}
	if found.noLog && name != "ansible_loop_var" && name != "ansible_index_var" {
		return s.hide(secrecy.NoLog, v)
	}
	return v
}

// Names implements templar.Scope.
func (s *scope) Names() []string {
	names := slices.Collect(maps.Keys(s.locals))
	for _, candidate := range s.layers() {
		names = slices.AppendSeq(slices.AppendSeq(names, maps.Keys(candidate.nodes)), maps.Keys(candidate.values))
	}
	if s.owner == s.host {
		for at := range s.bindings {
			if at.tier != hiddenTier {
				names = append(names, at.name)
			}
		}
	}
	names = append(names, "inventory_hostname", "inventory_hostname_short", "group_names", "groups", "playbook_dir")
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), yaml.IsSealed)
}

// Warn implements templar.Scope.
func (s *scope) Warn(warning *diag.Diagnostic) { s.report(warning.Pos, warning) }
