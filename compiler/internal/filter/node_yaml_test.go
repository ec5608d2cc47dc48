package filter_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/testkit"
	"github.com/rolec/rolec/targets/shell"
)

var yamlCases = flag.Int("yaml-cases", 150, "how many random documents each test of the node's YAML takes")

// outcome is the text that an expression gave on the node, or else the task's output.
type outcome struct {
	text   string
	failed bool
}

// eachOnNodes has each shell and awk evaluate expressions of x for every input. They are one loop, and so one run of awk.
func eachOnNodes(t *testing.T, expressions []string, inputs []value.Value, check func(t *testing.T, expression string, input value.Value, got outcome)) {
	var h hider
	list, index := h.variable(must(value.ToData(value.NewList(inputs...)))), value.NewIndex()
	hidden := scope{value.NewDict().With("x", value.Data{Expr: ir.OpAt.Of(list, index), From: probe})}
	tasks := lists.Map(expressions, func(expression string) ir.Step {
		message := ir.Concat(ir.Text(answerStart), must(value.Text(must(hidden.evaluate(expression)))), ir.Text(answerEnd))
		return &ir.Task{
			Origin:       ir.Origin{Name: caseMark, Pos: diag.Pos{Source: &diag.Source{Name: "case"}, Line: 1, Column: 1}},
			IgnoreErrors: true,
			Steps:        []ir.Step{&ir.Call{Steps: []ir.Step{&ir.Print{Message: message}}}},
		}
	})
	steps := append(h.steps, &ir.Each{Count: ir.OpCount.Of(list), Index: index, Steps: tasks})
	script := must(shell.Apply(&ir.Program{Host: ir.Host{Name: "node"}, Plays: []*ir.Play{{Number: 1, Steps: steps}}}))
	testkit.EachShell(t, func(t *testing.T, sh testkit.Shell) {
		printed := strings.Split(runOnNode(t, sh, script), caseMark+"\n")[1:]
		if len(printed) != len(inputs)*len(expressions) {
			t.Fatalf("%d of %d cases ran", len(printed), len(inputs)*len(expressions))
		}
		for i, output := range printed {
			got := outcome{output, true}
			if _, rest, ok := strings.Cut(output, answerStart); ok {
				got.text, _, _ = strings.Cut(rest, answerEnd)
				got.failed = false
			}
			check(t, expressions[i%len(expressions)], inputs[i/len(expressions)], got)
		}
	})
}

func inCompiler(expression string, x value.Value) outcome {
	v, err := scope{value.NewDict().With("x", x)}.evaluate(expression)
	if err != nil {
		return outcome{err.Error(), true}
	}
	return outcome{string(v.(value.String)), false}
}

func agreesWithCompiler(t *testing.T, expression string, x value.Value, got outcome) {
	if want := inCompiler(expression, x); got.failed || got != want {
		t.Errorf("%s of %s\n got %+v\nwant %+v", expression, inCompiler("x | to_json", x).text, got, want)
	}
}

// What was read is written out again, which shows its types and the order of its keys.
const (
	writtenOut = " | to_yaml(default_flow_style=true, sort_keys=false, width=-1) | to_json"
	readOne    = "x | from_yaml" + writtenOut
	readAll    = "x | from_yaml_all" + writtenOut
)

func TestTheNodeReadsRandomYAML(t *testing.T) {
	t.Parallel()
	g := yamlMaker{rand.New(rand.NewPCG(*seed, 1))}
	var streams []value.Value
	for range *yamlCases {
		streams = append(streams, value.String(g.stream()))
	}
	eachOnNodes(t, []string{readAll}, streams, agreesWithCompiler)
}

func TestTheNodeReadsDamagedYAMLRightOrNotAtAll(t *testing.T) {
	t.Parallel()
	g := yamlMaker{rand.New(rand.NewPCG(*seed, 2))}
	var texts []value.Value
	for range *yamlCases * 2 {
		texts = append(texts, value.String(g.damaged(g.document())))
	}
	eachOnNodes(t, []string{readOne}, texts, func(t *testing.T, expression string, x value.Value, got outcome) {
		if got.failed && !strings.Contains(got.text, " of the YAML text: ") {
			t.Errorf("%#v fails with no line: %s", x, got.text)
		} else if !got.failed && !strings.Contains(inCompiler(expression, x).text, "64 bits") {
			agreesWithCompiler(t, expression, x, got)
		}
	})
}

