package lower

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/config"
	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// This file reads what other hosts have published. publish.go is the other end.

// wanting is what a walk may have read of other hosts. Its finished program shows what it has.
type wanting struct {
	// parts has what each expression reads, and wholes all that is read from each variable.
	parts  map[ir.Expr]fleet.Want
	wholes map[*ir.Var][]fleet.Want
	// sharedAs has the variables of run_once tasks.
	sharedAs map[*ir.Var]fleet.Subject
}

// theirBindings returns what may be in a slot of the owner, which is another host.
func (s *scope) theirBindings(at vars.Slot) []vars.Binding {
	return lists.Map(s.link.History(s.owner, at, s.now), s.gathered)
}

// gathered returns a binding in terms of what the current task gathers.
func (l *lowerer) gathered(source fleet.Source) vars.Binding {
	set := source.Binding
	if source.Published == "" || value.Fault(set.Value) != nil && set.When == ir.Truth(true) && !value.IsRaised(value.Fault(set.Value)) {
		return set
	} else if l.reads == nil {
		set.When, set.Value = ir.Truth(true), value.Invalid{Err: value.Refuse("this reads a value that only %s knows, once it runs, and only a task can wait for it", source.By[0]).
			WithNote(set.From.Pos, "it is set here").WithHint("keep it with set_fact first, or declare it in the inventory")}
		return set
	}
	all, subject := l.gather(source), fleet.Subject{Name: source.Published, Host: source.By[0]}
	has, entry := ir.OpIn.Of(all, module.Datum(subject.Host)), ir.OpField.Of(all, module.Datum(subject.Host))
	if isFactGift(source.Event) {
		subject.Host, has, entry = "", ir.OpTruth.Of(all), ir.OpAt.Of(ir.OpElements.Of(all), ir.Number(0))
	}
	note := func(e ir.Expr, part string) ir.Expr {
		want := fleet.Want{Subject: subject, Part: part}
		l.parts[e], l.wholes[all] = want, append(l.wholes[all], want)
		return e
	}
	made := map[*ir.Var]ir.Expr{}
	read := func(e ir.Expr) ir.Expr {
		v, isPart := e.(*ir.Var)
		if isPart && made[v] == nil {
			name, isDoubtful := strings.CutSuffix(v.Name, mayLack)
			text := note(ir.OpField.Of(entry, module.Datum(name)), name)
			if made[v] = ir.FromText(ir.OpText.Of(text), v.Of); isDoubtful {
				missing := value.Missing("a part of another host's %s is undefined", source.Slot.Name)
				made[v] = &ir.Cond{If: ir.OpSame.Of(text, value.NoneData), Then: value.Abort(missing.Err, v.Of), Else: made[v]}
			}
		}
		return made[v]
	}
	set.When, set.Value = ir.And(note(has, ""), ir.Replace(set.When, read)), filled(set.Value, read)
	return set
}

// filled is value.Replaced, but leaves a field until it is read.
func filled(shape value.Value, read func(ir.Expr) ir.Expr) value.Value {
	switch shape := shape.(type) {
	case *value.Dict:
		return shape.Map(func(field value.Value) value.Value { return filled(field, read) })
	case *value.Choice:
		return &value.Choice{If: ir.Replace(shape.If, read), Then: filled(shape.Then, read), Else: filled(shape.Else, read), From: shape.From}
	}
	return value.Replaced(shape, read)
}

// gather returns the variable that has a publication of each host during the current task.
func (l *lowerer) gather(source fleet.Source) *ir.Var {
	if l.parts == nil {
		l.parts, l.wholes = map[ir.Expr]fleet.Want{}, map[*ir.Var][]fleet.Want{}
	}
	if l.reads.sources == nil {
		l.reads.sources = map[fleet.Subject]bool{}
	}
	i := slices.IndexFunc(l.reads.gathers, func(g *ir.Gather) bool { return g.Name == source.Published })
	if i < 0 {
		i = len(l.reads.gathers)
		into := &ir.Var{Name: "others." + source.Published, Of: ir.Data}
		l.reads.gathers = append(l.reads.gathers, &ir.Gather{Place: l.point(l.now[:l.reads.depth]), Name: source.Published, Into: into})
	}
	gather := l.reads.gathers[i]
	for _, host := range source.By {
		if from := (fleet.Subject{Name: source.Published, Host: host}); !l.reads.sources[from] {
			gather.Hosts, l.reads.sources[from] = append(gather.Hosts, host), true
		}
	}
	return gather.Into
}

