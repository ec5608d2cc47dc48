package prepare

import (
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/shared/answers"
)

// maxOutput bounds what a lookup takes from a command or a server.
const maxOutput = 16 << 20

// runPipe runs the command of the lookup pipe or lines.
func runPipe(b *bench, request answers.Request) (answers.Answer, error) {
	output, complaints := &bounded{limit: maxOutput}, &bounded{limit: maxOutput}
	command := exec.Command("/bin/sh", "-c", request.Call.Command)
	command.Dir, command.Stdout, command.Stderr = request.Dir, output, complaints
	err := b.run(command)
	yield := answers.Yield{Output: output.text}
	exit, hasFailed := errors.AsType[*exec.ExitError](err)
	switch {
	case output.isFull || complaints.isFull:
		return answers.Answer{}, diag.Errorf(request.Pos, "the command of this lookup prints more than %d MB", maxOutput>>20).WithHint("have a task write a file instead")
	case hasFailed:
		yield.Failure = fmt.Sprintf("the command of the lookup %s has failed (%s)", request.Subject, exit.ProcessState)
		if line := lastLine(string(complaints.text)); line != "" {
			yield.Failure += ": " + line
		}
	case err != nil && !errors.Is(err, exec.ErrWaitDelay): // What it leaves running may hold its output open.
		return answers.Answer{}, diag.Errorf(request.Pos, "cannot run the command of this lookup: %v", err)
	}
	return request.Call.Keep(yield), nil
}

// bounded fails past its limit, which ends a command that goes on writing.
type bounded struct {
	text   []byte
	limit  int
	isFull bool
}

func (b *bounded) Write(more []byte) (int, error) {
	if b.isFull = len(b.text)+len(more) > b.limit; b.isFull {
		return 0, os.ErrClosed
	}
	b.text = append(b.text, more...)
	return len(more), nil
}
