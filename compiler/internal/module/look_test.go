package module

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

// folder is a Controller and a Context that has a project's files, and withholds one path.
type folder struct {
	Context
	root, private project.Path
	// seen lists the aspects that were asked for.
	seen []string
}

func (f *folder) Locate(name string) (project.Path, error) {
	if rest, ok := strings.CutPrefix(name, "~"); ok {
		name = "other" + rest
	}
	return f.root.Join(name), nil
}

func (f *folder) See(path project.Path, aspect string, see func() string) (string, value.Value) {
	if f.seen = append(f.seen, aspect); path == f.private {
		return "", value.Secret(path.String(), "")
	}
	return see(), nil
}

func (f *folder) Content(file project.Path, _ bool) (value.Value, error) {
	source, err := file.Read()
	if err != nil {
		return nil, err
	}
	return value.String(source.Text), nil
}

// recordedTree makes the tree of testdata/record_looks.py, and returns the lines after it.
func recordedTree(t *testing.T) (*folder, []string) {
	data, err := os.ReadFile("testdata/looks.jsonl")
	testkit.Succeed(t, err)
	dir, err := filepath.EvalSymlinks(t.TempDir())
	testkit.Succeed(t, err)
	lines := slices.Collect(strings.Lines(strings.ReplaceAll(string(data), "ROOT", dir)))
	var tree map[string]string
	testkit.Succeed(t, json.Unmarshal([]byte(lines[0]), &tree))
	for name, text := range tree {
		file, mode, content := filepath.Join(dir, name), os.FileMode(0o644), []byte{}
		testkit.Succeed(t, os.MkdirAll(filepath.Dir(file), 0o755))
		if target, isLink := strings.CutPrefix(text, "->"); isLink {
			testkit.Succeed(t, os.Symlink(target, file))
			continue
		} else if strings.HasPrefix(text, "#!") {
			mode = 0o755
		}
		for _, letter := range text {
			content = append(content, byte(letter))
		}
		testkit.Succeed(t, os.WriteFile(file, content, mode))
	}
	root, err := project.Open(dir, nil)
	testkit.Succeed(t, err)
	return &folder{root: root}, lines[1:]
}

func (f *folder) request(t *testing.T, module, args string) Request {
	parsed, err := yaml.Decode(args)
	testkit.Succeed(t, err)
	request := Request{Context: f, Controller: f, Module: byName[module]}
	for name, v := range parsed.(*value.Dict).All() {
		request.Args = append(request.Args, Arg{Name: string(name.(value.String)), Value: v})
	}
	return request
}

// asRecorded spells a value as the recording has it, with the unsupported fields as those that vary.
func asRecorded(v value.Value) any {
	switch v := v.(type) {
	case value.String:
		return string(v)
	case value.Bool:
		return bool(v)
	case value.Int:
		return float64(v)
	case *value.List:
		items := []any{}
		for _, item := range v.Items() {
			items = append(items, asRecorded(item))
		}
		return items
	case *value.Dict:
		fields, varying := map[string]any{}, []string{}
		for key, field := range v.All() {
			if name := string(key.(value.String)); v.Unsupported(key) != nil {
				varying = append(varying, name)
			} else {
				fields[name] = asRecorded(field)
			}
		}
		fields["varying"] = strings.Join(slices.Sorted(slices.Values(varying)), " ")
		return fields
	}
	return v
}

func outcomeOf(lowered Lowered, wholeRecords bool) map[string]any {
	if len(lowered.Steps) > 0 {
		return map[string]any{"msg": string(lowered.Steps[0].(*ir.Fail).Message.(ir.Text))}
	}
	fields := asRecorded(lowered.Fields).(map[string]any)
	delete(fields, "varying")
	files, _ := fields["files"].([]any)
	pathOf := func(file any) string { return file.(map[string]any)["path"].(string) }
	slices.SortFunc(files, func(a, b any) int { return cmp.Compare(pathOf(a), pathOf(b)) })
	for i := range files {
		if !wholeRecords {
			files[i] = pathOf(files[i])
		}
	}
	return fields
}

