package lower

import (
	"errors"
	"maps"
	"slices"

	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// applyKeywords renders the keywords that say how the call runs.
func (r *taskRun) applyKeywords(call *ir.Call, s *scope) error {
	var problems []error
	setting := func(which playbook.Setting, fallback bool) bool {
		on, err := s.boolean(r.frame.settings[which], fallback)
		if err != nil {
			problems = append(problems, err)
		}
		return on
	}
	if setting(playbook.NoLog, false) {
		r.step.Sensitive, r.label = true, ""
	}
	// Each fallback shows through only if the keyword is absent.
	if setting(playbook.CheckMode, false) {
		r.step.Check = ir.CheckAlways
	} else if !setting(playbook.CheckMode, true) {
		r.step.Check = ir.CheckNever
	}
	if r.task.Module.Computes {
		return errors.Join(problems...)
	}
	// If one item of a loop hides its diff, all do.
	if !setting(playbook.Diff, true) {
		r.step.Diff = ir.Off
	} else if setting(playbook.Diff, false) && r.step.Diff == ir.Unset {
		r.step.Diff = ir.On
	}
	var userErr, envErr error
	call.User, userErr = r.become(s, setting(playbook.Become, false))
	call.Env, envErr = r.environment(s)
	if len(problems) == 0 {
		return errors.Join(userErr, envErr)
	}
	return errors.Join(append(problems, userErr, envErr)...)
}

// become returns the user to run as, if that is not root. The connection
// variables override the keywords, as in Ansible.
func (r *taskRun) become(s *scope, becomes bool) (ir.Expr, error) {
	if v, set := s.Variable("ansible_become"); set {
		var err error
		if becomes, err = value.Boolean(v); err != nil {
			return nil, value.At(s.definition("ansible_become"), err)
		}
	}
	if !becomes {
		return nil, nil
	}
	r.step.Become = true
	user, set := s.Variable("ansible_become_user")
	if !set {
		user = s.evaluate(r.frame.settings[playbook.BecomeUser])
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
		dict, err := s.mapping(node, "environment")
		if err != nil {
			return nil, err
		}
		for _, arg := range argumentsIn(dict, node) {
			if err = value.CheckName(arg.Name); err == nil {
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
