package cli

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/rolec/rolec/compiler"
)

// A progress says how far a long compilation has come. A short one says nothing.
type progress struct {
	out io.Writer
	// redraws says that out is a terminal, which has one line that is rewritten.
	redraws bool
	now     func() time.Time

	mutex sync.Mutex
	// due is the time of the next report.
	due   time.Time
	drawn bool
}

const (
	firstRedraw, redrawEvery = time.Second, 100 * time.Millisecond
	// logEvery keeps a log short.
	logEvery = 10 * time.Second
)

func newProgress(out io.Writer, redraws bool, now func() time.Time) *progress {
	if redraws {
		return &progress{out: out, redraws: true, now: now, due: now().Add(firstRedraw)}
	}
	return &progress{out: out, now: now, due: now().Add(logEvery)}
}

// showProgress has a compilation report to standard error. It returns what ends that.
func (a *app) showProgress(options *compiler.Options) (end func()) {
	p := newProgress(a.stderr, isTerminal(a.stderr), time.Now)
	options.Progress = p.report
	return p.end
}

func (p *progress) report(done, total int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	now := p.now()
	switch {
	case now.Before(p.due), done == total && !p.drawn:
	case p.redraws:
		fmt.Fprintf(p.out, "\rcompiled %d of %d hosts\x1b[K", done, total)
		p.due, p.drawn = now.Add(redrawEvery), true
	default:
		fmt.Fprintf(p.out, "compiled %d of %d hosts\n", done, total)
		p.due = now.Add(logEvery)
	}
}

func (p *progress) end() {
	if p.drawn {
		fmt.Fprint(p.out, "\r\x1b[K")
	}
}
