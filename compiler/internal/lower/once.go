package lower

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/walk"
)

// This file lowers run_once. The first host of a batch does the task, and all get what it sets.
//
// If that can be worked out when compiling, the others only take its values. Otherwise the rollout chooses
// the leader, since the first may have failed. Each host then has the task, under the condition that it leads.

// wholeValue is the Part of a Want for all of a shared variable, and changedPart for whether the task has changed anything.
const wholeValue, changedPart = "", "\x00changed"

// isOnce reports whether the task has run_once.
func (r *taskRun) isOnce(keyword *yaml.Node) bool {
	if keyword == nil {
		return false
	}
	once, err := r.scopeIn(&r.frame).boolean(keyword, false)
	r.report(r.task.Pos, err)
	if once {
		r.report(r.task.Pos, r.play.batch.err)
	}
	return once
}

// onceOrEach lowers a task for the hosts that it is for.
func (r *taskRun) onceOrEach(lower func()) {
	r.once = r.frame.settings[playbook.RunOnce] != nil && r.isOnce(r.scopeIn(&r.frame).keyword(playbook.RunOnce))
	if r.once && !r.play.batch.alone {
		r.forAll(lower)
	} else if !r.traits().FirstHostOnly || r.link.IsFirst(r.play.Play, r.now) {
		lower()
	}
}

func (r *taskRun) forAll(lower func()) {
	events, follows := r.link.LeaderOfBatch(r.play.Play, r.now)
	agreed, optional, before := r.link.OnceAt(r.now), r.optional, r.store.Clone()
	isRead := func(at vars.Slot) bool { return len(r.link.Wanted(r.sharedSubject(at))) > 0 }
	var set setting
	switch {
	case agreed.Acts || slices.ContainsFunc(vars.Sorted(agreed.Sets), isRead):
		set = r.leadOrFollow(agreed, follows, lower)
	case follows:
		r.takeFromLeader(events)
	default:
		lower()
		set = r.setSince(before)
	}
	own := fleet.Once{Sets: map[vars.Slot]marks.Set{}}
	if !follows && (r.link.KnowsLeaders() || r.play.Position(r.host) == r.play.batch.first) {
		own.Acts = r.acts || r.mayFailLate(optional)
	}
	for at, bindings := range set.bindings {
		for _, binding := range bindings {
			own.Sets[at] = own.Sets[at].And(binding.Marks)
		}
	}
	r.link.NoteOnce(r.now, own)
	if !follows && r.frame.dynamic && r.task.Kind == playbook.Module { // Hosts that do not include it get what it sets too.
		r.give(setting{bindings: r.setSince(before).bindings}, fleet.Event{ForBatch: true})
	}
}

// mayFailLate reports whether only the leader's node can tell if a task that computes will fail, and so fail all.
func (r *taskRun) mayFailLate(optional bool) bool {
	if r.step == nil || r.step.IgnoreErrors || !r.traits().Computes {
		return false
	}
	fails := walk.Any(r.step.Steps, walk.Is[*ir.Fail]) || len(r.task.FailedWhen) > 0
	for input := range walk.Inputs(r.step.Steps) {
		optional = optional || len(ir.Reads(*input)) > 0
	}
	return fails && optional
}

// takeFromLeader binds what the first host has set. To read what only its node knows is to have the next round exchange it.
func (r *taskRun) takeFromLeader(events []fleet.Event) {
	for _, e := range events {
		if e.Published != "" {
			e.Binding = r.sharedBinding(r.newShared(e.Slot), e.Marks)
		}
		e.When = ir.And(r.reached(), e.When)
		r.bind(e.Slot, e.Binding)
	}
}

// sharedVariable is one that a run_once task sets, as all hosts hold it.
type sharedVariable struct {
	slot    vars.Slot
	subject fleet.Subject
	// held is Data. isSet and changed are Bools, of which a registered result has only the latter, and others the former.
	held, isSet, changed *ir.Var
}

func (r *taskRun) sharedSubject(at vars.Slot) fleet.Subject {
	name := at.Name
	if at.Level == vars.Cached {
		name = fleet.FactSlot(name).Name
	}
	return fleet.Subject{Name: fmt.Sprint(r.now), Host: name}
}

