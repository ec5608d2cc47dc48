package compiler

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/internal/lookup"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/templar"
)

var update = flag.Bool("update", false, "rewrite docs/reference.md")

const referenceHead = `# Reference

<!-- Generated from the code by "make golden". -->

A module that is not listed here [comes from Ansible](modules.md). Anything else that is not listed is a compile error, unless
the task cannot run on the host. Ansible's documentation says what each
does, and [differences.md](differences.md) says where rolec differs.

## Modules

You can name a module with or without its collection. Aliases are in brackets. Using a rejected option, or reading an
unavailable field of a result, [runs Ansible's own module](modules.md#which-tasks-need-python) if that is possible. Otherwise it
is a compile error that suggests an alternative.

| Module | Options | Rejected options | Unavailable result fields |
|---|---|---|---|
`

func TestReferenceListsWhatTheCodeHas(t *testing.T) {
	const path = "../docs/reference.md"
	if *update {
		if err := os.WriteFile(path, []byte(reference()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	written, err := os.ReadFile(path)
	if diff := cmp.Diff(string(written), reference()); err != nil || diff != "" {
		t.Errorf("run make golden: %v\n%s", err, diff)
	}
}

func reference() string {
	var page strings.Builder
	page.WriteString(referenceHead)
	for _, m := range module.All() {
		name := withAliases(strings.TrimPrefix(m.Collection+"."+m.Name, "."), m.Aliases)
		var options []string
		for _, option := range m.Options {
			options = append(options, withAliases(option.Name, option.Aliases))
		}
		if slices.Sort(options); m.AnyOption {
			options = []string{"any"}
		}
		fmt.Fprintf(&page, "| %s | %s | %s | %s |\n", name, strings.Join(options, ", "),
			codeList(slices.Sorted(maps.Keys(m.Refused))), codeList(slices.Sorted(slices.Values(m.Unsupported))))
	}
	page.WriteString("\nrolec also supports `import_playbook`, `import_tasks`, `include_tasks`, `import_role`, `include_role` and `meta`.\n")
	filters, tests := templar.New().Names()
	fmt.Fprintf(&page, "\n## Filters\n\nOnly [some](playbooks.md#run-time-expressions) accept run-time values, and [a few uses](differences.md#templates) are rejected.\n\n%s\n", codeList(filters))
	fmt.Fprintf(&page, "\n## Tests\n\n%s\n", codeList(tests))
	fmt.Fprintf(&page, "\n## Lookups\n\nEach is also a `with_*` loop. `lines`, `pipe` and `url` are [run beforehand](controller.md#the-lookups-url-pipe-and-lines), as is\nany other filter, test or lookup, [in Python](controller.md#plugins).\n\n%s\n", codeList(lookup.Names()))
	return page.String()
}

func withAliases(name string, aliases []string) string {
	if len(aliases) == 0 {
		return "`" + name + "`"
	}
	return fmt.Sprintf("`%s` (%s)", name, codeList(aliases))
}

func codeList(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return "`" + strings.Join(names, "`, `") + "`"
}
