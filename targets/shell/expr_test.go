package shell

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

var operatorsByName = map[string]ir.Op{
	"Add": ir.OpAdd, "Subtract": ir.OpSubtract, "Multiply": ir.OpMultiply, "FloorDivide": ir.OpFloorDivide, "Modulo": ir.OpModulo,
	"IntEqual": ir.OpIntEqual, "IntLess": ir.OpIntLess, "IntText": ir.OpIntText, "Concat": ir.OpConcat, "Equal": ir.OpEqual,
	"Less": ir.OpLess, "Contains": ir.OpContains, "HasPrefix": ir.OpHasPrefix, "HasSuffix": ir.OpHasSuffix, "Find": ir.OpFind,
	"Length": ir.OpLength, "Substring": ir.OpSubstring, "Lower": ir.OpLower, "Upper": ir.OpUpper, "TrimLeft": ir.OpTrimLeft,
	"TrimRight": ir.OpTrimRight, "Replace": ir.OpReplace, "ToInt": ir.OpToInt, "VersionOrder": ir.OpVersionOrder,
	"Base64Encode": ir.OpBase64Encode, "Base64Decode": ir.OpBase64Decode, "ShellQuote": ir.OpShellQuote,
	"RegexEscape": ir.OpRegexEscape, "Expand": ir.OpExpand, "Split": ir.OpSplit, "Fields": ir.OpFields, "Lines": ir.OpLines,
	"ShellWords": ir.OpShellWords, "Join": ir.OpJoin, "Count": ir.OpCount, "Item": ir.OpItem, "Has": ir.OpHas, "Append": ir.OpAppend,
}

// evaluation is an expression and its value, which is nil if it must fail.
type evaluation struct {
	name       string
	expr, want ir.Expr
}

func literalOf(decoded any) ir.Expr {
	switch v := decoded.(type) {
	case bool:
		return ir.Truth(v)
	case json.Number:
		return ir.Number(orPanic(v.Int64()))
	case string:
		return ir.Text(v)
	case []any:
		items := ir.Items{}
		for _, item := range v {
			items = append(items, literalOf(item))
		}
		return items
	}
	return nil
}

func recordedEvaluations() []evaluation {
	var all []evaluation
	for line := range strings.Lines(string(orPanic(os.ReadFile("testdata/operators.jsonl")))) {
		var record [3]any
		decoder := json.NewDecoder(strings.NewReader(line))
		decoder.UseNumber()
		orPanic(0, decoder.Decode(&record))
		args := literalOf(record[1]).(ir.Items)
		all = append(all, evaluation{line, operatorsByName[record[0].(string)].Of(args...), literalOf(record[2])})
	}
	return all
}

// asHeld returns a literal as the runtime holds it.
func asHeld(literal ir.Expr) string {
	switch literal := literal.(type) {
	case ir.Truth:
		return map[ir.Truth]string{true: "1"}[literal]
	case ir.Number:
		return strconv.FormatInt(int64(literal), 10)
	case ir.Items:
		items, _ := ir.KnownList(literal)
		return strings.Join(append(items, ""), itemEnd)
	}
	return string(literal.(ir.Text))
}

// rawText lets a value of any type be printed as the runtime holds it.
type rawText struct{ ir.Expr }

func (rawText) Type() ir.Type { return ir.String }

func init() { expression(func(e *emitter, x rawText) word { return e.word(x.Expr) }) }

// checkEvaluations evaluates all in one run of a target, under an environment.
func checkEvaluations(n *testNode, run func(...ir.Step) outcome, all []evaluation) {
	n.t.Helper()
	var tasks []ir.Step
	for _, c := range all {
		step := task(&ir.Print{Message: rawText{c.expr}})
		step.Origin.Name, step.IgnoreErrors = "<case>", true
		tasks = append(tasks, step)
	}
	result := run(tasks...).want(fmt.Sprintf("ok=%d changed=0 failed=0", len(all)))
	for i, got := range strings.Split(result.stdout, "<case>\n")[1:] {
		got = got[:strings.LastIndex(strings.TrimSuffix(got, "\n"), "\n")+1]
		want := ""
		if all[i].want != nil {
			want = "        " + asHeld(all[i].want) + "\n"
		}
		if got != want {
			n.t.Errorf("%s: printed %q, want %q", strings.TrimSpace(all[i].name), got, want)
		}
	}
}

