// Package prepare does the work on the controller that a build needs, and records its answers.
//
// A [Preparer] is the compiler's source of answers, and its Supply. Timeless work, such as a
// filter, is done as soon as it is asked for. All else is missing at first, and order.go does
// it a task at a time, with a compilation in between. A new kind of work is a row in kind.go.
package prepare

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/memo"
	"github.com/rolec/rolec/internal/shared/answers"
)

// Options say where and what to prepare.
type Options struct {
	// Root is the folder that messages give paths from, and Home that of rolec.lock. Both are absolute.
	Root, Home string
	// DryRun runs and writes nothing, and only shows what is to do.
	DryRun bool
	// Update chooses recorded work to do again: see update.go.
	Update []string
	// Prune forgets the answers that nothing has asked for.
	Prune bool
	// Show is given a line for each piece of work, before it begins.
	Show func(line string)
	// Stderr gets the prompts and the warnings of scripts and inventory plugins.
	Stderr io.Writer
}

// Preparer is an answers.Worker. Whoever uses one holds the lock of secrets.Open meanwhile.
type Preparer struct {
	options Options
	bench   bench

	// mutex guards all below. The compiler asks from several goroutines, but not during Supply.
	mutex sync.Mutex
	store *answers.Store
	// states has the files that have been looked at since the last work.
	states map[string]answers.FileState
	// replaced has each question that this process has answered, with the record that it had before, or nil.
	replaced map[answers.Key]*answers.Record
	// used has those that the present compilation has asked.
	used map[answers.Key]bool
	// updated has the words of Options.Update that have chosen something.
	updated map[string]bool
	shown   lists.Set[string]
	// failures has a report on each piece of work that has failed.
	failures lists.Set[string]
	watch    watch
	gists    memo.Values[*answers.Record, string]
	// finished says that the compiler has had all its answers, and retry that it has met a failure of an earlier process.
	finished, retry bool
	// problems stop all work once they hold an error.
	problems diag.List
}

// Open reads the recorded answers. Work ends when ctx does.
func Open(ctx context.Context, options Options) (*Preparer, error) {
	p := &Preparer{
		options: options, bench: bench{ctx: ctx, stderr: options.Stderr, passwords: map[string]scriptPassword{}, kept: map[string]io.Closer{}},
		states: map[string]answers.FileState{}, replaced: map[answers.Key]*answers.Record{}, used: map[answers.Key]bool{}, updated: map[string]bool{},
	}
	places := answers.Places{Project: options.Home}
	if user, err := os.UserHomeDir(); err == nil {
		places.Home = filepath.Clean(user)
	}
	var err error
	p.store, err = answers.Read(options.Root, places, p.stateOf)
	return p, err
}

func (p *Preparer) stateOf(path string) answers.FileState {
	if _, known := p.states[path]; !known {
		p.states[path] = answers.StateOnDisk(path)
	}
	return p.states[path]
}

// Begin implements answers.Worker.
func (p *Preparer) Begin() {
	clear(p.used)
	clear(p.states)
}

// Answer implements answers.Source.
func (p *Preparer) Answer(request answers.Request) (answers.Answer, answers.State) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	key := request.Key()
	p.used[key] = true
	p.resume(request, key)
	answer, state := p.store.Answer(request)
	if state != answers.Missing && (p.isToUpdate(request, key, answer) || p.lacksSecrets(request, answer)) {
		answer, state = answers.Answer{Made: answer.Made, Secret: answer.Secret}, answers.Outdated
	}
	if state == answers.Current || request.OnlyRecorded || !kinds[request.Kind].timeless || p.isStopped() {
		return answer, state
	}
	// Thousands of calls of a filter are one line.
	if line := describe(request); p.shown.Add(line) {
		p.options.Show(line)
	}
	if p.options.DryRun {
		return answer, state
	}
	fresh, answered := p.do(request)
	if !answered {
		return answer, state
	} else if request.Inventory != nil {
		p.recordInventory(request, fresh)
	} else {
		p.record(request, fresh, nil)
	}
	request.Holds = nil // It has just been made.
	return p.store.Answer(request)
}

