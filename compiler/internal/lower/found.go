package lower

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/walk"
)

// This file has the facts of modules that rolec lacks. Only the node learns their names, and to ask
// it for every variable would leave little to compile. So after such a task it is asked for
//
//   - a key of ansible_facts that may otherwise be missing,
//   - a variable that is named after the module, or of which it must be asked anyway, and
//   - a variable that an earlier round has found in use, and undefined.
//
// The compiler settles any other name, and a guard fails the run if the module has set one of those,
// or one that hosts read from each other.

// foundFacts is what one task has found.
type foundFacts struct {
	// all (Data) is set once some (Bool) holds.
	some, all ir.Expr
	// stem starts the names that go by the module's.
	stem   string
	origin ir.Origin
	from   value.Source
	marks  marks.Set
	// settled holds the names that have been read without asking the node.
	settled map[string]bool
	guards  []*ir.If
}

// findings is a walk's part in this.
type findings struct {
	found []*foundFacts
	// readInPasses holds the names that were read in a loop on the node, whose next pass comes after any task in it.
	readInPasses map[string]bool
}

// connectionFact matches the facts that Ansible does not let become variables.
var connectionFact = regexp.MustCompile(`^ansible_(.*_interpreter|become.*|ssh_(host|port|user|pass|executable)|host|port|user|password|connection|shell_.*)$`)

// FoundFact implements vars.Reader.
func (s *scope) FoundFact(name string, otherwise func() value.Value) value.Value {
	if !s.mayHaveFound() || !s.Config.InjectsFacts || connectionFact.MatchString(name) || value.CheckName(name) != nil {
		return otherwise()
	}
	v := otherwise()
	return s.askOrSettle(v, []string{name}, func(f *foundFacts) bool {
		own := strings.TrimPrefix(name, facts.Prefix)
		isNamedAfterIt := !facts.IsListed(own) && (own == f.stem || strings.HasPrefix(own, f.stem+"_"))
		return isNamedAfterIt || s.owner == s.host && (s.lessons.facts[name] || v != nil && isOpen(v))
	})
}

func (s *scope) mayHaveFound() bool {
	return s.owner != nil && (len(s.foundOnOwner()) > 0 || s.iteration != nil)
}

// foundOnOwner returns the tasks that have found facts. Of another host's, only the stems are known.
func (s *scope) foundOnOwner() (found []*foundFacts) {
	if s.owner == s.host {
		return s.found
	}
	for _, latest := range s.Bindings(fleet.FindsFacts) {
		for _, stem := range latest.Value.(*value.List).Items() {
			found = append(found, &foundFacts{stem: string(stem.(value.String)), from: latest.From, settled: map[string]bool{}})
		}
	}
	return found
}

// isOpen reports whether only the node knows if there is such a value, as for a name that could be an interface's.
func isOpen(v value.Value) bool {
	defined, err := value.Defined(v)
	_, known := defined.(ir.Truth)
	return err == nil && !known
}

// Settle implements vars.Reader.
func (s *scope) Settle(name string) {
	s.askOrSettle(nil, []string{name}, func(*foundFacts) bool { return false })
}

// foundInFacts returns a key of ansible_facts, given what it is without those modules.
func (s *scope) foundInFacts(key string, otherwise value.Value) value.Value {
	if !s.mayHaveFound() {
		return otherwise
	}
	mayLack := value.Fault(otherwise) != nil || isOpen(otherwise)
	return s.askOrSettle(otherwise, []string{key, facts.Prefix + key}, func(*foundFacts) bool { return mayLack })
}

// withFound adds them to the whole of ansible_facts, where their names have no prefix.
func (s *scope) withFound(all ir.Expr) ir.Expr {
	for _, f := range s.found {
		s.mark(f.marks)
		index, keys := value.NewIndex(), ir.OpIterate.Of(f.all)
		name := ir.OpAsString.Of(ir.OpAt.Of(keys, index))
		prefixed := ir.And(ir.OpHasPrefix.Of(name, ir.Text(facts.Prefix)), ir.Not(ir.OpEqual.Of(name, ir.Text(facts.KeyOf(facts.Local)))))
		key := ir.Select(prefixed, ir.OpSubstring.Of(name, ir.Number(len(facts.Prefix)), ir.OpLength.Of(name)), name)
		entry := ir.OpList.Of(ir.OpData.Of(key), ir.OpGet.Of(f.all, ir.OpData.Of(name)))
		entries := &ir.Collect{Count: ir.Select(f.some, ir.OpCount.Of(keys), ir.Number(0)), Index: index, Where: ir.Truth(true), Yield: entry}
		all = ir.OpUpdate.Of(all, ir.OpDict.Of(ir.OpFlatten.Of(entries, ir.Number(1), ir.Truth(false))))
	}
	return all
}

