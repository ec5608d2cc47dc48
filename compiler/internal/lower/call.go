package lower

import (
	"errors"
	"slices"
	"strconv"

	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
)

// call lowers one run of the task's module, and returns its result, if anything can read that.
func (r *taskRun) call(s *scope) value.Value {
	site, err := r.siteOf(s)
	if err != nil {
		return r.fail(err)
	}
	r.acts = r.acts || (site == onNode || site == onDelegate) && !r.task.Module.Computes && !r.gathersSavedFacts(s)
	r.pace()
	call := &ir.Call{Message: r.outcomeVar("msg", ir.String)}
	var given, args []module.Arg
	var argsErr, keywordsErr error
	var read callMarks
	read.arguments = r.tracking(func() {
		given, argsErr = r.arguments(s, &read)
		args = r.hideArguments(s, given, &read)
	})
	var async *module.Async
	read.keywords = r.tracking(func() {
		async, keywordsErr = r.timing(call, s)
		keywordsErr = errors.Join(keywordsErr, r.applyKeywords(call, s))
	})
	if keywordsErr != nil {
		return r.failEarly(errors.Join(argsErr, keywordsErr))
	} else if argsErr != nil {
		return r.fail(argsErr)
	}
	r.meetCall(args)
	if site == onNode || site == onBoth {
		r.noteGathering(s, args)
	}
	request := module.Request{
		Context: r.context(s), Module: r.task.Module, Called: r.task.ActionName, Pos: r.task.ActionPos, Args: args, Register: r.task.Register, PublicArgs: !read.arguments.Any() && r.hides == "",
		Unread: !r.keepsResults() && !r.setsVariables(), Survivable: r.survivable() || len(r.task.FailedWhen) > 0,
		Diff: r.step.Diff == ir.On, Checking: r.inCheckMode(), Message: call.Message, Async: async, OfItem: r.task.Loop != nil,
	}
	if request.Register == "" && r.rescue != nil {
		request.Register = "ansible_failed_result"
	}
	defer func(own *playbook.Task) { r.task = own }(r.task)
	if site == onController || site == onBoth {
		if result, done := r.callOnController(site, request, call, s); done {
			return result
		}
	}
	if request.Context, err = r.contextAt(site, request.Context, s); err != nil {
		return r.fail(err)
	}
	if site == onNode || site == onBoth { // An errand has no stock.
		request.Stock = stock{r, s}
	}
	var lowered module.Lowered
	read.module = r.tracking(func() { lowered, err = r.lowerModule(request) })
	if r.hides != "" && r.task.Module.Computes {
		err = s.concealed(r.hides, err)
	}
	if step := r.placeholder(s, err, request, lowered.Steps, given); step != nil {
		lowered = module.Lowered{Steps: []ir.Step{step}, Fields: value.Derive("result", value.FromExpr(step.Secret, r.from))}
	} else if err != nil && lowered.Aborts {
		return r.fail(err)
	} else if err != nil {
		overruled := value.IsRaised(err) && len(r.task.FailedWhen) > 0
		if !overruled && !r.forgives(err, r.task.Module.MeansToFail) {
			return echoOf(r.broken)
		}
		r.expose(r.read)
		lowered = module.Lowered{Steps: []ir.Step{module.Failure(err)}, Fields: value.NewDict()}
	} else {
		lowered.Steps = r.stepsAt(site, call, lowered, s)
	}
	if site == onNode && r.task.Register != "" {
		r.osRelease.noteReaders(lowered.Steps)
	}
	r.exposeCall(call, read)
	r.spendText(r.task.ActionPos, lowered.Steps)
	outcome := r.newOutcome(call, lowered)
	if err := r.allowForUnreachable(outcome, s); err != nil {
		return r.fail(err)
	}
	if err := r.judgeWithFacts(outcome, s); err != nil {
		return r.fail(err)
	}
	call.Steps = r.callSteps(lowered, call)
	if r.survivable() && mayAbort(call) {
		call.Aborted = r.outcomeVar("aborted", ir.Bool)
	}
	if len(call.Steps) > 0 || call.ChangedWhen != nil || call.FailedWhen != nil || call.Retry != nil {
		r.emitCall(call)
	}
	r.keepFacts(outcome)
	if outcome.alwaysFails() {
		r.doom()
	}
	r.noteNotifications(outcome, s)
	if request.Unread {
		return value.None{}
	}
	return outcome.orUnreachable(outcome.result(r.survivable()))
}

