package filter_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/encode"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testenv"
	"github.com/rolec/rolec/targets/shell"
)

var probe = value.Source{What: `the result "probe"`}

// hider moves values into variables on the node, and lists the steps that set them.
type hider struct{ steps []ir.Step }

func (h *hider) variable(literal ir.Expr) ir.Expr {
	v := &ir.Var{Name: "hidden", Of: literal.Type()}
	h.steps = append(h.steps, &ir.Set{Var: v, Value: literal})
	return v
}

func (h *hider) hide(v value.Value) value.Value {
	switch v := v.(type) {
	case *value.Dict:
		hidden := value.NewDict()
		for key, item := range v.All() {
			if key != value.String("item") {
				item = h.hide(item)
			}
			hidden.Set(key, item)
		}
		return hidden
	case *value.List:
		if v.At(0).TypeName() == "str" {
			return value.FromExpr(h.variable(must(value.Texts(v))), probe)
		}
		results := value.NewList()
		for _, item := range v.Items() {
			results.Append(h.hideResult(item.(*value.Dict)))
		}
		return results
	}
	literal, _ := value.Scalar(v)
	return value.FromExpr(h.variable(literal), probe)
}

// hideResult also hides whether a round of a loop was skipped.
func (h *hider) hideResult(result *value.Dict) value.Value {
	_, wasSkipped := result.Get(value.String("skipped"))
	item, _ := result.Get(value.String("item"))
	skipped := value.NewDict().With("item", item).With("changed", value.Bool(false)).With("skipped", value.Bool(true))
	if wasSkipped {
		result = value.NewDict().With("item", item).With("changed", value.Bool(true)).With("rc", value.Int(7)).With("stdout", value.String("stale"))
	}
	return value.Choose(h.variable(ir.Truth(wasSkipped)), skipped, h.hide(result), probe)
}

// hiddenScope is recordedScope with the variable node known only at run time.
func hiddenScope() (scope, []ir.Step) {
	variables, h := recordedScope(), new(hider)
	node, _ := variables.Variable("node")
	variables.variables.With("node", h.hide(node))
	return variables, h.steps
}

func asJSON(s scope, expression string) (ir.Expr, error) {
	v, err := s.evaluate(expression)
	if err != nil {
		return nil, err
	}
	return encode.JSON(v, encode.JSONOptions{})
}

func TestTheNodeAnswersAsTheCompiler(t *testing.T) {
	const caseMark, answerMark = "<case>", "<answer>"
	known := recordedScope()
	hidden, steps := hiddenScope()
	cases := readRecorded("testdata/node.txt")
	for _, c := range cases {
		answer, err := asJSON(hidden, c.expression)
		if _, folded := ir.Known(answer); err != nil || folded {
			t.Errorf("%s is not left to the node: %v", c.expression, err)
			answer = ir.Text("")
		}
		steps = append(steps, &ir.Task{
			Origin:       ir.Origin{Name: caseMark, Pos: diag.Pos{Source: &diag.Source{Name: "case"}, Line: 1, Column: 1}},
			IgnoreErrors: true,
			Steps:        []ir.Step{&ir.Call{Steps: []ir.Step{&ir.Print{Message: ir.Concat(ir.Text(answerMark), answer)}}}},
		})
	}
	printed := strings.Split(runOnNode(t, steps), caseMark)[1:]
	if len(printed) != len(cases) {
		t.Fatalf("%d of %d cases ran", len(printed), len(cases))
	}
	for i, c := range cases {
		got, want := failure, failure
		if _, rest, ok := strings.Cut(printed[i], answerMark); ok {
			got, _, _ = strings.Cut(rest, "\n")
		}
		if answer, err := asJSON(known, c.expression); err == nil {
			want, _ = ir.Known(answer)
		}
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", c.expression, got, want)
		}
	}
}

func runOnNode(t *testing.T, steps []ir.Step) string {
	t.Helper()
	dir := t.TempDir()
	script := must(shell.Apply(&ir.Program{Host: ir.Host{Name: "node"}, Plays: []*ir.Play{{Number: 1, Steps: steps}}}))
	if err := os.WriteFile(filepath.Join(dir, "apply.sh"), script, 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(testenv.Need(t, "sh"), "apply.sh")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "ROLEC_STATE_DIR="+filepath.Join(dir, "state"))
	var complaints strings.Builder
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s%s", err, out, &complaints)
	}
	return string(out)
}