// isStopped reports whether no more work may begin.
func (p *Preparer) isStopped() bool {
	if p.bench.ctx.Err() != nil && !p.problems.HasErrors() {
		p.problems.Add(diag.Errorf(diag.Pos{}, "interrupted").WithHint("run it again to go on: what was done is recorded"))
	}
	return p.problems.HasErrors()
}

// Abandon implements answers.Worker. It forgets failures, so that their work is tried again.
func (p *Preparer) Abandon(asked []answers.Asked) {
	for _, a := range asked {
		if a.Fatal {
			p.forgetFailure(a.Key())
		}
	}
	p.forgetRaised()
}

// forgetRaised forgets the errors that work has raised, as nothing shows that the playbook survives them.
func (p *Preparer) forgetRaised() {
	for key := range p.used {
		if record := p.store.Find(key); record != nil && record.Failure != "" {
			p.forgetFailure(key)
		}
	}
}

func (p *Preparer) forgetFailure(key answers.Key) {
	failed := p.store.Find(key)
	if failed == nil {
		return
	}
	p.store.Forget(key)
	p.addOrphans(failed.Made)
	// An update that fails leaves the answer that there was.
	earlier, isOwn := p.replaced[key]
	if earlier != nil && earlier.Failure == "" {
		p.store.Put(*earlier)
	}
	p.retry = p.retry || !isOwn
	if isOwn && failed.Secret {
		p.failures.Add(reportOf(failed))
	}
}

// Retry reports whether a compilation has failed on an answer of an earlier run, which is now forgotten.
func (p *Preparer) Retry() (again bool) {
	again, p.retry = p.retry && !p.isStopped(), false
	return again
}

// Outcome is what preparing has come to.
type Outcome struct {
	// Done counts the pieces of work, or in a dry run the lines that were shown.
	Done int
	// Written names the files of answers that have changed.
	Written []string
	// Pruned counts the answers that Options.Prune has forgotten.
	Pruned int
	// Reported says that FailureFile has been written.
	Reported bool
	Problems diag.List
}

// Close ends all processes, and saves what is not saved yet.
func (p *Preparer) Close() Outcome {
	if err := p.bench.close(); err != nil && !p.isStopped() {
		p.problems.Add(err)
	}
	outcome := Outcome{Done: len(p.replaced)}
	if p.options.DryRun {
		outcome.Done = len(p.shown.Items)
	}
	if p.finished {
		outcome.Pruned = p.dropUnused()
		p.checkUpdates()
	} else {
		p.forgetRaised()
	}
	p.save()
	outcome.Reported = p.saveFailures()
	outcome.Written, outcome.Problems = p.store.Changed(), p.problems
	return outcome
}

// dropUnused forgets what only a provisional round has asked for. Like the pins in rolec.lock, older
// answers stay unless the user says otherwise, since another playbook, host or tag may need them.
func (p *Preparer) dropUnused() (pruned int) {
	for _, record := range p.store.Records() {
		earlier, isOwn := p.replaced[record.Key]
		switch {
		case p.used[record.Key]:
		case isOwn && earlier == nil && kinds[record.Kind].timeless:
			p.store.Forget(record.Key)
		case p.options.Prune:
			p.store.Forget(record.Key)
			pruned++
		}
	}
	if p.options.Prune {
		p.store.SetSideFiles(slices.DeleteFunc(p.store.SideFiles(), func(path string) bool { return p.stateOf(path) == answers.Absent }))
	}
	return pruned
}

func (p *Preparer) save() (saved bool) {
	if p.options.DryRun {
		return true
	}
	err := p.store.Save()
	p.problems.Add(err)
	return err == nil
}
