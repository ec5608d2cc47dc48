package shell

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/targets/internal/journal"
	"github.com/rolec/rolec/targets/internal/node"
)

// This file emits the calls of runtime/answer.sh.

func init() {
	expression(func(e *emitter, answer *ir.NewAnswer) word {
		if names, isKept := e.answers[answer.ID()]; isKept {
			return expansion(e.variable(names.flag))
		}
		return truth(answer.OnController) // An errand has no state folder.
	})
}

// answerNames is what a script calls an answer.
type answerNames struct {
	// flag is a variable like any other, so a run that stops keeps its value.
	flag   *ir.Var
	record word
}

// nameAnswers returns the names of each answer.
func nameAnswers(answers []*journal.Answer) map[ir.AnswerID]answerNames {
	names, uses := map[ir.AnswerID]answerNames{}, map[string]int{}
	for _, answer := range answers {
		names[answer.ID()] = answerNames{
			flag:   &ir.Var{Name: fmt.Sprintf("new_answer_%.8s", answer.Name), Of: ir.Bool},
			record: word(counted("stamp_"+identifier(answer.Name), uses)),
		}
	}
	return names
}

// readAnswers comes before the plays.
func (e *emitter) readAnswers(program *ir.Program) {
	var args []word
	for _, answer := range e.journal.Answers {
		names := e.answers[answer.ID()]
		args = append(args, word(e.variable(names.flag)), names.record, quote(answer.Stamp), word(answer.Readers))
	}
	if len(args) > 0 {
		e.line("answer_folder=$state/answers/" + node.JournalOf(program.Source))
		e.line(e.invoke("read_answers", args...))
	}
}

// markAnswers follows a play that has succeeded.
func (e *emitter) markAnswers(play *ir.Play, partial bool) {
	var args []word
	for _, answer := range e.journal.Answers {
		at := slices.Index(answer.Plays, play.Number)
		if at < 0 {
			continue
		}
		var marks []string
		for i := range answer.Plays {
			marks = append(marks, fmt.Sprintf("%s.%dof%d", answer.Readers, i+1, len(answer.Plays)))
		}
		own, last := word(marks[at]), word("all")
		if partial {
			last = word(answer.Readers)
		}
		others := quote(strings.Join(slices.Delete(marks, at, at+1), " "))
		args = append(args, e.answers[answer.ID()].record, own, others, last)
	}
	if len(args) > 0 {
		e.line(command(e.invoke("mark_answers", number(play.Number)), args...))
	}
}
