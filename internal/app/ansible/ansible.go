// Package ansible runs the user's own Ansible as a library, in one Python process that serves all calls.
//
// driver.py is that process. What it does for a call is in an [Operation], a file of Python that the caller brings.
package ansible

import (
	"bufio"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/rolec/rolec/internal/shared/answers"
)

//go:embed driver.py
var driver string

// Operation is a module of Python with a function serve, from a call's arguments to its
// result. Both are as the module json has them. It is loaded once, after Ansible's loaders are ready.
type Operation struct{ Name, Source string }

// DefaultLimit is how long a call may take.
const DefaultLimit = 5 * time.Minute

// Process starts with the first call, and again after one that has ended it. The zero Process
// is ready for use. It is safe for concurrent use, and serves one call at a time.
type Process struct {
	// Limit, if set, replaces DefaultLimit.
	Limit time.Duration

	lock    sync.Mutex
	running *child
}

// Raised is an exception that an Operation has let through.
type Raised struct{ Message string }

func (r *Raised) Error() string { return r.Message }

// Call runs an operation, and decodes its result. It returns what Python has printed
// meanwhile, which may hold secrets. An error that is no *Raised has ended the process.
func (p *Process) Call(ctx context.Context, python answers.Python, operation Operation, arguments, result any) (printed string, err error) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if err := ctx.Err(); err != nil {
		return "", err
	} else if p.running != nil && p.running.python != python {
		p.stop()
	}
	if p.running == nil {
		if p.running, err = start(python); err != nil {
			return "", fmt.Errorf("cannot start Ansible's Python: %w", err)
		}
	}
	c, limit := p.running, cmp.Or(p.Limit, DefaultLimit)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it gave no answer in %s", limit))
	defer cancel()
	spare := context.AfterFunc(ctx, c.kill)
	got, err := c.exchange(operation, arguments)
	if !spare() {
		err = context.Cause(ctx)
	} else if err != nil {
		c.wait()
		err = fmt.Errorf("its Python ended before it had answered (%s)", c.command.ProcessState)
	} else if got.Broken != "" {
		err = fmt.Errorf("%s cannot load Ansible: %s", python.Program, got.Broken)
	}
	printed = c.takeOutput()
	if err != nil {
		p.stop()
		return printed, err
	} else if got.Raised != "" {
		return printed, &Raised{got.Raised}
	}
	return printed, json.Unmarshal(got.Result, result)
}

// Close ends the process, if there is one.
func (p *Process) Close() {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.stop()
}

func (p *Process) stop() {
	if c := p.running; c != nil {
		c.wait()
		_, _ = c.replies.Close(), c.output.Close() // Neither holds anything to keep.
	}
	p.running = nil
}

// child has pipes of its own for calls and replies, so that a plugin is free to print and to read.
type child struct {
	python         answers.Python
	command        *exec.Cmd
	calls, replies *os.File
	lines          *bufio.Reader
	// output is a file with no name, as a pipe could fill, or lag behind a reply.
	output *os.File
	loaded map[string]bool
}

func start(python answers.Python) (*child, error) {
	output, err := os.CreateTemp("", "rolec-python-")
	if err != nil {
		return nil, err
	}
	theirCalls, calls, callsErr := os.Pipe()
	replies, theirReplies, repliesErr := os.Pipe()
	defer theirCalls.Close()
	defer theirReplies.Close()
	command := exec.Command(python.Program, "-u", "-X", "utf8", "-c", driver, python.Site, python.PlaybookDir)
	command.Dir, command.Stdout, command.Stderr, command.ExtraFiles = python.Dir, output, output, []*os.File{theirCalls, theirReplies}
	command.Env = append(os.Environ(), "PYTHONHASHSEED=0") // A set then has the same order each time.
	if err = errors.Join(os.Remove(output.Name()), callsErr, repliesErr); err == nil {
		err = command.Start()
	}
	if err != nil {
		_, _, _ = output.Close(), calls.Close(), replies.Close() // Nothing was written.
		return nil, err
	}
	return &child{python, command, calls, replies, bufio.NewReader(replies), output, map[string]bool{}}, nil
}

type call struct {
	Operation string `json:"operation"`
	Source    string `json:"source,omitempty"`
	Arguments any    `json:"arguments"`
}

// reply has one of its fields.
type reply struct {
	Result         json.RawMessage
	Raised, Broken string
}

func (c *child) exchange(operation Operation, arguments any) (got reply, err error) {
	next := call{Operation: operation.Name, Arguments: arguments}
	if !c.loaded[operation.Name] {
		next.Source, c.loaded[operation.Name] = operation.Source, true
	}
	if err := json.NewEncoder(c.calls).Encode(next); err != nil {
		return got, err
	}
	line, err := c.lines.ReadBytes('\n')
	if err != nil {
		return got, err
	}
	return got, json.Unmarshal(line, &got)
}

// maxOutput bounds what is kept of a call's output: its end.
const maxOutput = 16 << 10

// takeOutput empties the file. The process shares its offset, which so tells how much was written.
func (c *child) takeOutput() string {
	end, _ := c.output.Seek(0, io.SeekCurrent)
	if end == 0 {
		return ""
	}
	text := make([]byte, min(end, maxOutput))
	length, _ := c.output.ReadAt(text, end-int64(len(text)))
	_ = c.output.Truncate(0) // At worst, it takes more room.
	_, _ = c.output.Seek(0, io.SeekStart)
	return string(text[:length])
}

// kill also closes the pipes, which a process that a plugin has forked may hold open.
func (c *child) kill() {
	_, _, _ = c.command.Process.Kill(), c.calls.Close(), c.replies.Close() // Each may be done already.
}

// grace is the time in which Ansible removes its temporary files. A plugin's thread could keep it for ever.
const grace = 2 * time.Second

func (c *child) wait() {
	if c.command.ProcessState == nil {
		_ = c.calls.Close() // The driver ends with its input.
		defer time.AfterFunc(grace, c.kill).Stop()
		_ = c.command.Wait() // ProcessState says how.
	}
}
