package shell

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
)

// deliveryFormat is a delivery's first line. runtime/delivery.sh reads the rest.
const deliveryFormat = "rolec-delivery 1"

// delivery gathers the values that a script lacks, and is given on the node.
//
// Nothing says which of a task's arguments came from its secrets, so all are
// left out, as the emitters have left them: a pattern is compiled by then.
type delivery struct {
	values []string
	// hasSecrets says that the present step has secrets.
	hasSecrets bool
	// revision is the digest of the script, which has none of the values.
	revision string
}

// Delivery returns the file that the boot script waits for, if the host has its
// secrets delivered. It is nil if there are none.
func Delivery(program *ir.Program) ([]byte, error) { return NewBootScripts(program).Delivery() }

// Delivery is the function [Delivery].
func (s *BootScripts) Delivery() ([]byte, error) {
	if !s.program.AwaitsSecrets() || s.program.Redacted {
		return nil, nil
	}
	whole, err := s.whole()
	if err != nil {
		return nil, err
	}
	return whole.delivery.file(s.program.Host), nil
}

// ApplyWithoutSecrets returns an apply.sh that holds no secret, and the file that
// it needs beside it. That is nil if the program has none.
func ApplyWithoutSecrets(program *ir.Program) (script, secrets []byte, err error) {
	if len(program.TaskSecrets()) == 0 || program.Redacted {
		script, err = Apply(program)
		return script, nil, err
	}
	d := &delivery{}
	if script, err = compile(program, form{delivery: d}); err != nil {
		return nil, nil, err
	}
	return script, d.file(program.Host), nil
}

func (d *delivery) file(host ir.Host) []byte {
	text := fmt.Appendf(nil, "%s\nhost %s\nrevision %s\n", deliveryFormat, host.Name, d.revision)
	for _, value := range d.values {
		text = append(base64.StdEncoding.AppendEncode(text, []byte(value)), '\n')
	}
	return fmt.Appendf(text, "sha256 %x\n", sha256.Sum256(text))
}

// awaitSecretsOf comes before each step that stands beside tasks.
func (e *emitter) awaitSecretsOf(step ir.Step) {
	if e.delivery == nil {
		return
	}
	e.delivery.hasSecrets = mayHoldSecret(step)
	if e.delivery.hasSecrets && e.boot {
		e.line(e.invoke("await_secrets"))
	}
}

// mayHoldSecret is true of a task with secrets. A condition or loop that has one
// passes it on to every task below it.
func mayHoldSecret(step ir.Step) bool {
	switch step.(type) {
	case *ir.Task, *ir.If, *ir.Each:
		tasks := slices.Collect(walk.Each[*ir.Task]([]ir.Step{step}))
		return len(tasks) > 0 && !slices.ContainsFunc(tasks, func(task *ir.Task) bool { return len(task.Secrets) == 0 })
	}
	return false
}

// literal returns the word for a known value.
func (e *emitter) literal(value string) word {
	if !e.withholds() {
		return quote(value)
	}
	d := e.delivery
	// Equal values are not shared, or the script would tell that they are.
	d.values = append(d.values, value)
	return expansion("secret_" + strconv.Itoa(len(d.values)))
}

// seal returns the script with the line that says which delivery it takes.
// In apply.sh, that comes after the opening comment.
func (d *delivery) seal(script string, host ir.Host, boot bool) string {
	d.revision = fmt.Sprintf("%.16x", sha256.Sum256([]byte(script)))
	settings := command("delivery_format="+string(quote(deliveryFormat)), "delivery_host="+quote(host.Name), word("delivery_revision="+d.revision))
	if boot {
		return strings.Replace(script, "\n", "\n"+settings+"\n", 1)
	}
	return strings.Replace(script, "\n\n", "\n\n# This script holds no secret. It reads them from $ROLEC_SECRETS, or the state folder's \"secrets\".\n"+settings+"\n\n", 1)
}

// withholds reports whether the present step's known values are kept out of the script.
func (e *emitter) withholds() bool { return e.delivery != nil && e.delivery.hasSecrets }

func (e *emitter) setWithholding(on bool) {
	if e.delivery != nil {
		e.delivery.hasSecrets = on
	}
}
