package ir

// Hosts that need each other do so through exchanges, which "rolec rollout" serves over its ssh
// sessions. A script that comes to one asks the rollout, and waits where it is for the answer, so an
// exchange may stand in any loop, retry, block or handler. With no rollout, the script ends there
// and says what it waits for, unless the exchange says otherwise below.
//
// All are actions. A [Delegate] stands in a call of its task. The others stand in tasks of their own,
// which [Aside] makes. For a task of the playbook, a host has these, in this order and all with its place:
//
//	Gather       for each variable of other hosts that the task reads
//	Meet         if it has delegate_to
//	Plugin       for each call of a plugin on what the node knows
//	the task
//	Meet After   if it has delegate_to
//	Publish      for each variable that it may have set, and that other hosts read
//
// Under run_once, "the task" is this, and the Meets are needed only for their Awaits:
//
//	Lead
//	If Leads { Try { the task, Always: Share } } else { Follow }
//
// Gather, Meet and Lead stand outside the task's own conditions and loop.

// Exchange is an action that a rollout serves.
type Exchange interface {
	Action
	exchange()
}

// Point is the place of a task in its play, as Ints: its index at each depth, and within a run-time
// loop over tasks that loop's Index. Points are in the order of words in a dictionary. They rise as a host
// goes on, and a task has the same on all hosts. They may change whenever the playbook does.
type Point []Expr

// PointAt returns a Point of literals.
func PointAt(indexes ...int) Point {
	place := make(Point, len(indexes))
	for i, index := range indexes {
		place[i] = Number(index)
	}
	return place
}

// Aside returns the task for some exchanges that go with the playbook's task at origin. If their
// operands depend on secrets, the caller sets its Secrets and SecretArguments.
func Aside(origin Origin, exchanges ...Exchange) *Task {
	call := &Call{}
	for _, exchange := range exchanges {
		call.Steps = append(call.Steps, exchange)
	}
	return &Task{Origin: origin, Aside: true, Steps: []Step{call}}
}

// Delegate has another machine do an errand, at once: order comes from the Meets around its task.
// Errands of different hosts run side by side, as far as Task.Throttle lets them.
//
// Call.Env, User and Limit belong in the errand. ChangedWhen, FailedWhen, Retry and Task.Notify stay with
// this host, whose journal keeps what a change calls for. A task that turns out to be delegated to
// its own host needs no rollout, so a To that may name that host belongs under an If.
type Delegate struct {
	// To (String) names the machine. If that cannot be reached, this host's run ends, past any rescue, as in Ansible.
	To Expr
	// IgnoreUnreachable skips the call instead. Answer then has "unreachable", which says why.
	IgnoreUnreachable bool
	// On has its Platform and Arch, or says that it is the Controller.
	On Host
	// Routes is nil unless the compiler was asked for Play.Rollout.
	Routes *Routes
	// Errand is no part of this program: no walk or pass enters it. Its tasks have Become, Check, Diff,
	// Sensitive and the marks of secrets, as any do. It runs as root if one has Become, and with the
	// rollout's --check and --diff.
	Errand *Errand
	// Input (Data), if set, becomes Errand.Input. It may be megabytes long; binary content is base64.
	Input Expr
	// Answer (Data) receives Errand.Result, which is a dict. The call is skipped if its "skipped" is true,
	// is a change if "changed" is, and fails with "msg" and "stderr" if "failed" is. Any of those may be absent.
	// With "aborted" too, the call has no result.
	Answer *Var
	// Outputs receive the items of its "values", which AsText has made, even if the call fails. They need an Answer.
	Outputs []*Var
}

// Routes are the ways to the machines that a Delegate may name. Steps and hosts may share them.
type Routes struct {
	// Named has the inventory's hosts and the controller, whose Connection is Local.
	Named map[string]Connection
	// Other is for any other name, which is then the Address.
	Other Connection
}

// Meet waits until each other host of the batch has come as far, has ended the play, or has failed.
//
// A host that has no Meet at a place is waited for until its next exchange, and may run ahead of the others.
// So all hosts of the play should have it, even those that skip the task, and a delegate among them must.
type Meet struct {
	// Place is empty if it only Awaits an earlier play, and then a rollout does not wait.
	Place Point
	// After says that it follows the task, and CatchesUp that the host may have passed that by.
	After, CatchesUp bool
	// Fatal says that a failure of the task is that of all hosts, as under any_errors_fatal with a rescue. With After,
	// the Meet then fails if another host has begun such a task, and has gone on without the Meet after it.
	Fatal bool
	// Awaits says why the host cannot go on with no rollout, as in "other hosts delegate it to this one" or
	// "play 2 runs on the controller first". If it is empty the host can, and a boot script lacks the step.
	Awaits string
}

// Lead is a Meet that chooses the host which does a run_once task: of those in the batch that come to it,
// the first in the play's order.
type Lead struct {
	Place Point
	// Leads is a Bool.
	Leads *Var
}

// LeadsName is the Name of each Lead.Leads.
const LeadsName = "this host leads"

// Share hands the leader's result to those that Follow it, and does not wait.
type Share struct {
	Place Point
	// Value (Data) is nil if they read nothing. Failed (Bool), if set, says that the task has failed for them all.
	// Neither may fail itself. What Publish says of changes holds here too.
	Value, Failed Expr
}

