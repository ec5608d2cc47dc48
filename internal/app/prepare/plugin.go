package prepare

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/app/ansible"
	"github.com/rolec/rolec/internal/base/secrecy"
	"github.com/rolec/rolec/internal/shared/answers"
)

// pluginProcess is the one that serves all plugins.
type pluginProcess struct{ ansible.Process }

func (p *pluginProcess) Close() error {
	p.Process.Close()
	return nil
}

// callPlugin runs a filter, a test or a lookup in the user's Ansible.
func callPlugin(b *bench, request answers.Request) (answers.Answer, error) {
	cannot := func(why string) *diag.Diagnostic {
		return diag.Errorf(request.Pos, "cannot run the %s %s: %s", request.Kind, request.Subject, why)
	}
	python, err := request.Python()
	if problem, ok := errors.AsType[*diag.Diagnostic](err); ok {
		return answers.Answer{}, cannot(problem.Message).WithHint("%s", problem.Hint)
	}
	process, _ := keep(b, "plugins", func() (*pluginProcess, error) { return new(pluginProcess), nil })
	yield, printed, err := process.CallPlugin(b.ctx, python, request.Call.Python)
	if err == nil {
		return request.Call.Keep(yield), nil
	}
	problem := cannot(err.Error()).WithHint("see what ansible-playbook makes of it")
	if line := lastLine(printed); line != "" && !request.Secret {
		problem = problem.WithNote(request.Pos, "the last that it printed is: %s", secrecy.Masked(line))
	}
	return answers.Answer{}, problem
}

func lastLine(printed string) string {
	printed = strings.TrimSpace(printed)
	return printed[strings.LastIndexByte(printed, '\n')+1:]
}

func notePlugin(*bench, answers.Request) (answers.Answer, error) {
	return answers.Answer{Value: json.RawMessage(`"installed"`)}, nil
}
