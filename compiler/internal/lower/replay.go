package lower

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/internal/filter"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/secrecy"
	"github.com/rolec/rolec/internal/shared/answers"
)

// This file gives a call on the controller the result that was recorded for it.

func (c *localCall) replay(request answers.Request) value.Value {
	var err error
	if request.Errand, err = c.errand(); err != nil {
		return c.fail(err)
	}
	request.Python = c.Library.Python
	answer, state := c.s.put(request)
	if state != answers.Current {
		return c.unknown(request)
	}
	asked := len(c.requests) - 1
	result, err := c.recordedResult(answer)
	if err != nil {
		c.requests[asked].Fatal = true
		c.report(c.task.ActionPos, err)
		return echoOf(err)
	}
	if found, ok := result.Get(value.String("ansible_facts")); ok && c.task.Module.Sets == module.SetsFacts {
		if dict, ok := found.(*value.Dict); ok {
			c.assign(module.Assignment{When: ir.Truth(true), Facts: dict, Cached: true}, c.from)
		}
	}
	isNew := ir.Expr(ir.Truth(true))
	if request.Kind == answers.Task && c.task.Module.Look == nil {
		isNew = c.newAnswer(answer)
	}
	return c.conclude(result, isNew, &c.requests[asked].Fatal)
}

func (c *localCall) newAnswer(answer answers.Answer) *ir.NewAnswer {
	title := c.step.Origin.Title()
	name := sha256.Sum256(fmt.Append(nil, title, c.identity("")))
	return &ir.NewAnswer{Name: fmt.Sprintf("%.8x", name), Stamp: answer.Stamp, Title: title, OnController: answer.Changed}
}

func (c *localCall) recordedResult(answer answers.Answer) (*value.Dict, error) {
	if answer.Failure != "" {
		return nil, value.Refuse("this task could not be run on the controller: %s", answer.Failure).WithHint(`mend that, and run "rolec prepare" again`)
	}
	parsed, err := filter.ParseJSON(string(answer.Value))
	if err != nil {
		return nil, err
	}
	result, err := value.AsDict(parsed)
	if err != nil {
		return nil, err
	}
	then := c.here()
	if recorded, ok := result.Get(value.String(foldersField)); ok {
		result.Delete(value.String(foldersField))
		if texts, _ := c.s.texts([]*yaml.Node{yaml.FromValue(recorded, c.task.Pos)}, ""); len(texts) == 2 {
			then = folders{texts[0], texts[1]}
		}
	}
	if here := c.here(); then != here {
		result = mapTexts(result, func(text string) string { return anywhere.moved(then.moved(text, anywhere), here) }).(*value.Dict)
	}
	c.restoreUnsupported(result)
	if c.lowered.Arrange != nil {
		c.task.Module.SetRemarksAside(result, c.request.Pos)
	} else if c.lowered.Answer == nil {
		result.Partial(c.request.Pos, true)
	}
	if fields, ok := c.lowered.Fields.(*value.Dict); ok && c.get() != nil {
		for _, key := range fields.Keys() {
			if name := string(key.(value.String)); name != "msg" && !slices.Contains(recordedOfGet, name) {
				result.With(name, c.task.Module.UnsupportedField(name, c.request.Pos))
			}
		}
	}
	return result, nil
}

func (c *localCall) restoreUnsupported(v value.Value) {
	switch v := v.(type) {
	case *value.List:
		for _, item := range v.Items() {
			c.restoreUnsupported(item)
		}
	case *value.Dict:
		for _, key := range v.Keys() {
			if field, _ := v.Get(key); field == value.String(unreadable) {
				v.Set(key, c.task.Module.UnsupportedField(fmt.Sprint(key), c.request.Pos))
			} else {
				c.restoreUnsupported(field)
			}
		}
	}
}

