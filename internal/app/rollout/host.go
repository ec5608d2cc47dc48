package rollout

import (
	"cmp"
	"strings"
	"sync/atomic"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/wording"
)

// host is one machine, through all the plays. One goroutine at a time works on it.
type host struct {
	Target
	report *HostReport
	// secrets are those of its connections' values that nothing may show.
	secrets []string
	// gathers and publishes have some of its exchanges, the latter by name.
	gathers   []*exchange
	publishes map[string][]*exchange
	// converses says that its script has requests for the rollout.
	converses bool
	// batchIn and rankIn give, by the number of a play, its batch under serial and its place in the order.
	batchIn, rankIn map[int]int

	// guest is the host at the present meeting.
	guest *guest
	// lost says, to other hosts' goroutines, that it has failed.
	lost atomic.Bool
	// keepsNews is the last turn in which its journal has kept a change for the hosts that read it, or nil.
	keepsNews *turn
	session   *session
	// keepsLock keeps the session open between the host's turns.
	keepsLock bool
	// isCutShort says that the rollout has stopped it on its way.
	isCutShort bool
	// droppedIn is the play in which another host's failure has sent it to a rescue, or 0.
	droppedIn int
	// held says that it awaits --resume.
	held bool
	// reboot is the one that its run has stopped for, until that task has ended.
	reboot *reboot
	// hookPlay is the play whose after hook it awaits, or 0.
	hookPlay int
	// runs counts the runs that have begun, and finished the plays that have ended.
	runs, finished int
}

func newHost(target Target) *host {
	h := &host{Target: target}
	h.report = &HostReport{Name: h.Program.Host.Name, Changes: []string{}, Handlers: []string{}, Owed: []string{}, Certificates: []Certificate{}}
	h.publishes, h.batchIn, h.rankIn = map[string][]*exchange{}, map[int]int{}, map[int]int{}
	for _, x := range h.exchanges {
		switch step := x.step.(type) {
		case *ir.Gather:
			h.gathers = append(h.gathers, x)
		case *ir.Publish:
			h.publishes[step.Name] = append(h.publishes[step.Name], x)
		}
	}
	h.converses = len(h.exchanges) > 0
	for _, play := range h.Program.Plays {
		h.secrets = append(h.secrets, play.Rollout.Connection.Secret...)
		h.converses = h.converses || play.Rollout.Throttle > 0
		h.rankIn[play.Number] = play.Rollout.Position
	}
	return h
}

func (h *host) status(check bool) Status {
	differs := h.report.Changed+len(h.report.Handlers) > 0
	switch {
	case h.report.Failure != nil:
		return Failed
	case h.held:
		return Staged
	case h.runs == 0:
		return Untouched
	case h.isCutShort:
		return Partial
	case check && (differs || len(h.report.Owed) > 0):
		return Drifted
	case !check && h.finished < len(h.Program.Plays):
		return Partial
	case differs:
		return Changed
	}
	return Unchanged
}

// showable makes a text from elsewhere fit for a terminal and a report.
func showable(text string) string {
	return wording.Printable(strings.ReplaceAll(text, "\t", "    "))
}

// concealed is showable for what ssh says, which may quote the connection's values.
func concealed(text string, secrets []string) string {
	for _, secret := range secrets {
		// ssh puts names in lower case, and names an option's value without its key.
		_, value, _ := strings.Cut(secret, "=")
		for _, spelling := range []string{secret, strings.ToLower(secret), cmp.Or(value, secret)} {
			text = strings.ReplaceAll(text, spelling, "<secret>")
		}
	}
	return showable(text)
}

func (h *host) hangUp() {
	if h.session != nil {
		h.session.close()
		h.session = nil
	}
}
