package lower

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/config"
	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/settings"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/ir"
)

// This file has the facts that "rolec facts" has saved. They are no variables: they only answer
// for the node where Ansible would have gathered. What is read of them is checked before the run.
//
// A playbook can change a fact, so they do not answer for the names of a host that it
// renames, nor for a setup task that gathers a second time.

// recollection is a walk's part in this.
type recollection struct {
	// relied holds the values that the host must check of its own.
	relied map[facts.Path]facts.Reliance
	// gatheredIn holds the plays in which it has gathered its own facts, and gatheredFor the delegates whose facts it has.
	gatheredIn  map[*fleet.Play]bool
	gatheredFor map[*inventory.Host]bool
}

func newRecollection() recollection {
	return recollection{map[facts.Path]facts.Reliance{}, map[*fleet.Play]bool{}, map[*inventory.Host]bool{}}
}

// savedDelegate returns the host whose saved facts answer a setup task with delegate_facts, or nil.
// A task that is not run once gathers this host's own as usual.
func (s *scope) savedDelegate() *inventory.Host {
	if s.keyword(playbook.DelegateFacts) == nil {
		return nil
	}
	// Whoever takes the task instead reports these errors.
	name, _ := s.text(s.keyword(playbook.DelegateTo), "delegate_to")
	forDelegate, _ := s.boolean(s.keyword(playbook.DelegateFacts), false)
	once, _ := s.boolean(s.keyword(playbook.RunOnce), false)
	if delegate := s.inventory.Host(name); forDelegate && delegate != nil && delegate.Saved != nil && (delegate != s.host || once) {
		return delegate
	}
	return nil
}

// gathersSavedFacts reports whether a call is done with saved facts alone, so that its place does not matter.
func (r *taskRun) gathersSavedFacts(s *scope) bool {
	return r.traits().GathersFacts && s.savedDelegate() != nil
}

// noteGathering tells all hosts what a call does to anyone's facts.
func (r *taskRun) noteGathering(s *scope, args []module.Arg) {
	done := vars.Binding{When: ir.Truth(true), Value: value.None{}, From: r.from}
	if r.gathersSavedFacts(s) {
		delegate := s.savedDelegate()
		if r.gatheredFor[delegate] = true; !r.isGatheredByPlay(delegate) {
			r.link.Record(r.now, fleet.GathersFor(delegate), done)
		}
		return
	} else if r.traits().GathersFacts {
		r.gatheredIn[r.play.Play] = true
	}
	if r.host.Saved == nil {
		return
	} else if r.traits().GathersFacts {
		r.link.Record(r.now, fleet.Gathers, done)
	} else if renaming := r.task.Module.Renaming(args, r.host.Saved.Facts[facts.Nodename]); renaming != nil {
		if r.read.Any() {
			renaming.Name = ""
		} else if renaming.Name != "" && renaming.Name != r.host.Saved.Facts[facts.Nodename] {
			// No check will say so, and a compilation that leaves this host out cannot tell.
			r.report(r.from.Pos, diag.Noticef(r.from.Pos, `this task outdates the host's saved name: run "rolec facts" once it has run`))
		}
		done.Value = value.NewTuple(value.String(renaming.Name), value.Bool(renaming.Certain && !r.optional))
		r.link.Record(r.now, fleet.Renames, done)
	}
}

// afterAll comes after every place in the playbook.
var afterAll = fleet.Place{math.MaxInt}

func (l *lowerer) isRenamed(host *inventory.Host) bool {
	return l.link.SetOn(host, fleet.Renames, afterAll) != nil
}

// withSavedFacts returns the machine that a task gathers facts of, given this host's.
func (s *scope) withSavedFacts(own facts.Machine) facts.Machine {
	if delegate := s.savedDelegate(); delegate != nil {
		if machine, err := s.of(delegate).seenFromAfar(); err == nil { // An error is reported when that host is lowered.
			own = machine
		}
		own.Delegate = true
		return own
	}
	opensPlay := s.now[len(s.now)-1] < 0
	gathersAgain := !opensPlay && s.keyword(playbook.DelegateFacts) == nil && slices.ContainsFunc(s.store.Gathered(), isOfSetup)
	if s.host.Saved != nil && !gathersAgain {
		own.Recall = s.recall(s.host)
		own.Recall.Verifies = !opensPlay || slices.ContainsFunc(s.fleet.Plays[:s.play.Number-1], func(play *fleet.Play) bool { return play.Has(s.host) })
	}
	return own
}