// conclude applies the task's conditions to a module's result. For a node, the call has changed only if isNew holds.
// fatal, if given, is set for a failure that the playbook does not survive.
func (c *localCall) conclude(result value.Value, isNew ir.Expr, fatal *bool) value.Value {
	changed, failed := flagIn(result, "changed"), flagIn(result, "failed")
	if _, prepared := isNew.(*ir.NewAnswer); prepared {
		changed = ir.Truth(true)
	}
	for _, judged := range []struct {
		field      string
		verdict    *ir.Expr
		conditions []*yaml.Node
	}{{"changed", &changed, c.task.ChangedWhen}, {"failed", &failed, c.task.FailedWhen}} {
		if len(judged.conditions) == 0 {
			continue
		}
		verdict, err := c.s.withLocals(map[string]value.Value{c.task.Register: result}).conditions(judged.conditions)
		if err != nil {
			return c.fail(err)
		}
		*judged.verdict = verdict
		result = amended(result, func(d *value.Dict) { d.With(judged.field, value.FromExpr(verdict, c.from)) })
	}
	changed = ir.And(changed, isNew)
	result = amended(result, func(d *value.Dict) {
		d.With("changed", value.FromExpr(changed, c.from)).With("failed", value.FromExpr(failed, c.from))
		if len(c.task.FailedWhen) > 0 {
			d.With("failed_when_result", value.FromExpr(failed, c.from))
		}
		if len(c.task.Until) > 0 {
			d.With("attempts", value.Int(1))
		}
	})
	if failed == ir.Truth(true) && !c.ignoresErrors() && c.rescue == nil && (fatal != nil || !c.doubtful) {
		if fatal != nil {
			*fatal = true
		}
		c.broken = c.failure(result)
		c.report(c.task.ActionPos, c.broken)
		return echoOf(c.broken)
	}
	c.emitOutcome(changed, failed, result)
	return result
}

// failure says why a call has failed. What a command has printed is a secret, but may be shown to whoever has just run it.
func (c *localCall) failure(result value.Value) *value.Error {
	var reasons []string
	if fields, err := value.AsDict(result); err == nil {
		for _, name := range []string{"msg", "stderr"} {
			if text, _ := fields.Get(value.String(name)); text != nil && text != value.String("") {
				known, _ := value.KnownText(text, "")
				reasons = append(reasons, strings.TrimSpace(known))
			}
		}
	}
	failure := value.Raise("this task fails on the controller: %s", cmp.Or(strings.Join(reasons, ": "), "its failed_when holds"))
	failure.Outline, failure.Public = "this task fails on the controller: %s", c.request.PublicArgs
	return value.At(c.task.ActionPos, failure.WithHint("mend that, or allow for it with failed_when or ignore_errors"))
}

// emitOutcome leaves to the node what follows from the call there: a failure that is survived, and notifications.
func (c *localCall) emitOutcome(changed, failed ir.Expr, result value.Value) {
	call := &ir.Call{Message: c.call.Message, ChangedWhen: ir.Truth(false)}
	if c.frame.settings[playbook.Notify] != nil {
		call.ChangedWhen = changed
	}
	if failed != ir.Truth(false) && !ir.IsSecret(failed) {
		c.expose(c.read)
		call.Steps = []ir.Step{&ir.If{Cond: failed, Then: []ir.Step{module.Failure(c.failure(result))}}}
	}
	if call.ChangedWhen == ir.Truth(false) && call.Steps == nil {
		return
	}
	o := c.newOutcome(call, module.Lowered{Steps: call.Steps, Fields: value.NewDict()})
	c.emitCall(call)
	if failed == ir.Truth(true) {
		c.doom()
	}
	c.noteNotifications(o, c.s)
}

