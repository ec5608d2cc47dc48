package shell

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/targets/internal/journal"
	"github.com/rolec/rolec/targets/internal/node"
)

// This file emits what a journal.Plan adds to a program.

// keys returns one word that lists keys. more are further ones, which need no quotes.
func (e *emitter) keys(keys []journal.Key, more ...string) word {
	hasPass := false
	for _, key := range keys {
		name := e.name(key.Flag)
		if key.Pass != nil {
			name, hasPass = name+"$"+e.variable(key.Pass), true
		}
		more = append(more, name)
	}
	if hasPass {
		return word(`"` + strings.Join(more, " ") + `"`)
	}
	return quote(strings.Join(more, " "))
}

// variableList returns one word that lists the names of variables.
func (e *emitter) variableList(variables []*ir.Var) word {
	return quote(strings.Join(lists.Map(variables, e.variable), " "))
}

// listOption is absent if there are no variables.
func (e *emitter) listOption(name word, variables []*ir.Var) word {
	if len(variables) == 0 {
		return ""
	}
	return name + "=" + e.variableList(variables)
}

// journaled wraps the command of a call in what the journal needs of it.
func (e *emitter) journaled(call *ir.Call, inner word) word {
	plan := e.journal.Calls[call]
	if plan == nil {
		return inner
	}
	if note := plan.Note; note != nil {
		inner = word(e.invoke("noting_change", e.keys([]journal.Key{note.Key}),
			e.listOption("change_before", note.Before), e.listOption("change_conditions", note.Conditions),
			e.listOption("change_outputs", note.Outputs), e.listOption("change_printed", note.Printed),
			flag("change_judged", note.Judged), flag("change_repeats", note.Repeats && !e.boot), inner))
	}
	if len(plan.Keep.Variables) > 0 {
		inner = word(e.invoke("keeping", e.keys(plan.Keep.Keys), e.variableList(plan.Keep.Variables), inner))
	}
	if once := plan.Once; once != nil {
		inner = word(e.invoke("once", word(once.Name), e.keys(once.Keys), e.variableList(once.Inputs), e.variableList(once.Outputs), inner))
	}
	return inner
}

// plannedStep emits a step that stands beside tasks, with what the journal needs around it.
func (e *emitter) plannedStep(plan *journal.Step, emit func()) {
	if work := plan.Work; work == nil {
		emit()
	} else {
		body := e.unique("owed_steps")
		e.comment("What follows also sees the changes that an earlier run did not finish with.")
		e.define(body, e.capture(func() {
			e.apartFromLoops(emit)
			if keep := plan.Keep; len(keep.Variables) > 0 {
				e.line(`[ -z "$unanswered" ] || ` + e.invoke("keep_values", e.keys(keep.Keys), e.variableList(keep.Variables)))
			}
		}))
		keys, inputs := e.keys(work.Keys), e.variableList(work.Inputs)
		switch work.Role {
		case journal.Action, journal.Control:
			e.call("dependent", quote(work.Name), keys, inputs, flag("work_looks", work.Looks), word(body))
		case journal.Check:
			judged := quote(strings.Join(work.Judges, " "))
			if work.Final {
				judged = "final"
			}
			e.call("dependent_check", quote(work.Name), keys, inputs, judged, word(body))
		case journal.Computation:
			e.call("computing", keys, inputs, e.variableList(work.Outputs), word(body))
		}
	}
	for _, loop := range slices.Backward(plan.Loops) {
		e.finishPasses(loop)
		e.redoPasses(loop.Pass.Redo)
	}
}

func (e *emitter) finishPasses(loop *journal.Loop) {
	if len(loop.Owed) == 0 {
		return
	}
	body := e.unique("owed_pass")
	e.comment("The work that an earlier run owes for items that the loop no longer has.")
	e.define(body, e.capture(func() {
		for _, key := range loop.Keys {
			e.line("local " + e.name(key.Flag) + "=")
		}
		e.doubting(true, func() { e.steps(loop.Owed) })
	}))
	e.call("finish_passes", e.keys(loop.Keys), e.outerPass(loop.Pass), word(e.variable(loop.Pass.Name)), word(body))
}

func (e *emitter) redoPasses(redo *journal.Redo) {
	if redo == nil {
		return
	}
	body := e.unique("redo_pass")
	e.comment("The loop's results, with the changes that it made in an earlier run.")
	e.awaitSecretsOf(redo.Sets)
	e.define(body, e.capture(func() {
		for _, v := range redo.Own {
			e.clear(v)
		}
		e.line(e.invoke("load_pass", e.variableList(redo.Own), e.variableList(redo.Others)))
		e.doubting(true, func() { e.taskSteps(redo.Sets.Steps) })
	}))
	e.line(e.invoke("redo_passes", e.keys(redo.Keys), e.variableList(redo.Outputs), e.word(redo.Record), word(body)))
}

