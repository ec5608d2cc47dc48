package filter_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/encode"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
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

// spelled returns v as JSON, except that a string which the shell can make by itself stands in «».
func spelled(v value.Value) (ir.Expr, error) {
	return value.Convert(v, ir.String, func(v value.Value) (ir.Expr, error) {
		if text, ok := v.(value.Unknown); ok && v.TypeName() == "str" {
			return ir.Concat(ir.Text("«"), text.Expr, ir.Text("»")), nil
		} else if list, ok := v.(*value.List); ok {
			items, err := lists.TryMap(list.Items(), spelled)
			if err != nil {
				return nil, err
			}
			return ir.Concat(ir.Text("["), ir.Join(ir.Items(items), ", "), ir.Text("]")), nil
		}
		return encode.JSON(v, encode.JSONOptions{})
	})
}

var bareString = regexp.MustCompile(`(?s)«(.*?)»`)

// asJSON quotes the strings that spelled has left bare.
func asJSON(text string) string {
	return bareString.ReplaceAllStringFunc(text, func(bare string) string {
		quoted, _ := ir.Known(must(encode.JSON(value.String(bareString.FindStringSubmatch(bare)[1]), encode.JSONOptions{})))
		return quoted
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

func TestTheNodeHoldsWhatHasNoFormInTheShell(t *testing.T) {
	checkOnNodes(t, recordedScope(), []string{
		"node.out | from_json", "node.number | from_json", "node.out | hash", "node.lines | map('split') | sort", "node.lines | sum",
		"node.count ** 2", "node.count / 2 // 1", "[node.word, 1] | sort", "node.lines | map('split') | flatten", "node.lines | map('length') | unique",
		"[node.count] | union([1]) | sort", "[{'key': node.word, 'value': 1}] | items2dict", "range(300) | select('lt', node.count)",
	})
}

const caseMark, answerStart, answerEnd = "<case>", "<answer>", "</answer>"

// checkOnNodes fails unless each shell computes, from a hidden variable node,
// what the compiler does from a known one.
func checkOnNodes(t *testing.T, known scope, expressions []string) {
	hidden, steps := known.hidden()
	comparison{known: known, hidden: hidden, steps: steps}.check(t, expressions)
}

// comparison has the same variables twice: known, and as steps set them on the node.
type comparison struct {
	known, hidden scope
	steps         []ir.Step
	// limits, if set, matches the errors with which the node may decline to answer.
	limits *regexp.Regexp
}

func (c comparison) check(t *testing.T, all []string) {
	var expressions, wanted []string
	steps := slices.Clone(c.steps)
	for _, expression := range all {
		want := failure
		if answer, err := c.known.answer(expression); err == nil {
			want, _ = ir.Known(answer)
		} else if !value.IsRaised(err) && c.limits != nil {
			continue // The compiler has limits too, and then no answer to go by.
		}
		answer, err := c.hidden.answer(expression)
		if err != nil && !value.IsRaised(err) {
			t.Errorf("%s\n is refused: %v", expression, err)
			continue
		} else if err != nil {
			answer = value.Abort(err, ir.String)
		}
		expressions, wanted = append(expressions, expression), append(wanted, want)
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
			got := failure
			if _, rest, ok := strings.Cut(printed[i], answerStart); ok {
				got, _, _ = strings.Cut(rest, answerEnd)
			} else if c.limits != nil && c.limits.MatchString(printed[i]) {
				continue
			}
			if got = asJSON(got); got != wanted[i] {
				t.Errorf("%s\n got %s\nwant %s\n%s", expression, got, wanted[i], printed[i])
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
