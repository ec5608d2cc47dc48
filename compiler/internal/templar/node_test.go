package templar_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/targets/shell"
)

// node has the literal that each run-time variable holds.
type node map[*ir.Var]ir.Expr

const (
	failure                          = "an error"
	caseMark, answerStart, answerEnd = "<case>", "<answer>", "</answer>"
)

// answers runs a script that prints each of some Strings, and returns them, or failure for those that fail.
func (n node) answers(t *testing.T, texts []ir.Expr) []string {
	t.Helper()
	var steps []ir.Step
	for variable, literal := range n {
		steps = append(steps, &ir.Set{Var: variable, Value: literal})
	}
	for _, text := range texts {
		steps = append(steps, &ir.Task{
			Origin:       ir.Origin{Name: caseMark, Pos: sourceOf("case").PosAt(0)},
			IgnoreErrors: true,
			Steps:        []ir.Step{&ir.Call{Steps: []ir.Step{&ir.Print{Message: ir.Concat(ir.Text(answerStart), text, ir.Text(answerEnd))}}}},
		})
	}
	script, err := shell.Apply(&ir.Program{Host: ir.Host{Name: "node"}, Plays: []*ir.Play{{Number: 1, Steps: steps}}})
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "apply.sh")
	if err := os.WriteFile(path, script, 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("sh", path)
	cmd.Env = append(os.Environ(), "ROLEC_STATE_DIR="+path+".state")
	out, runErr := cmd.CombinedOutput()
	printed := strings.Split(string(out), caseMark+"\n")[1:]
	if runErr != nil || len(printed) != len(texts) {
		t.Fatalf("%d of %d cases ran: %v\n%s", len(printed), len(texts), runErr, out)
	}
	for i, text := range printed {
		printed[i] = failure
		if _, rest, ok := strings.Cut(text, answerStart); ok {
			printed[i], _, _ = strings.Cut(rest, answerEnd)
		}
	}
	return printed
}

// reprOnNode returns the String that value.Repr would give if v were known.
func reprOnNode(v value.Value, err error) (ir.Expr, error) {
	var held ir.Expr
	if err == nil {
		held, err = value.ToData(v)
	}
	if value.IsRaised(err) {
		return value.Abort(err, ir.String), nil
	} else if err != nil {
		return nil, err
	}
	return ir.OpDataRepr.Of(held), nil
}