// askOrSettle returns the last fact that has one of the names, and otherwise v, which may be nil.
func (s *scope) askOrSettle(v value.Value, names []string, asks func(*foundFacts) bool) value.Value {
	var asked []*foundFacts
	for _, f := range s.foundOnOwner() {
		if asks(f) {
			asked = append(asked, f)
		} else {
			addAll(f.settled, names)
		}
	}
	if s.iteration != nil {
		addAll(s.readInPasses, names)
	}
	if len(asked) == 0 {
		return v
	} else if s.owner != s.host {
		return value.Invalid{Err: value.Refuse("only %s knows whether a module has set the fact %q there", s.owner.Name, names[0]).
			WithNote(asked[0].from.Pos, "this module may set it").WithHint("keep it with set_fact on that host, and read that variable")}
	}
	return s.ask(asked, ir.Texts(names...), cmp.Or[value.Value](v, value.Unset(names[0])))
}

func addAll(set map[string]bool, names []string) {
	for _, name := range names {
		set[name] = true
	}
}

// ask has two alternatives, however many tasks may have found the fact.
func (s *scope) ask(found []*foundFacts, names []ir.Expr, otherwise value.Value) value.Value {
	var fact ir.Expr
	var holders []ir.Expr
	for _, f := range found {
		s.mark(f.marks)
		for _, name := range names {
			key := ir.OpData.Of(name)
			own, has := ir.OpGet.Of(f.all, key), ir.And(f.some, ir.OpIn.Of(f.all, key))
			if fact != nil {
				own = ir.Select(has, own, fact)
			}
			fact, holders = own, append(holders, has)
		}
	}
	from := found[len(found)-1].from
	return &value.Choice{If: ir.Or(holders...), Then: value.Used(value.FromExpr(fact, from), true), Else: otherwise, From: from}
}

// foundByName is foundInFacts for a key that only the node knows. v may be nil.
func (s *scope) foundByName(key value.Unknown, v value.Value) value.Value {
	if s.owner != s.host || len(s.found) == 0 {
		return v
	}
	return s.ask(s.found, []ir.Expr{key.Expr, ir.Concat(ir.Text(facts.Prefix), key.Expr)}, cmp.Or[value.Value](v, value.Missing("there is no such fact")))
}

func (r *taskRun) newFound(some, all ir.Expr) *foundFacts {
	f := &foundFacts{
		some: some, all: all, stem: strings.TrimSuffix(r.task.Module.Code.ShortName(), "_facts"), origin: r.step.Origin,
		from: value.Source{What: "the facts of " + r.from.What, Pos: r.from.Pos}, marks: r.read, settled: map[string]bool{},
	}
	if r.iteration != nil {
		maps.Copy(f.settled, r.readInPasses)
	}
	return f
}

// findsFacts reports whether a call may set facts that the compiler cannot name.
func (o *outcome) findsFacts() bool { return o.Answer != nil && o.module.Sets == module.SetsFacts }

// judgeWithFacts is judge, with the call's own facts in view of its conditions.
func (r *taskRun) judgeWithFacts(o *outcome, s *scope) error {
	if !o.findsFacts() {
		return r.judge(o, s)
	}
	earlier, own := r.found, r.newFound(ir.Truth(true), module.FactsIn(o.Answer))
	r.found = append(slices.Clip(earlier), own)
	err := r.judge(o, s)
	r.found = earlier
	maps.Copy(r.ownFacts().settled, own.settled)
	return err
}

// ownFacts returns the task's, which all that is lowered from now on can see.
func (r *taskRun) ownFacts() *foundFacts {
	if r.facts == nil {
		r.facts = r.newFound(r.outcomeVar("has_facts", ir.Bool), r.outcomeVar("facts", ir.Data))
		r.found = append(slices.Clip(r.found), r.facts)
		stems := value.Strings(lists.Map(r.found, func(f *foundFacts) string { return f.stem }))
		r.record(fleet.FindsFacts, vars.Binding{When: ir.Truth(true), Value: stems, From: r.facts.from})
	}
	return r.facts
}