func (r *taskRun) newShared(at vars.Slot) sharedVariable {
	v := sharedVariable{slot: at, subject: r.sharedSubject(at), held: &ir.Var{Name: at.Name, Of: ir.Data}}
	if r.sharedAs == nil {
		r.sharedAs = map[*ir.Var]fleet.Subject{}
	}
	r.sharedAs[v.held] = v.subject
	if at.Level == vars.SetFacts && at.Name == r.task.Register {
		v.changed = &ir.Var{Name: at.Name + ".changed", Of: ir.Bool}
		r.noteFlag(v.changed, fleet.Want{Subject: v.subject, Part: changedPart})
	} else {
		v.isSet = &ir.Var{Name: at.Name + ".set", Of: ir.Bool}
		r.noteFlag(v.isSet, fleet.Want{Subject: v.subject, Part: wholeValue})
	}
	return v
}

func (l *lowerer) noteFlag(flag *ir.Var, want fleet.Want) {
	if l.parts == nil {
		l.parts, l.wholes = map[ir.Expr]fleet.Want{}, map[*ir.Var][]fleet.Want{}
	}
	l.wholes[flag] = []fleet.Want{want}
}

func (r *taskRun) sharedBinding(v sharedVariable, read marks.Set) vars.Binding {
	from := value.Source{What: r.from.What + ", which one host runs for all", Pos: r.from.Pos}
	held := value.Data{Expr: v.held, From: from}
	set := vars.Binding{When: ir.Truth(true), Value: held, From: r.from, Marks: read}
	switch {
	case v.slot.Level == vars.Included:
		set.Value = value.Invalid{Err: value.Refuse("only a node knows whether %q is read from its file under run_once", v.slot.Name).
			WithNote(r.from.Pos, "it is read here").WithHint("remove run_once there, so that each host reads the file")}
	case v.changed != nil: // The journal follows a change by itself.
		set.Value = value.Overlay{Fields: value.NewDict().With("changed", value.FromExpr(v.changed, from)), Held: held}.View()
	default:
		set.When = v.isSet
	}
	return set
}

// sharedField returns the field of a shared variable that an expression takes or asks for, if that is all that it does.
func (l *lowerer) sharedField(e *ir.Apply) (want fleet.Want, found bool) {
	if e.Op != ir.OpGet && e.Op != ir.OpIn {
		return want, false
	}
	v, _ := e.Args[0].(*ir.Var)
	key, isData := e.Args[1].(*ir.Apply)
	if subject, isShared := l.sharedAs[v]; isShared && isData && key.Op == ir.OpData {
		name, isKnown := ir.Known(key.Args[0])
		return fleet.Want{Subject: subject, Part: name}, isKnown
	}
	return want, false
}

// lead emits the choice of the leader, and the task for it alone. In Ansible that is the first
// host unless it has failed, so an error that only another would have is no certain one.
func (r *taskRun) lead(follows bool, lower func()) *ir.If {
	leads := &ir.Var{Name: ir.LeadsName, Of: ir.Bool}
	r.beside(ir.Aside(r.origin(), &ir.Lead{Place: r.point(r.now), Leads: leads}))
	step := &ir.If{Cond: leads}
	step.Then, _ = r.optionally(func() {
		r.doubtful, r.speculative = r.doubtful || follows, r.speculative || follows
		lower()
	})
	return step
}

