package prepare

import (
	"slices"

	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/answers"
)

// This file lets a run go on after work that has failed or was killed, and so may have changed files and left no answer.

// announce notes what work may do to its files, in case this process is killed meanwhile.
func (p *Preparer) announce(work answers.Request, passed []answers.Asked) {
	absent := p.absent(work.Files)
	p.addOrphans(p.namesOf(absent))
	run, atWork := p.store.Run(), absent
	run.Passed = nil
	for _, earlier := range passed {
		if shared := common(work.Files, earlier.Files); len(shared) > 0 {
			if record := p.store.Find(earlier.Key()); record != nil {
				// Any other file is an input, which the user may change before the next run.
				atWork, run.Passed = append(atWork, p.store.Among(record.Made, shared)...), append(run.Passed, record.Key)
			}
		}
	}
	if run.AtWork = p.namesOf(lists.Distinct(atWork)); run.AtWork == nil {
		run.Passed = nil
	}
	p.store.SetRun(run)
}

// resume keeps an answer current that only the killed work has outdated.
func (p *Preparer) resume(request answers.Request, key answers.Key) {
	if run := p.store.Run(); slices.Contains(run.Passed, key) {
		p.refresh(request, p.store.Among(run.AtWork, request.Files))
	}
}

func common(paths, others []string) (both []string) {
	for _, path := range paths {
		if slices.Contains(others, path) {
			both = append(both, path)
		}
	}
	return both
}

func (p *Preparer) addOrphans(names []string) {
	if run := p.store.Run(); len(names) > 0 {
		run.Orphans = lists.Distinct(slices.Concat(run.Orphans, names))
		p.store.SetRun(run)
	}
}

// adopt returns those of the paths that an earlier attempt has made.
func (p *Preparer) adopt(paths []string) []string {
	run := p.store.Run()
	adopted := p.store.Among(run.Orphans, paths)
	names := p.namesOf(adopted)
	run.Orphans = slices.DeleteFunc(slices.Clone(run.Orphans), func(name string) bool { return slices.Contains(names, name) })
	p.store.SetRun(run)
	return slices.DeleteFunc(adopted, func(path string) bool { return p.stateOf(path) == answers.Absent })
}