func TestLooksAgreeWithAnsible(t *testing.T) {
	f, lines := recordedTree(t)
	for _, line := range lines {
		var recorded struct {
			Module string
			Args   json.RawMessage
			Result map[string]any
		}
		testkit.Succeed(t, json.Unmarshal([]byte(line), &recorded))
		args := string(recorded.Args)
		lowered, err := Lower(f.request(t, recorded.Module, args))
		if args == `{"paths": "f/to-dir/.."}` && value.IsDeclined(err) {
			continue // Ansible lists one folder, and looks for its names in another.
		} else if err != nil {
			t.Errorf("%s %s: %v", recorded.Module, args, err)
		} else if diff := gocmp.Diff(recorded.Result, outcomeOf(lowered, strings.Contains(args, "get_checksum"))); diff != "" {
			t.Errorf("%s %s: %s", recorded.Module, args, diff)
		}
	}
}

func TestWhatALookWithholds(t *testing.T) {
	f, _ := recordedTree(t)
	f.private = f.root.Join("f/sub/c.conf")
	for task, want := range map[string]string{
		`stat {"path": "f/sub/c.conf"}`:                                 "stat",
		`stat {"path": "f/sub/c.conf/../x"}`:                            "stat",
		`slurp {"src": "f/sub/c.conf"}`:                                 "content",
		`find {"paths": "f", "recurse": true}`:                          "files matched",
		`find {"paths": "f/sub", "contains": "x"}`:                      "files matched",
		`find {"paths": "f/sub/c.conf"}`:                                "files matched",
		`find {"paths": "f", "recurse": true, "patterns": "[ab].conf"}`: "",
		`find {"paths": "f/sub", "file_type": "directory"}`:             "",
	} {
		module, args, _ := strings.Cut(task, " ")
		lowered, err := Lower(f.request(t, module, args))
		if err != nil || len(lowered.Steps) > 0 {
			t.Fatalf("%s fails: %v", task, err)
		}
		fields := maps.Collect(lowered.Fields.(*value.Dict).All())
		var withheld []string
		for _, name := range []string{"stat", "content", "source", "files", "matched"} {
			if value.IsSecret(fields[value.String(name)]) {
				withheld = append(withheld, name)
			}
		}
		if got := strings.Join(withheld, " "); got != want {
			t.Errorf("%s withholds %q, want %q", task, got, want)
		}
	}

	request := Request{Context: f, Controller: f, Module: byName["stat"], Args: []Arg{{Name: "path", Value: value.Secret("where", "")}}}
	lowered, err := Lower(request)
	testkit.Succeed(t, err)
	if status, _ := lowered.Fields.(*value.Dict).Get(value.String("stat")); !value.IsSecret(status) {
		t.Errorf("a withheld path has the status %v", status)
	}
}

func TestWhatALookDeclines(t *testing.T) {
	f, _ := recordedTree(t)
	testkit.Succeed(t, os.Symlink("..", f.root.Abs()+"/other/in/back"))
	for _, args := range []string{`{"paths": "f", "age": "1d"}`, `{"paths": "other", "recurse": true, "follow": true}`} {
		if _, err := Lower(f.request(t, "find", args)); !value.IsDeclined(err) {
			t.Errorf("find %s: %v", args, err)
		}
	}
}

func TestTheChecksumOfAFileTooLargeToRead(t *testing.T) {
	f, _ := recordedTree(t)
	testkit.Succeed(t, os.Truncate(f.root.Abs()+"/other/up", 0))
	testkit.Succeed(t, os.Truncate(f.root.Abs()+"/other/up", project.MaxFileSize+1))
	request := f.request(t, "stat", `{"path": "~/up"}`)
	request.Unread = true
	if _, err := Lower(request); err != nil || slices.Contains(f.seen, "sha1") {
		t.Errorf("an unread result has asked for %q: %v", f.seen, err)
	}
	request.Unread = false
	lowered, err := Lower(request)
	testkit.Succeed(t, err)
	status := outcomeOf(lowered, true)["stat"].(map[string]any)
	if status["checksum"] != "e86b0f6894957e6491651921c60fe783069885c2" || status["path"] != f.root.Abs()+"/other/up" {
		t.Errorf("got %v", status)
	}
}
