//go:build e2e

package ansible_test

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rolec/rolec/internal/app/ansible"
	"github.com/rolec/rolec/internal/shared/answers"
	"github.com/rolec/rolec/internal/testkit"
)

var evaluate = ansible.Operation{Name: "evaluate", Source: "import os, sys, time\nserve = lambda text: eval(text)"}

func realPython(t *testing.T) answers.Python {
	t.Helper()
	prefix, dir := testkit.Ansible(t), t.TempDir()
	sites, _ := filepath.Glob(prefix + "/lib/python3.??/site-packages")
	t.Setenv("HOME", t.TempDir())
	testkit.Write(t, filepath.Join(dir, "json.py"), "raise SystemExit('the project has hidden json')")
	return answers.Python{Program: prefix + "/bin/python3", Site: sites[0], Dir: dir, PlaybookDir: dir}
}

func TestOneProcessServesUntilItEnds(t *testing.T) {
	python := realPython(t)
	var process ansible.Process
	defer process.Close()
	call := func(ctx context.Context, text string) (result int, printed string, err error) {
		printed, err = process.Call(ctx, python, evaluate, text, &result)
		return result, printed, err
	}
	first, _, err := call(t.Context(), "os.getpid()")
	testkit.Succeed(t, err)
	for range 2 {
		if pid, printed, err := call(t.Context(), `print('{"result": 1}') or os.system('echo b >&2; cat') or os.getpid()`); pid != first || printed != "{\"result\": 1}\nb\n" || err != nil {
			t.Errorf("printing: got %d, %q and %v, from process %d", pid, printed, err, first)
		}
	}
	_, _, err = call(t.Context(), "1 // 0")
	if raised, ok := errors.AsType[*ansible.Raised](err); !ok || !strings.HasPrefix(raised.Message, "ZeroDivisionError: ") {
		t.Errorf("raising: got %v", err)
	}
	if _, printed, err := call(t.Context(), "print('bye') or os._exit(3)"); err == nil || !strings.Contains(err.Error(), "exit status 3") || printed != "bye\n" {
		t.Errorf("exiting: got %q and %v", printed, err)
	}
	if pid, _, err := call(t.Context(), "os.getpid()"); pid == first || err != nil {
		t.Errorf("after an exit: got %d and %v", pid, err)
	}
	process.Limit = 100 * time.Millisecond
	if _, _, err := call(t.Context(), "time.sleep(600)"); err == nil || err.Error() != "it gave no answer in 100ms" {
		t.Errorf("hanging: got %v", err)
	}
}

func TestBrokenAnsible(t *testing.T) {
	python := realPython(t)
	python.Site = t.TempDir()
	testkit.Write(t, filepath.Join(python.Site, "ansible/__init__.py"), "import absent_package")
	var process ansible.Process
	defer process.Close()
	_, err := process.Call(t.Context(), python, evaluate, "1", new(int))
	if err == nil || !strings.HasSuffix(err.Error(), "cannot load Ansible: ModuleNotFoundError: No module named 'absent_package'") {
		t.Errorf("got %v", err)
	}
}