func isOfSetup(g vars.Gathering) bool { return g.Prefix == facts.Prefix }

func (l *lowerer) recall(host *inventory.Host) *facts.Recall {
	// Hosts that read a value of others are likely to have it read of them.
	reliance := facts.IfPresent
	if host == l.host {
		reliance = facts.Fully
	}
	return &facts.Recall{
		Values: host.Saved.Facts,
		Used:   func(path facts.Path) { l.relied[path] = max(l.relied[path], reliance) },
		Instead: func(fact string) (value.Value, bool) {
			if !slices.Contains(facts.Names, fact) || !l.isRenamed(host) {
				return nil, false
			} else if host == l.host {
				return nil, true
			}
			other := l.nameOf(host, fact)
			return other, other != nil
		},
	}
}

// nameOf returns a name of another host that the playbook renames, or nil if the saved one is that which it ends with.
func (l *lowerer) nameOf(host *inventory.Host, fact string) value.Value {
	latest := l.link.SetOn(host, fleet.Renames, l.now)
	isPast := latest != nil
	if !isPast {
		latest = l.link.SetOn(host, fleet.Renames, afterAll)
	}
	parts := latest[0].Value.(*value.List)
	name, isCertain := string(parts.At(0).(value.String)), isPast && parts.At(1) == value.Bool(true)
	if name == host.Saved.Facts[facts.Nodename] {
		return nil
	} else if derived := facts.OfName(name, fact); derived != nil && isCertain {
		return derived
	}
	return value.Invalid{Err: value.Refuse("the saved fact %s of %s will not last, as the playbook renames that host", facts.Prefix+fact, host.Name).
		WithNote(latest[0].From.Pos, "it is renamed here").WithHint("run rolec facts once it has its new name, or use the variable that the name comes from")}
}

// isGatheredByPlay reports whether some play so far has plainly begun by gathering a host's facts, or would have with no limit.
func (l *lowerer) isGatheredByPlay(host *inventory.Host) bool {
	return slices.ContainsFunc(l.fleet.Plays, func(play *fleet.Play) bool {
		switch {
		case play.Number > l.play.Number || !play.Has(host) && !play.LeavesOut(host):
			return false
		case play.LeavesOut(host) && l.gatheredIn[play]: // It is taken to run the tasks that this host does.
			return true
		case play.GatherFacts.IsNull():
			return l.Config.Gathering != config.Explicit
		}
		gathers, err := value.Boolean(play.GatherFacts.Plain())
		return gathers && err == nil
	})
}

func (l *lowerer) isGatheredByDelegation(host *inventory.Host) bool {
	return l.gatheredFor[host] || l.link.AnyoneHasSet(fleet.GathersFor(host), l.now)
}

// isGathered reports whether Ansible would have another host's facts by now.
// What costs no further round is asked first.
func (l *lowerer) isGathered(host *inventory.Host) bool {
	hasCache := len(l.Config.On(config.MissingFact)) > 0
	return hasCache || l.isGatheredByPlay(host) || l.isGatheredByDelegation(host) || l.link.SetOn(host, fleet.Gathers, l.now) != nil
}

// seenFromAfar returns the owner as a machine that cannot be asked anything.
func (s *scope) seenFromAfar() (facts.Machine, error) {
	machine, err := settings.Machine(hostVariables{s}, s.owner.Name)
	if s.owner.Saved == nil {
		return machine, err
	}
	machine.Recall = s.recall(s.owner)
	if !s.isGathered(s.owner) {
		machine.Recall.Instead = func(fact string) (value.Value, bool) {
			if s.Limit == "" {
				return value.Unset(facts.Prefix + fact), true
			}
			// A host that is left out might have gathered them, and no output may depend on the limit.
			return value.Invalid{Err: value.Refuse("no task has gathered the facts of %s", s.owner.Name).WithHint("%s", gatherFirst(s.owner))}, true
		}
	}
	return machine, err
}

