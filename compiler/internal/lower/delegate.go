package lower

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/config"
	"github.com/rolec/rolec/compiler/internal/connection"
	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/settings"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/platform"
)

// This file lowers a call that another machine makes.
//
// The module's steps stay in this host's program, in a call of their own after an ir.Delegate. So the result is as
// any other, and what nothing reads is pruned. Package pass then makes an errand of them.

// delegate is the machine that a call is delegated to.
type delegate struct {
	// name is a String. If only the node knows it, it is one of hosts, which are alike, or with anyOther any that the inventory lacks.
	name     ir.Expr
	hosts    []*inventory.Host
	anyOther bool
	// variables are the task's as that machine has them, which say how it is reached.
	variables *scope
}

// callAnywhere is call, on the machine that delegate_to names.
func (r *taskRun) callAnywhere(s *scope) value.Value {
	node := s.keyword(playbook.DelegateTo)
	if r.to = nil; node.IsNull() {
		return r.call(s)
	}
	var named value.Value
	read := r.tracking(func() { named = s.evaluate(node) })
	if !r.task.Module.Computes {
		r.expose(read)
	}
	return r.cases(named, func(named value.Value) value.Value {
		if r.to = nil; named == (value.None{}) || named == (value.Omit{}) || node.Raw == "" {
			return r.call(s)
		}
		name, err := value.Text(named)
		if name == ir.Text("") {
			err = value.Raise("delegate_to is empty").Worded("Empty hostname produced from delegate_to: %q", node.Raw).WithHint("name a host, or give omit")
		}
		if err != nil {
			return r.fail(value.At(node.Pos, err))
		} else if known, isKnown := ir.Known(name); isKnown {
			return r.callOn(s.delegateNamed(known), s)
		} else if r.task.Module.Computes {
			return r.callOn(&delegate{name: name, variables: s}, s)
		}
		return r.callOnOneOf(s.possibleDelegates(name), s)
	})
}

func (s *scope) delegateNamed(name string) *delegate {
	if host := s.inventory.Host(name); host != nil {
		return &delegate{name: ir.Text(name), hosts: []*inventory.Host{host}, variables: s.as(host)}
	}
	return &delegate{name: ir.Text(name), anyOther: true, variables: s.as(s.inventory.Stranger(name))}
}

// as returns the task's variables for another host.
func (s *scope) as(host *inventory.Host) *scope {
	theirs := s.withLocals(nil)
	theirs.owner, theirs.via = host, nil
	return theirs
}

// machineVariables are those of a delegate that a call depends on.
var machineVariables = []string{settings.Platform, settings.Arch, "ansible_python_interpreter", "ansible_become", "ansible_become_user", "ansible_shell_executable"}

// possibleDelegates sorts all machines by how a call is made for them. The first has those that the inventory lacks.
func (s *scope) possibleDelegates(name ir.Expr) []*delegate {
	kindOf := func(theirs *scope) (kind string) {
		s.apart(func() {
			for _, variable := range machineVariables {
				if written, _ := vars.Written(theirs, variable); written != nil || !strings.HasPrefix(variable, facts.Prefix) {
					kind += value.Fingerprint(variable, theirs.get(variable))
				}
			}
		})
		return kind
	}
	all := []*delegate{{name: name, anyOther: true, variables: s.as(s.inventory.Stranger("unknown"))}}
	byKind := map[string]*delegate{kindOf(all[0].variables): all[0]}
	for _, host := range s.inventory.Hosts() {
		theirs := s.as(host)
		kind := kindOf(theirs)
		if byKind[kind] == nil {
			byKind[kind] = &delegate{name: name, variables: theirs}
			all = append(all, byKind[kind])
		}
		byKind[kind].hosts = append(byKind[kind].hosts, host)
	}
	return all
}

func (r *taskRun) callOnOneOf(kinds []*delegate, s *scope) value.Value {
	last := kinds[len(kinds)-1]
	if len(kinds) == 1 {
		return r.callOn(last, s)
	}
	names := lists.Map(last.hosts, func(host *inventory.Host) string { return host.Name })
	return r.branch(r.pinned("delegate", ir.OpHas.Of(ir.Texts(names...), last.name)), r.from,
		func() value.Value { return r.callOn(last, s) },
		func() value.Value { return r.callOnOneOf(kinds[:len(kinds)-1], s) })
}

// wayVariables are those that a delegated task takes from its delegate, unless its host sets them.
var wayVariables = []string{"ansible_host", "ansible_ssh_host", "ansible_user", "ansible_port", "ansible_connection"}

// variable returns one of those, or nil.
func (d *delegate) variable(name string) value.Value {
	if _, isKnown := d.known(); !isKnown {
		return value.Invalid{Err: value.Refuse("here %s is that of a delegate which only the node knows", name).WithHint("read it from hostvars")}
	}
	v, _ := d.variables.Variable(name)
	return v
}

// known returns the delegate's name, unless only the node knows it.
func (d *delegate) known() (string, bool) { return ir.Known(d.name) }

// isElsewhere reports whether the call is delegated to another machine than its host.
func (r *taskRun) isElsewhere() bool {
	if r.to == nil {
		return false
	}
	_, isKnown := r.to.known()
	return !isKnown || !slices.Contains(r.to.hosts, r.host)
}

