package secrets

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

func TestAnotherCAThanTheLocks(t *testing.T) {
	p := newProject(t)
	p.succeeds(nothing)
	own := p.authority("own", false, nil, nil)
	p.install(own)
	p.fails(nothing, "secrets/ca.crt is not the one that rolec.lock lists", "rolec secrets accept ca")
	p.accept("ca")
	p.changes("client.crt server.crt", nothing, "its issuer changed")
	testkit.Succeed(t, p.handshake(own.pem, "a.example"))
	p.remove(".")
	p.fails(nothing, "this checkout does not have them")
}

func TestTokens(t *testing.T) {
	p := newProject(t)
	p.declared = append(p.declared[4:],
		ir.Declaration{Kind: ir.SecretToken, Name: "join", Token: ir.TokenSpec{Format: ir.TokenBootstrap}},
		ir.Declaration{Kind: ir.SecretToken, Name: "key", Token: ir.TokenSpec{Format: ir.TokenBase64, Bytes: 32}})
	p.succeeds(nothing)
	all := p.read("token") + p.read("join") + p.read("key")
	if !regexp.MustCompile(`^[0-9a-f]{32}\n[a-z0-9]{6}\.[a-z0-9]{16}\n[A-Za-z0-9+/]{43}=\n$`).MatchString(all) {
		t.Errorf("the tokens are:\n%s", all)
	}

	locks := map[string]bool{p.read("../rolec.lock"): true}
	for _, token := range []string{"weak", "other", "weak"} {
		p.write("token", token)
		p.fails(nothing, "secrets/token is not the one that rolec.lock lists")
		p.accept("token")
		p.changes("", nothing)
		locks[p.read("../rolec.lock")] = true
	}
	if len(locks) != 4 {
		t.Error("a token's fingerprint follows from its value, or does not change with it")
	}

	lock := p.read("../rolec.lock")
	p.remove(".ids")
	if p.changes("", nothing, "unchecked"); p.read("../rolec.lock") != lock {
		t.Error("the lock changed")
	}
	p.write("join", "short")
	p.write("key", "AAAA")
	p.accept("join", "key")
	p.fails(nothing, "is not a bootstrap token", "is not 32 bytes in base64")
}

// A Commit is stopped after each of its writes in turn.
func TestKilledCommit(t *testing.T) {
	const writes = 21
	for done := range writes + 1 {
		t.Run("", func(t *testing.T) {
			p := newProject(t)
			store := p.open()
			if problems := store.Ensure(p.declared, nothing); len(problems) > 0 {
				t.Fatal(problems)
			}
			change, err := store.plan()
			if testkit.Succeed(t, err); len(change.Files) != writes {
				t.Fatalf("a commit makes %d writes", len(change.Files))
			}
			testkit.Succeed(t, store.begin(change))
			want := map[string]string{ignoreFile: "*\n"}
			for i, entry := range change.Files {
				name := store.abs(entry.Path)
				testkit.Succeed(t, os.MkdirAll(filepath.Dir(name), 0o700))
				if want[entry.Path] = string(entry.Content); i < done {
					testkit.Succeed(t, os.WriteFile(name, entry.Content, 0o600))
				} else if i == done {
					testkit.Succeed(t, os.WriteFile(filepath.Join(filepath.Dir(name), "."+filepath.Base(name)+".new"), entry.Content[:9], 0o600))
				}
			}
			testkit.Succeed(t, store.Close())

			if done == 0 {
				p.write("token", "mine")
				p.fails(nothing, "interrupted before it wrote secrets/token, which has changed since")
				p.remove("token")
			}
			p.succeeds(nothing, "finished storing")
			if diff := cmp.Diff(want, p.files()); diff != "" {
				t.Errorf("(-meant +stored):\n%s", diff)
			}
		})
	}
}

func TestCopiedSecretsAreMadePrivate(t *testing.T) {
	p := newProject(t)
	p.succeeds(nothing)
	p.remove(".gitignore")
	testkit.Succeed(t, os.Chmod(p.path("."), 0o755))
	testkit.Succeed(t, os.Chmod(p.path("ca.key"), 0o644))
	p.changes("", nothing)
	for name, want := range map[string]os.FileMode{".": 0o700, "ca.key": 0o600, "token": 0o600, ".ids": 0o600, ".gitignore": 0o600} {
		if info, err := os.Stat(p.path(name)); err != nil || info.Mode().Perm() != want {
			t.Errorf("%s: %v, %v; want mode %o", name, info, err, want)
		}
	}
}

func TestList(t *testing.T) {
	p := newProject(t)
	p.declared[client].Certificate.Days = 100
	p.succeeds(nothing)
	p.now = epoch.Add(350 * day)
	p.remove("ca.key")
	p.accept("ca")
	p.remove("signer.pub")
	p.write("token", "another")
	store := p.open()
	defer store.Close()
	want := []Entry{
		{"ca", ir.SecretCA, Keyless, epoch.Add(1000 * day), 0},
		{"client", ir.SecretCertificate, Expired, epoch.Add(100 * day), 0},
		{"server", ir.SecretCertificate, EndsSoon, epoch.Add(365 * day), 0},
		{Name: "signer", Kind: ir.SecretKeyPair, State: Missing},
		{Name: "token", Kind: ir.SecretToken, State: Changed},
	}
	if diff := cmp.Diff(want, store.List()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestLockCannotNameOtherFiles(t *testing.T) {
	p := newProject(t)
	p.write("../rolec.lock", "version: 1\nsecrets: {secrets/../../other: 'token:id:a'}\n")
	if _, err := Open(p.dir, p.dir, epoch); err == nil || !strings.Contains(err.Error(), "no path inside the project") {
		t.Errorf("got %v", err)
	}
}

func TestProjectWithNoSecretsIsLeftAlone(t *testing.T) {
	p := newProject(t)
	p.declared = nil
	p.write("../secrets", "a file of variables")
	if p.succeeds(nothing); len(p.files()) != 1 {
		t.Errorf("the project has %v", p.files())
	}
}

func TestNames(t *testing.T) {
	for name := range strings.SplitSeq("|..|../a|a/../../b|/a|a/|a//b|.ids|a/.b|-a|a b|a\nb|a\\b|secrets/a|a.key|a/ca|a-ca", "|") {
		if CheckName(ir.SecretToken, name, diag.Pos{}) == nil {
			t.Errorf("a token may be named %q", name)
		}
	}
}