func gatherFirst(host *inventory.Host) string {
	return "as in Ansible, gather the facts of " + host.Name + " first: in a play for it, or by setup with delegate_to and delegate_facts"
}

// undefined returns a variable that the owner lacks. If it is a saved fact, the error says why that does not count.
func (s *scope) undefined(name string) value.Value {
	missing := value.Missing("%q is undefined", name)
	if fact, ok := strings.CutPrefix(name, facts.Prefix); ok && s.Config.InjectsFacts && s.owner != nil && s.owner.Saved != nil && s.owner.Saved.Facts.Has(fact) {
		missing.Err = missing.Err.WithHint("%s", gatherFirst(s.owner))
	}
	return missing
}

// withDelegated puts what another host has gathered for this one before its own gatherings.
func (s *scope) withDelegated(own []vars.Gathering) []vars.Gathering {
	isCertain := func(g vars.Gathering) bool { return isOfSetup(g) && g.When == ir.Truth(true) }
	if s.host.Saved == nil || slices.ContainsFunc(own, isCertain) || !s.isGatheredByDelegation(s.host) {
		return own
	}
	machine := s.machine
	machine.Recall = s.recall(s.host)
	return append([]vars.Gathering{gatheredFromAfar(machine)}, own...)
}

func gatheredFromAfar(machine facts.Machine) vars.Gathering {
	return vars.Gathering{When: ir.Truth(true), Facts: machine.Gather(facts.Request{}, nil, diag.Pos{}), Prefix: facts.Prefix}
}

// lessSuperseded drops the gatherings that cannot supply a fact, since to read a saved one is to have it checked.
func (s *scope) lessSuperseded(all []vars.Gathering, fact string) []vars.Gathering {
	if s.owner == nil || s.owner.Saved == nil || !s.owner.Saved.Facts.Has(fact) {
		return all
	}
	for i, g := range slices.Backward(all) {
		if i > 0 && isOfSetup(g) && g.When == ir.Truth(true) && len(appendFact(nil, g, fact)) > 0 {
			return all[i:]
		}
	}
	return all
}

// savedSetting returns the platform or the architecture that is saved for the owner, or an empty text.
func (s *scope) savedSetting(name string) string {
	switch {
	case s.owner == nil || s.owner.Saved == nil:
		return ""
	case name == settings.Platform:
		return s.owner.Saved.Platform
	}
	return s.owner.Saved.Arch
}

// expectation comes last, when all facts have been read. It is nil for a host with none saved.
func (l *lowerer) expectation() *ir.Expectation {
	saved := l.host.Saved
	if saved == nil {
		return nil
	}
	relied, isRenamed, own := saved.Facts.Identity(), l.isRenamed(l.host), l.scope(frame{}).of(l.host)
	for path, reliance := range l.relied {
		relied[path] = max(relied[path], reliance)
	}
	maps.DeleteFunc(relied, func(path facts.Path, _ facts.Reliance) bool {
		declared, _ := vars.Written(own, facts.Prefix+path.Fact) // Nobody then reads the saved one.
		return isRenamed && slices.Contains(facts.Names, path.Fact) || declared != nil && l.relied[path] != facts.Fully
	})
	expected := l.machine.Expect(saved.Facts, relied)
	expected.Platform, expected.Arch = l.machine.Platform.Name == saved.Platform && l.machine.Platform.OS != nil, l.machine.Arch == saved.Arch
	return expected
}

// Reach is the way to one host.
type Reach struct {
	Host       *inventory.Host
	Connection ir.Connection
}

// Reaches returns the way to each host of the first play, and lowers no task. The playbook must be read for a rollout.
func Reaches(p *Playbook) (reaches []Reach, problems diag.List) {
	problems = slices.Clone(p.ofArranging)
	for _, host := range p.fleet.Hosts {
		l := p.newLowerer(host)
		l.play = newPlayState(p.fleet.Plays[0])
		if l.describeRollout(l.playFrame()); l.play.rollout != nil && !p.fleet.IsController(host) {
			reaches = append(reaches, Reach{host, l.play.rollout.Connection})
		}
		problems = append(problems, l.problems...)
	}
	return reaches, problems
}
