package lockfile_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/diag"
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
		"version: 2\nsecrets: [another, shape]\n":          "has version 2, and this rolec reads only version 1",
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
