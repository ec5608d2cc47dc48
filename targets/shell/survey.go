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

// minSurveyed is the number of paths from which a survey saves programs.
const minSurveyed = 3

// surveyedSteps emits steps that stand beside tasks, with a survey around each
// stretch that is worth one. emit emits the step at an index.
func (e *emitter) surveyedSteps(steps []ir.Step, emit func(index int)) {
	for start := 0; start < len(steps); {
		end := start
		for !e.boot && end < len(steps) && isQuiet(steps[end]) {
			end++
		}
		entries := e.surveyEntries(steps[start:end])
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
func (e *emitter) surveyEntries(stretch []ir.Step) []word {
	var entries []word
	ir.Walk(stretch, func(step ir.Step) bool {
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
