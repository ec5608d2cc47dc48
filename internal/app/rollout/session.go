package rollout

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rolec/rolec/internal/base/wording"
)

var (
	//go:embed session.sh
	sessionScript string
	//go:embed deliver.sh
	deliverScript string
)

const (
	// heartbeat is well below the silence after which session.sh gives up its lock.
	heartbeat = 10 * time.Second
	// openLimit bounds a login that hangs after ssh has connected.
	openLimit = time.Minute
	// grace is how long a run has to end when it is told to, and ssh when its input ends.
	grace = 5 * time.Second
)

// session is a shell on a host that runs session.sh, and holds the host's rollout lock.
type session struct {
	argv []string
	cmd  *exec.Cmd
	mark string
	// hookPlay is the play in which a rollout has run the host's before hook and not yet its after hook, or 0.
	hookPlay int
	// rebootNote is what a rollout has left on a host whose run has stopped for a reboot.
	rebootNote string
	// alias is another name under which the host's state folder has had a rollout, if any.
	alias string

	// writing keeps heartbeats out of a script.
	writing sync.Mutex
	input   io.WriteCloser
	// events is closed once the command has ended, and complaints is then all that ssh itself said.
	events     chan event
	complaints *lastLines
	ended      atomic.Bool
}

// event is a line from the host. Its kind is empty for one with no mark.
type event struct {
	kind, text string
	// value is what the host has sent for it, between a line of the kind "value" and this one. It is never shown.
	value string
}

func newSession(dir string, argv []string) *session {
	return &session{argv: argv, cmd: detached(dir, argv...), mark: "rolec-" + rand.Text(), events: make(chan event), complaints: &lastLines{}}
}

// open starts a session. With no holder, that changes nothing on the host.
func open(ctx context.Context, dir string, argv []string, holder, name string) (*session, *Failure) {
	s := newSession(dir, argv)
	if err := s.start(); err != nil {
		return nil, &Failure{Kind: Unreachable, Message: err.Error(), Hint: "install OpenSSH's client", lasting: true}
	}
	quoted, _ := syntax.Quote(wording.Printable(holder), syntax.LangPOSIX) // At worst the holder is nameless.
	if holder != "" && quoted == "" {
		quoted = "unknown"
	}
	go s.send(fmt.Sprintf("%s\n%s\nserve %s %s '%s'\n", sessionScript, deliverScript, s.mark, cmp.Or(quoted, "''"), url.QueryEscape(name)))

	ctx, cancel := context.WithTimeoutCause(ctx, openLimit, &Failure{Kind: Unreachable, Message: "the host gave no shell within a minute", Hint: "try ssh by hand"})
	defer cancel()
	_, failure := s.await(ctx, "ready", func(e event) {
		switch e.kind {
		case "hook-owed":
			number, _ := strconv.Atoi(e.text) // A mark that was cut short counts from the first play.
			s.hookPlay = max(number, 1)
		case "reboot-noted":
			s.rebootNote = e.text
		case "alias":
			s.alias = e.text
		}
	})
	if failure != nil {
		s.abandon()
		if failure.Kind == Disconnected {
			failure = refusal(failure.Output)
		} else if failure.Kind == Busy && strings.HasSuffix(failure.Message, holder) {
			failure.Hint = "that is this rollout: two of its hosts are one machine, as with connection local; give each its own -l and ROLEC_STATE_DIR"
		}
		return nil, failure
	}
	go func() {
		for !s.ended.Load() {
			time.Sleep(heartbeat)
			s.send("\n")
		}
	}()
	return s, nil
}

func (s *session) start() (err error) {
	if s.input, err = s.cmd.StdinPipe(); err != nil {
		return err
	}
	output, sink := io.Pipe()
	// A ControlMaster that stays behind may keep the streams open.
	s.cmd.Stdout, s.cmd.Stderr, s.cmd.WaitDelay = sink, s.complaints, time.Second
	if err := s.cmd.Start(); err != nil {
		return err
	}
	go func() {
		_ = s.cmd.Wait() // What it printed says more than its status.
		s.ended.Store(true)
		sink.Close()
	}()
	go func() {
		defer close(s.events)
		eachEvent(output, s.mark, func(e event) { s.events <- e })
	}()
	return nil
}

