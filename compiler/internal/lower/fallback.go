package lower

import (
	"errors"
	"maps"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/lists"
)

// This file hands a call that rolec's own module declines to Ansible's.

// lessons is what later tasks have shown of a host's modules and variables, too late for the round that lowered them.
type lessons struct {
	// lacking holds the tasks of whose result a field is read that only Ansible's module gives.
	lacking map[diag.Pos]bool
	// facts holds the variables that only a module can have set.
	facts map[string]bool
	// booleans holds the variables whose text from set_fact a condition takes for a boolean.
	booleans map[string]bool
}

func newLessons() lessons {
	return lessons{map[diag.Pos]bool{}, map[string]bool{}, map[string]bool{}}
}

func (l lessons) count() int { return len(l.lacking) + len(l.facts) + len(l.booleans) }

// with returns the lessons of both, and whether that is more.
func (l lessons) with(news lessons) (lessons, bool) {
	all := newLessons()
	for _, some := range []lessons{l, news} {
		maps.Copy(all.lacking, some.lacking)
		maps.Copy(all.facts, some.facts)
		maps.Copy(all.booleans, some.booleans)
	}
	return all, all.count() > l.count()
}

// LearnOfModules reports whether the last round has had new lessons for some host. They only grow, so this ends.
func (p *Playbook) LearnOfModules() (again bool) {
	for i, news := range p.news {
		if news.count() == 0 {
			continue
		}
		host := p.fleet.Hosts[i].Name
		if all, isMore := p.lessonsOf[host].with(news); isMore {
			p.lessonsOf[host], again = all, true
		}
	}
	return again && !p.Failed()
}

// lowerModule lowers a request with the task's module, or with Ansible's own if that can do more.
// The task then has that module, and the caller puts its own back.
func (r *taskRun) lowerModule(request module.Request) (module.Lowered, error) {
	lowered, err := module.Lower(request)
	declined := err != nil && value.IsDeclined(err) && (isAboutPlainArgument(err, request) || !mayBeDueToSecret(err, request, r.read.And(r.readAround)))
	if !declined && (err != nil || !r.lessons.lacking[request.Pos]) {
		return lowered, err
	}
	original, ok := request.Original()
	if !ok {
		return lowered, err
	}
	found, remedy := r.originalModule(request, original.Name)
	if found == nil {
		r.remedies[request.Pos] = remedy
		return lowered, withRemedy(err, func(*value.Error) string { return remedy })
	}
	task := *r.task
	task.Module, request.Module, request.Args = found, found, original.Args
	r.task, request.Called = &task, ""
	return module.Lower(request)
}

// isAboutPlainArgument reports whether an error is at an argument that no secret has reached, so that a build meets it too.
func isAboutPlainArgument(err error, request module.Request) bool {
	// Several have one place if they come from one template.
	there := slices.DeleteFunc(slices.Clone(request.Args), func(arg module.Arg) bool { return arg.Pos != value.At(diag.Pos{}, err).Pos })
	return len(there) > 0 && !slices.ContainsFunc(there, func(arg module.Arg) bool { return len(arg.Secrets) > 0 || value.HoldsSecret(arg.Value) })
}

// originalModule returns one of Ansible's modules, or else what it would take to have it.
func (r *taskRun) originalModule(request module.Request, name string) (found *module.Module, remedy string) {
	if !module.HasPython(request.Context) {
		return nil, "or, to run Ansible's own module, name a Python in ansible_python_interpreter"
	}
	own := r.modules.Original(name)
	if own.Problem != nil && r.isPlainlyOnController(r.frame) {
		own.Module = r.pinnedModules().Original(name).Module
	}
	if own.Module == nil {
		return nil, "or, to run Ansible's own module, " + own.Problem.Hint
	}
	return own.Module, ""
}

// noteLacking learns from an error that fields of results were read, and adds to it why their tasks could not fall back.
func (l *lowerer) noteLacking(err error) error {
	return withRemedy(err, func(part *value.Error) string {
		if part.LackedBy.IsValid() && l.remedies[part.LackedBy] == "" {
			l.news.lacking[part.LackedBy] = true
		}
		return l.remedies[part.LackedBy]
	})
}

// withRemedy adds to the hint of each part of an error.
func withRemedy(err error, remedy func(*value.Error) string) error {
	if err == nil {
		return nil
	}
	changed := false
	parts := lists.Map(value.Parts(err), func(part error) error {
		if own, ok := errors.AsType[*value.Error](part); ok && remedy(own) != "" {
			changed = true
			return own.WithHint("%s; %s", own.Hint, remedy(own))
		}
		return part
	})
	if !changed {
		return err
	}
	return errors.Join(parts...)
}
