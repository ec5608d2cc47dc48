package templar_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/templar"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
)

var engine = templar.New()

// scope has the lookups list, vars, env and dict, and the files in testdata/templates.
type scope struct {
	vars     map[string]value.Value
	warnings diag.List
}

func parseFile(t testing.TB, name string) *yaml.Node {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	node, problems := yaml.Parse(&diag.Source{Name: name, Text: string(text)})
	if problems.HasErrors() {
		t.Fatal(problems[0])
	}
	return node
}

func newScope(vars *yaml.Node) *scope {
	s := &scope{vars: map[string]value.Value{}}
	for _, pair := range vars.Pairs {
		s.vars[pair.Name()] = s.rendered(pair.Value.Plain())
	}
	return s
}

func usualScope(t testing.TB) *scope { return newScope(parseFile(t, "testdata/vars.yml")) }

func (s *scope) rendered(v value.Value) value.Value {
	switch v := v.(type) {
	case *value.List:
		items := v.Items()
		for i, item := range items {
			items[i] = s.rendered(item)
		}
		return value.NewList(items...)
	case *value.Dict:
		for key, item := range v.All() {
			v.Set(key, s.rendered(item))
		}
	case value.String:
		result, err := engine.Value(textOf(string(v)), s)
		if err == nil {
			return result
		} else if failure := value.At(diag.Pos{}, err); failure.Kind == value.UndefinedUse {
			return value.Undefined{Err: failure}
		}
		return value.Invalid{Err: value.At(diag.Pos{}, err)}
	}
	return v
}

func sourceOf(text string) *diag.Source { return &diag.Source{Name: "t", Text: text} }

func textOf(text string) templar.Text { return templar.Text{Source: text, PosAt: sourceOf(text).PosAt} }

// file renders a template as the template module does.
func (s *scope) file(text string) (ir.Expr, error) {
	v, err := engine.File(sourceOf(text), templar.Options{TrimBlocks: true}, s)
	if err != nil {
		return nil, err
	}
	return templar.FileText(v)
}

func (s *scope) Variable(name string) (value.Value, bool) {
	v, ok := s.vars[name]
	return v, ok
}

func (s *scope) Names() []string { return slices.Collect(maps.Keys(s.vars)) }

func (*scope) Sealed(string) value.Value { return nil }

func (*scope) Draw(int64, value.Source) (value.Value, error) { return nil, errors.ErrUnsupported }

func (*scope) FileType(string, bool) (fs.FileMode, bool, error) { return 0, false, nil }
func (*scope) IsOwnFile(string) bool                            { return true }
func (*scope) FileNames(string) ([]string, error)               { return nil, nil }
func (*scope) RealPath(name string) (string, error)             { return name, nil }

func (s *scope) Warn(warning *diag.Diagnostic) { s.warnings = append(s.warnings, warning) }

func (s *scope) Template(name string, _ *diag.Source) (*diag.Source, error) {
	text, err := os.ReadFile(filepath.Join("testdata/templates", filepath.Base(name)))
	if err != nil {
		return nil, value.Raise("there is no template %q", name)
	}
	return &diag.Source{Name: name, Text: string(text)}, nil
}

func (s *scope) Lookup(call templar.LookupCall) (value.Value, error) {
	results := value.NewList()
	for _, term := range call.Terms {
		name, _ := term.(value.String)
		dict, isDict := term.(*value.Dict)
		fallback, hasFallback := call.Options.Get(value.String("default"))
		switch isEnv := call.Name == "env" || call.Name == "ansible.builtin.env"; {
		case call.Name == "list":
			results.Append(term)
		case call.Name == "vars" && s.vars[string(name)] != nil:
			results.Append(s.vars[string(name)])
		case isEnv && name == "HOME":
			results.Append(value.String("/home/me/"))
		case (call.Name == "vars" || isEnv) && hasFallback:
			results.Append(fallback)
		case call.Name == "vars":
			return nil, value.Missing("%q is undefined", name).Err
		case call.Name == "dict" && isDict:
			for key, item := range dict.All() {
				results.Append(value.NewDict().With("key", key).With("value", item))
			}
		default:
			return nil, value.Raise("the lookup found nothing")
		}
	}
	return results, nil
}
