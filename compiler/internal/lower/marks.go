package lower

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/secrecy"
	"github.com/rolec/rolec/internal/shared/walk"
)

// reading is what a walk has read of secrets.
type reading struct {
	// read holds those of the current evaluation, and readAround those of the
	// evaluations that it is a part of.
	read, readAround marks.Set
	// redacted says that some secret was withheld, and unanswered that one was the controller's to give.
	redacted, unanswered bool
}

func (l *lowerer) mark(m marks.Set) {
	if l.read = l.read.And(m); m.Withheld {
		l.redacted, l.unanswered = true, l.unanswered || slices.ContainsFunc(m.Names(), isAnswer)
	}
}

// needsSecret reports whether an error may be only that a withheld secret is not known.
func (l *lowerer) needsSecret(err error) bool { return l.read.Withheld && value.IsNotKnown(err) }

// noteQuotable tells a diagnostic which secrets it could quote.
func (l *lowerer) noteQuotable(d *diag.Diagnostic) {
	read := l.read.And(l.readAround)
	if !l.Redact || read.InReview || d.Pos.IsSecret() {
		d.Secrets = read.Names()
	}
	d.Unquoted = d.Unquoted || secrecy.HidesSource(read.Names())
}

// tracking returns what a part of the current evaluation reads.
func (l *lowerer) tracking(evaluate func()) marks.Set {
	outer := l.read.And(l.readAround)
	own := l.apart(func() {
		l.readAround = outer
		evaluate()
	})
	l.mark(own)
	return own
}

// apart returns what an evaluation reads that is no part of the current one.
func (l *lowerer) apart(evaluate func()) marks.Set {
	read, around := l.read, l.readAround
	l.read, l.readAround = marks.Set{}, marks.Set{}
	evaluate()
	own := l.read
	l.read, l.readAround = read, around
	return own
}

// showsNoCondition reports whether a known condition leaves no trace in the task
// but that it is there. One that sets, prints or loops could spell a secret out.
func (r *taskRun) showsNoCondition() bool {
	return r.task.Loop == nil && r.task.Register == "" && !r.traits().Computes
}

// markGuarded marks the tasks under a condition or loop that may hold a secret,
// since only a task can say so.
func markGuarded(steps []ir.Step, read marks.Set) {
	for _, step := range steps {
		switch step.(type) {
		case *ir.If, *ir.Each:
			for task := range walk.Each[*ir.Task]([]ir.Step{step}) {
				task.Secrets = lists.Distinct(slices.Concat(task.Secrets, read.Names()))
			}
		}
	}
}

// asWritten returns a name without rendering it.
func asWritten(node *yaml.Node) string {
	if node.Secret != "" {
		return (&ir.Secret{Name: node.Secret}).String()
	}
	return secrecy.Masked(strings.TrimSpace(node.Raw))
}

// callMarks says by which ways secrets reach one call.
type callMarks struct {
	// options is arguments without those that only go into a file.
	arguments, options, keywords, module marks.Set
	// place is those of the options that may hold a URL.
	place marks.Set
	// of has what each argument has read, by its position.
	of map[diag.Pos]marks.Set
	// subject is the path or name that the call acts on, if that is no secret.
	subject string
}

// keep records what an argument has read.
func (c *callMarks) keep(arg module.Arg, read marks.Set) {
	if read.Any() && c.of == nil {
		c.of = map[diag.Pos]marks.Set{arg.Pos: read}
	} else if read.Any() {
		c.of[arg.Pos] = c.of[arg.Pos].And(read)
	}
}

func (c *callMarks) note(m *module.Module, arg module.Arg, read marks.Set) {
	if !m.IsContent(arg.Name) {
		c.options = c.options.And(read)
	}
	if arg.MayHoldURL() {
		c.place = c.place.And(read)
	}
	if text, known := arg.Value.(value.String); known && !read.Any() && c.subject == "" && arg.IsSubject() {
		c.subject = string(text)
	}
}

// exposeCall notes whether the call could print its secrets.
func (r *taskRun) exposeCall(call *ir.Call, read callMarks) {
	switch r.task.Module.Prints {
	case module.PrintsNoContent:
		r.expose(read.options)
	case module.PrintsArguments:
		r.expose(read.arguments)
	default:
		r.expose(read.arguments.And(read.keywords).And(read.module))
	}
	// A download's name leaves its URL's password out, and is a hash under no_log.
	isInURL := func(name string) bool { return name != secrecy.URLCredential && name != secrecy.NoLog }
	r.step.SecretURL = r.step.SecretURL || slices.ContainsFunc(read.place.Names(), isInURL)
	if r.step.SecretArguments && r.task.Loop != nil && r.task.Loop.Label == nil {
		r.label = "" // The item may be what an option has made a secret of, as in password: "{{ item }}".
	}
	if r.step.SecretArguments && !r.step.Sensitive && !r.task.Module.Computes {
		call.Label = read.subject // A failure can no longer name it.
	}
}

func (r *taskRun) expose(read marks.Set) {
	if r.step != nil && read.Any() {
		r.step.SecretArguments = true
	}
}