// leadOrFollow returns what the host sets if it leads.
func (r *taskRun) leadOrFollow(agreed fleet.Once, follows bool, lower func()) (set setting) {
	if r.optional || r.frame.dynamic { // Some hosts may not come here.
		r.link.Meet(fleet.Meeting{Place: r.now, Origin: r.origin()})
	}
	variables, reached := lists.Map(vars.Sorted(agreed.Sets), r.newShared), r.reached()
	var read marks.Set
	for _, more := range agreed.Sets {
		read = read.And(more)
	}
	aside := func(calls ...ir.Step) *ir.Task {
		return &ir.Task{Origin: r.origin(), Aside: true, Steps: calls, Secrets: read.Names(), SecretArguments: read.Any()}
	}
	share, outvoted := &ir.Share{Place: r.point(r.now)}, &ir.Var{Name: "failed_for_all", Of: ir.Bool}
	before := r.store.Clone()
	handOver := func() { r.beside(aside(r.sharing(share, variables, r.setSince(before)))) }
	r.mayBeOutvoted(outvoted)
	step := r.lead(follows, func() {
		set = r.setApart(func() {
			if !r.interruptible { // A failure then ends the leader's run, of which the others are told.
				lower()
				handOver()
				return
			}
			unfinished := &ir.Var{Name: "unfinished", Of: ir.Bool}
			r.beside(&ir.Set{Var: unfinished, Value: ir.Truth(true)})
			share.Failed = unfinished
			r.try(func() { lower(); r.beside(&ir.Set{Var: unfinished, Value: ir.Truth(false)}) }, nil, handOver)
		})
	})
	follow := &ir.Follow{Place: share.Place, Into: &ir.Var{Name: "shared", Of: ir.Data}}
	step.Else = r.notingDrop(outvoted, aside(&ir.Call{Steps: []ir.Step{follow}, Failed: outvoted}, r.following(follow.Into, variables)))
	r.emit(step)
	for _, v := range variables {
		binding := r.sharedBinding(v, agreed.Sets[v.slot])
		binding.When = ir.And(reached, binding.When)
		r.bind(v.slot, binding)
	}
	for _, g := range set.gathered {
		r.noteGathered(g, fleet.Event{ForBatch: true})
	}
	return set
}

// sharing returns the call in which the leader keeps what is read of the variables, and hands that over.
func (r *taskRun) sharing(share *ir.Share, variables []sharedVariable, set setting) *ir.Call {
	call, s := &ir.Call{}, r.scopeIn(&r.frame)
	var cells []ir.Expr
	keep := func(v *ir.Var, e ir.Expr) {
		call.Steps = append(call.Steps, &ir.Set{Var: v, Value: e})
		cells = append(cells, module.Datum(v.Name), ir.OpData.Of(ir.AsText(v)))
	}
	for _, v := range variables {
		wanted := r.link.Wanted(v.subject)
		if len(wanted) == 0 || v.slot.Level == vars.Included {
			continue
		}
		own := vars.Latest(s, v.slot.Name, set.bindings[v.slot], func() value.Value { return value.Absent(v.slot.Name) })
		if v.isSet != nil {
			isSet, _ := value.Defined(own)
			keep(v.isSet, cmp.Or[ir.Expr](isSet, ir.Truth(false)))
		} else if slices.Contains(wanted, changedPart) {
			keep(v.changed, flagIn(own, "changed"))
		}
		held, err := value.ToData(r.wantedOf(own, wanted))
		if r.report(r.task.ActionPos, err); err == nil {
			keep(v.held, held)
		}
	}
	if r.facts != nil {
		cells = append(cells, module.Datum(foundCell), ir.Select(r.facts.some, r.facts.all, value.NoneData))
	}
	if cells != nil {
		share.Value = ir.OpDict.Of(ir.OpList.Of(cells...))
	}
	call.Steps = append(call.Steps, share)
	return call
}

// foundCell has the facts of a module that rolec lacks. It is no variable's name.
const foundCell = "found facts"

// wantedOf returns a mapping with only some of its fields, and any other value whole.
func (r *taskRun) wantedOf(v value.Value, fields []string) value.Value {
	switch v := v.(type) {
	case value.Undefined, value.Invalid: // The task has not set it, or its error is reported.
		return value.None{}
	case *value.Choice:
		return &value.Choice{If: v.If, Then: r.wantedOf(v.Then, fields), Else: r.wantedOf(v.Else, fields), From: v.From}
	}
	if v.TypeName() != "dict" || slices.Contains(fields, wholeValue) {
		return v
	}
	kept := value.NewDict()
	for _, name := range fields {
		field := value.OrInvalid(value.Item(v, value.String(name)))
		if field, _ = value.Exposed(field); name != changedPart {
			kept.With(name, facts.OrAbsent(name, field))
		}
		value.AnySide(field, func(side value.Value) bool {
			invalid, isInvalid := side.(value.Invalid)
			if isInvalid && !value.IsRaised(invalid.Err) {
				r.report(r.task.ActionPos, invalid.Err)
			}
			return isInvalid
		})
	}
	return kept
}

