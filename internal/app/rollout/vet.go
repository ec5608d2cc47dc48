package rollout

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// vet asks all hosts whether they would take the revision, before any has changed: the first
// to take a step of a rotation would cut off one that has missed the step before. It returns
// why the rollout must stop, if it must.
func (r *rollout) vet(ctx context.Context) (stopped string) {
	turns := r.firstTurns()
	turns = slices.DeleteFunc(turns, func(t *turn) bool { return t.vetting.Len() == 0 })
	answers := make([]answer, len(turns))
	var asking errgroup.Group
	asking.SetLimit(max(r.Forks, 1))
	for i, t := range turns {
		asking.Go(func() error {
			if r.halted(ctx) {
				return nil
			}
			r.progress.doing(t.report.Name, "asking what it has")
			answers[i] = r.vetHost(ctx, t)
			r.progress.idle(t.report.Name)
			return nil
		})
	}
	_ = asking.Wait() // None fails.
	if r.halted(ctx) {
		return interrupted
	}
	// Unless the rollout takes a step, a host that gives no answer is none the worse for it, and fails in its turn.
	rotates := slices.ContainsFunc(answers, func(a answer) bool { return a.rotates })
	var unfit []*turn
	for i, t := range turns {
		if a := answers[i]; a.refusal != "" {
			r.fail(t, &Failure{Kind: Refused, Message: a.refusal})
		} else if a.failure != nil && rotates && len(t.Program.Trust) > 0 {
			a.failure.Hint = strings.TrimPrefix(a.failure.Hint+"; a step of a rotation needs all hosts: leave out one that is gone for good with -l", "; ")
			r.fail(t, a.failure)
		} else {
			continue
		}
		unfit = append(unfit, t)
	}
	if len(unfit) > 0 {
		return namesOf(unfit) + " cannot take this revision"
	}
	return ""
}

// answer is what a host says of a revision.
type answer struct {
	refusal string
	// rotates says that the revision has other keys than the host.
	rotates bool
	failure *Failure
}

// vetHost takes no lock, and leaves nothing on the host.
func (r *rollout) vetHost(ctx context.Context, t *turn) (a answer) {
	to := t.play.Rollout.Connection
	s, failure := open(ctx, cmp.Or(to.Dir, r.Dir), r.shellFor(t, to), "", t.report.Name)
	if failure != nil {
		return answer{failure: failure}
	}
	defer s.close()
	ctx, cancel := r.limited(ctx, "the run")
	defer cancel()
	_, failure = s.apply(ctx, "apply", t.vetting.Bytes(), []string{"--check"}, func(e event) {
		if reason, ok := strings.CutPrefix(e.text, "error: "); ok && e.kind == "" {
			a.refusal = reason
		}
		a.rotates = a.rotates || e.kind == "rotates"
	})
	a.failure = failure
	return a
}
