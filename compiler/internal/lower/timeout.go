package lower

import (
	"errors"
	"fmt"
	"math"

	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
)

// maxSeconds is the longest timeout that Ansible accepts.
const maxSeconds = 100_000_000

// timing renders timeout, async and poll. It gives the call its limit, and returns what the module must know.
func (r *taskRun) timing(call *ir.Call, s *scope) (*module.Async, error) {
	timeout, timeoutErr := s.seconds(s.keyword(playbook.Timeout), "timeout", 0)
	seconds, asyncErr := s.seconds(r.task.Async, "async", 0)
	if err := errors.Join(timeoutErr, asyncErr); err != nil {
		return nil, err
	}
	if seconds == 0 {
		if timeout > 0 && !r.task.Module.Computes {
			call.Limit = &ir.Limit{Seconds: timeout, Message: fmt.Sprintf("Task failed: Timed out after %d second(s).", timeout), Aborts: true}
		}
		return nil, nil
	}
	// In Ansible, timeout then covers only the start of the job.
	poll, err := s.seconds(r.task.Poll, "poll", r.Config.PollSeconds)
	async := &module.Async{Seconds: seconds, PollSeconds: poll, Pos: r.task.Async.Pos}
	call.Limit = async.Limit()
	return async, err
}

func (s *scope) seconds(node *yaml.Node, what string, fallback int) (int, error) {
	number, err := s.number(node, what, float64(fallback))
	if err == nil && (number < 0 || number > maxSeconds || number != math.Trunc(number)) {
		return 0, value.At(node.Pos, value.Raise("%s must be a whole number of seconds from 0 to %d", what, maxSeconds).WithHint("write a number such as 30"))
	}
	return int(number), err
}

// abortedResult is the result of a call that has aborted.
func (o *outcome) abortedResult() value.Value {
	bare, limit := bareFailure(o.call.Message, o.from), o.call.Limit
	if limit == nil || !limit.Aborts {
		return bare
	}
	details := value.NewDict().With("frame", value.String("Configure `DISPLAY_TRACEBACK` to see a traceback on timeout errors.")).
		With("period", value.Int(limit.Seconds))
	return value.Choose(ir.OpEqual.Of(o.call.Message, ir.Text(limit.Message)), bare.Clone().Partial(o.from.Pos, false).With("timedout", details), bare, o.from)
}