// keepFacts follows a call. As in Ansible, one that fails or is skipped sets none.
func (r *taskRun) keepFacts(o *outcome) {
	if !o.findsFacts() {
		return
	}
	f, latest := r.ownFacts(), module.FactsIn(o.Answer)
	f.marks = f.marks.And(r.read)
	some, all, written := f.some.(*ir.Var), f.all.(*ir.Var), o.Answer.Name+".ansible_facts"
	keep := []ir.Step{&ir.Set{Var: all, Value: latest, Written: written, Safe: true}, &ir.Set{Var: some, Value: ir.Truth(true)}}
	if r.task.Loop != nil || r.iteration != nil {
		keep = []ir.Step{&ir.If{Cond: some, Then: []ir.Step{&ir.Set{Var: all, Value: ir.OpUpdate.Of(all, latest), Written: all.Name + " | combine(" + written + ")", Safe: true}}, Else: keep}}
	}
	r.emit(&ir.If{Cond: ir.Not(ir.Or(o.call.Failed, o.call.Skipped)), Then: keep})
	if r.task.Loop != nil && (r.step.IgnoreErrors || r.interruptible) {
		if r.spoilt == nil {
			r.spoilt = r.outcomeVar("spoilt", ir.Bool)
		}
		r.emit(&ir.Set{Var: r.spoilt, Value: ir.Or(r.spoilt, o.call.Failed)})
	}
}

// withdrawFacts has a loop in which one item fails keep nothing of the others.
func (r *taskRun) withdrawFacts() {
	if r.spoilt == nil {
		return
	}
	saves, restore := []ir.Step{&ir.Set{Var: r.spoilt, Value: ir.Truth(false)}}, &ir.If{Cond: r.spoilt}
	for _, now := range []*ir.Var{r.facts.some.(*ir.Var), r.facts.all.(*ir.Var)} {
		before := &ir.Var{Name: now.Name + ".before", Of: now.Of}
		saves, restore.Then = append(saves, &ir.Set{Var: before, Value: now}), append(restore.Then, &ir.Set{Var: now, Value: before})
	}
	r.step.Steps = slices.Concat(saves, r.step.Steps, []ir.Step{restore})
}

// guard emits the place of a check on each of these. One that stays empty is pruned.
func (l *lowerer) guard(found ...*foundFacts) {
	for _, f := range found {
		step := &ir.If{Cond: f.some}
		f.guards = append(f.guards, step)
		*l.out = append(*l.out, step)
	}
}

// fillGuards comes last, when all names have been read.
func (l *lowerer) fillGuards() {
	for _, f := range l.found {
		if addAll(f.settled, l.link.ReadByOthers()); len(f.settled) == 0 {
			continue
		}
		index, keys := value.NewIndex(), ir.OpIterate.Of(f.all)
		name := ir.OpAsString.Of(ir.OpAt.Of(keys, index))
		settled := slices.Sorted(maps.Keys(f.settled))
		clashes := &ir.Collect{Count: ir.OpCount.Of(keys), Index: index, Yield: name, Where: ir.OpHas.Of(ir.Texts(settled...), name)}
		origin := f.origin
		origin.Name = "Check the facts of: " + origin.Name
		for _, guard := range f.guards {
			listed := &ir.Var{Name: "settled_facts", Of: ir.String}
			message := ir.Concat(ir.Text("the module has set facts whose values rolec had settled when compiling: "), listed,
				ir.Text("; read them from the task's registered result, and give any variable of the same name another"))
			failure := &ir.Task{Origin: origin, Steps: []ir.Step{&ir.Call{Steps: []ir.Step{&ir.Fail{Message: message}}}}}
			guard.Then = []ir.Step{
				&ir.Set{Var: listed, Value: ir.Join(clashes, ", "), Written: "those of the facts that are named " + strings.Join(settled, " or "), Safe: true},
				&ir.If{Cond: ir.Not(ir.OpEqual.Of(listed, ir.Text(""))), Then: []ir.Step{failure}},
			}
		}
	}
}

// learnUndefined notes the settled names that the walk has needed a value of, and found none.
// Such an error may have become a diagnostic, a step or an expression, and its words are what those share.
func (l *lowerer) learnUndefined(program *ir.Program) {
	if len(l.found) == 0 {
		return
	}
	said := map[string]bool{}
	for _, problem := range l.problems {
		said[problem.Message] = problem.Severity == diag.Error || said[problem.Message]
	}
	for input := range walk.Inputs(walk.Plays(program)) {
		for abort := range walk.Parts[*ir.Abort](*input) {
			said[abort.Message] = true
		}
	}
	for failure := range walk.Each[*ir.Fail](walk.Plays(program)) {
		text, _ := ir.Known(failure.Message)
		said[text] = true
	}
	for _, f := range l.found {
		for name := range f.settled {
			if err := value.Unset(name).Err; said[err.Message] || said[err.InAnsiblesWords()] {
				l.news.facts[name] = true
			}
		}
	}
}
