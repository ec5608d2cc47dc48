package lower

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
)

// This file hands to other hosts what only this node knows.
//
// They get the value's shape when compiling, with a named variable for each part that the node computes.
// A later round shows which of those they read, and only those are published. remote.go is the other end.

type publishing struct {
	// unpublished is what the current task has set.
	unpublished []fleet.Event
	// withholding says that what is set is not yet anyone's.
	withholding bool
	// publications counts those of each name.
	publications map[string]int
}

// publishNews ends a task. Whether and what it has set is final by then.
func (l *lowerer) publishNews(origin func() ir.Origin) {
	if len(l.unpublished) == 0 {
		return
	}
	news, place := l.unpublished, append(slices.Clone(l.now), afterwards)
	l.unpublished = nil
	for _, e := range news {
		isOwn := e.For == "" && !e.ForBatch
		if isOwn && e.Slot.Level != vars.Internal && !slices.Contains(l.store.Bindings(e.Slot), e.Binding) {
			continue
		}
		e.Place = place
		if isPortableBinding(e.Binding) {
			e.Binding = l.portable(e.Binding)
		} else if e.Published = l.publicationName(e); e.Node == nil && (!isOwn || l.link.IsRead(e.Slot.Name)) {
			e.Binding = l.publishParts(e, origin)
		} else {
			e.Binding = vars.Binding{When: ir.Truth(true), From: e.From, Value: l.hidden(e.From), Marks: e.Marks}
		}
		l.link.Add(e)
	}
}

// publishEvenAFailure lowers a task whose result other hosts read. They go on if it fails, though this host may not.
func (l *lowerer) publishEvenAFailure(lower func(), origin func() ir.Origin) {
	first := len(*l.out)
	l.try(lower, nil, func() { l.publishNews(origin) })
	for task := range walk.Each[*ir.Task]((*l.out)[first:]) {
		for call := range walk.Each[*ir.Call](task.Steps) {
			for _, failed := range []*ir.Var{call.Failed, call.Aborted} {
				if failed != nil && !l.interruptible && !task.IgnoreErrors && !call.Ignored {
					l.assume(failed, false)
				}
			}
		}
	}
}

// isFactGift reports whether an event is of facts that any of several hosts may gather for its receiver.
func isFactGift(e fleet.Event) bool {
	return e.Slot.Level == vars.Internal && (e.For != "" || e.ForBatch)
}

func (l *lowerer) publicationName(e fleet.Event) string {
	name := e.Slot.Name
	if e.Slot.Level == vars.Cached {
		name = fleet.FactSlot(name).Name
	}
	if e.For != "" {
		name += " for " + e.For
	} else if e.ForBatch {
		name += " for all"
	}
	if isFactGift(e) {
		return name
	} else if l.publications == nil {
		l.publications = map[string]int{}
	}
	if l.publications[name]++; l.publications[name] > 1 {
		name += fmt.Sprintf(" #%d", l.publications[name])
	}
	return name
}

// publishParts emits the step, if anything is read, and returns the binding as other hosts get it.
func (l *lowerer) publishParts(e fleet.Event, origin func() ir.Origin) vars.Binding {
	shaper, set := &shaper{lowerer: l, parts: map[string]ir.Expr{}, names: map[ir.Expr]*ir.Var{}}, e.Binding
	subject := fleet.Subject{Name: e.Published, Host: l.host.Name}
	set.Value = shaper.shape(e.Value, "value", e.When)
	if isFactGift(e) {
		subject.Host, set.When = "", ir.Truth(true)
	} else if e.When != ir.Truth(true) {
		set.When = shaper.part(e.When, "is set", ir.Truth(true))
	}
	wanted := l.link.Wanted(subject)
	if len(wanted) == 0 {
		return set
	}
	var cells []ir.Expr
	for _, name := range wanted {
		if part := shaper.parts[name]; part != nil {
			cells = append(cells, module.Datum(name), ir.OpData.Of(part))
		}
	}
	task := ir.Aside(origin(), &ir.Publish{Place: l.point(e.Place), Name: e.Published, Value: ir.OpDict.Of(ir.OpList.Of(cells...))})
	task.Secrets, task.SecretArguments = e.Marks.Names(), e.Marks.Any()
	if isFactGift(e) {
		l.beside(&ir.If{Cond: e.When, Then: []ir.Step{task}})
	} else {
		l.beside(task)
	}
	return set
}

// shaper takes a value apart.
type shaper struct {
	*lowerer
	// parts has the text of each by its name, and names the variable for each expression that stands twice.
	parts map[string]ir.Expr
	names map[ir.Expr]*ir.Var
}

