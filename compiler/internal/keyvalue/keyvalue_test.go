package keyvalue

import (
	_ "embed"
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

// recorded holds how ansible-core 2.20 splits each text, for an ordinary module
// and for command. An error is null.
//
//go:embed testdata/ansible.json
var recorded []byte

func node(text string) *yaml.Node {
	return yaml.FromText(text, (&diag.Source{Name: "f", Text: text}).PosAt(0))
}

func isCommandOption(name string) bool { return name == "chdir" || name == "creates" }

func arguments(text string, isOption func(string) bool) map[string]string {
	pairs, rest, err := Parse(node(text), isOption)
	if err != nil {
		return nil
	}
	found := map[string]string{}
	for _, pair := range pairs {
		found[pair.Name()] = pair.Value.Raw
	}
	if rest != nil {
		found["_raw_params"] = rest.Raw
	}
	return found
}

func TestAgreesWithAnsible(t *testing.T) {
	var cases []struct {
		Text             string
		Options, Command map[string]string
	}
	if err := json.Unmarshal(recorded, &cases); err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		if diff := cmp.Diff(c.Options, arguments(c.Text, nil)) + cmp.Diff(c.Command, arguments(c.Text, isCommandOption)); diff != "" {
			t.Errorf("%q:\n%s", c.Text, diff)
		}
	}
}

func TestPositions(t *testing.T) {
	pairs, rest, err := Parse(node("echo chdir=\"\\tX\" a\n  Y"), isCommandOption)
	if err != nil {
		t.Fatal(err)
	}
	got := []string{pairs[0].Key.Pos.String(), pairs[0].Value.PosAt(1).String(), rest.PosAt(strings.Index(rest.Raw, "Y")).String()}
	if diff := cmp.Diff([]string{"f:1:6", "f:1:15", "f:2:3"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{`a=1 b="x y`: "f:1:7: this quote", "a={{ x | y": "f:1:3: this {{", `a=\N{BULLET}`: "f:1:3: this escape"} {
		if _, _, err := Parse(node(text), nil); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