func (r *taskRun) callOn(to *delegate, s *scope) (result value.Value) {
	if r.to = to; r.isElsewhere() {
		s = s.withLocals(nil)
		s.via = to
	}
	node := s.keyword(playbook.DelegateFacts)
	forDelegate, err := s.boolean(node, false)
	_, isKnown := to.known()
	switch {
	case err != nil:
		return r.fail(err)
	case !forDelegate || r.traits().Sets == module.SetsNone || !r.isElsewhere() && !r.once || r.gathersSavedFacts(s):
		return r.call(s)
	case !isKnown:
		return r.fail(value.At(node.Pos, value.NotKnown(value.FromExpr(to.name, r.from), "the host that delegate_facts is for")))
	case r.task.Module.Code != nil:
		return r.fail(diag.Errorf(node.Pos, "rolec cannot give another host the facts of %s, which runs as Ansible's own code", r.task.ActionName).Because(diag.Unsupported).
			WithHint("register its result, and pass on what is needed by set_fact with delegate_facts"))
	}
	set := r.setApart(func() { result = r.call(s) })
	for _, host := range to.hosts {
		r.give(set, fleet.Event{For: host.Name})
	}
	return result
}

// connecting returns the variables that say how a call is made.
func (r *taskRun) connecting(s *scope) *scope {
	if r.isElsewhere() {
		return r.to.variables
	}
	return s
}

// delegateContext is a task as its module sees it on a delegate.
type delegateContext struct {
	module.Context
	theirs  moduleContext
	machine facts.Machine
}

func (c delegateContext) Platform() *platform.Platform { return c.machine.Platform }

func (c delegateContext) Interpreter(language string) value.Value {
	return c.theirs.Interpreter(language)
}

func (c delegateContext) Machine() facts.Machine {
	c.machine.Interpreter = c.theirs.Machine().Interpreter
	return c.machine
}

func (c delegateContext) Variable(name string) value.Value {
	if strings.HasPrefix(name, facts.Prefix) {
		return c.theirs.Variable(name)
	}
	return c.Context.Variable(name)
}

// contextAt returns the module's view of a call that runs during the rollout, or at boot.
func (r *taskRun) contextAt(at site, own module.Context, s *scope) (module.Context, error) {
	r.acts = r.acts || at != onNode
	switch at {
	case onController:
		return controllerContext{own, s, new([]value.Value)}, nil
	case onDelegate:
		machine, err := settings.Machine(hostVariables{r.to.variables.picking()}, r.to.variables.owner.Name)
		return delegateContext{own, moduleContext{r.to.variables}, machine}, err
	default:
		return own, nil
	}
}

// stepsAt returns the steps that have a module's run where they belong.
func (r *taskRun) stepsAt(at site, call *ir.Call, lowered module.Lowered, s *scope) []ir.Step {
	steps := lowered.Steps
	if at == onDelegate || at == onController && !r.fleet.IsController(r.host) {
		there := &ir.Call{Steps: steps, Env: call.Env, User: call.User, Limit: call.Limit}
		call.Env, call.User = nil, nil
		step := r.toController()
		if at == onDelegate {
			step = r.toDelegate()
		}
		step.Errand.Steps = []ir.Step{&ir.Task{Become: r.becomes}}
		steps = []ir.Step{step, there}
	}
	switch at {
	case onNode, onBoth:
	case onDelegate:
		if name, isKnown := r.to.known(); isKnown {
			r.meetThere(fleet.Meeting{Delegates: []string{name}})
		} else {
			r.meetThere(fleet.Meeting{Anywhere: true})
		}
	case onController:
		r.meetThere(fleet.Meeting{OfController: r.fleet.IsController(r.host), Delegates: r.listedController()})
	}
	if lowered.OnController != nil {
		r.noteDelivery(lowered.OnController, s)
		steps = append(slices.Clip(steps), r.onController(lowered.OnController)...)
	}
	return steps
}

// listedController names the controller, if the inventory lists it as a node.
func (l *lowerer) listedController() []string {
	if local := l.inventory.Host(localNames[0]); !local.Implicit {
		return []string{local.Name}
	}
	return nil
}

// onController returns the steps that have some of rolec's own run there.
func (l *lowerer) onController(steps []ir.Step) []ir.Step {
	if l.fleet.IsController(l.host) {
		return steps
	}
	return []ir.Step{l.toController(), &ir.Call{Steps: steps}}
}

func (l *lowerer) controllerConnection() ir.Connection {
	return ir.Connection{Local: true, Dir: l.play.Dir.Abs()}
}

func (l *lowerer) toController() *ir.Delegate {
	step := &ir.Delegate{To: ir.Text(localNames[0]), On: ir.Host{Controller: true}, Errand: &ir.Errand{Steps: []ir.Step{&ir.Task{}}}}
	if l.Rollout {
		step.Routes = &ir.Routes{Named: map[string]ir.Connection{localNames[0]: l.controllerConnection()}}
	}
	return step
}

func (r *taskRun) toDelegate() *ir.Delegate {
	to := r.to
	machine, _ := settings.Machine(hostVariables{to.variables.picking()}, "") // contextAt has reported any error.
	step := &ir.Delegate{To: to.name, On: ir.Host{Platform: machine.Platform.Name, Arch: machine.Arch}, Errand: &ir.Errand{}}
	if !r.Rollout {
		return step
	}
	route := func(theirs *scope) (found ir.Connection) {
		r.apart(func() {
			var err error
			// The rollout checks the address of a machine that the inventory lacks.
			host := connection.Host{Pos: cmp.Or(theirs.owner.Pos, r.task.Pos), AnyMember: r.inventory.Host(theirs.owner.Name) != theirs.owner}
			found, err = connection.Read(host, hostVariables{theirs}, r.Config, r.Root)
			r.report(r.task.Pos, err)
		})
		return found
	}
	step.Routes = &ir.Routes{Named: map[string]ir.Connection{}}
	if to.anyOther {
		step.Routes.Other = route(to.variables)
		for _, name := range localNames {
			step.Routes.Named[name] = r.controllerConnection()
		}
	}
	for _, host := range to.hosts {
		step.Routes.Named[host.Name] = route(to.variables.as(host))
	}
	r.meet(config.Connecting)
	return step
}