func (s *session) send(text string) {
	s.writing.Lock()
	defer s.writing.Unlock()
	_, _ = io.WriteString(s.input, text) // A lost connection shows in the events.
}

// await passes on events until one of the wanted kind comes, and returns its text.
func (s *session) await(ctx context.Context, wanted string, other func(event)) (string, *Failure) {
	for {
		select {
		case <-ctx.Done():
			return "", causeOf(ctx)
		case e, alive := <-s.events:
			switch {
			case !alive:
				return "", &Failure{Kind: Disconnected, Message: "the connection was lost", Output: s.complaints.lines(),
					Hint: "a run that had begun goes on there by itself: run the rollout again"}
			case e.kind == wanted:
				return e.text, nil
			case e.kind == "refused":
				return "", &Failure{Kind: Refused, Message: e.text}
			case e.kind == "going-down":
				return "", &Failure{Kind: Unreachable, Message: "the host is going down for a reboot", Hint: "wait until it is back"}
			case e.kind == "awaited":
				return "", &Failure{Kind: Busy, Message: "another rollout waits for this host's reboot: " + e.text,
					Hint: "wait until it ends; if it was cut off, try again in a minute"}
			case e.kind == "busy":
				return "", &Failure{Kind: Busy, Message: "another rollout holds this host: " + e.text,
					Hint: "wait until it ends; if it was cut off, that is a minute after the end of its run there"}
			}
			other(e)
		}
	}
}

func causeOf(ctx context.Context) *Failure {
	if failure, ok := errors.AsType[*Failure](context.Cause(ctx)); ok {
		own := *failure
		return &own
	}
	return &Failure{Kind: Interrupted, Message: "interrupted", Hint: "run the rollout again, and it finishes what was begun"}
}

// ask makes a request that has no answer but "done".
func (s *session) ask(ctx context.Context, request string) *Failure {
	go s.send(request + "\n")
	_, failure := s.await(ctx, "done", func(event) {})
	return failure
}

// upload makes a request that the host answers with "send", and then sends the content.
func (s *session) upload(ctx context.Context, request string, content []byte, flags []string, observe func(event)) *Failure {
	// A heartbeat must not come between the request and the content.
	accepted := make(chan struct{})
	go func() {
		s.writing.Lock()
		defer s.writing.Unlock()
		fmt.Fprintf(s.input, "%s %d %x %s\n", request, len(content), sha256.Sum256(content), strings.Join(flags, " "))
		if _, wanted := <-accepted; wanted {
			_, _ = s.input.Write(content) // A lost connection shows in the events.
		}
	}()
	_, failure := s.await(ctx, "send", observe)
	if failure != nil {
		close(accepted)
		return failure
	}
	accepted <- struct{}{}
	return nil
}

// apply runs a script, and returns its exit status. verb is "converse" for one that
// expects replies, and otherwise "apply". Flags must need no quotes.
func (s *session) apply(ctx context.Context, verb string, script []byte, flags []string, observe func(event)) (int, *Failure) {
	if failure := s.upload(ctx, verb, script, append([]string{"--mark=" + s.mark}, flags...), observe); failure != nil {
		return -1, failure
	}
	text, failure := s.await(ctx, "exit", observe)
	if failure != nil && ctx.Err() != nil {
		s.stop(observe)
	}
	status, err := strconv.Atoi(text)
	if err != nil {
		return -1, failure
	}
	return status, failure
}

// stop ends the present run. It asks repeatedly, as the host may still be reading the script.
func (s *session) stop(observe func(event)) {
	const tries = 5
	for range tries {
		go s.send("\nstop\n")
		ctx, cancel := context.WithTimeout(context.Background(), grace/tries)
		_, failure := s.await(ctx, "exit", observe)
		cancel()
		if failure == nil || failure.Kind != Interrupted {
			return
		}
	}
}

// close ends the session, and returns once the host has let go of the lock, if it still answers.
func (s *session) close() {
	s.input.Close()
	defer time.AfterFunc(grace, s.kill).Stop()
	for range s.events {
	}
}

// abandon is close with no patience.
func (s *session) abandon() {
	s.kill()
	s.close()
}

func (s *session) kill() {
	if !s.ended.Load() {
		terminate(s.cmd)
	}
}

// serves reports whether the session is alive, and was opened by this command.
func (s *session) serves(argv []string) bool { return !s.ended.Load() && slices.Equal(s.argv, argv) }