// beginPasses comes before a run-time loop.
func (e *emitter) beginPasses(loop *ir.Each) {
	if pass := e.journal.Passes[loop]; pass != nil && pass.Redo != nil {
		e.line(e.variable(pass.Redo.Record) + "=" + string(e.compute("begin_passes", e.keys(pass.Redo.Keys))))
	}
}

// recordPass ends each pass of a run-time loop.
func (e *emitter) recordPass(loop *ir.Each) {
	if pass := e.journal.Passes[loop]; pass != nil && pass.Redo != nil {
		recorded := pass.Redo.Own
		if pass.Redo.Index != nil {
			recorded = append(slices.Clip(recorded), pass.Redo.Index)
		}
		e.line(e.invoke("record_pass", e.word(pass.Redo.Record), e.word(pass.Name), e.variableList(recorded)))
	}
}

// namePass starts each pass of a loop in which changes are noted.
func (e *emitter) namePass(loop *ir.Each) {
	if pass := e.journal.Passes[loop]; pass != nil {
		e.line(e.variable(pass.Name) + "=" + string(e.compute("name_pass", e.outerPass(pass), e.word(pass.Item))))
	}
}

func (e *emitter) outerPass(pass *journal.Pass) word {
	if pass.Outer == nil {
		return "''"
	}
	return e.word(pass.Outer)
}

// handlerChanges returns the last arguments of "pay", from the one that says whether the flush is final.
func (e *emitter) handlerChanges(handler *ir.Handler) []word {
	var flush word
	if handler.Final {
		flush = "final"
	}
	plan := e.journal.Handlers[handler]
	if plan != nil && len(plan.Later) > 0 {
		e.include("is_owed_later")
		flush = e.keys(plan.Later)
	}
	if plan == nil || plan.Work == nil || e.boot && len(plan.Work.Keys) == 0 {
		return []word{flush}
	}
	// Values that were saved in format 1 have the debt for their key.
	var own []string
	if handler.Final && !e.boot {
		own = []string{string(node.DebtTo(handler.ID))}
	}
	e.include("with_changes")
	return []word{cmp.Or(flush, "''"), e.keys(plan.Work.Keys, own...), e.variableList(plan.Work.Inputs)}
}

// keepAfterHandler ends a handler that sets what later work reads.
func (e *emitter) keepAfterHandler(handler *ir.Handler) {
	if plan := e.journal.Handlers[handler]; plan != nil && len(plan.Keep.Variables) > 0 {
		e.line(e.invoke("keep_values", e.keys(plan.Keep.Keys), e.variableList(plan.Keep.Variables)))
	}
}

// mayStop says that the present task may call the runtime's "stop_here".
func (e *emitter) mayStop() { e.stopping = true }

// stepOption numbers a task at which a run may stop, so that it can be found again.
func (e *emitter) stepOption(task *ir.Task) word {
	if !e.stopping && !e.overview.live[task] {
		return ""
	}
	e.stopping = false
	e.stops++
	return "task_step=" + number(e.stops)
}

// unlessSeeking emits what a resumed run must not do again on its way to its place.
func (e *emitter) unlessSeeking(emit func()) {
	e.ifElse(`[ -z "$seeking" ]`, e.capture(emit), nil)
}

// journalSettings comes last, when all variables are known.
func (e *emitter) journalSettings(program *ir.Program) {
	if !e.boot || e.stops > 0 {
		e.line("variables=" + string(e.variableList(e.variables)))
	}
	var flags []journal.Key
	var dependents []answer
	for _, kind := range e.journal.Kinds {
		flags = append(flags, journal.Key{Flag: kind.Flag})
		dependents = append(dependents, answer{e.name(kind.Flag), fmt.Sprintf("%d,%s", kind.LastPlay, strings.Join(kind.Tasks, ","))})
	}
	if e.boot {
		if e.stops > 0 {
			e.line("change_flags=" + string(e.keys(flags)))
		}
		return
	}
	e.comment("For the journal: its name, the play and tasks that depend on each change, and what format 1 calls the saved variables.")
	e.line(command("journal_name="+node.JournalOf(program.Source), "partial="+truth(program.Partial)))
	e.defineTable("dependents_of", dependents)
	e.defineTable("todays_name", e.formerNames())
}

// answer is a row of a table.
type answer struct{ key, value string }

// defineTable emits a function that answers in $r, or is false for a key that it lacks.
func (e *emitter) defineTable(name string, rows []answer) {
	e.define(name, e.capture(func() {
		if len(rows) == 0 {
			e.line("false")
			return
		}
		e.line("case $1 in")
		for _, row := range rows {
			e.line(row.key + ") r=" + string(quote(row.value)) + " ;;")
		}
		e.line("*) false ;;")
		e.line("esac")
	}))
}

// formerNames has each saved variable by its name in format 1, which counts those that share one.
func (e *emitter) formerNames() (names []answer) {
	if len(e.journal.Tags) == 0 {
		return nil
	}
	uses := map[string]int{}
	for _, v := range e.journal.Variables {
		former := counted(stemOf(v), uses)
		if e.journal.Tags[v] != "" {
			names = append(names, answer{former, e.name(v)})
		}
	}
	return names
}