// unknown returns the result of a call that has no answer at hand.
func (c *localCall) unknown(request answers.Request) value.Value {
	c.s.unknownAnswer(request)
	work := &c.log.Works[len(c.log.Works)-1]
	inputs := append(operandsOf(append([]ir.Step{c.call}, c.lowered.Steps...)), c.s.digestOfInputs(c.filesOf(work.Effects)))
	output := c.s.standIn(c.task.ActionName, inputs...)
	if c.task.Module.Sets == module.SetsFacts {
		c.sealFacts(output)
	}
	changed := value.DeriveAs(ir.Bool, "changed", output)
	if c.Redact { // A review never has the answer, and takes it to be new whenever the question is.
		work.Fingerprint, work.Unshown = fingerprintOf(output), c.fleet.IsController(c.host)
		changed = c.newAnswer(answers.Answer{Stamp: strings.TrimPrefix(work.Fingerprint, secrecy.KeyedMark), Changed: true})
	}
	if work.Observes {
		changed = ir.Truth(false)
	}
	call := &ir.Call{Message: c.call.Message, Steps: []ir.Step{&ir.Withheld{Secret: output.Apply(ir.OpText)}}, ChangedWhen: changed}
	o := c.newOutcome(call, module.Lowered{Steps: call.Steps, Fields: value.NewDict()})
	c.emitCall(call)
	c.noteNotifications(o, c.s)
	return value.Overlay{Fields: value.NewDict().With("changed", value.FromExpr(changed, c.from)), Held: output}.View()
}

// showUnshown stands for the plays on localhost in a review, so that a change to them is not taken for none.
func (l *lowerer) showUnshown(program *ir.Program) {
	if len(l.Plan.Unshown()) == 0 || len(program.Plays) == 0 {
		return
	}
	const name = answerPrefix + "the plays on localhost"
	digest := value.Fingerprint(strings.Join(l.Plan.Unshown(), " "))
	if strings.Contains(strings.Join(l.Plan.Unshown(), ""), secrecy.KeyedMark) {
		digest = secrecy.KeyedMark + digest
	}
	first := program.Plays[0]
	first.Steps = slices.Insert(first.Steps, 0, ir.Step(&ir.Task{
		Origin: ir.Origin{Name: "Take what was prepared on localhost", Pos: l.fleet.Plays[0].Pos}, Secrets: []string{name},
		Steps: []ir.Step{&ir.Call{Steps: []ir.Step{&ir.Withheld{Secret: value.Secret(name, digest).Apply(ir.OpText)}}}},
	}))
}

// gather gives the host the controller's facts. Each is a question of its own, which is put only if it is read.
func (c *localCall) gather() value.Value {
	request := c.request
	for i, assignment := range c.lowered.Assignments {
		known := assignment.Gathered
		assignment.Gathered = &value.View{Keys: known.Keys, Get: func(name string) value.Value {
			if _, absent := known.Get(name).(value.Undefined); absent {
				return known.Get(name)
			}
			return c.fact(request, i, name)
		}}
		c.assign(assignment, c.from)
		if c.task.Register != "" {
			return value.NewDict().With("ansible_facts", facts.AsVariables(assignment.Gathered)).With("changed", value.Bool(false)).With("failed", value.Bool(false))
		}
	}
	return value.None{}
}

func (c *localCall) fact(gathering module.Request, assignment int, name string) value.Value {
	lowered, _ := module.Lower(gathering) // It has succeeded before.
	fact := value.NewDict().With(name, facts.OrAbsent(name, lowered.Assignments[assignment].Gathered.Get(name)))
	if v, _ := fact.Get(value.String(name)); value.Fault(v) != nil && !value.IsRaised(value.Fault(v)) {
		return v
	}
	request := answers.Request{Question: answers.Question{Kind: answers.Task, Subject: "Gather the fact " + name, Given: json.RawMessage("{}")}, Secret: true, Pos: c.task.Pos}
	request.Shown = "read the controller's " + name
	var err error
	request.Errand, err = c.errandFor(&ir.Call{Steps: lowered.Steps}, fact)
	if runtime.GOOS != "linux" {
		err = value.Refuse("rolec gathers the controller's facts only on Linux").WithHint("use lookup('env') or lookup('pipe')")
	}
	var found value.Value
	if err == nil {
		found, err = c.s.Ask(request)
	}
	if err != nil {
		return faulty(c.task.Pos, err)
	} else if dict, known := found.(*value.Dict); known {
		c.restoreUnsupported(dict)
		found, _ = dict.Get(value.String(name))
	}
	return cmp.Or[value.Value](found, value.Missing("the controller has no fact %q", name))
}
