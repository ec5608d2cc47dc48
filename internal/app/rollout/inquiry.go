package rollout

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// Respondent is a host that an inquiry asks.
type Respondent struct {
	Name       string
	Connection ir.Connection
}

// Reply is what an inquiry's script has printed on a host, or else why it has failed.
type Reply struct {
	Lines   []string
	Failure *Failure
}

// Inquire runs a script from shell.Inquiry on each host, as the user who logs in. It takes no lock, and leaves nothing there.
func Inquire(ctx context.Context, dir string, script []byte, hosts []Respondent, forks int, progress *Progress) []Reply {
	replies := make([]Reply, len(hosts))
	var workers errgroup.Group
	workers.SetLimit(max(forks, 1))
	for i, to := range hosts {
		workers.Go(func() error {
			progress.doing(to.Name, "asking")
			lines, failure := question(ctx, dir, script, to)
			progress.idle(to.Name)
			if failure != nil {
				failure.Message = showable(failure.Message)
				failure.Output = lists.Map(failure.Output, func(line string) string { return concealed(line, to.Connection.Secret) })
				if failure.Kind == Interrupted || failure.Kind == Disconnected {
					failure.Hint = "run rolec facts again"
				}
				progress.failure(to.Name, failure)
			}
			replies[i] = Reply{lines, failure}
			return nil
		})
	}
	_ = workers.Wait() // None fails.
	return replies
}

// maxReply bounds the lines that one host can have kept.
const maxReply = 100_000

func question(ctx context.Context, dir string, script []byte, to Respondent) (lines []string, _ *Failure) {
	if ctx.Err() != nil {
		return nil, causeOf(ctx)
	}
	s, failure := open(ctx, dir, shellCommand(to.Connection, false), "", to.Name)
	if failure != nil {
		return nil, failure
	}
	defer s.close()
	ctx, cancel := context.WithTimeoutCause(ctx, openLimit, &Failure{Kind: Timeout, Message: "the host gave no answer within a minute", Hint: "try ssh by hand"})
	defer cancel()
	status, failure := s.apply(ctx, "apply", script, nil, func(e event) {
		if e.kind == "" && len(lines) < maxReply {
			lines = append(lines, e.text)
		}
	})
	const shown = 5
	if failure == nil && (status != 0 || len(lines) == maxReply) {
		failure = &Failure{Kind: Refused, Message: "the host cannot tell its facts", Output: lines[max(0, len(lines)-shown):], Hint: "it needs ip, awk and mktemp"}
	}
	return lines, failure
}
