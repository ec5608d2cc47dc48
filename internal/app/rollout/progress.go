package rollout

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rolec/rolec/internal/base/wording"
)

// Progress prints a line for all that changes or fails. On a terminal it also
// keeps, below those lines, one for each host that is at work.
type Progress struct {
	mutex    sync.Mutex
	out      io.Writer
	terminal bool
	width    int
	// active is in the order of arrival, and drawn counts its lines on the screen.
	active []activity
	drawn  int
	// leads holds each host's last task that changed nothing, to be shown if it has more to say.
	leads map[string]string
	done  chan struct{}
}

type activity struct {
	host, what string
	since      time.Time
}

// NewProgress returns a Progress for these hosts, which must be closed.
func NewProgress(out io.Writer, terminal bool, hosts []string) *Progress {
	p := &Progress{out: out, terminal: terminal, leads: map[string]string{}, done: make(chan struct{})}
	for _, name := range hosts {
		p.width = max(p.width, len(wording.Printable(name)))
	}
	if terminal {
		go p.animate()
	}
	return p
}

func (p *Progress) animate() {
	ticker := time.NewTicker(150 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-p.done:
			return
		case <-ticker.C:
			p.update(func() string { return "" })
		}
	}
}

// Close clears the lines of the hosts at work.
func (p *Progress) Close() {
	close(p.done)
	p.update(func() string {
		p.active = nil
		return ""
	})
}

// Say prints a line that is about no host.
func (p *Progress) Say(text string) {
	p.update(func() string { return wording.Printable(text) + "\n" })
}

func (p *Progress) heading(text string) { p.Say("== " + text) }

// The texts that the rest take are printable already.

func (p *Progress) format(host, text string) string {
	return fmt.Sprintf("%-*s  %s\n", p.width, wording.Printable(host), text)
}

func (p *Progress) line(host, text string) {
	p.update(func() string {
		delete(p.leads, host)
		return p.format(host, text)
	})
}

func (p *Progress) mayLead(host, text string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.leads[host] = text
}

// follow is line for text that may belong to a task, which is then named first.
func (p *Progress) follow(host, text string) {
	p.update(func() (lines string) {
		if lead, ok := p.leads[host]; ok && strings.HasPrefix(text, " ") {
			lines = p.format(host, lead)
		}
		delete(p.leads, host)
		return lines + p.format(host, text)
	})
}

func (p *Progress) failure(host string, failure *Failure) {
	p.idle(host)
	p.update(func() string {
		lines := p.format(host, "failed  "+failure.Message)
		for _, line := range failure.Output {
			lines += p.format(host, "        "+line)
		}
		if failure.Hint != "" {
			lines += p.format(host, "        hint: "+failure.Hint)
		}
		return lines
	})
}

func (p *Progress) doing(host, what string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	at := slices.IndexFunc(p.active, func(a activity) bool { return a.host == host })
	if at < 0 {
		at, p.active = len(p.active), append(p.active, activity{})
	}
	p.active[at] = activity{host, what, time.Now()}
}

func (p *Progress) idle(host string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.active = slices.DeleteFunc(p.active, func(a activity) bool { return a.host == host })
}

// The terminal's controls. With wrapping off, each line of a host takes one row.
const (
	eraseRowsUp = "\x1b[%dF\x1b[J"
	wrapOff     = "\x1b[?7l"
	wrapOn      = "\x1b[?7h"
)

// maxActive keeps the hosts' lines within a small window.
const maxActive = 10

// update prints the lines that change returns, above those of the hosts at work.
func (p *Progress) update(change func() string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	text := change()
	if p.drawn > 0 {
		text, p.drawn = fmt.Sprintf(eraseRowsUp, p.drawn)+text, 0
	}
	if p.terminal && len(p.active) > 0 {
		var rows []string
		for _, a := range p.active[:min(len(p.active), maxActive)] {
			rows = append(rows, p.format(a.host, fmt.Sprintf("%-8s%s", time.Since(a.since).Truncate(time.Second), a.what)))
		}
		if more := len(p.active) - maxActive; more > 0 {
			rows = append(rows, fmt.Sprintf("and %d more\n", more))
		}
		text, p.drawn = text+wrapOff+strings.Join(rows, "")+wrapOn, len(rows)
	}
	if text != "" {
		fmt.Fprint(p.out, text)
	}
}
