package lower

import (
	"errors"
	"maps"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
)

// applyKeywords renders the keywords that say how the call runs.
func (r *taskRun) applyKeywords(call *ir.Call, s *scope) error {
	var problems []error
	flags := s.keyword(playbook.BecomeFlags)
	if text, err := s.text(flags, "become_flags"); err != nil || text != "" {
		problems = append(problems, diag.Errorf(flags.Pos, `rolec does not support the keyword "become_flags"`).Because(diag.Unsupported).
			WithHint("remove it, and set what the command needs with environment"))
	}
	setting := func(which playbook.Setting, fallback bool) bool {
		on, err := s.boolean(s.keyword(which), fallback)
		if err != nil {
			problems = append(problems, err)
		}
		return on
	}
	// Where the node decides, as by ansible_check_mode, the task is hidden either way.
	if _, late := value.RunTimeSource(s.evaluate(s.keyword(playbook.NoLog))); late || setting(playbook.NoLog, false) {
		r.step.Sensitive, r.label = true, ""
	}
	// Each fallback shows through only if the keyword is absent.
	if setting(playbook.CheckMode, false) {
		r.step.Check = ir.CheckAlways
	} else if !setting(playbook.CheckMode, true) {
		r.step.Check = ir.CheckNever
	}
	// If one item of a loop hides its diff, all do.
	if shows := setting(playbook.Diff, true); !shows && !r.task.Module.Computes {
		r.step.Diff = ir.Off
	} else if shows && !r.task.Module.Computes && setting(playbook.Diff, false) && r.step.Diff == ir.Unset {
		r.step.Diff = ir.On
	}
	becomes := setting(playbook.Become, false)
	// Ansible renders these even where they have no effect.
	unused := func(render func() error) {
		r.apart(func() {
			if err := render(); value.IsRaised(err) {
				problems = append(problems, err)
			}
		})
	}
	if r.frame.settings[playbook.BecomeUser] != nil && (!becomes || r.task.Module.Computes) {
		unused(func() error { return value.Fault(s.keywordValue(playbook.BecomeUser, value.None{})) })
	}
	if r.task.Module.Computes {
		if len(r.frame.environment) > 0 {
			unused(func() error {
				_, err := r.environment(s)
				return err
			})
		}
		return errors.Join(problems...)
	}
	var userErr, envErr error
	call.User, userErr = r.become(s, becomes)
	call.Env, envErr = r.environment(s)
	return errors.Join(append(problems, userErr, envErr)...)
}

// become returns the user to run as, if that is not root. The connection
// variables override the keywords, as in Ansible.
func (r *taskRun) become(s *scope, becomes bool) (ir.Expr, error) {
	theirs := r.connecting(s)
	if v, set := theirs.Variable("ansible_become"); set {
		var err error
		becomes, err = value.Boolean(v)
		if err != nil {
			return nil, value.At(theirs.definition("ansible_become"), err)
		}
	}
	if r.becomes = becomes; !becomes {
		return nil, nil
	}
	r.step.Become = true
	user, set := theirs.Variable("ansible_become_user")
	if !set {
		configured := s.firstGiven([]*yaml.Node{r.defaultKeywords.Settings[playbook.BecomeUser]}, value.String("root"))
		user = s.keywordValue(playbook.BecomeUser, configured)
	}
	if user == (value.None{}) || user == (value.Omit{}) || user == value.String("root") || user == value.String("") {
		return nil, nil
	}
	return value.Text(user)
}

func (r *taskRun) environment(s *scope) ([]ir.EnvVar, error) {
	if len(r.frame.environment) == 0 {
		return nil, nil
	}
	merged := map[string]ir.Expr{}
	for _, node := range r.frame.environment {
		if r.task.Module.GathersFacts {
			node = s.lessUndefined(node)
		}
		dict, err := s.mapping(node, "environment")
		if err != nil {
			return nil, err
		}
		for _, arg := range argumentsIn(dict, node) {
			err = value.CheckName(arg.Name)
			if err == nil {
				merged[arg.Name], err = value.Text(arg.Value)
			}
			if err != nil {
				return nil, value.At(node.Pos, err)
			}
		}
	}
	var env []ir.EnvVar
	for _, name := range slices.Sorted(maps.Keys(merged)) {
		env = append(env, ir.EnvVar{Name: name, Value: merged[name]})
	}
	return env, nil
}

// lessUndefined returns an environment without what cannot be rendered yet. As in
// Ansible, a variable that reads the facts is left out while they are gathered.
func (s *scope) lessUndefined(environment *yaml.Node) *yaml.Node {
	defer s.checkpoint()()
	isUndefined := func(node *yaml.Node) bool {
		_, err := s.finish(node)
		return value.IsRaised(err)
	}
	if !isUndefined(environment) {
		return environment
	}
	pairs := slices.DeleteFunc(slices.Clone(environment.Pairs), func(pair yaml.Pair) bool { return isUndefined(pair.Value) })
	return &yaml.Node{Kind: yaml.Mapping, Pos: environment.Pos, Pairs: pairs}
}
