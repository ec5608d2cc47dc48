package module

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/walk"
)

// Async is a task's async and poll.
type Async struct {
	Seconds, PollSeconds int
	Pos                  diag.Pos
}

// jobSeconds is how long Ansible lets a job run: it looks every five seconds, and
// kills one look late. "sleep 5 && ..." with "async: 1" relies on that.
func (a *Async) jobSeconds() int { return roundUp(a.Seconds, 5) + 5 }

func roundUp(n, step int) int { return (n + step - 1) / step * step }

// Limit returns the limit of a task that waits for its job, and nil for one that does not.
func (a *Async) Limit() *ir.Limit {
	if a.PollSeconds <= 0 {
		return nil
	}
	// Ansible gives up at a poll, and the extra second stands for the time that its polls take.
	if patience := roundUp(a.Seconds, a.PollSeconds) + 1; patience <= a.jobSeconds() {
		return &ir.Limit{Seconds: patience, Message: fmt.Sprintf("async task did not complete within the requested time - %ds", a.Seconds)}
	}
	return &ir.Limit{Seconds: a.jobSeconds(), Message: "Timeout exceeded"}
}

// lowerAsync runs a module under the keyword async.
func (c *Call) lowerAsync() {
	switch {
	case c.Module.Computes || c.Module.Async == NeverAsync:
		c.Abort("", value.At(c.Async.Pos, value.Raise("This action (%s) does not support async.", c.Module.Name).WithHint("remove async; timeout can limit the task")))
	case c.Async.Limit() != nil:
		c.Module.Lower(c)
		c.returnAwaitedJob()
	case c.Module.Async == Detaches:
		c.Module.Lower(c)
	default:
		c.Report("", value.At(c.Async.Pos, value.Refuse("rolec can leave only command and shell running in the background, and not %s", c.Module.Name).
			WithHint(`remove "poll: 0" and the async_status, so that the task waits; or start the program with command`)))
	}
}

// returnAwaitedJob adds what Ansible's polling adds to a module's result.
func (c *Call) returnAwaitedJob() {
	if c.Unread {
		return
	} else if c.answer != nil {
		c.returnAnsweredJob()
		return
	}
	if c.failed == nil {
		c.failed = value.NewDict()
	}
	for _, stream := range []string{"stdout", "stderr"} {
		if _, has := c.fields.Get(value.String(stream)); !has {
			c.Return(stream, value.String(""))
			c.Return(stream+"_lines", value.NewList())
		}
	}
	c.Return("started", value.Bool(true))
	c.Return("finished", value.Bool(true))
	if c.Survivable {
		names := lists.Map(c.fields.Keys(), func(key value.Value) string { return string(key.(value.String)) })
		c.onlyIf(ir.Not(equals(c.Message, c.Async.Limit().Message)), names...)
	}
	for _, name := range []string{"started", "finished"} {
		field, _ := c.fields.Get(value.String(name))
		c.failed.With(name, field)
	}
	c.Unsupported("ansible_job_id", "results_file", "async_result", "child_pid")
	if skipped, has := c.skipped.(*value.Dict); has {
		skipped.With("started", value.Bool(true)).With("finished", value.Bool(true))
	}
}

// startJob emits a command that the task does not wait for.
func (c *Call) startJob(run *ir.Run) {
	if reboots.MatchString(commandOutline(run.Argv)) {
		c.Report("", value.At(c.Async.Pos, value.Refuse("this job would reboot the host in the middle of a later task, and at a first boot do so for ever").
			WithHint("use the module reboot, which goes on with the next task once the host is back")))
	}
	c.fields = value.NewDict()
	run.Background = &ir.Job{LimitSeconds: c.Async.jobSeconds(), ID: c.Output("ansible_job_id", ir.String)}
	c.Return("started", value.Bool(true))
	c.Return("finished", value.Bool(false))
	c.Unsupported("results_file", "warnings", "deprecations")
	c.Emit(run)
}

// reboots matches a line of shell in which some command reboots the machine.
var reboots = regexp.MustCompile(`(?m)(^|[;&|({]|\s-c\s|\b(sudo|nohup|setsid|exec|then|else|do|systemd-run)\s(\s*-\S+\s)*)[\s"']*(\S*/)?` +
	`(reboot|(tel)?init\s+6|shutdown\s([^;&|\n]*\s)?(-[a-z]*r[a-z]*|--reboot)|systemctl\s([^;&|\n]*\s)?((soft-)?reboot(\.target)?|kexec))($|[\s;&|)"'])`)

// commandOutline spells a command as far as it is known.
func commandOutline(argv ir.Expr) string {
	items, isSplit := argv.(ir.Items)
	if !isSplit {
		items = ir.Items{argv}
	}
	var line strings.Builder
	for _, item := range items {
		for text := range walk.Parts[ir.Text](item) {
			line.WriteString(string(text))
		}
		line.WriteString(" ")
	}
	return line.String()
}
