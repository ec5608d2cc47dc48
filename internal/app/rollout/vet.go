package rollout

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/rolec/rolec/compiler/ir"
)

// vet asks all hosts whether they would take the revision, before any has changed: the first
// to take a step of a rotation would cut off one that has missed the step before. It returns
// why the rollout must stop, if it must.
func (r *rollout) vet(ctx context.Context) (stopped string) {
	turns := r.firstTurns()
	turns = slices.DeleteFunc(turns, func(t *turn) bool { return t.vetting == nil })
	var asking errgroup.Group
	asking.SetLimit(max(r.Forks, 1))
	for _, t := range turns {
		asking.Go(func() error {
			if r.halted(ctx) {
				return nil
			}
			r.progress.doing(t.report.Name, "asking what it has")
			if failure := r.vetHost(ctx, t); failure != nil {
				r.fail(t, failure)
			}
			r.progress.idle(t.report.Name)
			return nil
		})
	}
	_ = asking.Wait() // None fails.
	if r.halted(ctx) {
		return interrupted
	} else if unfit := slices.DeleteFunc(turns, func(t *turn) bool { return t.report.Failure == nil }); len(unfit) > 0 {
		return namesOf(unfit) + " cannot take this revision"
	}
	return ""
}

// vetHost takes no lock, and leaves nothing on the host.
func (r *rollout) vetHost(ctx context.Context, t *turn) *Failure {
	to := t.play.Rollout.Connection
	s, failure := open(ctx, cmp.Or(to.Dir, r.Dir), r.shellFor(t, to), "", t.report.Name)
	if failure == nil {
		defer s.close()
		ctx, cancel := r.limited(ctx, "the run")
		defer cancel()
		var refusal string
		_, failure = s.apply(ctx, "apply", t.vetting, []string{"--check"}, func(e event) {
			if reason, ok := strings.CutPrefix(e.text, "error: "); ok && e.kind == "" {
				refusal = reason
			}
		})
		if refusal != "" {
			return &Failure{Kind: Refused, Message: refusal}
		}
	}
	// With no rotation, a host that gives no answer endangers no other, and fails in its turn.
	if slices.ContainsFunc(t.program.Trust, ir.Trust.HasRotated) {
		return failure
	}
	return nil
}
