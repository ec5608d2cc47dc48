package prepare

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"syscall"
)

// converse returns what a program prints. Unlike run, it lends it the terminal, on which it may ask for a
// password. An interrupt from there reaches all that it has started. The error is a predicate of the program.
func (b *bench) converse(dir string, words []string) ([]byte, error) {
	command := exec.CommandContext(b.ctx, words[0], words[1:]...)
	command.Dir, command.Stdin, command.Stderr, command.WaitDelay = dir, os.Stdin, b.stderr, patience
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	printed, err := command.Output()
	switch _, hasRun := errors.AsType[*exec.ExitError](err); {
	case err == nil, errors.Is(err, exec.ErrWaitDelay): // It may have started an agent, which keeps its output open.
		return printed, nil
	case hasRun:
		return nil, fmt.Errorf("has failed (%w)", err)
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("cannot be run, as the program that its first line names does not exist")
	}
	return nil, fmt.Errorf("cannot be run (%w)", err)
}
