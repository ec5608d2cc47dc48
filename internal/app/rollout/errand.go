package rollout

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/walk"
	"github.com/rolec/rolec/targets/shell"
)

//go:embed errand.sh
var errandScript string

// delegate returns the job that has an errand done. The guest keeps its fork meanwhile.
func (r *rollout) delegate(g *guest, x *exchange, name, input string) job {
	step := x.step.(*ir.Delegate)
	return func(ctx context.Context) reply {
		// A host that has its turn to restart has not waited at the Meet, and its delegate may be behind.
		if g.restarting && !x.inHandler {
			untilThere := &wait{awaits: func(other *guest) bool { return other.report.Name == name && other.at.before(g.at) }}
			if failure := r.wait(ctx, g, untilThere); failure != nil {
				return reply{failure: failure}
			}
		}
		to, isNamed := step.Routes.Named[name]
		shown := showable(name)
		if !isNamed {
			to = step.Routes.Other
			to.Address = name
			if x.task.Sensitive || x.task.SecretArguments {
				to.Secret, shown = append(slices.Clip(to.Secret), name), "<secret>"
			}
			if !ir.IsAddress(name) {
				return failedErrand(fmt.Sprintf("the delegate %q is neither a host of the inventory nor an address", shown), nil)
			}
		}
		r.progress.doing(g.report.Name, showable(x.task.Origin.Title())+", on "+shown)
		answer := r.errand(ctx, step, to, input)
		if failure := answer.failure; failure != nil {
			failure.Message = "its delegate " + shown + ": " + failure.Message
			failure.Output = lists.Map(failure.Output, func(line string) string { return concealed(line, to.Secret) })
			if step.IgnoreUnreachable && failure.Kind == Unreachable {
				r.progress.line(g.report.Name, showable("ignores that "+shown+" cannot be reached, during "+x.task.Origin.Title()))
				return reply{value: `{"skipped":true,"unreachable":` + jsonText(strings.Join(append([]string{failure.Message}, failure.Output...), "\n")) + "}"}
			}
		}
		return answer
	}
}

func failedErrand(message string, printed []string) reply {
	return reply{value: `{"changed":false,"failed":true,"aborted":true,"msg":` + jsonText(message) + `,"stderr":` + jsonText(strings.Join(printed, "\n")) + "}"}
}

func (r *rollout) errand(ctx context.Context, step *ir.Delegate, to ir.Connection, input string) reply {
	script, err := shell.Errand(step.On, step.Errand)
	if err != nil {
		return reply{failure: &Failure{Kind: Refused, Message: err.Error()}}
	}
	arguments := []string{string(script), input}
	for flag, isOn := range map[string]bool{"--check": r.Check, "--diff": r.Diff, "--in=" + to.Dir: to.Dir != ""} {
		if isOn {
			arguments = append(arguments, flag)
		}
	}
	call := func(mark string) []byte {
		return fmt.Appendf(nil, "%s\ndo_errand %s %s\n", errandScript, mark, strings.Join(lists.Map(arguments, shell.Quote), " "))
	}

	ctx, cancel := r.limited(ctx, "the task")
	defer cancel()
	var result *string
	var printed []string
	observe := func(e event) {
		if e.kind == "result" {
			result = &e.value
		} else if e.kind == "" && len(printed) < maxErrandLines {
			printed = append(printed, e.text)
		}
	}
	argv := shellCommand(to, walk.Any(step.Errand.Steps, func(task *ir.Task) bool { return task.Become }))
	var failure *Failure
	if to.Local {
		failure = runHere(ctx, r.Dir, argv, call, observe)
	} else {
		failure = r.delegates.run(ctx, r.Dir, argv, call, observe)
	}
	if failure != nil {
		return reply{failure: failure}
	} else if result == nil {
		return failedErrand("the task could not be done on its delegate", printed)
	}
	value, isSound := asJSON(*result)
	if !isSound {
		return garbled(ctx)
	}
	return reply{value: value, remarks: remarksIn(printed)}
}

const maxErrandLines = 10000

// remarksIn returns the messages and differences among what an errand has printed. Its host reports the rest itself.
func remarksIn(printed []string) (remarks []string) {
	inDiff := false
	for _, line := range printed {
		inDiff = strings.HasPrefix(line, "--- before") || inDiff && line != "" && strings.ContainsRune(` +-@\`, rune(line[0]))
		if inDiff || strings.HasPrefix(line, "        ") {
			remarks = append(remarks, line)
		}
	}
	return remarks
}

// runHere runs an errand on the controller, which need not have the programs that a session does.
func runHere(ctx context.Context, dir string, argv []string, call func(mark string) []byte, observe func(event)) *Failure {
	s := newSession(dir, argv)
	if err := s.start(); err != nil {
		return &Failure{Kind: Refused, Message: err.Error()}
	}
	defer context.AfterFunc(ctx, s.kill)()
	go func() {
		s.send(string(call(s.mark)))
		s.input.Close()
	}()
	hasBegun := false
	for e := range s.events {
		hasBegun = true
		observe(e)
	}
	if ctx.Err() != nil {
		return causeOf(ctx)
	} else if !hasBegun {
		return refusal(s.complaints.lines())
	}
	return nil
}

// pool keeps the sessions in which errands have run, for the next ones. They take no lock.
type pool struct {
	mutex sync.Mutex
	// idle has the most recent last, and at most size.
	idle []*session
	size int
	// logins has the slots for those to each delegate.
	logins map[string]chan struct{}
}

// maxLogins is well below the 10 unfinished ones from which sshd drops connections.
const maxLogins = 4

func (p *pool) run(ctx context.Context, dir string, argv []string, call func(mark string) []byte, observe func(event)) *Failure {
	s, failure := p.take(ctx, dir, argv)
	if failure != nil {
		return failure
	}
	if _, failure = s.apply(ctx, "apply", call(s.mark), nil, observe); failure != nil {
		s.abandon()
		return failure
	}
	p.mutex.Lock()
	p.idle = append(p.idle, s)
	surplus := slices.Clone(p.idle[:max(0, len(p.idle)-p.size)])
	p.idle = p.idle[len(surplus):]
	p.mutex.Unlock()
	closeAll(surplus)
	return nil
}

func (p *pool) take(ctx context.Context, dir string, argv []string) (*session, *Failure) {
	// The delegate may have rebooted since its last errand.
	for s := p.takeIdle(argv); s != nil; s = p.takeIdle(argv) {
		if s.ask(ctx, "ping") == nil {
			return s, nil
		}
		s.abandon()
	}
	key := strings.Join(argv, "\x00")
	p.mutex.Lock()
	if p.logins[key] == nil {
		p.logins[key] = make(chan struct{}, maxLogins)
	}
	slots := p.logins[key]
	p.mutex.Unlock()
	slots <- struct{}{}
	defer func() { <-slots }()
	return open(ctx, dir, argv, "", "")
}

func (p *pool) takeIdle(argv []string) *session {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	at := slices.IndexFunc(p.idle, func(s *session) bool { return slices.Equal(s.argv, argv) })
	if at < 0 {
		return nil
	}
	s := p.idle[at]
	p.idle = slices.Delete(p.idle, at, at+1)
	return s
}

func closeAll(sessions []*session) {
	var closing sync.WaitGroup
	for _, s := range sessions {
		closing.Go(s.close)
	}
	closing.Wait()
}
