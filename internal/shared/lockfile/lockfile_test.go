package lockfile_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

func parse(text string) (*lockfile.Lock, error) {
	return lockfile.Parse(&diag.Source{Name: lockfile.Name, Text: text})
}

func TestVersion1IsWrittenBackAsItWas(t *testing.T) {
	fixture, err := os.ReadFile("testdata/v1.lock")
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{string(fixture), string(fixture) + "later:\n  a: {b: c}\n"} {
		lock, err := parse(text)
		if err != nil {
			t.Fatal(err)
		}
		if got := lock.Secrets["secrets/k/t"]; len(lock.Secrets) != 10 || got != "token:id:oqd5olnr7cugr76drhwx5twllc" {
			t.Errorf("read %v", lock.Secrets)
		}
		written, err := lock.Marshal()
		if diff := cmp.Diff(text, string(written)); err != nil || diff != "" {
			t.Errorf("%v (-read +written):\n%s", err, diff)
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"version: 2\nrotations: {ca: {step: 4}}\n":         "the rotation of ca is not valid",
		"version: 3\nsecrets: [another, shape]\n":          "has version 3, and this rolec reads only up to version 2",
		"secrets: {a: b}\n":                                "it has no version",
		"version: 1\nsecrets: [a]\n":                       "is damaged: line 2",
		"version: 1\nsecrets:\n  a: b\n  a: c\n":           "already defined",
		"version: 1\nsecrets:\n<<<<<<< HEAD\n  a: b\n====": "is damaged",
	} {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestOnlyNeighbouringStepsMeet(t *testing.T) {
	old, next := strings.Repeat("a", 64), strings.Repeat("b", 64)
	lock, err := parse("version: 1\nsecrets: {secrets/ca.key: 'public-key:sha256:" + old + "'}\n")
	if _, known := lock.Trust("other-ca"); err != nil || known {
		t.Fatal(err, known)
	}
	var steps []ir.Trust
	for step := range lockfile.DropOld + 1 {
		if step > 0 {
			lock.Rotations["ca"] = lockfile.Rotation{First: old, Old: old, New: next, Step: step}
		}
		text, err := lock.Marshal()
		if err == nil {
			lock, err = parse(string(text))
		}
		if err != nil || strings.Contains(string(text), "version: 2") != (step > 0) {
			t.Fatalf("%v:\n%s", err, text)
		}
		trust, known := lock.Trust("ca")
		if steps = append(steps, trust); !known || trust.First != old {
			t.Errorf("step %d has %v", step, trust)
		}
	}
	for i, a := range steps {
		for j, b := range steps {
			if got := a.Agrees(b); got != (max(i-j, j-i) <= 1) {
				t.Errorf("steps %d and %d meet: %t", i, j, got)
			}
		}
	}
}