func TestOperatorsAnswerAsPython(t *testing.T) {
	all := recordedEvaluations()
	// BusyBox brings its own awk.
	awks := map[string]string{"dash": "mawk", "bash": "gawk", "busybox": "busybox"}
	eachNode(t, func(t *testing.T, n *testNode) {
		n.write("bin/.keep", "")
		testkit.Succeed(n.t, os.Symlink(testkit.Need(t, awks[n.shell.Name]), n.path("bin/awk")))
		n.env = []string{"HOME=/home/me/", "SHADE=dark $HOME", "EMPTY=", "LC_ALL=C.UTF-8"}
		checkEvaluations(n, n.boot, all)
	})
}

func TestWhatTheNodeCannotAnswerFails(t *testing.T) {
	const big = ir.Number(1 << 61)
	eachNode(t, func(_ *testing.T, n *testNode) {
		checkEvaluations(n, n.apply, []evaluation{
			{"sum", ir.OpAdd.Of(big, big), nil},
			{"product", ir.OpMultiply.Of(big, ir.Number(8)), nil},
			{"long integer", ir.OpToInt.Of(ir.Text("99999999999999999999"), ir.Number(0)), nil},
			{"large float", ir.OpToInt.Of(ir.Text("1e30"), ir.Number(0)), nil},
			{"Arabic digit", ir.OpToInt.Of(ir.Text("٣"), ir.Number(0)), nil},
			{"Greek case", ir.OpLower.Of(ir.Text("Σ")), nil},
			{"NUL", ir.OpBase64Decode.Of(ir.Text("YQBi")), nil},
			{"separator in an item", ir.OpLines.Of(ir.Text("a" + itemEnd)), nil},
		})
	})
}

func TestOnlyWhatIsNeededIsEvaluated(t *testing.T) {
	yes, no := ir.OpIntLess.Of(ir.Number(1), ir.Number(2)), ir.OpChecking.Of()
	broken := &ir.Abort{Of: ir.Bool, Message: "broken"}
	computed := ir.OpIntEqual.Of(ir.OpAdd.Of(ir.Number(1), ir.Number(1)), ir.Number(2))
	index := &ir.Var{Name: "i", Of: ir.Int}
	odd := ir.OpIntEqual.Of(ir.OpModulo.Of(index, ir.Number(2)), ir.Number(1))
	eachNode(t, func(_ *testing.T, n *testNode) {
		checkEvaluations(n, n.apply, []evaluation{
			{"and stops", ir.OpAnd.Of(yes, no, broken), ir.Truth(false)},
			{"and goes on", ir.OpAnd.Of(yes, computed, broken), nil},
			{"or stops", ir.OpOr.Of(no, computed, broken), ir.Truth(true)},
			{"nested", ir.OpNot.Of(ir.OpAnd.Of(ir.OpOr.Of(yes, no), ir.OpNot.Of(ir.OpNot.Of(no)))), ir.Truth(true)},
			{"negated first term", ir.OpNot.Of(ir.OpOr.Of(ir.OpNot.Of(yes), yes)), ir.Truth(false)},
			{"choice", &ir.Cond{If: no, Then: broken, Else: computed}, ir.Truth(true)},
			{"collect", &ir.Collect{Count: ir.Number(5), Index: index, Where: odd, Yield: ir.OpIntText.Of(index)}, ir.Texts("1", "3")},
			{"unset variable", &ir.Var{Name: "PATH", Of: ir.Int}, ir.Number(0)},
		})
	})
}