// shape returns v with variables for what the node computes. It is v only while a condition holds.
func (s *shaper) shape(v value.Value, path string, while ir.Expr) value.Value {
	if isPortableWhole(v) {
		return s.exported(v)
	}
	switch v := v.(type) {
	case value.Unknown:
		return value.Unknown{Expr: s.part(v.Expr, path, while), From: s.sourceOf(v)}
	case *value.Choice:
		then, otherwise := s.shape(v.Then, path, ir.And(while, v.If)), s.shape(v.Else, path, ir.And(while, ir.Not(v.If)))
		return &value.Choice{If: s.part(v.If, path+"?", while), Then: then, Else: otherwise, From: s.sourceOf(v)}
	case *value.List:
		shaped := value.NewList()
		for i, item := range v.Items() {
			shaped.Append(s.shape(item, fmt.Sprintf("%s[%d]", path, i), while))
		}
		shaped.Tuple, shaped.Fields = v.Tuple, v.Fields
		return shaped
	case *value.Dict:
		shaped := value.NewDict().PartialIf(v)
		for key, item := range v.All() {
			name, _ := value.KnownText(key, "")
			shaped.Set(key, s.shape(item, strings.TrimPrefix(path+"."+name, "value."), while))
		}
		return shaped
	case *value.View:
		if o := v.Overlay; o != nil {
			held := value.Data{Expr: s.part(o.Held.Expr, path, while), From: s.sourceOf(v)}
			return value.Overlay{Fields: s.shape(o.Fields, path, while).(*value.Dict), Held: held, Hidden: o.Hidden}.View()
		} else if v.Whole != nil {
			break
		} else if listed, err := v.Dict(); err == nil {
			return s.shape(listed, path, while)
		}
		return s.exported(v)
	case value.Data, *value.Series:
	default:
		return v
	}
	whole, err := value.ToData(v)
	if err != nil {
		return value.OrInvalid(nil, err)
	}
	return value.Data{Expr: s.part(whole, path, while), From: s.sourceOf(v)}
}

func (s *shaper) sourceOf(v value.Value) value.Source {
	from := value.SourceOf(v)
	return value.Source{What: cmp.Or(from.What, "a value") + " on " + s.host.Name, Pos: from.Pos}
}

// part returns the variable for an expression. One that fails has no text, which fails its reader.
func (s *shaper) part(e ir.Expr, path string, while ir.Expr) ir.Expr {
	if known := s.names[e]; known != nil {
		return known
	}
	name := path
	for n := 2; s.parts[name] != nil; n++ {
		name = fmt.Sprintf("%s #%d", path, n)
	}
	v := &ir.Var{Name: name, Of: e.Type()}
	if s.parts[name] = ir.AsText(e); !ir.CanFail(e) {
		s.names[e] = v
		return v
	}
	v.Name += mayLack
	s.parts[name] = ir.Select(ir.And(ir.OpDefined.Of(while), while, ir.OpDefined.Of(e)), ir.OpData.Of(s.parts[name]), value.NoneData)
	return v
}

// mayLack ends the name of the variable for a part that may be undefined.
const mayLack = "\x00"

// noteGathered has the facts published that other hosts read. to says whose they are.
func (l *lowerer) noteGathered(g vars.Gathering, to fleet.Event) {
	if len(l.fleet.Hosts) == 1 && to.For == "" && !to.ForBatch {
		return
	}
	to.Slot, to.Binding = fleet.HasFacts, vars.Binding{When: ir.Truth(true), Value: value.None{}, From: g.From}
	if g.Prefix != facts.Prefix {
		names, _ := g.Facts.Keys()
		to.Slot, to.Value = fleet.HasModuleFacts, value.Strings(names)
	}
	l.unpublished = append(l.unpublished, to)
	for _, name := range l.link.FactsRead() {
		var found []vars.Binding
		read := l.apart(func() { found = appendFact(nil, g, name) })
		for _, set := range found {
			to.Slot, to.Binding = fleet.FactSlot(name), set
			to.Marks = read
			l.unpublished = append(l.unpublished, to)
		}
	}
}

// setting is what a part of a task has set.
type setting struct {
	bindings map[vars.Slot][]vars.Binding
	gathered []vars.Gathering
}

// setApart returns what lower sets, and keeps that from the host and from the others.
func (l *lowerer) setApart(lower func()) setting {
	before, known := l.store.Clone(), l.withholding
	l.withholding = true
	lower()
	l.withholding = known
	set := l.setSince(before)
	l.withdraw(before, ir.Truth(true))
	return set
}

func (l *lowerer) setSince(before *vars.Store) setting {
	set := setting{map[vars.Slot][]vars.Binding{}, l.store.Gathered()[len(before.Gathered()):]}
	for _, at := range l.store.Slots() {
		for _, binding := range l.store.Bindings(at) {
			if at.Level != vars.Internal && !slices.Contains(before.Bindings(at), binding) {
				set.bindings[at] = append(set.bindings[at], binding)
			}
		}
	}
	return set
}

// give makes what a task has set other hosts'. to says whose.
func (l *lowerer) give(set setting, to fleet.Event) {
	for _, at := range vars.Sorted(set.bindings) {
		for _, binding := range set.bindings[at] {
			to.Slot, to.Binding = at, binding
			l.unpublished = append(l.unpublished, to)
		}
	}
	for _, g := range set.gathered {
		l.noteGathered(g, to)
	}
}
