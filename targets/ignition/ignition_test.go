package ignition

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/coreos/ignition/v2/config/v3_3"
	"github.com/coreos/ignition/v2/config/v3_6"
	"github.com/coreos/ignition/v2/config/v3_6/types"
	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/gzip"
	"github.com/vincent-petithory/dataurl"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit/irtest"
	"github.com/rolec/rolec/targets/internal/document"
)

func withSnippets(p *ir.Program, snippets ...string) *ir.Program {
	for i, text := range snippets {
		p.Butane = append(p.Butane, ir.Snippet{Pos: irtest.At("vars.yml", i+1), YAML: text})
	}
	return p
}

// decoded returns the bytes that Ignition would write.
func decoded(resource types.Resource) string {
	if resource.Source == nil {
		return "absent"
	}
	data, err := dataurl.DecodeString(*resource.Source)
	if err != nil {
		return *resource.Source
	}
	var reader io.Reader = bytes.NewReader(data.Data)
	if resource.Compression != nil && *resource.Compression == "gzip" {
		reader, _ = gzip.NewReader(reader)
	}
	content, _ := io.ReadAll(reader)
	return string(content)
}

// compile returns config.ign, having checked that Butane makes the same of config.bu.
func compile(t *testing.T, p *ir.Program) (types.Config, []byte) {
	t.Helper()
	text, problems := Config(p)
	config, _, err := v3_6.ParseCompatibleVersion(text)
	if err != nil || len(problems) > 0 {
		t.Fatalf("%v, %v:\n%s", err, problems, text)
	}
	readable, _ := Butane(p)
	root, err := document.ReadSnippet(ir.Snippet{YAML: string(readable)})
	if err != nil {
		t.Fatal(err)
	}
	translated, complaints := translate(root)
	if diff := cmp.Diff(config, translated, cmp.Transformer("decoded", decoded)); diff != "" || len(complaints) > 0 {
		t.Fatalf("Butane differs: %v\n%s\n%s", complaints, diff, readable)
	}
	return config, text
}

func TestContentArrivesByteForByte(t *testing.T) {
	for _, content := range irtest.AwkwardContents {
		if content == "" {
			continue // It stays in the script.
		}
		config, text := compile(t, irtest.Program(irtest.Task(irtest.File("/etc/a", content))))
		if file := config.Storage.Files[0]; decoded(file.Contents) != content || !*file.Overwrite || file.Path != "/var/lib/rolec/preload/etc/a" {
			t.Errorf("%q does not arrive in %s", content, text)
		}
		if _, report, err := v3_3.Parse(text); err != nil || len(report.Entries) > 0 {
			t.Errorf("not spec 3.3.0: %v, %v", err, report)
		}
	}
}

func TestButaneSpellsASnippetsFields(t *testing.T) {
	const snippet = `passwd:
  users:
    - name: web
      no_create_home: true
      password_hash: "!"
storage:
  directories:
    - path: /var/lib/web
      mode: 0700
      user:
        name: web
      group:
        id: 900
systemd:
  units:
    - name: web.service
      enabled: true
      contents: |
        [Install]
        WantedBy=multi-user.target
`
	program := withSnippets(irtest.Program(), snippet)
	program.Host.Platform = "flatcar"
	compile(t, program)
	text, _ := Butane(program)
	if diff := cmp.Diff("variant: flatcar\nversion: 1.0.0\n"+snippet, string(text)); diff != "" {
		t.Error(diff)
	}
}

func TestSpecIsTheOldestThatWillDo(t *testing.T) {
	for snippet, want := range map[string]string{
		"variant: fcos\nversion: 1.6.0\npasswd: {users: [{name: core, ssh_authorized_keys: [key]}]}":                 "3.3.0",
		"variant: flatcar\nversion: 1.0.0\nstorage: {files: [{path: /etc/a, append: [{inline: x}]}]}":                "3.3.0",
		"storage: {disks: [{device: /dev/vdb, partitions: [{label: a, size_mib: 9, start_mib: 1}]}]}":                "3.3.0",
		"storage: {filesystems: [{device: /dev/vdb, format: xfs, path: /var/a, with_mount_unit: true}]}":             "3.3.0",
		"storage: {files: [{path: /a, contents: {source: 'https://a.test', http_headers: [{name: a, value: b}]}}]}":  "3.3.0",
		"storage: {luks: [{name: a, device: /dev/vdb, discard: true}]}\nignition: {timeouts: {http_total: 5}}":       "3.4.0",
		"storage: {directories: [{path: /srv/a, mode: 01777}]}":                                                      "3.6.0",
		"storage: {files: [{path: /usr/local/bin/a, mode: 04755}]}\nkernel_arguments: {should_exist: [quiet, 'no']}": "3.6.0",
	} {
		_, text := compile(t, withSnippets(irtest.Program(irtest.Task(irtest.Run("true"))), snippet))
		if !bytes.Contains(text, []byte(`"version":"`+want+`"`)) {
			t.Errorf("%s\ndoes not give spec %s: %.80s", snippet, want, text)
		}
	}
}

func TestSnippetProblems(t *testing.T) {
	text, problems := Config(withSnippets(irtest.Program(irtest.Task(irtest.File("/etc/systemd/system/a.service", "[Unit]\n"))),
		"passwd: {user: []}",
		"storage: {files: [{path: relative}]}",
		"variant: openshift",
		"ignition: {config: {replace: {source: 'https://a.test'}}}",
		"storage: {files: [{path: /a, contents: {local: a}}]}",
		"systemd: {units: [{name: a.service, mask: true}]}",
		"systemd: {units: [{name: rolec-boot.service, enabled: false}]}",
	))
	want := []string{
		"vars.yml:1:1: error: Butane refuses this snippet: passwd.user: unused key user",
		"vars.yml:2:1: error: Butane refuses this snippet: storage.files.0.path: path not absolute",
		`vars.yml:3:1: error: this snippet is for the variant "openshift", and the host needs "fcos"`,
		"vars.yml:4:1: error: Butane refuses this snippet: ignition.config.replace: it would discard the roles",
		`vars.yml:5:1: error: Butane refuses this snippet: storage.files.0.contents.local: local files cannot be embedded; use inline, with the lookup "file"`,
		"vars.yml:7:1: error: with rolec-boot.service disabled, no role would run",
		"vars.yml:6:1: error: this snippet and a task both set /etc/systemd/system/a.service",
	}
	if diff := cmp.Diff(want, irtest.Messages(problems)); diff != "" || text != nil {
		t.Errorf("%s\n%s", diff, text)
	}
}

func TestMergedConfigIsValidated(t *testing.T) {
	_, problems := Config(withSnippets(irtest.Program(),
		"storage: {links: [{path: /opt/a, target: /srv}]}",
		"storage: {files: [{path: /opt/a/b}]}",
	))
	if got := irtest.Messages(problems); len(got) != 1 || !strings.HasPrefix(got[0], "vars.yml:2:1: error: Ignition refuses the merged config: storage.files.0") {
		t.Errorf("got %q", got)
	}
}