// following returns the call in which a follower takes the variables from what was shared.
func (r *taskRun) following(shared *ir.Var, variables []sharedVariable) *ir.Call {
	call := &ir.Call{}
	for _, variable := range variables {
		for _, v := range []*ir.Var{variable.held, cmp.Or(variable.isSet, variable.changed)} {
			text := ir.Select(ir.OpIn.Of(shared, module.Datum(v.Name)), ir.OpText.Of(ir.OpField.Of(shared, module.Datum(v.Name))), ir.Text(""))
			call.Steps = append(call.Steps, &ir.Set{Var: v, Value: ir.FromText(text, v.Of), Written: "the leader's", Safe: true})
		}
	}
	if r.facts != nil {
		found := ir.OpField.Of(shared, module.Datum(foundCell))
		call.Steps = append(call.Steps, &ir.If{Cond: ir.And(ir.OpIn.Of(shared, module.Datum(foundCell)), ir.OpTruth.Of(found)), Then: []ir.Step{
			&ir.Set{Var: r.facts.all.(*ir.Var), Value: found}, &ir.Set{Var: r.facts.some.(*ir.Var), Value: ir.Truth(true)},
		}})
	}
	return call
}

// includeOnce lowers an include that has run_once itself, or inherits it. The leader decides whether and what to include.
// If the tasks inside inherit the keyword too, all hosts take them, for the sake of what they set.
func (r *taskRun) includeOnce(inside frame, lower func()) {
	switch {
	case r.play.batch.alone || !r.isOnce(r.scopeIn(&r.frame).keyword(playbook.RunOnce)):
		lower()
	case r.isOnce(r.scope(inside).keyword(playbook.RunOnce)):
		r.includeWithLeader(lower)
	default:
		_, follows := r.link.LeaderOfBatch(r.play.Play, r.now)
		r.link.Meet(fleet.Meeting{Place: append(slices.Clone(r.now), afterwards), Origin: r.origin()})
		r.emit(r.lead(follows, lower))
	}
}

// includeWithLeader has all hosts include what the leader does.
func (r *taskRun) includeWithLeader(lower func()) {
	what := []*yaml.Node{cmp.Or(r.task.Arg("file"), roleNameOf(r.task))}
	if r.task.Loop != nil {
		what = []*yaml.Node{r.task.Loop.Over}
	}
	if !slices.ContainsFunc(what, func(node *yaml.Node) bool { return !isLiteral(node) }) && len(r.frame.when) == 0 {
		lower()
		return
	}
	// The leader's choice is made as by a task of its own, which sets variables that no playbook can name.
	verdict, subject := vars.Slot{Level: vars.SetFacts, Name: "whether to include"}, vars.Slot{Level: vars.SetFacts, Name: "what to include"}
	s := r.scopeIn(&r.frame)
	own := value.OrInvalid(s.finish(what[0]))
	r.at(-1, func() {
		r.forAll(func() {
			cond, err := s.conditions(r.frame.when)
			if err != nil || r.task.Loop != nil { // Each host then meets the error, or decides on each item.
				cond = ir.Truth(true)
			}
			r.bind(verdict, vars.Binding{When: r.reached(), Value: r.settled("included", value.FromExpr(cond, r.from)), From: r.from})
			if isPortableWhole(own) && value.Fault(own) == nil {
				r.bind(subject, vars.Binding{When: r.reached(), Value: value.String(value.Fingerprint("", own)), From: r.from})
			}
			if err == nil && r.task.Loop == nil {
				r.frame.when = nil
			}
		})
		r.publishNews(r.origin)
	})
	if _, err := s.conditions(r.frame.when); err == nil && r.task.Loop == nil {
		r.frame.when = nil
	}
	r.branch(isTrue(s.get(verdict.Name)), r.from, func() value.Value {
		if theirs, known := s.get(subject.Name).(value.String); known && theirs != value.String(value.Fingerprint("", own)) {
			r.report(what[0].Pos, diag.Errorf(what[0].Pos, "under run_once only the first host includes this, and the others would include something else").
				WithHint("make it the same for all hosts, or put run_once on the tasks inside"))
		}
		lower()
		return nil
	}, func() value.Value {
		r.register(r.beforeRegister(), r.skipped(nil))
		return nil
	})
}
