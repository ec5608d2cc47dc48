package warning

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
)

func TestEveryWarningIsListedAndDocumented(t *testing.T) {
	repository := os.DirFS("../../..")
	var code strings.Builder
	err := fs.WalkDir(repository, ".", func(name string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && name != "internal/shared/warning/warning.go" {
			var text []byte
			text, err = fs.ReadFile(repository, name)
			code.Write(text)
		}
		return err
	})
	manual, readErr := fs.ReadFile(repository, "docs/commands.md")
	if err != nil || readErr != nil {
		t.Fatal(err, readErr)
	}
	for _, match := range regexp.MustCompile(`Warnf\("([^"]+)"`).FindAllStringSubmatch(code.String(), -1) {
		if !slices.Contains(Names, match[1]) {
			t.Errorf("add %s to Names", match[1])
		}
	}
	for _, name := range Names {
		if !strings.Contains(code.String(), `"`+name+`"`) || !strings.Contains(string(manual), "`"+name+"`") {
			t.Errorf("%s is never raised, or is not in docs/commands.md", name)
		}
	}
}

func TestSilencing(t *testing.T) {
	source := &diag.Source{Name: "roles/a/tasks/main.yml", Text: "- a # rolec-ignore: old-spelling, role-order\n- b\n# rolec-ignore: role-order\n- c\n"}
	warn := func(name string, line int, hosts ...string) *diag.Diagnostic {
		problem := diag.Warnf(name, diag.Pos{Source: source, Line: line, Column: 1}, "%s", name)
		problem.Hosts = hosts
		return problem
	}
	host := func(name string, items ...string) *ir.Program {
		program := &ir.Program{Host: ir.Host{Name: name}}
		for _, item := range items {
			program.Host.IgnoredWarnings = append(program.Host.IgnoredWarnings, ir.IgnoredWarning{Text: item})
		}
		return program
	}
	failure := warn("role-order", 1)
	failure.Severity, failure.Message = diag.Error, "error"
	problems := diag.List{
		failure, warn("role-order", 1), warn("unit-syntax", 1), warn("role-order", 2), warn("role-order", 4),
		warn("rival-writes", 5, "x", "y"), warn("duplicate-key", 6), warn("hidden-vars", 7), warn("empty-range", 8),
	}
	var got []string
	for _, problem := range Unsilenced(problems, []*ir.Program{
		host("x", "rival-writes", "duplicate-key:roles/a", "hidden-vars", "empty-range:roles/ab"),
		host("y", "duplicate-key:roles/a/tasks/main.yml", "empty-range:roles/ab", "no-such"),
	}) {
		got = append(got, problem.Message+strings.Join(problem.Hosts, ""))
	}
	want := []string{"error", "unit-syntax", "role-order", "rival-writesy", "hidden-vars", "empty-range", `no warning is named "no-such"`}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
