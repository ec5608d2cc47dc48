package shell

import (
	"path"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
)

// A survey is one look at the paths of many tasks, in place of a program or two
// for each. It covers a stretch of neighbouring tasks that cannot write, wait or
// run anything without first calling the runtime's "changing", which ends it.
// So it is always taken after the last command, and used within moments.

const (
	// minSurveyed is the number of paths from which a survey saves programs.
	minSurveyed = 3
	// maxSurveyed keeps the cost for each path the same: a survey has four
	// variables for each, and dash finds a variable by going through a list.
	maxSurveyed = 100
)

// surveyedSteps emits steps that stand beside tasks, with a survey around each
// stretch that is worth one. emit emits the step at an index.
func (e *emitter) surveyedSteps(steps []ir.Step, emit func(index int)) {
	e.inSurveys(steps, isQuiet, emit)
}

// surveyedCalls emits the steps of a task. One with too many paths for a survey has its own.
func (e *emitter) surveyedCalls(task *ir.Task) {
	crowded := len(task.Steps) > maxSurveyed && isQuiet(task) && len(e.surveyEntries(task)) > maxSurveyed
	e.inSurveys(task.Steps, func(ir.Step) bool { return crowded }, func(i int) { e.taskSteps(task.Steps[i : i+1]) })
}

// inSurveys also parts a very long list of steps with braces: bash recurses for
// each command of a list, and runs out of stack at some tens of thousands.
func (e *emitter) inSurveys(steps []ir.Step, quiet func(ir.Step) bool, emit func(index int)) {
	const maxCommands = 1000
	for start := 0; start < len(steps); start += maxCommands {
		if len(steps) > maxCommands {
			e.line("{ :")
		}
		e.surveyStretches(steps[:min(start+maxCommands, len(steps))], start, quiet, emit)
		if len(steps) > maxCommands {
			e.line("}")
		}
	}
}

func (e *emitter) surveyStretches(steps []ir.Step, start int, quiet func(ir.Step) bool, emit func(index int)) {
	for start < len(steps) {
		end := start
		var entries []word
		for ; !e.boot && end < len(steps) && quiet(steps[end]); end++ {
			more := e.surveyEntries(steps[end])
			if len(entries)+len(more) > maxSurveyed {
				break
			}
			entries = append(entries, more...)
		}
		if len(entries) >= minSurveyed {
			e.survey(entries)
		}
		for end = max(end, start+1); start < end; start++ {
			emit(start)
		}
		if len(entries) >= minSurveyed {
			e.line("")
			e.line(e.invoke("end_survey"))
		}
	}
}

func (e *emitter) survey(entries []word) {
	e.comment("One look at these paths serves the next tasks, until one makes a change.")
	e.line(e.invoke("survey") + ` \`)
	for i, entry := range entries {
		if i < len(entries)-1 {
			entry += ` \`
		}
		e.out.lines = append(e.out.lines, line{depth: 1, text: string(entry)})
	}
}

// isQuiet reports whether a step that stands beside tasks can be in a survey's
// stretch. Whatever is not listed here, such as a new action, is not.
func isQuiet(step ir.Step) bool {
	task, isTask := step.(*ir.Task)
	if !isTask {
		_, sets := step.(*ir.Set)
		return sets
	}
	return !walk.Any(task.Steps, func(step ir.Step) bool {
		switch step := step.(type) {
		case *ir.Call:
			return step.Retry != nil
		case *ir.File, *ir.Directory, *ir.Link, *ir.Touch, *ir.Remove, *ir.Print, *ir.Set, *ir.If:
			return false
		}
		return true
	})
}

// surveyEntries returns the arguments of "survey". They leave out what is under a
// condition, which may be there to keep the script away from a path.
func (e *emitter) surveyEntries(of ir.Step) []word {
	var entries []word
	ir.Walk([]ir.Step{of}, func(step ir.Step) bool {
		switch step := step.(type) {
		case *ir.Task:
			return e.delivery == nil || len(step.Secrets) == 0
		case *ir.Call:
			return true
		}
		if question, name := surveyQuestion(step); question != "" && name != "" {
			entries = append(entries, question+quote(name))
		}
		return false
	})
	return entries
}

// surveyQuestion returns what a step must know of which path, if it would run a
// program to find out and the path is known.
func surveyQuestion(step ir.Step) (question word, name string) {
	var attributes ir.Attributes
	switch step := step.(type) {
	case *ir.File:
		if step.KeepExisting {
			return "", ""
		}
		name, attributes = knownPath(step.Path), step.Attributes
		if strings.HasSuffix(name, "/") {
			name += path.Base(knownPath(step.Name))
		}
		if content, _ := ir.Known(step.Content); step.From == nil && isText(content) && !strings.Contains(content, itemEnd) {
			return "content=", name
		}
	case *ir.Link:
		name, attributes = knownPath(step.Path), step.Attributes
		if !step.Hard && (!step.Follow || attributes == ir.Attributes{}) {
			return "target=", name
		}
	case *ir.Directory:
		name, attributes = knownPath(step.Path), step.Attributes
	case *ir.Touch:
		name, attributes = knownPath(step.Path), step.Attributes
	}
	if attributes == (ir.Attributes{}) {
		return "", ""
	}
	return "attributes=", name
}

// knownPath is empty for a path that only the node knows.
func knownPath(p ir.Expr) string {
	name, _ := ir.Known(p)
	return name
}
