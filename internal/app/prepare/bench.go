package prepare

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/rolec/rolec/internal/base/replace"
)

// A bench is what work is done with.
type bench struct {
	// ctx ends with an interrupt.
	ctx   context.Context
	draft *replace.Draft
	kept  map[string]io.Closer
	// stderr is as in Options, and passwords has what each vault password script has printed.
	stderr    io.Writer
	passwords map[string]scriptPassword
}

// keep returns what start has made under that name, such as a process that serves many requests. It is closed at the end.
func keep[T io.Closer](b *bench, name string, start func() (T, error)) (T, error) {
	if found, ok := b.kept[name].(T); ok {
		return found, nil
	}
	started, err := start()
	if err == nil {
		b.kept[name] = started
	}
	return started, err
}

// scratch returns a new private folder. It goes at the end, or if this process is killed, with the next one's first.
func (b *bench) scratch() (dir string, err error) {
	if b.draft == nil {
		if b.draft, err = replace.NewDraft(filepath.Join(os.TempDir(), "prepare")); err != nil {
			return "", err
		}
	}
	if err := os.MkdirAll(b.draft.Path(), 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(b.draft.Path(), "")
}

// patience is how long a program has to end, once it is asked to.
const patience = 3 * time.Second

// run runs a program to its end, with no terminal. An interrupt ends all that it has started, and so does this process's death.
func (b *bench) run(command *exec.Cmd) error {
	reaper, err := keep(b, "reaper", startReaper)
	if err != nil {
		return err
	}
	command.SysProcAttr, command.WaitDelay = &syscall.SysProcAttr{Setsid: true}, patience
	if err := command.Start(); err != nil {
		return err
	}
	fmt.Fprintln(reaper, command.Process.Pid)
	defer fmt.Fprintln(reaper)
	ended := make(chan error, 1)
	go func() { ended <- command.Wait() }()
	select {
	case err := <-ended:
		return err
	case <-b.ctx.Done():
	}
	group := -command.Process.Pid
	_ = syscall.Kill(group, syscall.SIGTERM) // It may have ended.
	select {
	case <-ended:
	case <-time.After(patience):
	}
	_ = syscall.Kill(group, syscall.SIGKILL)
	return b.ctx.Err()
}

// A reaper is told of each process group that is at work, and then of none. If its input ends
// in between, it ends that group, which would otherwise go on beside the next "rolec prepare".
type reaper struct {
	io.WriteCloser
	command *exec.Cmd
}

func startReaper() (*reaper, error) {
	command := exec.Command("/bin/sh", "-c", `group=; while read -r line; do group=$line; done; [ -z "$group" ] || kill -s TERM -- "-$group"`)
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	input, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	return &reaper{input, command}, command.Start()
}

// Close implements io.Closer.
func (r *reaper) Close() error { return errors.Join(r.WriteCloser.Close(), r.command.Wait()) }

func (b *bench) close() (err error) {
	for _, kept := range b.kept {
		err = errors.Join(err, kept.Close())
	}
	if b.draft != nil {
		b.draft.Discard()
	}
	return err
}
