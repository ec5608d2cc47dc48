package filter_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/encode"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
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
		if v.Len() == 0 || v.At(0).TypeName() == "str" {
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

// hidden returns s with the variable node known only at run time, and the steps that set it.
func (s scope) hidden() (scope, []ir.Step) {
	var h hider
	node, _ := s.Variable("node")
	return scope{s.variables.Clone().With("node", h.hide(node))}, h.steps
}

// spelled returns text that tells any two values apart, and that the node can make.
func spelled(v value.Value) (ir.Expr, error) {
	return value.Convert(v, ir.String, func(v value.Value) (ir.Expr, error) {
		if text, ok := value.StringExpr(v); ok {
			return ir.Concat(ir.Text("«"), text, ir.Text("»")), nil
		} else if series, ok := v.(*value.Series); ok {
			index := &ir.Var{Name: "i", Of: ir.Int}
			item, err := spelled(series.At(index))
			if value.IsRaised(err) {
				item, err = value.Abort(err, ir.String), nil
			}
			items := &ir.Collect{Count: series.Length, Index: index, Where: ir.Truth(true), Yield: item}
			return ir.Concat(ir.Text("["), ir.OpJoin.Of(items, ir.Text(",")), ir.Text("]")), err
		} else if list, ok := v.(*value.List); ok {
			items := make(ir.Items, list.Len())
			for i := range items {
				var err error
				if items[i], err = spelled(list.At(i)); err != nil {
					return nil, err
				}
			}
			parts := []ir.Expr{ir.Text("[")}
			for i, item := range items {
				parts = append(parts, ir.Text(","[:min(i, 1)]), item)
			}
			return ir.Concat(append(parts, ir.Text("]"))...), nil
		}
		return encode.JSON(v, encode.JSONOptions{})
	})
}

func (s scope) answer(expression string) (ir.Expr, error) {
	v, err := s.evaluate(expression)
	if err != nil {
		return nil, err
	}
	return spelled(v)
}

func TestTheNodeAnswersAsTheCompiler(t *testing.T) {
	var expressions []string
	hidden, _ := recordedScope().hidden()
	for _, c := range readRecorded("testdata/node.txt") {
		answer, err := hidden.answer(c.expression)
		if _, folded := ir.Known(answer); err != nil || folded {
			t.Errorf("%s is not left to the node: %v", c.expression, err)
		}
		expressions = append(expressions, c.expression)
	}
	checkOnNodes(t, recordedScope(), expressions)
}

const caseMark, answerStart, answerEnd = "<case>", "<answer>", "</answer>"

// checkOnNodes fails unless each shell computes, from a hidden variable node,
// what the compiler does from a known one.
func checkOnNodes(t *testing.T, known scope, expressions []string) {
	hidden, steps := known.hidden()
	for _, expression := range expressions {
		answer, err := hidden.answer(expression)
		if err != nil && !value.IsRaised(err) {
			t.Fatalf("%s: %v", expression, err)
		} else if err != nil {
			answer = value.Abort(err, ir.String)
		}
		steps = append(steps, &ir.Task{
			Origin:       ir.Origin{Name: caseMark, Pos: diag.Pos{Source: &diag.Source{Name: "case"}, Line: 1, Column: 1}},
			IgnoreErrors: true,
			Steps:        []ir.Step{&ir.Call{Steps: []ir.Step{&ir.Print{Message: ir.Concat(ir.Text(answerStart), answer, ir.Text(answerEnd))}}}},
		})
	}
	script := must(shell.Apply(&ir.Program{Host: ir.Host{Name: "node"}, Plays: []*ir.Play{{Number: 1, Steps: steps}}}))
	testkit.EachShell(t, func(t *testing.T, sh testkit.Shell) {
		printed := strings.Split(runOnNode(t, sh, script), caseMark+"\n")[1:]
		if len(printed) != len(expressions) {
			t.Fatalf("%d of %d cases ran", len(printed), len(expressions))
		}
		for i, expression := range expressions {
			got, want := failure, failure
			if _, rest, ok := strings.Cut(printed[i], answerStart); ok {
				got, _, _ = strings.Cut(rest, answerEnd)
			}
			if answer, err := known.answer(expression); err == nil {
				want, _ = ir.Known(answer)
			}
			if got != want && !strings.Contains(printed[i], "smaller than 2**62") {
				t.Errorf("%s\n got %q\nwant %q\n%s", expression, got, want, printed[i])
			}
		}
	})
}

// awks gives each shell another awk.
var awks = map[string]string{"dash": "mawk", "bash": "gawk", "busybox": "busybox"}

func runOnNode(t *testing.T, sh testkit.Shell, script []byte) string {
	t.Helper()
	dir := t.TempDir()
	if err := errors.Join(
		os.WriteFile(filepath.Join(dir, "apply.sh"), script, 0o600),
		os.Symlink(testkit.Need(t, awks[sh.Name]), filepath.Join(dir, "awk")),
	); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(sh.Argv[0], slices.Concat(sh.Argv[1:], []string{"apply.sh"})...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "ROLEC_STATE_DIR="+filepath.Join(dir, "state"), "PATH="+dir+":"+os.Getenv("PATH"))
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return string(out)
}