func TestTheNodeWritesRandomYAML(t *testing.T) {
	t.Parallel()
	g := yamlMaker{rand.New(rand.NewPCG(*seed, 3))}
	var values []value.Value
	for range *yamlCases / 3 {
		values = append(values, g.value(3))
	}
	calls := []string{
		"to_yaml", "to_nice_yaml", "to_nice_yaml(indent=2, width=12, sort_keys=false, explicit_start=true)",
		"to_yaml(default_flow_style=true, width=20, explicit_end=true)", "to_nice_yaml(default_style='|')", "to_yaml(default_style='>', width=15)",
		fmt.Sprintf("to_yaml(default_style=%s, indent=%d, width=%d)", g.pick(`'"'`, `"'"`), g.IntN(11), g.IntN(60)-5),
	}
	eachOnNodes(t, lists.Map(calls, func(call string) string { return "x | " + call + " | to_json" }), values, agreesWithCompiler)
}

func TestTheNodeSaysWhereItStopsReadingYAML(t *testing.T) {
	t.Parallel()
	reasons := map[value.Value]string{}
	var texts []value.Value
	for text, reason := range map[string]string{
		"a: 1\nb: &x 2\n":                 "line 2 of the YAML text: the node does not read anchors",
		"- [1,\n  *x]\n":                  "line 2 of the YAML text: the node does not read anchors",
		"a:\n\n  b: !!str 1\n":            "line 3 of the YAML text: the node does not read tags",
		"a:\n  <<: {b: 1}\n":              "line 2 of the YAML text: the node does not read merge keys",
		"? a\n: b\n":                      "line 1 of the YAML text: the node does not read a key after",
		"{[a]: b}":                        "line 1 of the YAML text: a key cannot be a list",
		"a: 1\nb: 2001-12-14\n\nc:":       "line 2 of the YAML text: the node cannot use a date",
		"a: 2001-02-29\n":                 "line 1 of the YAML text: there is no such date",
		"a\n---\nb\n":                     "line 2 of the YAML text: a second document",
		"a:\n\tb: 1\n":                    "line 2 of the YAML text: a tab cannot indent",
		"a:\n    b: 1\n  c: 2\n":          "line 3 of the YAML text: something is out of place",
		"a: 'b\nc: d\n":                   "a quote is not closed",
		"a: 1\nb: \x1b[0m\n":              "line 2 of the YAML text: a control character",
		strings.Repeat("[", 65):           "line 1 of the YAML text: the data is nested more than 64 deep",
		strings.Repeat("- ", 65):          "line 1 of the YAML text: the data is nested more than 64 deep",
		strings.Repeat("k", 1025) + ": 1": "line 1 of the YAML text: a key is longer",
	} {
		texts, reasons[value.String(text)] = append(texts, value.String(text)), reason
	}
	eachOnNodes(t, []string{readOne}, texts, func(t *testing.T, _ string, x value.Value, got outcome) {
		if !got.failed || !strings.Contains(got.text, reasons[x]) {
			t.Errorf("%#v: got %+v, want %q", x, got, reasons[x])
		}
	})
}

func TestTheNodeReadsYAMLAtItsEdges(t *testing.T) {
	t.Parallel()
	inputs := []value.Value{
		value.None{}, value.Int(3), value.NewList(value.String("a: 1")), value.String(""), value.String("# only\n"), value.String("---\n...\n"),
		value.String(strings.Repeat("[", 63) + strings.Repeat("]", 63)), value.String(strings.Repeat("- ", 63) + "a"),
		value.String(strings.Repeat("{a: ", 63) + strings.Repeat("}", 63)),
		value.String("{\n\t\"a\": [1e3, 1.5e+3],\n\t\"b\":{\"c\":null}\n}"), value.String("a: 1\nb: 2\na: 3\n1: x\ntrue: y\n=: z"),
	}
	eachOnNodes(t, []string{readOne, readAll}, inputs, agreesWithCompiler)
}
