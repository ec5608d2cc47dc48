package shell

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/targets/internal/node"
)

// savedValues says which variables must outlive a run: those that a handler
// reads, since its debt may be inherited, and those that a later play reads,
// since --play may run it alone.
type savedValues struct {
	handlers []handlerInputs
	// fromEarlier lists, for each play, what it reads that earlier plays set.
	fromEarlier map[*ir.Play][]*ir.Var
	// setIn holds what each play can set.
	setIn map[*ir.Play]map[*ir.Var]bool
	// assigned holds what the steps compiled so far can set.
	assigned map[*ir.Var]bool
}

// handlerInputs lists what a handler reads and does not set itself.
type handlerInputs struct {
	id     ir.HandlerID
	inputs []*ir.Var
}

// dataFlow returns the variables that steps read, in order, and those they set.
func dataFlow(steps ...ir.Step) (read []*ir.Var, set map[*ir.Var]bool) {
	seen, set := map[*ir.Var]bool{}, map[*ir.Var]bool{}
	ir.Walk(steps, func(step ir.Step) bool {
		inputs, outputs := ir.Operands(step)
		for _, input := range inputs {
			ir.WalkExpr(*input, func(x ir.Expr) {
				switch x := x.(type) {
				case *ir.Collect:
					seen[x.Index] = true
				case *ir.Var:
					if !seen[x] {
						seen[x], read = true, append(read, x)
					}
				}
			})
		}
		for _, output := range outputs {
			set[*output] = true
		}
		if each, ok := step.(*ir.Each); ok {
			seen[each.Index] = true
		}
		return true
	})
	return read, set
}

func inputsOf(handler *ir.Handler) []*ir.Var {
	read, set := dataFlow(handler.Steps...)
	return slices.DeleteFunc(read, func(v *ir.Var) bool { return set[v] })
}

func findSavedValues(program *ir.Program) savedValues {
	saved := savedValues{fromEarlier: map[*ir.Play][]*ir.Var{}, setIn: map[*ir.Play]map[*ir.Var]bool{}, assigned: map[*ir.Var]bool{}}
	earlier := map[*ir.Var]bool{}
	for _, play := range program.Plays {
		read, set := dataFlow(play.Steps...)
		saved.setIn[play] = set
		saved.fromEarlier[play] = slices.DeleteFunc(read, func(v *ir.Var) bool { return !earlier[v] })
		for v := range set {
			earlier[v] = true
		}
	}
	program.Walk(func(step ir.Step) bool {
		if flush, ok := step.(*ir.Flush); ok {
			for _, handler := range flush.Handlers {
				if inputs := inputsOf(handler); handler.Final && len(inputs) > 0 {
					saved.handlers = append(saved.handlers, handlerInputs{handler.ID, inputs})
				}
			}
		}
		return true
	})
	return saved
}

// namesOf returns the names of the variables that keep accepts.
func (e *emitter) namesOf(variables []*ir.Var, keep func(*ir.Var) bool) []word {
	var names []word
	for _, v := range variables {
		if keep(v) {
			names = append(names, word(e.variable(v)))
		}
	}
	return names
}

func (s *savedValues) isAssigned(v *ir.Var) bool { return s.assigned[v] }

// saveForHandlers follows a step that may notify a handler or set what one reads.
func (e *emitter) saveForHandlers(step ir.Step) {
	_, set := dataFlow(step)
	for v := range set {
		e.saved.assigned[v] = true
	}
	task, _ := step.(*ir.Task)
	for _, handler := range e.saved.handlers {
		notifies := task != nil && slices.Contains(task.Notify, handler.id)
		if !notifies && !slices.ContainsFunc(handler.inputs, func(v *ir.Var) bool { return set[v] }) {
			continue
		}
		if names := e.namesOf(handler.inputs, e.saved.isAssigned); len(names) > 0 {
			e.line(command(e.invoke("save_with_debt", word(node.DebtTo(handler.id))), names...))
		}
	}
}

// recall starts a handler: for an inherited debt, its inputs are the saved ones.
func (e *emitter) recall(handler *ir.Handler) {
	names := e.namesOf(inputsOf(handler), e.saved.isAssigned)
	if !handler.Final || len(names) == 0 {
		return
	}
	for _, name := range names {
		e.line("local " + string(name+"="+expansion(string(name))))
	}
	e.line(command(e.invoke("recall", word(node.DebtTo(handler.ID))), names...))
}

func (e *emitter) loadEarlierPlays(play *ir.Play) {
	if names := e.namesOf(e.saved.fromEarlier[play], e.saved.isAssigned); len(names) > 0 && !e.boot {
		e.line(e.invoke("load_earlier_plays", names...))
	}
}

// saveForLaterPlays follows a play that has succeeded.
func (e *emitter) saveForLaterPlays(play *ir.Play) {
	set := e.saved.setIn[play]
	var names []word
	for later, read := range e.saved.fromEarlier {
		if later.Number > play.Number {
			names = append(names, e.namesOf(read, func(v *ir.Var) bool { return set[v] })...)
		}
	}
	if slices.Sort(names); len(names) > 0 {
		e.line(command(e.invoke("save_for_later_plays", number(play.Number)), slices.Compact(names)...))
	}
}
