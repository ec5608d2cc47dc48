package lower

import (
	"net/url"
	"regexp"
	"slices"

	"github.com/rolec/rolec/compiler/internal/controller"
	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/settings"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/answers"
	"github.com/rolec/rolec/internal/shared/walk"
)

// This file lowers a call on the controller, as the plan of package controller says.

// localCall is one such call.
type localCall struct {
	*taskRun
	s       *scope
	request module.Request
	// call has what the task's keywords say.
	call    *ir.Call
	lowered module.Lowered
	// contents are those of the files that the module has taken from the project.
	contents []value.Value
}

// callOnController returns the call's result. It is not done if it is to be made in its moment, on the controller or as a node's.
func (r *taskRun) callOnController(at site, request module.Request, call *ir.Call, s *scope) (result value.Value, done bool) {
	c := &localCall{taskRun: r, s: s, request: request, call: call}
	c.request.Unread, c.request.Survivable, c.request.Checking = false, true, ir.Truth(false)
	c.request.Context = controllerContext{request.Context, s, &c.contents}
	if result, followed := c.follow(at); followed {
		return result, at == onController
	}
	task := controller.TaskAt(r.task.Pos).In(r.now[:r.taskDepth])
	role := r.Plan.Role(task)
	if at == onController && r.task.Module.Look != nil && !r.lessons.lacking[request.Pos] {
		if result, answered := c.look(); answered {
			return result, true
		}
	}
	undo := r.checkpoint()
	var err error
	c.lowered, err = r.lowerModule(c.request)
	if at == onController && err == nil && slices.ContainsFunc(c.lowered.Assignments, func(a module.Assignment) bool { return a.Gathered != nil }) {
		return c.gather(), true
	}
	isOpen := c.isOpen(err)
	work, workErr := c.work(task)
	work.OfNode = at == onBoth
	if role == controller.Prepared && work.MustWait() {
		role = controller.Acting
	}
	if isTold := work.Wanted && c.task.Module.Look == nil; at == onController && (c.lowered.OnController != nil || !isTold && c.isLate(work)) {
		work.Wanted, work.Timed, work.Live = false, true, true
	} else if at == onController {
		work.Live = role == controller.Acting && (!isOpen || work.Acts || work.Timed)
	}
	var asked answers.Request
	if err == nil && !isOpen && !work.Live && c.lateOperand() == nil {
		asked = c.question(work.Effects)
		answer, state := r.recorded(s.placed(asked))
		work.Answered, work.Writes = state == answers.Current, append(work.Writes, answer.Made...)
	}
	// Under a limit or tags, the tasks that need it may be left out.
	work.Wanted = work.Wanted || work.Answered && !work.MustWait() && (r.Limit != "" || len(r.Tags)+len(r.SkipTags) > 0)
	isSkipped := !work.Answered && !work.Live && !r.controllerGetsHere()
	if !isSkipped {
		r.log.Works = append(r.log.Works, work)
	}
	switch {
	case at == onBoth && role != controller.Prepared:
		undo()
		return nil, false
	case workErr != nil:
		return r.fail(workErr), true
	case at == onController && !work.Live && c.readsLiveFile(work):
		return r.fail(value.Refuse("%s asks for this task to be prepared, but it uses a file that is made during the rollout", settings.Prepare).WithHint("remove that variable")), true
	case work.Live:
		undo()
		return nil, false
	case err != nil && !isOpen:
		return r.fail(err), true
	case isSkipped:
		return r.skipped(nil), true
	case role == controller.Undecided:
		return c.probe(work), true
	case isOpen && (role == controller.Prepared || !work.Acts && !work.Timed):
		return c.unknown(answers.Request{Question: answers.Question{Kind: answers.Task, Subject: r.step.Origin.Title()}, Secret: true}), true
	case c.lateOperand() != nil:
		return r.fail(c.lateOperand()), true
	}
	return c.replay(asked), true
}

