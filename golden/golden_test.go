// Package golden compares what rolec prints and writes with what was reviewed.
//
// A case is a folder in cases/:
//
//	commands    rolec's command lines, with # comments; between them, "cp DIR DIR"
//	            and "replace FILE OLD NEW" make a second version of a project
//	project/    the files that they start from, if any
//	expected/   transcript, which is all that they print, and the out/ that they leave
//
// api.txt lists the exported names of the public packages.
//
// "make golden" rewrites it and every expected/. Read the diff before committing it.
package golden

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"mvdan.cc/sh/v3/shell"

	"github.com/rolec/rolec/internal/app/cli"
	"github.com/rolec/rolec/internal/testkit"
)

var update = flag.Bool("update", false, "rewrite each case's expected folder, and api.txt")

// files maps paths to contents.
type files map[string]string

func TestCases(t *testing.T) {
	entries, err := os.ReadDir("cases")
	testkit.Succeed(t, err)
	for _, entry := range entries {
		t.Run(entry.Name(), func(t *testing.T) {
			dir, err := filepath.Abs(filepath.Join("cases", entry.Name()))
			testkit.Succeed(t, err)
			checkLayout(t, dir)
			got, expected := run(t, dir), filepath.Join(dir, "expected")
			if *update {
				write(t, expected, got)
			}
			want := read(t, expected, ".")
			for _, name := range slices.Sorted(maps.Keys(want)) {
				if _, made := got[name]; !made {
					t.Errorf("expected/%s is an orphan: the commands do not make it", name)
				}
			}
			for _, name := range slices.Sorted(maps.Keys(got)) {
				if diff := cmp.Diff(want[name], got[name]); diff != "" {
					t.Errorf("expected/%s differs; if that is intended, run make golden (-want +got):\n%s", name, diff)
				}
			}
		})
	}
}

func checkLayout(t *testing.T, dir string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	testkit.Succeed(t, err)
	for _, entry := range entries {
		if !slices.Contains([]string{"commands", "project", "expected"}, entry.Name()) {
			t.Errorf("%s is an orphan: a case holds only commands, project and expected", entry.Name())
		}
	}
}

// run carries out a case's commands in a copy of its project. The copy is in
// another folder each time, so output that depends on the folder cannot pass.
func run(t *testing.T, dir string) files {
	t.Helper()
	commands, err := os.ReadFile(filepath.Join(dir, "commands"))
	testkit.Succeed(t, err)
	scratch := t.TempDir()
	write(t, scratch, read(t, filepath.Join(dir, "project"), "."))
	t.Setenv("HOME", t.TempDir()) // No roles of whoever runs the tests.
	t.Setenv("PATH", "")          // Nor their Ansible.
	t.Setenv("ROLEC_ANSIBLE", "")
	t.Chdir(scratch)

	var transcript bytes.Buffer
	for line := range strings.Lines(string(commands)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		args, err := shell.Fields(line, nil)
		testkit.Succeed(t, err)
		fmt.Fprint(&transcript, "$ ", line)
		switch {
		case len(args) == 3 && args[0] == "cp":
			write(t, args[2], read(t, args[1], "."))
		case len(args) == 4 && args[0] == "replace":
			replace(t, args[1], args[2], args[3])
		case len(args) == 0 || args[0] != "rolec":
			t.Fatalf("%q is not a command", line)
		default:
			if status := cli.Run(args[1:], &transcript, &transcript); status != 0 {
				fmt.Fprintf(&transcript, "[exit %d]\n", status)
			}
		}
	}
	made := read(t, scratch, "out")
	made["transcript"] = transcript.String()
	return made
}

// replace edits a file. In both texts, \n stands for a line end.
func replace(t *testing.T, file, old, new string) {
	t.Helper()
	lines := strings.NewReplacer(`\n`, "\n")
	before, after, found := strings.Cut(testkit.Read(t, file), lines.Replace(old))
	if !found {
		t.Fatalf("%s does not hold %q", file, old)
	}
	testkit.Succeed(t, os.WriteFile(file, []byte(before+lines.Replace(new)+after), 0o644))
}

// read returns the files in a folder below root. A folder that is absent has none.
func read(t *testing.T, root, folder string) files {
	t.Helper()
	found, tree := files{}, os.DirFS(root)
	err := fs.WalkDir(tree, folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(tree, name)
		found[name] = string(content)
		return err
	})
	if !errors.Is(err, fs.ErrNotExist) {
		testkit.Succeed(t, err)
	}
	return found
}

// write replaces what a folder holds.
func write(t *testing.T, dir string, contents files) {
	t.Helper()
	testkit.Succeed(t, os.RemoveAll(dir))
	testkit.Succeed(t, os.Mkdir(dir, 0o755))
	for name, content := range contents {
		testkit.Write(t, filepath.Join(dir, name), content)
	}
}