// theirFact returns a fact that only the owner can find, or that another host has found for it.
func (s *scope) theirFact(name string) value.Value {
	gathered := s.theirBindings(fleet.FactSlot(name))
	return vars.Latest(s, facts.Prefix+name, gathered, func() value.Value {
		if problems := s.Config.On(config.MissingFact); len(problems) > 0 && len(gathered) == 0 && facts.IsListed(name) {
			return cachedElsewhere(name, problems[0].Pos)
		} else if s.isLeftOutOfBuild() {
			return value.Invalid{Err: value.Refuse("the fact %s of %s is known only on that host, which the limit leaves out", facts.Prefix+name, s.owner.Name).
				Because(diag.RunTimeValue).WithHint("rolec facts saves the names and addresses of running hosts; otherwise declare %s in host_vars/%s.yml, or drop -l", facts.Prefix+name, s.owner.Name)}
		}
		missing := value.Missing("the fact %s of another host was not gathered", facts.Prefix+name)
		missing.Err = missing.Err.WithHint("%s", gatherFirst(s.owner))
		return missing
	})
}

// isLeftOutOfBuild reports whether only the limit may be why the owner has no facts. A rollout then
// goes on as Ansible would, but a host's config must not turn out another for being built alone.
func (s *scope) isLeftOutOfBuild() bool {
	return s.Limit != "" && !s.Rollout && slices.ContainsFunc(s.fleet.Plays, func(play *fleet.Play) bool { return play.LeavesOut(s.owner) })
}

// theirFacts returns the facts that an event tells of.
func (s *scope) theirFacts(told fleet.Event) vars.Gathering {
	g := vars.Gathering{When: ir.Truth(true), Prefix: facts.Prefix, From: told.From}
	g.Facts = &value.View{Keys: func() ([]string, error) { return nil, facts.Unlisted("ansible_facts") }}
	mayHave := facts.MayBeFact
	if list, isListed := told.Value.(*value.List); isListed {
		names := lists.Map(list.Items(), func(name value.Value) string { return string(name.(value.String)) })
		g.Prefix, g.Facts.Keys = "", func() ([]string, error) { return names, nil }
		mayHave = func(name string) bool { return slices.Contains(names, name) }
	}
	g.Facts.Get = func(name string) value.Value {
		if !mayHave(name) {
			return value.Missing("there is no fact %q", name)
		}
		return s.theirFact(name)
	}
	return g
}

// receive gives the host what others have set for it by now.
func (l *lowerer) receive() {
	for gifts := l.link.Gifts(); l.received < len(gifts) && gifts[l.received].Compare(l.link.At(l.now)) < 0; l.received++ {
		switch gift := gifts[l.received]; {
		case gift.Slot == fleet.HasFacts || gift.Slot == fleet.HasModuleFacts:
			l.store.Gather(l.scope(frame{}).of(l.host).theirFacts(gift.Event))
		case gift.Slot.Level != vars.Internal:
			l.store.Bind(gift.Slot, l.gathered(gift))
		}
	}
}

// noteWants tells the other hosts what a program reads of them.
func (l *lowerer) noteWants(steps []ir.Step) {
	if len(l.parts)+len(l.sharedAs) == 0 {
		return
	}
	ir.Walk(steps, func(step ir.Step) bool {
		inputs, _ := ir.Operands(step)
		switch step := step.(type) {
		case *ir.Share:
			return true
		case *ir.Delegate:
			l.noteWants(step.Errand.Steps)
			inputs = []*ir.Expr{&step.To}
		}
		for _, input := range inputs {
			l.noteWantsOf(*input)
		}
		return true
	})
}

func (l *lowerer) noteWantsOf(e ir.Expr) {
	switch e := e.(type) {
	case *ir.Var:
		for _, want := range l.wholes[e] {
			l.link.Want(want)
		}
		if subject, isShared := l.sharedAs[e]; isShared {
			l.link.Want(fleet.Want{Subject: subject, Part: wholeValue})
		}
	case *ir.Apply:
		if want, isPart := l.parts[e]; isPart {
			l.link.Want(want)
			return
		} else if want, isField := l.sharedField(e); isField {
			l.link.Want(want)
			return
		}
	}
	for _, part := range ir.Parts(e) {
		l.noteWantsOf(part)
	}
}