// Follow waits for the leader's Share. It is never a change. It fails, with the leader's
// name, if the Share says so or if the leader fails, is lost or goes on without one.
type Follow struct {
	Place Point
	// Into (Data) receives Share.Value, also when it fails, or else an empty dict.
	Into *Var
}

// Publish leaves a value with the rollout, for any later Gather. It does not wait.
//
// If Value depends on a Call.Changed, the journal keeps that change until a whole rollout has succeeded,
// so that no reader misses it. Only such a change makes Publish stop a script that has no rollout. A
// Value should therefore have no more fields than are read.
type Publish struct {
	Place Point
	Name  string
	// Value is Data, and may not fail.
	Value Expr
}

// Gather gets what some hosts have last published under a name: before Place, or in an earlier batch or play.
// It waits for those of them that may yet do so, and for the hosts with a Gather at the same place.
type Gather struct {
	Place Point
	Name  string
	// Hosts is nil for all. It is not written into the script.
	Hosts []string
	// Into (Data) receives a dict by the hosts' names. It lacks those that have published nothing, as
	// they failed first or are outside the limit. The rollout tells of the former.
	Into *Var
}

// Plugin has the rollout run a filter or a test in Python. It is never a change, and does not fail.
type Plugin struct {
	// Kind is "filter" or "test".
	Kind, Name string
	// Version is a digest of its file, if that is the project's.
	Version string
	// Setup is nil unless the compiler was asked for Play.Rollout.
	Setup *PluginSetup
	// Arguments (String) is the JSON of a list and a dict: the operand with the other arguments, and those that are named.
	Arguments Expr
	// Answer (Data) receives a dict, with the result as "value", or else with "msg".
	Answer *Var
}

// PluginSetup says where the controller has a plugin. Its paths are absolute.
type PluginSetup struct {
	// Python is the interpreter, and Site the folder that holds the package "ansible".
	Python, Site                     string
	ProjectDir, PlaybookDir, PlayDir string
	// Homes are the playbooks' and roles' folders that have plugins. Sources, if any, are the files of which one has this one.
	Homes, Sources []string
}

// Exchanges lists those among steps, in written order.
func Exchanges(steps []Step) (all []Exchange) {
	Walk(steps, func(step Step) bool {
		if exchange, ok := step.(Exchange); ok {
			all = append(all, exchange)
		}
		return true
	})
	return all
}

// Footprint implements Action. The delegate may be this very machine, under another name.
func (*Delegate) Footprint() Footprint { return Footprint{Unbounded: true} }

// Footprint implements Action. Other hosts' errands may run here meanwhile.
func (m *Meet) Footprint() Footprint { return Footprint{Unbounded: m.Awaits != ""} }

// Footprint implements Action.
func (*Lead) Footprint() Footprint { return Footprint{} }

// Footprint implements Action.
func (*Share) Footprint() Footprint { return Footprint{} }

// Footprint implements Action.
func (*Follow) Footprint() Footprint { return Footprint{} }

// Footprint implements Action.
func (*Publish) Footprint() Footprint { return Footprint{} }

// Footprint implements Action.
func (*Gather) Footprint() Footprint { return Footprint{} }

// Footprint implements Action.
func (*Plugin) Footprint() Footprint { return Footprint{} }

func (*Delegate) exchange() {}
func (*Meet) exchange()     {}
func (*Lead) exchange()     {}
func (*Share) exchange()    {}
func (*Follow) exchange()   {}
func (*Publish) exchange()  {}
func (*Gather) exchange()   {}
func (*Plugin) exchange()   {}

func (p Point) operands(v *operandVisitor) {
	for i := range p {
		v.in(&p[i])
	}
}

func (d *Delegate) operands(v *operandVisitor) {
	v.in(&d.To, &d.Input)
	v.out(&d.Answer)
	for i := range d.Outputs {
		v.out(&d.Outputs[i])
	}
}

func (m *Meet) operands(v *operandVisitor) { m.Place.operands(v) }

func (l *Lead) operands(v *operandVisitor) {
	l.Place.operands(v)
	v.out(&l.Leads)
}

func (s *Share) operands(v *operandVisitor) {
	s.Place.operands(v)
	v.in(&s.Value, &s.Failed)
}

func (f *Follow) operands(v *operandVisitor) {
	f.Place.operands(v)
	v.out(&f.Into)
}

func (p *Publish) operands(v *operandVisitor) {
	p.Place.operands(v)
	v.in(&p.Value)
}

func (g *Gather) operands(v *operandVisitor) {
	g.Place.operands(v)
	v.out(&g.Into)
}

func (p *Plugin) operands(v *operandVisitor) {
	v.in(&p.Arguments)
	v.out(&p.Answer)
}

// Errands returns a program for each errand in p, with the host that it is for. They share their steps with p.
func (p *Program) Errands() (programs []*Program) {
	for _, play := range p.Plays {
		for _, exchange := range Exchanges(play.Steps) {
			if d, delegates := exchange.(*Delegate); delegates {
				own := &Program{Host: d.On, Plays: []*Play{{Number: play.Number, Name: play.Name, Steps: d.Errand.Steps}}, Redacted: p.Redacted}
				own.Host.Name, _ = Known(d.To)
				programs = append(programs, own)
			}
		}
	}
	return programs
}
