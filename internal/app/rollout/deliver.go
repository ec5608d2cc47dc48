package rollout

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// Recipient is a machine whose boot waits for secrets.
type Recipient struct {
	Name       string
	Connection ir.Connection
	// Delivery is from shell.Delivery.
	Delivery []byte
}

// DeliveryOptions say how to deliver.
type DeliveryOptions struct {
	// Dir and Forks are as in Options.
	Dir   string
	Forks int
	// Timeout bounds the wait for all machines. Each is tried once in any case.
	Timeout time.Duration
	// AcceptNewHostKeys trusts the key of a machine that known_hosts does not list.
	AcceptNewHostKeys bool
}

// Receipt is how a delivery has ended.
type Receipt struct {
	Name   string
	Status DeliveryStatus
	Note   string
}

// DeliveryStatus is the gist of a Receipt.
type DeliveryStatus string

// The values of Receipt.Status.
const (
	Accepted    DeliveryStatus = "accepted"
	Replaced    DeliveryStatus = "replaced"
	Booted      DeliveryStatus = "booted"
	Undelivered DeliveryStatus = "failed"
)

// The pause between two visits to a machine doubles, so that sshd does not take refused logins for an attack.
const firstPause, lastPause = 500 * time.Millisecond, 10 * time.Second

type courier struct {
	DeliveryOptions
	progress *Progress
	deadline time.Time
	// slots are held only during a visit, since one machine's boot may wait for another's.
	slots chan struct{}
}

// Deliver gives each machine its secrets, when its boot asks for just those.
func Deliver(ctx context.Context, recipients []Recipient, options DeliveryOptions, progress *Progress) []Receipt {
	c := &courier{options, progress, time.Now().Add(options.Timeout), make(chan struct{}, max(options.Forks, 1))}
	receipts := make([]Receipt, len(recipients))
	var workers sync.WaitGroup
	for i, to := range recipients {
		workers.Go(func() {
			receipt, failure := c.persist(ctx, to)
			progress.idle(to.Name)
			if failure != nil {
				receipt = Receipt{Status: Undelivered, Note: failure.Message}
				progress.failure(to.Name, failure)
			} else {
				progress.line(to.Name, string(receipt.Status))
			}
			receipt.Name = to.Name
			receipts[i] = receipt
		})
	}
	workers.Wait()
	return receipts
}

// persist visits a machine until that leads somewhere, or time is up.
func (c *courier) persist(ctx context.Context, to Recipient) (Receipt, *Failure) {
	var said string
	for pause := firstPause; ctx.Err() == nil; pause = min(2*pause, lastPause) {
		receipt, failure := c.visit(ctx, to)
		if failure == nil {
			return receipt, nil
		} else if failure.Kind == Interrupted {
			break
		}
		failure = explained(failure, to)
		left := time.Until(c.deadline)
		if failure.lasting {
			return Receipt{}, failure
		} else if left <= 0 {
			failure.Message = fmt.Sprintf("after %s, %s", c.Timeout, failure.Message)
			return Receipt{}, failure
		} else if failure.Message != said {
			said = failure.Message
			c.progress.line(to.Name, "waiting: "+said)
			c.progress.doing(to.Name, said)
		}
		select {
		case <-ctx.Done():
		case <-time.After(min(pause, left)):
		}
	}
	return Receipt{}, &Failure{Kind: Interrupted, Message: "interrupted", Hint: deliverAgain}
}

const (
	deliverAgain = "run rolec deliver again"
	seeBootLog   = "see journalctl -u rolec-boot there, and " + deliverAgain
)

// explained fits a session's failure to a delivery. On a new machine sshd, the
// login and sudo come one after the other, so only what a host key or the host says is final.
func explained(failure *Failure, to Recipient) *Failure {
	failure.lasting = failure.lasting || failure.Kind == HostKey || failure.Kind == Refused
	if failure.Kind == Disconnected {
		failure.Hint = deliverAgain
	} else if failure.Message == unknownHostKey.Message {
		failure.Hint += ", or trust new machines with --accept-new-host-keys"
	}
	failure.Message = showable(failure.Message)
	failure.Output = lists.Map(failure.Output, func(line string) string { return concealed(line, to.Connection.Secret) })
	return failure
}