// callSteps returns the module's steps, and makes its assignments after them.
func (r *taskRun) callSteps(lowered module.Lowered, call *ir.Call) []ir.Step {
	return r.collect(func() {
		r.markRun(r.frame)
		*r.out = append(*r.out, lowered.Steps...)
		assign := func() {
			for _, assignment := range lowered.Assignments {
				if isJudged(call) && r.survivable() {
					assignment.When = ir.And(assignment.When, ir.Not(call.Failed))
				}
				r.assign(assignment, r.from)
			}
		}
		// A failure that is survived must leave the variables as they were.
		if (r.step.IgnoreErrors || r.interruptible) && len(lowered.Assignments) > 0 && mayFailToAssign(lowered) {
			steps, _ := r.optionally(assign)
			*r.out = append(*r.out, steps...)
		} else {
			assign()
		}
	})
}

func mayFailToAssign(lowered module.Lowered) bool {
	return mayFail(lowered.Steps) || slices.ContainsFunc(lowered.Assignments, func(a module.Assignment) bool {
		if a.Facts == nil {
			return false
		}
		_, late := value.RunTimeSource(a.Facts)
		return late
	})
}

// arguments renders the module's arguments, over those of module_defaults.
func (r *taskRun) arguments(s *scope, read *callMarks) ([]module.Arg, error) {
	args, err := r.defaultArguments(s)
	args = slices.Grow(args, len(r.task.Args))
	problems := []error{err}
	for _, template := range r.task.ArgsTemplates {
		more, err := s.mapping(template, "the arguments")
		args, problems = append(args, argumentsIn(more, template)...), append(problems, err)
	}
	for _, arg := range args {
		read.keep(arg, r.read)
	}
	read.options = r.read
	for _, pair := range r.task.Args {
		name, err := s.text(pair.Key, "the name of an argument")
		arg := module.Arg{Name: name, NamePos: pair.Key.Pos, Pos: pair.Value.Pos}
		if slices.Contains(r.task.Module.Expressions, name) {
			arg.Node, arg.Value = pair.Value, value.String(pair.Value.Raw)
		} else if err == nil {
			own := r.tracking(func() { s.under(name, func() { arg.Value, err = s.finish(pair.Value) }) })
			read.keep(arg, own)
		}
		if err != nil {
			problems = append(problems, err)
		} else if r.task.Module.AnyOption {
			arg.Value = s.withKeysRendered(arg.Value)
			args = append(args, arg)
		} else if arg.Value != (value.Omit{}) {
			args = append(args, arg)
		} else { // Leaving an option out leaves out its default too.
			option, _ := r.task.Module.Option(name)
			args = slices.DeleteFunc(args, func(earlier module.Arg) bool {
				return earlier.Name == option.Name || slices.Contains(option.Aliases, earlier.Name)
			})
		}
	}
	return args, errors.Join(problems...)
}

func argumentsIn(dict *value.Dict, node *yaml.Node) []module.Arg {
	var args []module.Arg
	for key, v := range dict.All() {
		name, _ := value.KnownText(key, "") // A key is a known scalar.
		args = append(args, module.Arg{Name: name, NamePos: node.Pos, Pos: node.Pos, Value: v, Node: yaml.FromValue(v, node.Pos)})
	}
	return args
}

// mapping renders a keyword that must be a mapping with known keys. It is never nil.
func (s *scope) mapping(node *yaml.Node, what string) (*value.Dict, error) {
	v, err := s.finishItems(node)
	switch v := v.(type) {
	case nil, value.None, value.Omit:
		return value.NewDict(), err
	case *value.Dict:
		return v, nil
	case *value.Choice, *value.View, value.Data:
		return value.NewDict(), value.At(node.Pos, value.Refuse("the names in %s must be known at compile time", what).WithHint("write each name out").Late())
	}
	return value.NewDict(), value.At(node.Pos, value.Raise("%s must be a mapping, not %s", what, value.AType(v)).WithHint(`write it as "key: value" lines`))
}

func (s *scope) number(node *yaml.Node, what string, fallback float64) (float64, error) {
	text, err := s.text(node, what)
	if err != nil || text == "" {
		return fallback, err
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || !(number < 1e9) {
		return 0, value.At(node.Pos, value.Raise("%s must be a number, not %q", what, text).WithHint("write a number such as 5"))
	}
	return number, nil
}
