package lower

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/secrecy"
)

// A secret that is at hand is an ordinary value, so it works wherever any does.
// What is marked is the evaluation that reads it: the variable being rendered,
// the task, and whatever that sets. No filter can drop such a mark, and a branch
// on a secret has it too.

// marks is a set of secrets.
type marks struct {
	// names are sorted, a line each.
	names string
	// withheld says that one of them is not at hand.
	withheld bool
	// fingerprints are those of the withheld ones, sorted too.
	fingerprints string
	// inReview says that a review has read one, which its messages may then quote.
	inReview bool
}

func (m marks) any() bool { return m.names != "" }

func (m marks) list() []string { return lines(m.names) }

func (m marks) has(name string) bool { return m.any() && slices.Contains(m.list(), name) }

func lines(set string) []string {
	if set == "" {
		return nil
	}
	return strings.Split(set, "\n")
}

func union(a, b string) string {
	if a == b || b == "" {
		return a
	}
	all := append(lines(a), lines(b)...)
	slices.Sort(all)
	return strings.Join(slices.Compact(all), "\n")
}

// secret returns a withheld value that is named after them.
func (m marks) secret(fingerprint string) value.Unknown {
	return value.Secret(strings.Join(m.list(), ", "), fingerprint)
}

func (m marks) and(other marks) marks {
	if !other.any() || m == other {
		return m
	} else if !m.any() {
		return other
	}
	return marks{union(m.names, other.names), m.withheld || other.withheld, union(m.fingerprints, other.fingerprints), m.inReview || other.inReview}
}

// reading is what a walk has read of secrets.
type reading struct {
	// read holds those of the current evaluation, and readAround those of the
	// evaluations that it is a part of.
	read, readAround marks
	// redacted says that some secret was withheld.
	redacted bool
}

func (l *lowerer) mark(m marks) { l.read, l.redacted = l.read.and(m), l.redacted || m.withheld }

// needsSecret reports whether an error may be only that a withheld secret is not known.
func (l *lowerer) needsSecret(err error) bool { return l.read.withheld && value.IsNotKnown(err) }

// noteQuotable tells a diagnostic which secrets it could quote.
func (l *lowerer) noteQuotable(d *diag.Diagnostic) {
	read := l.read.and(l.readAround)
	if !l.Redact || read.inReview || d.Pos.IsSecret() {
		d.Secrets = read.list()
	}
	d.Unquoted = d.Unquoted || secrecy.HidesSource(read.list())
}

// tracking returns what a part of the current evaluation reads.
func (l *lowerer) tracking(evaluate func()) marks {
	outer := l.read.and(l.readAround)
	own := l.apart(func() {
		l.readAround = outer
		evaluate()
	})
	l.mark(own)
	return own
}

// apart returns what an evaluation reads that is no part of the current one.
func (l *lowerer) apart(evaluate func()) marks {
	read, around := l.read, l.readAround
	l.read, l.readAround = marks{}, marks{}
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
func markGuarded(steps []ir.Step, read marks) {
	for _, step := range steps {
		switch step.(type) {
		case *ir.If, *ir.Each:
			ir.Walk([]ir.Step{step}, func(inner ir.Step) bool {
				task, isTask := inner.(*ir.Task)
				if isTask {
					task.Secrets = distinct(slices.Concat(task.Secrets, read.list()))
				}
				return !isTask
			})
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
	arguments, options, keywords, module marks
	// place is those of the options that may hold a URL.
	place marks
	// of has what each argument has read, by its position.
	of map[diag.Pos]marks
	// subject is the path or name that the call acts on, if that is no secret.
	subject string
}

// keep records what an argument has read.
func (c *callMarks) keep(arg module.Arg, read marks) {
	if read.any() && c.of == nil {
		c.of = map[diag.Pos]marks{arg.Pos: read}
	} else if read.any() {
		c.of[arg.Pos] = c.of[arg.Pos].and(read)
	}
}

func (c *callMarks) note(m *module.Module, arg module.Arg, read marks) {
	if !m.IsContent(arg.Name) {
		c.options = c.options.and(read)
	}
	if arg.MayHoldURL() {
		c.place = c.place.and(read)
	}
	if text, known := arg.Value.(value.String); known && !read.any() && c.subject == "" && arg.IsSubject() {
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
		r.expose(read.arguments.and(read.keywords).and(read.module))
	}
	// A download's name leaves its URL's password out, and is a hash under no_log.
	isInURL := func(name string) bool { return name != secrecy.URLCredential && name != secrecy.NoLog }
	r.step.SecretURL = r.step.SecretURL || slices.ContainsFunc(read.place.list(), isInURL)
	if r.step.SecretArguments && !r.step.Sensitive && !r.task.Module.Computes {
		call.Label = read.subject // A failure can no longer name it.
	}
}

func (r *taskRun) expose(read marks) {
	if r.step != nil && read.any() {
		r.step.SecretArguments = true
	}
}
