package filter_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/templar"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

var engine = templar.New()

// scope is a dict of variables and nothing else.
type scope struct{ variables *value.Dict }

func (s scope) Variable(name string) (value.Value, bool) { return s.variables.Get(value.String(name)) }
func (scope) Names() []string                            { return nil }
func (scope) Sealed(string) value.Value                  { return nil }

func (scope) Draw(int64, value.Source) (value.Value, error) { return nil, errors.ErrUnsupported }

func (scope) FileType(string, bool) (fs.FileMode, bool, error) { return 0, false, nil }
func (scope) IsOwnFile(string) bool                            { return true }
func (scope) FileNames(string) ([]string, error)               { return nil, nil }
func (scope) RealPath(name string) (string, error)             { return name, nil }
func (scope) Warn(*diag.Diagnostic)                            {}

func (scope) Lookup(templar.LookupCall) (value.Value, error) { return nil, errors.ErrUnsupported }

func (scope) Template(string, *diag.Source) (*diag.Source, error) { return nil, errors.ErrUnsupported }

// evaluate takes an expression, or a template with statements. It is an error if any part of the value is one.
func (s scope) evaluate(expression string) (value.Value, error) {
	source := &diag.Source{Name: "case", Text: expression}
	run := engine.Expression
	if strings.Contains(expression, "{% ") {
		run = engine.Value
	}
	v, err := run(templar.Text{Source: expression, PosAt: source.PosAt}, s)
	if err != nil {
		return nil, err
	}
	return v, value.Fault(v)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// recordedScope holds the variables that Ansible saw.
func recordedScope() scope {
	return scope{must(yaml.Decode(string(must(os.ReadFile("testdata/vars.json"))))).(*value.Dict)}
}

// recorded is an expression and what Ansible made of it.
type recorded struct{ expression, answer string }

const failure = "error"

func readRecorded(path string) []recorded {
	var cases []recorded
	for line := range strings.Lines(string(must(os.ReadFile(path)))) {
		if expression, answer, ok := strings.Cut(strings.TrimSuffix(line, "\n"), " => "); ok {
			cases = append(cases, recorded{expression, answer})
		}
	}
	return cases
}

// asStored turns tuples into lists, as Ansible does with a finished value.
func asStored(v value.Value) value.Value {
	switch v := v.(type) {
	case *value.List:
		list := value.NewList()
		for _, item := range v.Items() {
			list.Append(asStored(item))
		}
		return list
	case *value.Dict:
		dict := value.NewDict()
		for key, item := range v.All() {
			dict.Set(key, asStored(item))
		}
		return dict
	}
	return v
}

func TestAnswersAreAnsibles(t *testing.T) {
	variables := recordedScope()
	for _, path := range must(filepath.Glob("testdata/*.txt")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			cases := readRecorded(path)
			if len(cases) == 0 {
				t.Fatal("no answers are recorded")
			}
			for _, c := range cases {
				v, err := variables.evaluate(c.expression)
				got := failure
				if err == nil {
					got, err = value.Repr(asStored(v))
				}
				if err != nil {
					got = failure
				}
				if got != c.answer {
					t.Errorf("%s\n got %s (%v)\nwant %s", c.expression, got, err, c.answer)
				}
			}
		})
	}
}
