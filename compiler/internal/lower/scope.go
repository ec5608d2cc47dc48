package lower

import (
	"maps"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// scope is the variables that one task sees.
type scope struct {
	*lowerer
	*frame
	// owner is whose variables they are. It is nil where no host is chosen yet.
	owner *inventory.Host
	// via is the delegate of the call that they are for, if that is another machine.
	via *delegate
	// hostOnly leaves out the play's and the roles' variables, as hostvars does.
	hostOnly bool
	// picks is set by picking.
	picks bool
	// oldFacts is set by underOldFacts.
	oldFacts bool
	// frozen, if set, is what tasks had set at an earlier time, and hides what they have since.
	frozen *vars.Store
	// beforeLoop is what tasks had set when a loop that sets variables began.
	beforeLoop *vars.Store
	// locals, such as a loop's item, override everything.
	locals map[string]value.Value
	// itemMarks are those of the loop that the locals come from.
	itemMarks marks.Set
	// known keeps variables once they are rendered, while the walk's state is knownIn.
	known   []knownVariable
	knownIn state
	// rendering lists the variables being rendered, which all scopes of a task share.
	rendering *[]*yaml.Node
	// templates counts the template lookups that lead here.
	templates int
}

type knownVariable struct {
	name  string
	value value.Value
	marks marks.Set
	// drawnIn, if the value has a random number, is the depth of the one template that it serves.
	drawnIn int
}

// state is all of a walk that a variable's value depends on. No part of it can change
// and still be equal to what it was, so nothing has to tell the scopes to forget.
type state struct {
	store     vars.Version
	layers    *vars.Stack
	inventory *fleet.Inventory
	assumed   *assumption
	public    *[]string
	// found is the last of the walk's, and passes tells one loop on the node from another.
	found  *foundFacts
	passes *[]ir.Step
}

func (l *lowerer) state() state {
	now := state{l.store.Version(), l.play.layers, l.inventory, l.assumed, l.public, nil, l.iteration}
	if len(l.found) > 0 {
		now.found = l.found[len(l.found)-1]
	}
	return now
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
		s.falseTexts.noteRead(name)
	}
	return s.narrowed(v), v != nil
}

// currentlyKnown returns the rendered variables, once it has dropped those of an earlier state.
func (s *scope) currentlyKnown() []knownVariable {
	if now := s.state(); s.knownIn != now {
		s.knownIn, s.known = now, nil
	}
	return s.known
}

// rendered is resolve, done once for each name.
func (s *scope) rendered(name string) value.Value {
	depth, draws := len(*s.rendering)+s.templates+1, s.draws
	for i := range s.currentlyKnown() {
		if known := &s.known[i]; known.name == name && (known.drawnIn == 0 || known.drawnIn == depth) {
			s.mark(known.marks)
			return known.value
		}
	}
	var v value.Value
	if read := s.tracking(func() { v = s.resolve(name) }); v != nil || read.Any() {
		known := knownVariable{name: name, value: v, marks: read}
		if s.draws != draws {
			known.drawnIn = depth
		}
		s.known = append(s.known, known)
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
	return s.undefined(name)
}

// resolve returns nil for a name that is not set.
func (s *scope) resolve(name string) value.Value {
	if name == "ansible_play_name" {
		s.mark(s.play.nameMarks)
	}
	return vars.Resolve(s, name)
}

// definition returns where a variable's value is written, if anywhere.
func (s *scope) definition(name string) diag.Pos {
	if all := vars.Definitions(s, name); len(all) > 0 {
		return all[0].Pos
	}
	return diag.Pos{}
}

// Names implements templar.Scope.
func (s *scope) Names() []string {
	names := slices.AppendSeq(vars.Names(s), maps.Keys(s.locals))
	if s.owner == s.host {
		for _, at := range s.store.Slots() {
			if at.Level != vars.Internal {
				names = append(names, at.Name)
			}
		}
	}
	names = append(names, "inventory_hostname", "inventory_hostname_short", "group_names", "groups", "playbook_dir")
	return slices.DeleteFunc(lists.Distinct(names), yaml.IsSealed)
}

// Warn implements templar.Scope.
func (s *scope) Warn(warning *diag.Diagnostic) { s.report(warning.Pos, warning) }
