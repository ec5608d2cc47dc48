package cli

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/internal/testkit"
)

// Every secret in testdata/planted holds the word CANARY, and no public input
// does. Its vaults were made by ansible-vault 2.20, with these passwords.
var vaultPasswords = map[string]string{"password": "throw-away password\n", "staging-password": " another throw-away password\r\n"}

const allTargets = "shell,ignition,butane,cloud-init,nocloud"

// reviews are the commands that need no secret, and whose output is the same without any.
var reviews = []string{
	"plan", "plan --format json", "plan --format mermaid", "plan errors.yml", "vars one", "vars one vault_users",
	"build --redact -o redacted --target " + allTargets,
}

// planted is a copy of the project, with its secrets.
type planted struct {
	*testing.T
	dir string
	// flags are given to every command.
	flags []string
}

func plant(t *testing.T) *planted {
	t.Helper()
	p := &planted{T: t, dir: t.TempDir()}
	testkit.Succeed(p, os.CopyFS(p.dir, os.DirFS("testdata/planted")))
	testkit.Succeed(p, os.Mkdir(p.path("node"), 0o755))
	p.write("secrets/token", "CANARY-token\n")
	p.write("secrets/made", "CANARY-made\n")
	p.flags = []string{"-C", p.dir, "-e", "root=" + p.path("node")}
	for name, password := range vaultPasswords {
		p.write(name, password)
		p.flags = append(p.flags, "--vault-password-file", name)
	}
	return p
}

func (p *planted) path(name string) string { return filepath.Join(p.dir, name) }

func (p *planted) write(name, text string) {
	testkit.Succeed(p, os.MkdirAll(filepath.Dir(p.path(name)), 0o700))
	testkit.Succeed(p, os.WriteFile(p.path(name), []byte(text), 0o600))
}

// files returns the files below a folder, by name.
func (p *planted) files(folder string) map[string]string {
	files := map[string]string{}
	tree := os.DirFS(p.path(folder))
	testkit.Succeed(p, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(tree, name)
		files[name] = string(data)
		return err
	}))
	return files
}

// rolec runs a command, and returns its status with all that it printed.
func (p *planted) rolec(command string) (int, string) {
	var out strings.Builder
	status := Run(append(strings.Fields(command), p.flags...), &out, &out)
	return status, out.String()
}

// want runs a command that must end with a status, print these texts, and show no secret.
func (p *planted) want(status int, command string, texts ...string) {
	p.Helper()
	got, out := p.rolec(command)
	if got != status {
		p.Fatalf("rolec %s: exit status %d\n%s", command, got, out)
	}
	p.inspect("rolec "+command, out, texts...)
}

func (p *planted) inspect(what, text string, wanted ...string) {
	p.Helper()
	if leak := findCanary(text, maxLayers); leak != "" {
		p.Errorf("%s shows a secret: %q", what, leak)
	}
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			p.Errorf("%s lacks %q:\n%s", what, part, text)
		}
	}
}

func (p *planted) apply(shell testkit.Shell, script string, flags ...string) (string, error) {
	command := exec.CommandContext(p.Context(), shell.Argv[0], slices.Concat(shell.Argv[1:], []string{p.path(script)}, flags)...)
	command.Env = append(os.Environ(), "ROLEC_STATE_DIR="+p.path("state"))
	out, err := command.CombinedOutput()
	return string(out), err
}

const maxLayers = 4

var (
	canary    = regexp.MustCompile(fmt.Sprintf(`(CANARY|canary|YRANAC|%x).{0,60}`, sha256.Sum256([]byte("CANARY-in-a-file"))))
	base64Run = regexp.MustCompile(`[A-Za-z0-9+/]{8,}(?:\n *[A-Za-z0-9+/]{4,})*`)
	urlEscape = regexp.MustCompile(`(?:%[0-9A-Fa-f]{2})+`)
)

// findCanary returns the start of a secret, undoing so many layers of base64, gzip and URL escapes.
func findCanary(text string, layers int) string {
	if found := canary.FindString(text); found != "" || layers == 0 {
		return found
	}
	var inner []string
	if unescaped := urlEscape.ReplaceAllStringFunc(text, func(run string) string {
		plain, _ := url.PathUnescape(run)
		return plain
	}); unescaped != text {
		inner = append(inner, unescaped)
	}
	var words bytes.Buffer
	for _, run := range base64Run.FindAllString(text, -1) {
		data, _ := base64.RawStdEncoding.DecodeString(strings.Join(strings.Fields(run), "")) // What was decoded up to a fault counts.
		if reader, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
			data, _ = io.ReadAll(reader)
		}
		words.Write(append(data, ' '))
	}
	for _, layer := range append(inner, words.String()) {
		if found := findCanary(layer, layers-1); found != "" {
			return found
		}
	}
	return ""
}