func (c *courier) visit(ctx context.Context, to Recipient) (Receipt, *Failure) {
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }()
	case <-ctx.Done():
		return Receipt{}, causeOf(ctx)
	}
	if c.AcceptNewHostKeys {
		to.Connection.Options = slices.Concat([]string{"-o", "StrictHostKeyChecking=accept-new"}, to.Connection.Options)
	}
	s, failure := open(ctx, c.Dir, shellCommand(to.Connection, true), "", to.Name)
	if failure != nil {
		return Receipt{}, failure
	}
	defer s.close()
	ctx, cancel := context.WithTimeoutCause(ctx, openLimit, &Failure{Kind: Timeout, Message: "the host gave no answer within a minute", Hint: "try ssh by hand"})
	defer cancel()

	var wanted []string
	go s.send("inspect_boot\n")
	stage, failure := s.await(ctx, "boot", func(e event) {
		if e.kind == "wanted" {
			wanted = append(wanted, e.text)
		}
	})
	if failure != nil {
		return Receipt{}, failure
	}
	switch stage {
	case "asking":
		if failure := mismatch(wanted, to.Delivery); failure != nil {
			return Receipt{}, failure
		}
		return handOver(ctx, s, to.Delivery)
	case "finished":
		return Receipt{Status: Booted, Note: "its boot has finished, so nothing was sent"}, nil
	case "absent":
		return Receipt{}, &Failure{Kind: Refused, Message: "the machine has no boot that waits for secrets",
			Hint: "see whether it was started from the boot config; one that apply.sh has taken over needs rolec rollout"}
	case "starting":
		return Receipt{}, &Failure{Kind: Timeout, Message: "the machine has no boot script yet", Hint: "see whether it was started from the boot config"}
	}
	return Receipt{}, &Failure{Kind: Timeout, Message: "the boot has not come to a task that needs a secret", Hint: seeBootLog}
}

// mismatch says why a boot would refuse a delivery, given the first lines that it wants.
func mismatch(wanted []string, delivery []byte) *Failure {
	hints := []string{
		"deliver with the release of rolec that built its boot config",
		"see whether the address is right; a machine that was started from a group's config needs --group",
		"deliver from the commit, and with the flags, that built its boot config; or start it anew from this one's",
	}
	own := strings.SplitN(string(delivery), "\n", len(hints)+1)
	for i, hint := range hints {
		if i >= len(wanted) {
			return &Failure{Kind: Timeout, Message: "the boot does not say which secrets it wants", Hint: seeBootLog}
		} else if wanted[i] != own[i] {
			return &Failure{Kind: Refused, Message: fmt.Sprintf("the boot wants %s, not %s, so nothing was sent", wanted[i], own[i]), Hint: hint}
		}
	}
	return nil
}

func handOver(ctx context.Context, s *session, delivery []byte) (Receipt, *Failure) {
	ignore := func(event) {}
	if failure := s.upload(ctx, "deliver", delivery, nil, ignore); failure != nil {
		return Receipt{}, failure
	}
	switch outcome, failure := s.await(ctx, "delivered", ignore); {
	case failure != nil:
		return Receipt{}, failure
	case outcome == "accepted":
		return Receipt{Status: Accepted, Note: "its boot goes on"}, nil
	case outcome == "before":
		return Receipt{Status: Accepted, Note: "it had them already, and its boot has not finished"}, nil
	case outcome == "replaced":
		return Receipt{Status: Replaced, Note: "it had other secrets; if its boot tries again, it takes these"}, nil
	}
	return Receipt{}, &Failure{Kind: Timeout, Message: "the boot did not take the secrets, so they were removed again", Hint: seeBootLog}
}
