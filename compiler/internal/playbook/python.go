package playbook

import "github.com/rolec/rolec/internal/shared/answers"

// Python serves as answers.Request.Python. Its error is a *diag.Diagnostic.
func (l *Library) Python() (answers.Python, error) {
	core, problem := l.Ansible()
	if problem != nil {
		return answers.Python{}, problem
	}
	program, problem := core.Python()
	if problem != nil {
		return answers.Python{}, problem
	}
	return answers.Python{Program: program.Abs(), Site: core.Package.Dir().Abs(), Dir: l.Root.Abs(), PlaybookDir: l.Dir.Abs()}, nil
}
