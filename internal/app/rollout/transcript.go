package rollout

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/rolec/rolec/internal/base/lists"
)

// transcript follows one run of apply.sh --mark.
type transcript struct {
	*turn
	progress *Progress
	// task is the one that has begun and not ended.
	task string
	// said is what has been printed since the last task ended. It is shown once
	// it is known not to be the reason for a failure.
	said []string
	// failure is that of the first task that failed, which failing says is the last that ended.
	failure *Failure
	failing bool
	totals  string
	// certificates come just before the totals.
	certificates []Certificate
}

// apply.sh exits with rebootStatus for a reboot. A shell adds killedStatus to the signal that ends a program.
const rebootStatus, killedStatus = 3, 128

// maxSaid bounds the lines that are held back, and so those of a failure.
const maxSaid = 200

func (t *transcript) observe(e event) {
	name, text := t.report.Name, showable(e.text)
	switch e.kind {
	case "":
		var ok, changed, failed int
		if n, _ := fmt.Sscanf(text, "ok=%d changed=%d failed=%d", &ok, &changed, &failed); n == 3 {
			t.totals = text
		} else if t.said = append(t.said, text); len(t.said) > maxSaid {
			t.progress.line(name, t.said[0])
			t.said = t.said[1:]
		}
	case "start":
		t.flush()
		t.task = text
		t.progress.doing(name, text)
	case "task":
		t.reboot = nil
		t.taskEnded(text)
	case "handler":
		t.report.Handlers = lists.AppendNew(t.report.Handlers, showable(handlerName(text)))
	case "reboot":
		t.reboot = &reboot{play: t.play.Number}
		_, _ = fmt.Sscan(text, &t.reboot.patience, &t.reboot.connect) // apply.sh prints two numbers.
		t.progress.line(name, "reboot  "+t.task)
	case "kept":
		t.keepsNews = t.turn
	case "held":
		t.held = true
	case "certificate":
		t.certificates = append(t.certificates, parseCertificate(e.text))
	case "owed":
		t.report.Owed = append(t.report.Owed, showable(handlerName(text)))
	}
}

// taskEnded takes a line such as "changed web : Write the configuration".
func (t *transcript) taskEnded(line string) {
	result, title, _ := strings.Cut(line, " ")
	title, t.task = strings.TrimSpace(title), ""
	switch result {
	case "ok", "skipped":
		t.progress.mayLead(t.report.Name, line)
		return
	case "changed":
		t.report.Changes = append(t.report.Changes, title)
	case "failed":
		if t.failure == nil {
			t.failure, t.failing = &Failure{Kind: Task, Message: title}, true
			return
		}
	}
	t.progress.line(t.report.Name, line)
}

func (t *transcript) flush() {
	if t.failing {
		t.failure.Output, t.failing = t.said, false
	} else {
		for _, line := range t.said {
			t.progress.follow(t.report.Name, line)
		}
	}
	t.said = nil
}

// end takes the session's verdict, and returns why the run failed, if it did.
func (t *transcript) end(status int, failure *Failure) *Failure {
	var ok, changed int
	if n, _ := fmt.Sscanf(t.totals, "ok=%d changed=%d", &ok, &changed); n == 2 {
		t.report.OK += ok
		t.report.Changed += changed
		t.report.Certificates = append([]Certificate{}, t.certificates...)
	}
	t.report.Changed = max(t.report.Changed, len(t.report.Changes)) // A run that is cut off has no totals.
	if t.reboot != nil && failure == nil && (status == rebootStatus || status > killedStatus) {
		t.flush()
		t.reboot.failure = t.failure
		return nil
	}
	if failure == calledOff {
		t.flush()
		t.progress.line(t.report.Name, "stopped "+cmp.Or(t.task, "before its handlers"))
		return cmp.Or(t.failure, failure)
	} else if failure != nil && t.task != "" {
		failure.Message += ", during " + t.task
	}
	if status != 0 && failure == nil && t.failure == nil {
		t.failure, t.failing = &Failure{Kind: Refused, Message: "apply.sh ended early"}, true
		if at := slices.IndexFunc(t.said, func(line string) bool { return strings.HasPrefix(line, "error: ") }); at >= 0 {
			t.failure.Message = strings.TrimPrefix(t.said[at], "error: ")
			t.said = slices.Delete(t.said, at, at+1)
		}
	}
	t.flush()
	if failure = cmp.Or(failure, t.failure); failure == nil && t.totals != "" {
		t.progress.line(t.report.Name, t.totals)
	}
	return failure
}

// handlerName words a debt, which is ROLE:NAME as in a URL's query, or unit=NAME.
func handlerName(debt string) string {
	if unit, ok := strings.CutPrefix(debt, "unit="); ok {
		return "Restart " + unit
	}
	name, err := url.QueryUnescape(strings.Replace(strings.TrimPrefix(debt, ":"), ":", " : ", 1))
	if err != nil {
		return debt
	}
	return name
}