func TestReviewsNeedNoSecretAndShowNone(t *testing.T) {
	t.Parallel()
	p := plant(t)
	// Against a playbook with no tasks, a diff shows every step.
	const empty = "before"
	p.write(empty+"/site.yml", "- hosts: all\n")
	p.write(empty+"/ansible.cfg", "[defaults]\ninventory = hosts\n")
	p.write(empty+"/hosts", "one\n")
	review := func() map[string]string {
		seen := map[string]string{}
		for _, command := range reviews {
			var status int
			if status, seen[command] = p.rolec(command); status != exitDone && !strings.Contains(command, "errors.yml") {
				t.Fatalf("rolec %s: exit status %d\n%s", command, status, seen[command])
			}
		}
		for _, format := range []string{"text", "markdown", "json"} {
			var status int
			if status, seen[format] = p.rolec("diff " + empty + " . --format " + format); status != exitDone || !strings.Contains(seen[format], "vault_word") {
				t.Fatalf("rolec diff: exit status %d\n%s", status, seen[format])
			}
		}
		for name, text := range p.files("redacted") {
			seen[name] = text
		}
		return seen
	}
	with := review()
	for what, text := range with {
		p.inspect(what, text)
	}
	p.inspect("the redacted script", with["one/apply.sh"], "# public\nword = <secret vault_word ", `  "password": "<secret password `, "token = <secret secrets/token>")
	p.inspect("the redacted config", with["one/config.bu"], `password_hash: "<secret vault_word `)

	for _, name := range []string{"secrets", "password", "staging-password"} {
		testkit.Succeed(p, os.RemoveAll(p.path(name)))
	}
	p.flags = p.flags[:4]
	if diff := cmp.Diff(with, review()); diff != "" {
		t.Errorf("reviews differ without the secrets:\n%s", diff)
	}
	p.want(exitFailed, "build", "group_vars/all/vault.yml:1:1: error: cannot decrypt this file: no vault password is given", "--vault-password-file")

	out, err := p.apply(testkit.Shell{Argv: []string{"sh"}}, "redacted/one/apply.sh")
	if _, stateErr := os.Stat(p.path("state")); err == nil || stateErr == nil || len(p.files("node")) > 0 || !strings.Contains(out, "is redacted") {
		t.Errorf("the redacted script did not refuse at once: %v\n%s", err, out)
	}
}

func TestAVaultsPasswordIsASecret(t *testing.T) {
	t.Parallel()
	p := plant(t)
	p.write("copy.yml", "- hosts: all\n  tasks: [{copy: {src: password, dest: /password}}]\n")
	p.want(exitDone, "build copy.yml --redact -o redacted")
	p.want(exitDone, "build copy.yml")
	real, err := os.Stat(p.path("out/one/apply.sh"))
	testkit.Succeed(p, err)
	if script := p.files("redacted")["one/apply.sh"]; !strings.Contains(script, "<secret password") || real.Mode().Perm() != 0o600 {
		t.Errorf("the real script has mode %v, and the redacted one is:\n%s", real.Mode(), script)
	}
}

func TestDiagnosticsShowNoSecret(t *testing.T) {
	t.Parallel()
	p := plant(t)
	p.want(exitDone, "check")
	p.want(exitFailed, "check errors.yml",
		"errors.yml:5:47: error: the dict has no key <hidden>", "this depends on secrets/token", "the word must be empty",
		`copy has no option "mdoe"`, "templates/broken.j2:1:20: error", "vars/broken.yml:1:6: error: this quote is never closed")
	for _, format := range []string{"json", "github"} {
		p.want(exitFailed, "check errors.yml --format "+format, "errors.yml")
	}
	p.want(exitFailed, "check misspelt.yml", `"plian" is undefined`, `did you mean "plain"?`)

	testkit.Succeed(p, os.Chmod(p.path("password"), 0o700))
	p.want(exitFailed, "check misspelt.yml", "the password file password is executable")
}

// The search must find what is there, in every target's encoding.
func TestRealOutputHoldsTheSecrets(t *testing.T) {
	t.Parallel()
	p := plant(t)
	p.want(exitDone, "build --target "+allTargets)
	files := p.files("out/one")
	for name, text := range files {
		if findCanary(text, maxLayers) == "" {
			t.Errorf("no secret is found in the real %s", name)
		}
	}
	if findCanary(files["config.ign"], 0) != "" || len(files) != strings.Count(allTargets, ",")+1 {
		t.Errorf("the %d files do not test the decoding of every target", len(files))
	}
}

func TestTheNodeShowsNoSecret(t *testing.T) {
	t.Parallel()
	testkit.EachShell(t, func(t *testing.T, shell testkit.Shell) {
		p := plant(t)
		p.want(exitDone, "build --target shell")
		out, err := p.apply(shell, "out/one/apply.sh", "--diff")
		p.inspect("apply.sh --diff", out, "failed=0", "public words", "+$ANSIBLE_VAULT", "exit status 7",
			"Destination directory "+p.path("node/no")+" does not exist", "("+p.path("node/absent")+") does not exist", "failed to validate")
		testkit.Succeed(p, err)

		// These were written by ansible-playbook 2.20, from the same project.
		if diff := cmp.Diff(p.files("expected"), p.files("node")); diff != "" {
			t.Errorf("the files differ from Ansible's:\n%s", diff)
		}

		p.write("later.yml", `[{hosts: one, gather_facts: false, tasks: [{copy: {content: plain, dest: "{{ root }}/carried"}}]}]`)
		p.want(exitDone, "build later.yml --target shell")
		out, err = p.apply(shell, "out/one/apply.sh", "--check", "--diff")
		p.inspect("the diff of a file that held a secret", out, "changed=1", "the difference is hidden")
		testkit.Succeed(p, err)
	})
}
