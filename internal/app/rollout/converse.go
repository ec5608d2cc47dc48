package rollout

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"
)

// conversation answers the requests of one run of a script.
type conversation struct {
	*rollout
	guest *guest
	// ctx ends with the run, and so does the wait of a host that is lost.
	ctx   context.Context
	clock *clock
	// serving is the request that is being answered. A script has one at a time.
	serving sync.WaitGroup
	// failure is why the script was told to stop, if it was.
	failure *Failure
	// remarks are those of the present task's errands.
	remarks []string
}

// take passes an event on to the transcript, unless it is a request.
func (c *conversation) take(e event, run *transcript) {
	switch e.kind {
	case "exchange", "throttle", "unthrottle", "flush", "flushed":
		c.serving.Wait()
		if work := c.request(c.guest, e); work != nil && c.failure == nil {
			c.serve(work)
		}
	case "task":
		c.serving.Wait()
		run.observe(e)
		for _, line := range c.remarks {
			run.observe(event{text: line})
		}
		c.remarks = nil
	default:
		// A script that is told to stop says so as if there were no rollout.
		if !strings.HasSuffix(e.text, stoppedHere) {
			run.observe(e)
		}
	}
}

func (c *conversation) serve(work job) {
	s := c.guest.session
	c.serving.Go(func() {
		c.clock.pause()
		answer := work(c.ctx)
		if c.ctx.Err() != nil {
			return
		}
		c.clock.resume()
		c.failure, c.remarks = answer.failure, append(c.remarks, answer.remarks...)
		go s.send(answer.wire())
	})
}

// stoppedHere ends the line that --status shows of a run that was told to stop.
const stoppedHere = "the last one stopped here"

// wire returns the reply as session.sh relays it. No line of it can pass for a request.
func (a reply) wire() string {
	switch {
	case a.failure != nil:
		return "reply 0 stop " + stoppedHere + "\n"
	case a.value == "":
		return "reply 0 go " + a.reason + "\n"
	}
	const end = "\n."
	return fmt.Sprintf("reply %d go %s\n=%s%s", len("=")+len(a.value)+len(end), a.reason, a.value, end)
}

// clock is a time limit that stands still while a host waits for others.
type clock struct {
	// timer is nil if there is no limit.
	timer *time.Timer
	left  time.Duration
	since time.Time
}

func (c *clock) pause() {
	if c.timer != nil {
		c.timer.Stop()
		c.left -= time.Since(c.since)
	}
}

func (c *clock) resume() {
	if c.timer != nil {
		c.since = time.Now()
		c.timer.Reset(c.left)
	}
}
