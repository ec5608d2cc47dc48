package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// untilInterrupted returns a context that a signal ends, so that a command can clear up.
func untilInterrupted() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

// beforeDyingOfSignal has an interrupt clean up before it ends the process. It returns what undoes that.
func beforeDyingOfSignal(cleanUp func()) (stop func()) {
	signals := make(chan os.Signal, 1)
	for _, fatal := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(fatal) { // as under nohup
			signal.Notify(signals, fatal)
		}
	}
	// Printing to a pipe that has lost its reader would end the process on the spot. Now it only fails.
	brokenPipes := make(chan os.Signal, 1)
	signal.Notify(brokenPipes, syscall.SIGPIPE)
	go func() {
		if received, ok := (<-signals).(syscall.Signal); ok {
			signal.Stop(signals)
			cleanUp()
			_ = syscall.Kill(os.Getpid(), received) // Failing that, the build ends with an error.
		}
	}()
	return func() {
		signal.Stop(brokenPipes)
		signal.Stop(signals)
		close(signals)
	}
}