// look answers the call from the controller's files, unless the module declines.
func (c *localCall) look() (result value.Value, answered bool) {
	request := c.request
	request.Controller, request.Context, request.Unread = lookingScope{c.s}, c.context(c.s), !c.keepsResults()
	c.sawLive = false
	lowered, err := module.Lower(request)
	switch {
	case c.sawLive || slices.ContainsFunc(c.argumentValues(), dependsOnNode):
		return nil, false
	case c.isOpenError(err):
		return c.s.standIn(c.task.ActionName, c.argumentValues()...), true
	case err != nil && value.IsDeclined(err):
		return nil, false
	case err != nil && !value.IsRaised(err):
		return c.fail(err), true
	case err != nil:
		lowered = module.Lowered{Steps: []ir.Step{module.Failure(err)}, Fields: value.NewDict()}
	}
	fields := amended(lowered.Fields, func(d *value.Dict) {
		d.With("changed", value.Bool(false)).With("failed", value.Bool(false))
		for failure := range walk.Each[*ir.Fail](lowered.Steps) {
			d.With("failed", value.Bool(true)).With("msg", value.FromExpr(failure.Message, c.from))
		}
	})
	return c.conclude(fields, ir.Truth(true), nil), true
}

func (c *localCall) argumentValues() (values []value.Value) {
	for _, arg := range c.request.Args {
		values = append(values, arg.Value)
	}
	return values
}

func (c *localCall) isOpenError(err error) bool {
	return err != nil && mayBeDueToSecret(err, c.request, c.read)
}

// isOpen reports whether what the call does, or whether it is made, depends on what is withheld.
func (c *localCall) isOpen(err error) bool {
	if c.isOpenError(err) || c.decidedBy.Withheld {
		return true
	} else if request := c.get(); request != nil { // Its credentials are no part of the question.
		return value.HoldsSecret(value.FromExpr(request.URL, c.from))
	}
	return c.read.Withheld && value.HoldsSecret(operandsOf(append([]ir.Step{c.call}, c.lowered.Steps...))...)
}

// get returns the request that the call is, if that is a GET.
func (c *localCall) get() *ir.Request {
	for request := range walk.Each[*ir.Request](c.lowered.Steps) {
		if controller.IsGet(request) {
			return request
		}
	}
	return nil
}

// plainRetry matches an until that only asks for success.
var plainRetry = regexp.MustCompile(`^\s*(\w+ is (succeeded|success|successful|not failed)|not \w+\.failed|\w+\.status(_code)? == 200)\s*$`)

func (c *localCall) work(task controller.Task) (controller.Work, error) {
	options := map[string]string{}
	for _, arg := range c.request.Args {
		if text, known := arg.Value.(value.String); known {
			options[arg.Name] = string(text)
		}
	}
	work := controller.Work{
		Task: task, Pos: c.task.Pos, Place: slices.Clone(c.now), Host: c.host.Name, Reads: controller.Probed(c.read.And(c.decidedBy).Names()),
		Effects: controller.EffectsOf(c.lowered.Steps, options, c.s), Opening: c.isOpening(),
	}
	isCommand := walk.Any(c.lowered.Steps, walk.Is[*ir.Run])
	waits := slices.ContainsFunc(c.task.Until, func(until *yaml.Node) bool { return isCommand || !plainRetry.MatchString(until.Raw) })
	work.Timed = waits || c.frame.handler || c.reacting || c.asksNode() || c.step.Check == ir.CheckAlways && c.task.Module.Look == nil
	work.Observes = c.get() != nil || c.task.Module.Look != nil ||
		len(c.task.ChangedWhen) == 1 && c.task.ChangedWhen[0].Plain() == value.Bool(false)
	work.Wanted = c.task.Module.Look != nil && !work.Timed
	if told, set := c.s.Variable(settings.Prepare); set {
		wanted, err := value.Boolean(told)
		if err != nil {
			return work, value.At(c.s.definition(settings.Prepare), err)
		}
		work.Wanted, work.Timed = wanted, !wanted
	}
	return work, nil
}

// isOpening reports whether this is the controller's own play, and no play for a node has come before it.
func (c *localCall) isOpening() bool {
	return c.fleet.IsController(c.host) && !slices.ContainsFunc(c.fleet.Plays[:c.play.Number], func(play *fleet.Play) bool {
		return play.Unlimited > 1 || play.Unlimited == 1 && !play.Has(c.host)
	})
}

// asksNode reports whether the call is a GET from the very host that is being set up.
func (c *localCall) asksNode() bool {
	request := c.get()
	if request == nil {
		return false
	}
	text, _ := ir.Known(request.URL)
	parsed, err := url.Parse(text)
	if err != nil || slices.Contains(localNames, parsed.Hostname()) {
		return false
	}
	var address value.Value
	c.apart(func() { address = c.s.get("ansible_host") })
	return c.inventory.Host(parsed.Hostname()) != nil || address == value.String(parsed.Hostname())
}
