package journal

import (
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/walk"
)

// Answer is an ir.NewAnswer, with what depends on it. It needs no note, as it stays true until those plays have succeeded.
type Answer struct {
	*ir.NewAnswer
	// Plays numbers the plays that read it, also through variables.
	Plays []int
	// Readers is a digest of the tasks that do, handlers aside. It tells one choice of tags from another.
	Readers string
}

// answersIn lists a program's answers, in order.
func answersIn(program *ir.Program) []*Answer {
	f := answerFinder{byID: map[ir.AnswerID]*Answer{}, held: map[*ir.Var]answerSet{}, titles: map[*Answer]map[string]bool{}}
	for found := range walk.InputParts[*ir.NewAnswer](walk.Plays(program)) {
		if key := found.ID(); f.byID[key] == nil {
			answer := &Answer{NewAnswer: found}
			f.byID[key], f.titles[answer], f.answers = answer, map[string]bool{}, append(f.answers, answer)
		}
	}
	for _, play := range program.Plays {
		// A pass of a loop reads what the one before has set, so once is not enough.
		for f.play, f.grew = play.Number, len(f.answers) > 0; f.grew; {
			f.grew = false
			f.follow(play.Steps, nil, "")
		}
	}
	for _, answer := range f.answers {
		answer.Readers = digest(strings.Join(slices.Sorted(maps.Keys(f.titles[answer])), "\n"))
	}
	return f.answers
}

type answerSet map[*Answer]bool

type answerFinder struct {
	answers []*Answer
	byID    map[ir.AnswerID]*Answer
	// held has the answers on which each variable depends, by its value or by whether it is set.
	held   map[*ir.Var]answerSet
	titles map[*Answer]map[string]bool

	play            int
	grew, inHandler bool
}

// follow visits steps that run depending on some answers. title is that of their task, if any.
func (f *answerFinder) follow(steps []ir.Step, around answerSet, title string) {
	for _, step := range steps {
		if task, ok := step.(*ir.Task); ok {
			title = task.Origin.Title()
		}
		read := f.readBy(step, around)
		for answer := range read {
			answer.Plays = lists.AppendNew(answer.Plays, f.play)
			if title != "" && !f.inHandler {
				f.titles[answer][title] = true
			}
			f.passOn(answer, step)
		}
		outer := f.inHandler
		f.inHandler = outer || is[*ir.Flush](step)
		for _, body := range ir.Bodies(step) {
			f.follow(*body, read, title)
		}
		if f.inHandler = outer; is[*ir.Task](step) {
			title = ""
		}
	}
}

// readBy returns around, and the answers that a step's operands depend on.
func (f *answerFinder) readBy(step ir.Step, around answerSet) answerSet {
	read := answerSet{}
	maps.Copy(read, around)
	inputs, _ := ir.Operands(step)
	for _, input := range inputs {
		ir.WalkExpr(*input, func(part ir.Expr) {
			switch part := part.(type) {
			case *ir.NewAnswer:
				read[f.byID[part.ID()]] = true
			case *ir.Var:
				maps.Copy(read, f.held[part])
			}
		})
	}
	return read
}

func (f *answerFinder) passOn(answer *Answer, step ir.Step) {
	for _, v := range setBy(step) {
		if f.held[v] == nil {
			f.held[v] = answerSet{}
		}
		f.grew = f.grew || !f.held[v][answer]
		f.held[v][answer] = true
	}
}
