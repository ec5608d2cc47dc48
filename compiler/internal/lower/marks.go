package lower

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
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
}

func (m marks) any() bool { return m.names != "" }

func (m marks) list() []string {
	if !m.any() {
		return nil
	}
	return strings.Split(m.names, "\n")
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
	names := append(m.list(), other.list()...)
	slices.Sort(names)
	return marks{strings.Join(slices.Compact(names), "\n"), m.withheld || other.withheld}
}

// secrecy is what a walk has read of secrets.
type secrecy struct {
	// read holds those of the current evaluation, and readAround those of the
	// evaluations that it is a part of.
	read, readAround marks
	// redacted says that some secret was withheld.
	redacted bool
}

func (l *lowerer) mark(m marks) { l.read, l.redacted = l.read.and(m), l.redacted || m.withheld }

// Mark implements lookup.Context.
func (l *lowerer) Mark(name string) { l.mark(marks{names: name}) }

// needsSecret reports whether an error may be only that a withheld secret is not known.
func (l *lowerer) needsSecret(err error) bool { return l.read.withheld && value.IsNotKnown(err) }

// quotable lists the secrets that a diagnostic could quote.
func (l *lowerer) quotable() []string {
	if l.Redact {
		return nil
	}
	return l.read.and(l.readAround).list()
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
	return r.task.Loop == nil && r.task.Register == "" && (r.task.Module == nil || !r.task.Module.Computes)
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
	return strings.TrimSpace(node.Raw)
}

// callMarks says by which ways secrets reach one call.
type callMarks struct {
	// options is arguments without those that only go into a file.
	arguments, options, keywords, module marks
	// subject is the path or name that the call acts on, if that is no secret.
	subject string
}

var (
	// fileModules put contentOptions, and what they read themselves, only into a file.
	fileModules    = []string{"copy", "template", "lineinfile", "blockinfile", "ini_file", "replace"}
	contentOptions = []string{"content", "line", "block", "value", "replace"}
	// unitModules run no program that would print its environment.
	unitModules    = []string{"systemd", "systemd_service", "service"}
	subjectOptions = []string{"dest", "path", "name"}
)

func (c *callMarks) note(arg module.Arg, read marks) {
	if !slices.Contains(contentOptions, arg.Name) {
		c.options = c.options.and(read)
	}
	if text, known := arg.Value.(value.String); known && !read.any() && c.subject == "" && slices.Contains(subjectOptions, arg.Name) {
		c.subject = string(text)
	}
}

// exposeCall notes whether the call could print its secrets.
func (r *taskRun) exposeCall(call *ir.Call, read callMarks) {
	switch name := r.task.Module.Name; {
	case slices.Contains(fileModules, name):
		r.expose(read.options)
	case slices.Contains(unitModules, name):
		r.expose(read.arguments)
	default:
		r.expose(read.arguments.and(read.keywords).and(read.module))
	}
	if r.step.SecretArguments && !r.step.Sensitive && !r.task.Module.Computes {
		call.Label = read.subject // A failure can no longer name it.
	}
}

func (r *taskRun) expose(read marks) {
	if r.step != nil && read.any() {
		r.step.SecretArguments = true
	}
}
