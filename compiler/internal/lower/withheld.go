package lower

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/secrecy"
	"github.com/rolec/rolec/internal/shared/walk"
)

// What needs to know a withheld secret is no error: it is withheld in its turn.
// A template becomes one withheld value, and a task a placeholder step.

// orStandIn returns the outcome of a template, or what stands for it if it needs to know a secret.
func (s *scope) orStandIn(template string, v value.Value, err error) (value.Value, error) {
	if s.needsSecret(err) {
		return s.standIn(template), nil
	}
	return v, err
}

// leftOut returns the warning for what needs a secret and can have no placeholder.
func leftOut(pos diag.Pos, secrets marks.Set) *diag.Diagnostic {
	warning := diag.Warnf("needs-secret", pos, "this is left out, as it cannot be told without the secret %s", strings.Join(secrets.Names(), ", "))
	warning.Public = true
	return warning.WithHint("rolec check sees it, given the secrets")
}

var mention = regexp.MustCompile(`\.?[A-Za-z_]\w*`)

// standIn returns a withheld value that changes with a text, with any variable
// that it may read, and with some more inputs.
func (s *scope) standIn(text string, inputs ...value.Value) value.Data {
	var fingerprint string
	problems, requests, fresh := len(s.problems), len(s.requests), s.withLocals(nil)
	s.apart(func() {
		for _, name := range lists.Distinct(mention.FindAllString(text, -1)) {
			if v, set := fresh.Variable(name); set {
				inputs = append(inputs, v)
			}
		}
		public := secrecy.Replace(text, func(name, secret string) string {
			inputs = append(inputs, value.Secret(name, s.Key.SpanFingerprint(name, secret)))
			return name
		})
		fingerprint = value.Fingerprint(public, inputs...)
	})
	s.problems, s.requests = s.problems[:problems], s.requests[:requests]
	return s.read.Secret(fingerprint)
}

// mayBeDueToSecret reports whether a module might take a request if its secrets were not withheld.
func mayBeDueToSecret(err error, request module.Request, read marks.Set) bool {
	// A module cannot tell that a withheld argument has the type that it wants.
	mistyped := slices.ContainsFunc(request.Args, func(arg module.Arg) bool {
		return arg.Pos == value.At(diag.Pos{}, err).Pos && value.HoldsSecret(arg.Value)
	})
	return read.Withheld && (value.IsNotKnown(err) || mistyped)
}

// placeholder returns the step that stands for an item whose error may be due
// only to a withheld secret, or nil. steps are what its module got to, and given its arguments before any was hidden.
func (r *taskRun) placeholder(s *scope, err error, request module.Request, steps []ir.Step, given []module.Arg) *ir.Withheld {
	if err == nil {
		return nil
	}
	if !mayBeDueToSecret(err, request, r.read) && (!value.IsRaised(err) || r.doubtful || r.rescue != nil || !r.mayBeOverridden(s, err)) {
		return nil
	}
	written, inputs := r.written(), operandsOf(steps)
	if r.hides != "" && given != nil {
		inputs = append(inputs, r.plainOperands(s, request, given)...)
	}
	text := []string{r.task.ActionName}
	for _, node := range written {
		text = append(text, node.Raw)
	}
	secret := s.standIn(strings.Join(text, "\n"), inputs...)
	if r.writesSecret(s, written) {
		secret.Expr = s.hideExpr("", secret.Expr)
	}
	if r.traits().Sets == module.SetsFromFiles {
		r.assign(module.Assignment{When: ir.Truth(true), Included: r.Library.YAML.Seal(secret, r.task.Pos.String(), r.task.Pos)}, r.from)
	} else if r.traits().Sets == module.SetsArguments {
		for _, pair := range r.task.Args {
			r.bind(vars.Slot{Level: vars.SetFacts, Name: pair.Name()}, vars.Binding{When: r.reached(), Value: secret, From: r.from})
		}
	}
	return &ir.Withheld{Secret: secret.Apply(ir.OpText)}
}

// mayBeOverridden reports whether a sealed file may hold the value that would
// have avoided an error, and if so makes that a warning.
func (r *taskRun) mayBeOverridden(s *scope, err error) bool {
	files := sortedNodes(s.sealedFiles())
	if len(files) == 0 || r.step != nil && (r.step.IgnoreErrors || len(r.task.FailedWhen) > 0) {
		return false
	}
	var found diag.List
	found.Add(err)
	for _, problem := range found {
		warning := *problem
		warning.Severity, warning.Name = diag.Warning, "sealed-variables"
		warning.Notes = extended(warning.Notes, diag.Note{Pos: files[0].Pos, Message: "this is an error, unless a variable here makes the difference"})
		if r.Redact { // Otherwise the file is an error itself.
			r.report(r.task.ActionPos, &warning)
		}
	}
	for _, file := range files {
		r.mark(marks.OfWithheld(file.Secret, ""))
	}
	return true
}

