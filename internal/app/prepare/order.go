package prepare

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/answers"
)

// This file does the work that is not timeless, in written order. The records are the trace of
// one run of the playbook: work that the run has passed stays done, whatever later work does to its files.

// Supply is a compiler.Options.Supply. It does the earliest task that lacks an answer.
func (p *Preparer) Supply(needs compiler.Needs) (supplied bool) {
	asked := slices.DeleteFunc(slices.Clone(needs.Asked), func(a answers.Asked) bool { return a.Kind == answers.Pin })
	first := slices.IndexFunc(asked, isToDo)
	switch {
	case p.isStopped():
		return false
	case first < 0:
		p.finish(asked)
		return false
	}
	work, passed := stepAt(asked, first)
	if p.options.DryRun {
		work = slices.DeleteFunc(slices.Clone(asked), func(a answers.Asked) bool { return !isToDo(a) })
	}
	if !p.store.Run().Unfinished && slices.ContainsFunc(work, changesFiles) && p.beginRun() {
		return true
	} else if p.options.DryRun {
		p.list(work)
		return false
	}
	if maker := p.spoiltFor(work, asked[:first]); maker >= 0 {
		work, passed = stepAt(asked, maker)
		p.forgetLooks(asked[maker:])
	}
	if err := p.watch.check(work, asked); err != nil {
		p.problems.Add(err)
		return false
	}
	p.step(work, passed)
	return !p.isStopped()
}

func isToDo(a answers.Asked) bool {
	return a.State != answers.Current && a.Kind != answers.Look && !kinds[a.Kind].timeless
}

// stepAt returns the work at one place, each question once, and the rest that comes no later.
func stepAt(asked []answers.Asked, first int) (work, passed []answers.Asked) {
	taken := map[answers.Key]bool{}
	for i, a := range asked {
		isHere := slices.Equal(a.Place, asked[first].Place)
		if isWork := i == first || isHere && isToDo(a); isWork && !taken[a.Key()] {
			work, taken[a.Key()] = append(work, a), true
		} else if !isWork && (i < first || isHere) && !kinds[a.Kind].timeless {
			passed = append(passed, a)
		}
	}
	return work, passed
}

func (p *Preparer) step(work, passed []answers.Asked) {
	var loose map[string]string
	if slices.ContainsFunc(work, changesFiles) {
		p.recordLooks(passed)
		loose = p.looseFiles()
	} else {
		passed = nil
	}
	for _, a := range work {
		if !p.isStopped() && p.doInTurn(a, passed) {
			passed = append(passed, a)
		}
	}
	// Work may also change files that it does not name.
	for _, earlier := range passed {
		p.refresh(earlier.Request, earlier.Files)
	}
	if loose != nil {
		p.noteSideFiles(loose, work)
	}
	p.save()
}

// doInTurn saves all that has come before, and then reports whether the work has been answered.
func (p *Preparer) doInTurn(work answers.Asked, passed []answers.Asked) bool {
	before, run := lists.Map(work.Files, p.stateOf), p.store.Run()
	if changesFiles(work) {
		p.announce(work.Request, passed)
	}
	if !p.save() {
		return false
	}
	p.options.Show(describe(work.Request))
	answer, answered := p.do(work.Request)
	p.store.SetRun(answers.Run{Unfinished: run.Unfinished, Orphans: run.Orphans})
	clear(p.states)
	var made []string
	for i, path := range work.Files {
		if p.stateOf(path) != before[i] {
			made = append(made, path)
		}
	}
	for _, earlier := range passed {
		p.refresh(earlier.Request, common(made, earlier.Files))
	}
	if answered {
		p.record(work.Request, answer, made)
	} else {
		p.addOrphans(p.namesOf(made))
	}
	return answered
}

func changesFiles(a answers.Asked) bool { return !kinds[a.Kind].fetches }

// beginRun forgets what held only in the last run, and reports whether there was any of that.
// So "stat" sees the key that the last run made, and does not have it made again.
func (p *Preparer) beginRun() (forgot bool) {
	for _, record := range p.store.Records() {
		if record.Kind == answers.Look {
			p.store.Forget(record.Key)
			forgot = true
		} else if record.Changed {
			unchanged := *record
			unchanged.Changed = false
			p.store.Put(unchanged)
			forgot = true
		}
	}
	p.store.SetRun(answers.Run{Unfinished: true, Orphans: p.store.Run().Orphans})
	return forgot
}

// recordLooks keeps what has been seen so far, before work can change it.
func (p *Preparer) recordLooks(passed []answers.Asked) {
	for _, a := range passed {
		if a.Kind == answers.Look && a.State != answers.Current {
			p.store.Put(answers.Record{Question: a.Question, Key: a.Key(), Answer: answers.Answer{Value: a.Seen}, Files: p.statesOf(a.Files)})
		}
	}
}

func (p *Preparer) forgetLooks(later []answers.Asked) {
	for _, a := range later {
		if a.Kind == answers.Look {
			p.store.Forget(a.Key())
		}
	}
}

// finish ends the run. A look needs no record if it finds the same now.
func (p *Preparer) finish(asked []answers.Asked) {
	p.finished = true
	if !p.store.Run().Unfinished {
		return
	}
	for _, a := range asked {
		if record := p.store.Find(a.Key()); a.Kind == answers.Look && record != nil && sameJSON(record.Value, a.Seen) {
			p.store.Forget(record.Key)
		}
	}
	p.store.SetRun(answers.Run{})
}

func sameJSON(a, b json.RawMessage) bool {
	return bytes.Equal(answers.Compacted(a), answers.Compacted(b))
}

// list shows work in place of doing it.
func (p *Preparer) list(work []answers.Asked) {
	for _, a := range work {
		if p.shown.Add(string(a.Key())) {
			p.options.Show(describe(a.Request))
		}
	}
}

// spoiltFor returns the index of an earlier task that has to be repeated first, or -1. What followed
// it in the last run has spoilt its answer for this work, by way of a file that both name.
func (p *Preparer) spoiltFor(work, earlier []answers.Asked) int {
	named := map[string]bool{}
	for _, a := range work {
		for _, path := range a.Files {
			named[path] = true
		}
	}
	return slices.IndexFunc(earlier, func(a answers.Asked) bool {
		record := p.store.Find(a.Key())
		if _, isOwn := p.replaced[a.Key()]; isOwn || record == nil || a.Kind != answers.Task {
			return false
		}
		made := p.store.Among(record.Made, a.Files)
		if len(made) == 0 { // As "test -e", whose answer would have a key made again.
			return slices.ContainsFunc(p.store.Among(record.Missed, a.Files), func(path string) bool { return named[path] && p.stateOf(path) != answers.Absent })
		}
		// A command is not repeated for a file that is only changed, since that may be a log, and the command may make a key.
		matters := func(path string) bool {
			return named[path] && (!runsCommand(a.Request) || p.stateOf(path) == answers.Absent)
		}
		return slices.ContainsFunc(made, matters) && p.yieldOf(made) != record.Yield
	})
}
