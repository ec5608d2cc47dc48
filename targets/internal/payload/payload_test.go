package payload

import (
	"archive/zip"
	"bytes"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
	"github.com/rolec/rolec/internal/testkit/irtest"
)

type files map[string]string

func codeOf(name string, all files) *ir.ModuleCode {
	code := &ir.ModuleCode{Name: name, Entry: name}
	for _, path := range slices.Sorted(maps.Keys(all)) {
		code.Files = append(code.Files, ir.ModuleFile{Path: path, Content: []byte(all[path])})
	}
	code.Digest = digestOf(code.Files)
	return code
}

func payloadOf(codes ...*ir.ModuleCode) *Payload {
	var tasks []ir.Step
	for _, code := range codes {
		tasks = append(tasks, irtest.Task(&ir.Module{Code: code}))
	}
	return Of(irtest.Program(tasks...))
}

func unzip(t *testing.T, packed []byte) files {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	testkit.Succeed(t, err)
	all := files{}
	for _, member := range archive.File {
		reader, err := member.Open()
		testkit.Succeed(t, err)
		content, err := io.ReadAll(reader)
		testkit.Succeed(t, err)
		all[member.Name] = string(content)
		if member.Modified.Year() != 1980 {
			t.Errorf("%s has the time %s", member.Name, member.Modified)
		}
	}
	return all
}

func TestModulesShareAllButTheFilesThatDiffer(t *testing.T) {
	basic := strings.Repeat("shared\n", 100)
	a := codeOf("a.py", files{"a.py": "a", "basic.py": basic, "util.py": "first", "COPYING": ""})
	again := codeOf("a.py", files{"a.py": "another a", "basic.py": basic, "util/__init__.py": "first"})
	b := codeOf("b.py", files{"b.py": "b", "basic.py": basic})
	p := payloadOf(a, b, again, a)
	folder := func(code *ir.ModuleCode) string { return variantFolder + string(rune('0'+p.Variant(code))) + "/" }
	want := files{
		"COPYING": "", "b.py": "b", "basic.py": basic,
		folder(a) + "a.py": "a", folder(a) + "util.py": "first",
		folder(again) + "a.py": "another a", folder(again) + "util/__init__.py": "first",
	}
	if diff := cmp.Diff(want, unzip(t, p.Zip)); diff != "" || p.Variant(b) != 0 || p.Variant(a)*p.Variant(again) != 2 {
		t.Errorf("the variants are %d, %d and %d, and the files (-want +got):\n%s", p.Variant(a), p.Variant(again), p.Variant(b), diff)
	}
	if other := payloadOf(again, b, a); !bytes.Equal(other.Zip, p.Zip) {
		t.Error("the order of the tasks changes the zip")
	}
}

func TestAScriptStaysOutOfTheZip(t *testing.T) {
	one, other := codeOf("own", files{"own": "one"}), codeOf("own", files{"own": "other", "LICENSE": "terms"})
	one.Style, other.Style = ir.ModuleWantsJSON, ir.ModuleWantsWords
	p := payloadOf(one, other, one)
	if got := []string{p.Scripts[p.Script(one)-1], p.Scripts[p.Script(other)-1]}; !slices.Equal(got, []string{"one", "other"}) || len(p.Scripts) != 2 {
		t.Errorf("the modules have %q of %q", got, p.Scripts)
	}
	if diff := cmp.Diff(files{"LICENSE": "terms"}, unzip(t, p.Zip)); diff != "" {
		t.Error(diff)
	}
	if payloadOf(one).Zip != nil {
		t.Error("there is a zip of nothing")
	}
}