// written returns the nodes that say what the task does, and all their parts.
func (r *taskRun) written() []*yaml.Node {
	pending := slices.Concat(r.task.ArgsTemplates, r.frame.when, r.frame.environment, sortedNodes(r.task.Vars))
	for _, pair := range r.task.Args {
		pending = append(pending, pair.Key, pair.Value)
	}
	if r.task.ActionTemplate != nil {
		pending = append(pending, r.task.ActionTemplate)
	}
	if r.task.Loop != nil {
		pending = append(pending, r.task.Loop.Over)
	}
	for i := 0; i < len(pending); i++ {
		pending = append(pending, partsOf(pending[i])...)
	}
	return pending
}

func operandsOf(steps []ir.Step) []value.Value {
	var operands []value.Value
	for input := range walk.Inputs(steps) {
		operands = append(operands, value.FromExpr(*input, value.Source{}))
	}
	return operands
}

// loopOverSecret lowers the task once, for an item that stands for them all.
func (r *taskRun) loopOverSecret(list value.Value, s *scope) value.Value {
	series, _ := value.AsSeries(list)
	loop := &ir.Each{Count: series.Length, Index: &ir.Var{Name: "index", Of: ir.Int}}
	locals := r.loopVariables(series.At(loop.Index), value.FromExpr(value.DeriveAs(ir.Int, "index", list), series.From))
	if r.task.Loop.Extended {
		locals["ansible_loop"] = value.Derive("ansible_loop", list)
	}
	certain := !r.optional
	loop.Steps, _ = r.optionally(func() {
		r.doubtful = true
		r.noteDecision()
		if certain {
			r.flag = value.DeriveAs(ir.Bool, "has items", list)
			r.assume(r.flag, true)
		}
		r.loopItem(s.withLocals(locals), locals)
	})
	r.emit(loop)
	return value.Derive("results", list)
}

// noteDecision notes that the secrets read so far may decide whether the node gets here.
func (l *lowerer) noteDecision() {
	if l.read.Withheld {
		l.decidedBy = l.decidedBy.And(l.read)
	}
}

// hiddenOrWithheld is hidden, unless a withheld secret may be why v is not known.
func (l *lowerer) hiddenOrWithheld(v value.Value, from value.Source) value.Value {
	switch read := l.read.And(l.decidedBy); {
	case !read.Withheld:
		return l.hidden(from)
	case value.IsSecret(v):
		return v
	default:
		return read.Secret(value.Fingerprint("", v))
	}
}

// snippetWithPlaceholders returns a snippet with its secrets written out. One
// whose very shape depends on a secret would be no YAML, and becomes a comment.
func snippetWithPlaceholders(snippet value.Value) value.Value {
	text, err := value.Text(snippet)
	_, keepsShape := new(value.Tokens).Hide(snippet)
	if err != nil || !ir.IsSecret(text) || keepsShape && !value.IsSecret(snippet) {
		return value.WithPlaceholders(snippet)
	}
	return value.String(fmt.Sprintf("# what depends on %s\n", value.Derive("snippet", snippet).Expr))
}

// sealedSteps lists the play's sealed files, so that a change to one shows even
// if all that it does is to override other variables.
func (l *lowerer) sealedSteps(f frame) []ir.Step {
	l.noteSealed(l.scope(f).sealedFiles())
	var steps []ir.Step
	for _, file := range sortedNodes(l.play.sealed) {
		l.redacted = true
		steps = append(steps, &ir.Task{
			Origin: ir.Origin{Name: "Read the variables in " + file.Secret, Pos: file.Pos}, Secrets: []string{file.Secret},
			Steps: []ir.Step{&ir.Call{Steps: []ir.Step{&ir.Withheld{Secret: file.Value.(value.Data).Apply(ir.OpText)}}}},
		})
	}
	return steps
}

func finishRedacting(program *ir.Program) {
	if !program.Redacted {
		return
	}
	isArguments := map[*ir.Expr]bool{} // A review shows these one by one.
	for step := range walk.Each[*ir.Module](walk.Plays(program)) {
		isArguments[&step.Arguments] = true
	}
	for input := range walk.Inputs(walk.Plays(program)) {
		if isArguments[input] {
			*input = value.CollapsedItems(*input)
		} else {
			*input = value.Collapsed(*input)
		}
	}
}
