package argspec_test

import (
	_ "embed"
	"testing"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/argspec"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

//go:embed testdata/verdicts.yml
var verdicts string

func TestVerdictsAreAnsibles(t *testing.T) {
	cases, problems := yaml.Parse(&diag.Source{Name: "verdicts.yml", Text: verdicts})
	if len(problems) > 0 || len(cases.Items) == 0 {
		t.Fatalf("no cases: %v", problems)
	}
	for _, c := range cases.Items {
		err := argspec.Check(argspec.Options(mapping("options", mapping("x", c.Get("option"))))[0], argspec.Role{
			Name:       "web",
			Variable:   func(string) (value.Value, bool) { return c.Get("value").Plain(), c.Get("value") != nil },
			Definition: func(string) diag.Pos { return c.Pos },
			Render:     (*yaml.Node).Plain,
		})
		if passes := c.Get("passes").Value == value.Bool(true); passes != (err == nil) {
			t.Errorf("%s: passes in Ansible: %t; got %v", c.Pos, passes, err)
		}
	}
}

func mapping(key string, node *yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.Mapping, Pairs: []yaml.Pair{{Key: yaml.FromText(key, node.Pos), Value: node}}}
}
