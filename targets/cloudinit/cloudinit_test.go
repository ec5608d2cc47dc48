package cloudinit

import (
	"bytes"
	"encoding/base64"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/gzip"
	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit/irtest"
)

type config struct {
	Files    []struct{ Path, Encoding, Content string } `yaml:"write_files"`
	Commands []yaml.Node                                `yaml:"runcmd"`
	Keys     []string                                   `yaml:"ssh_authorized_keys"`
}

func withSnippets(p *ir.Program, snippets ...string) *ir.Program {
	for i, text := range snippets {
		p.CloudConfig = append(p.CloudConfig, ir.Snippet{Pos: irtest.At("vars.yml", i+1), YAML: text})
	}
	return p
}

func compile(t *testing.T, p *ir.Program) (parsed config) {
	t.Helper()
	text, problems := UserData(p)
	if err := yaml.Unmarshal(text, &parsed); err != nil || len(problems) > 0 || !bytes.HasPrefix(text, []byte("#cloud-config\n")) {
		t.Fatalf("%v, %v:\n%s", err, problems, text)
	}
	return parsed
}

func TestContentArrivesByteForByte(t *testing.T) {
	for _, content := range irtest.AwkwardContents {
		if content == "" {
			continue // It stays in the script.
		}
		file := compile(t, irtest.Program(irtest.Task(irtest.File("/etc/a", content)))).Files[0]
		var reader io.Reader = strings.NewReader(file.Content)
		if strings.HasSuffix(file.Encoding, "b64") {
			reader = base64.NewDecoder(base64.StdEncoding, reader)
		}
		if file.Encoding == "gz+b64" {
			reader, _ = gzip.NewReader(reader)
		}
		if got, err := io.ReadAll(reader); err != nil || string(got) != content || file.Path != "/var/lib/rolec/preload/etc/a" {
			t.Errorf("%q arrives as %q, %v, at %s", content, got, err, file.Path)
		}
	}
}

func TestOurFilesComeBeforeTheSnippets(t *testing.T) {
	const unit = "/etc/systemd/system/rolec-boot.service"
	for snippet, last := range map[string]string{
		"write_files: []\nssh_authorized_keys: [a]":                                        unit,
		"ssh_authorized_keys: [a]\nwrite_files: []":                                        unit,
		"write_files: [{path: /etc/mine, content: \"a\\n\\n\"}]\nssh_authorized_keys: [a]": "/etc/mine",
	} {
		got := compile(t, withSnippets(irtest.Program(irtest.Task(irtest.File("/etc/a", "a"))), snippet))
		if got.Files[0].Content != "a" || got.Files[len(got.Files)-1].Path != last || len(got.Keys) != 1 {
			t.Errorf("%s\ngives %+v", snippet, got)
		}
	}
}

func TestSnippetsAreMerged(t *testing.T) {
	got := compile(t, withSnippets(irtest.Program(),
		"#cloud-config\nssh_authorized_keys: [a]\nhostname: x\nruncmd: [netplan apply]",
		"ssh_authorized_keys: [b]\nhostname: x\nwrite_files: [{path: /etc/mine}]"))
	if diff := cmp.Diff([]string{"a", "b"}, got.Keys); diff != "" {
		t.Error(diff)
	}
	if len(got.Files) != 1 || got.Files[0].Path != "/etc/mine" || len(got.Commands) != 1 || got.Commands[0].Value != "netplan apply" {
		t.Errorf("got %+v", got)
	}
}

func TestNoFileMakesItLookLikeMIME(t *testing.T) {
	const mail = "MIME-Version: 1.0\n"
	program := irtest.Program(irtest.Task(irtest.File("/etc/a", mail)))
	if text, _ := UserData(program); bytes.Index(text, []byte(mail)) < 4096 || compile(t, program).Files[0].Content != mail {
		t.Errorf("got:\n%s", text)
	}
}

func TestSnippetProblems(t *testing.T) {
	text, problems := UserData(withSnippets(irtest.Program(irtest.Task(irtest.File("/etc/a", ""))),
		"hostname: a\nssh_authorised_keys: []",
		"hostname: b\nruncmd: true",
		"write_files: [{path: /etc/a, permissions: 600, owner: web}, {path: etc/b}]",
		"## template: jinja\n#cloud-config\n",
		"network: {}",
	))
	want := []string{
		"vars.yml:2:1: error: two snippets give hostname different values",
		"vars.yml:4:1: error: cloud-init's own templating would also be applied to the roles' files",
		`vars.yml:1:1: error: cloud-init does not know the key "ssh_authorised_keys"`,
		"vars.yml:2:1: error: runcmd must be a list, but is a boolean",
		"vars.yml:3:1: error: write_files[].permissions must be text, but is a number",
		"vars.yml:5:1: error: cloud-init does not read network settings from user-data",
		"vars.yml:3:1: warning: /etc/a is written before cloud-init makes any user",
		"vars.yml:3:1: error: an entry of write_files has no absolute path",
		"vars.yml:3:1: error: this snippet and a task both set /etc/a",
	}
	if diff := cmp.Diff(want, irtest.Messages(problems)); diff != "" || text != nil {
		t.Errorf("%s\n%s", diff, text)
	}
}
