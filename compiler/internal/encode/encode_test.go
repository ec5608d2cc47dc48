package encode_test

// That the bytes are Ansible's is tested through the filters, against recorded answers.

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/internal/encode"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
)

func sample() value.Value {
	return value.NewDict().With("b", value.NewList(value.Int(1), value.String("é"))).With("a", value.None{})
}

func TestJSONOptions(t *testing.T) {
	for want, options := range map[string]encode.JSONOptions{
		`{"b": [1, "\u00e9"], "a": null}`:                   {},
		`{"a":null,"b":[1,"é"]}`:                            {SortKeys: true, Unicode: true, Separators: &[2]string{",", ":"}},
		"{\n \"b\": [\n  1,\n  \"é\"\n ],\n \"a\": null\n}": {Multiline: true, Indent: " ", Unicode: true},
	} {
		if got, err := encode.JSON(sample(), options); err != nil || got != ir.Text(want) {
			t.Errorf("%+v: got %q, %v; want %q", options, got, err, want)
		}
	}
}

func TestYAMLOptions(t *testing.T) {
	for want, options := range map[string]encode.YAMLOptions{
		"b: [1, é]\na: null\n":            {},
		"a: null\nb:\n- 1\n- é\n":         {Layout: encode.Block, SortKeys: true},
		"--- {b: [1, é], a: null}\n...\n": {Layout: encode.Flow, ExplicitStart: true, ExplicitEnd: true},
	} {
		if got, err := encode.YAML(sample(), options); err != nil || got != want {
			t.Errorf("%+v: got %q, %v; want %q", options, got, err, want)
		}
	}
}

var fragments = []string{"a", "word ", " ", "1", ".", "-", ": ", "#", "\n", "'", `"`, `\`, "é", "yes", ",", "[", "\t", "\x01", "a longer run of text "}

func randomText(r *rand.Rand) string {
	var text strings.Builder
	for range r.IntN(1 + r.IntN(20)) {
		text.WriteString(fragments[r.IntN(len(fragments))])
	}
	return text.String()
}

func randomValue(r *rand.Rand, depth int) value.Value {
	switch kind := r.IntN(4); {
	case kind == 0:
		return []value.Value{value.None{}, value.Bool(true), value.Int(-7), value.Float(2.5), value.Float(1e20)}[r.IntN(5)]
	case kind == 1 || depth == 0:
		return value.String(randomText(r))
	case kind == 2:
		list := value.NewList()
		for range r.IntN(4) {
			list.Append(randomValue(r, depth-1))
		}
		return list
	}
	dict := value.NewDict()
	for range r.IntN(4) {
		dict.With(randomText(r), randomValue(r, depth-1))
	}
	return dict
}

func TestYAMLReadsBackAsItWas(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		v := randomValue(r, 3)
		text, err := encode.YAML(v, encode.YAMLOptions{Layout: encode.Layout(r.IntN(3)), Indent: r.IntN(6), Width: r.IntN(90)})
		if err != nil {
			t.Fatal(err)
		}
		read, err := yaml.Decode(text)
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		} else if same, _ := value.Same(v, read); !same {
			t.Fatalf("%q does not read back as it was", text)
		}
	}
}

func TestJSONIsValidAndKeepsStrings(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for i := range 2000 {
		want := randomText(r) + "😀"
		e, err := encode.JSON(value.NewList(value.String(want), randomValue(r, 3)), encode.JSONOptions{Multiline: i%2 == 0, Unicode: i%3 == 0})
		text, _ := ir.Known(e)
		var read [1]string
		if err != nil || json.Unmarshal([]byte(text), &read) != nil || read[0] != want {
			t.Fatalf("%q (%v) does not start with %q", text, err, want)
		}
	}
}

func TestWhatCannotBeWritten(t *testing.T) {
	loop := value.NewList()
	loop.Append(loop)
	for want, v := range map[string]value.Value{
		"holds itself":           loop,
		"omit cannot be written": value.NewList(value.Omit{}),
		"x is undefined":         value.NewDict().With("a", value.Missing("x is undefined")),
	} {
		_, jsonErr := encode.JSON(v, encode.JSONOptions{})
		_, yamlErr := encode.YAML(v, encode.YAMLOptions{})
		for _, err := range []error{jsonErr, yamlErr} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
	if _, err := encode.JSON(value.Float(math.NaN()), encode.JSONOptions{Finite: true}); !value.IsRaised(err) {
		t.Errorf("NaN as finite JSON: got %v", err)
	}
}
