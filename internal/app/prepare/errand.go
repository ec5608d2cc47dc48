package prepare

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/app/fetch"
	"github.com/rolec/rolec/internal/shared/answers"
	"github.com/rolec/rolec/internal/shared/walk"
	"github.com/rolec/rolec/targets/shell"
)

// runErrand does a task with the script that a node would.
func runErrand(b *bench, request answers.Request) (answer answers.Answer, err error) {
	script, err := shell.Errand(ir.Host{Name: "localhost"}, request.Errand)
	if err != nil {
		return answer, err
	}
	dir, err := b.scratch()
	if err != nil {
		return answer, err
	}
	defer os.RemoveAll(dir)
	scriptFile, resultFile := filepath.Join(dir, "errand.sh"), filepath.Join(dir, "result")
	if err := os.WriteFile(scriptFile, script, 0o600); err != nil {
		return answer, err
	}
	var complaints strings.Builder
	command := exec.Command("/bin/sh", scriptFile, "--result="+resultFile, "--in="+request.Dir)
	command.Args, command.Stderr = append(command.Args, pythonFlag(request)...), &complaints
	err = b.run(command)
	if exit, exited := errors.AsType[*exec.ExitError](err); err == nil || exited && exit.ExitCode() == shell.ErrandFailed {
		answer.Value, err = os.ReadFile(resultFile)
	}
	if err != nil {
		return answer, diag.Errorf(request.Pos, "cannot run this on the controller: %s", cmp.Or(reason(complaints.String(), request.Secret), err.Error()))
	}
	var result struct {
		Changed bool
		URL     string
	}
	_ = json.Unmarshal(answer.Value, &result) // Whatever else it says is no change.
	answer.Changed = result.Changed
	usesNetrc := walk.Any(request.Errand.Steps, func(get *ir.Request) bool { return !get.NoNetrc })
	answer.Secret = usesNetrc && (fetch.HasLogin(request.Subject) || fetch.HasLogin(result.URL))
	return answer, nil
}

// pythonFlag has modules run by Ansible's own Python, as they are on its implicit localhost.
func pythonFlag(request answers.Request) []string {
	if request.Python == nil || !walk.Any(request.Errand.Steps, func(*ir.Module) bool { return true }) {
		return nil
	}
	python, err := request.Python()
	if err != nil { // A project's own module may need no Ansible.
		return nil
	}
	return []string{"--python=" + python.Program}
}

// reason returns a script's last words.
func reason(printed string, maybeSecret bool) string {
	printed = strings.TrimSpace(printed)
	last, isOwn := strings.CutPrefix(printed[strings.LastIndex(printed, "\n")+1:], "error: ")
	if !isOwn && maybeSecret {
		return ""
	}
	return last
}
