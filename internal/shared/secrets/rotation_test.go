package secrets

import (
	"crypto/x509"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/lockfile"
	"github.com/rolec/rolec/internal/testkit"
)

var (
	nextStep = Request{Rotate: []string{"ca", "signer"}}
	undoStep = Request{Rotate: []string{"ca", "signer"}, Undo: true}
)

// revision is the lock, and the files that tasks can read.
type revision map[string]string

func (p *project) revision() revision {
	files := p.files()
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.Contains(name, "/.") })
	return files
}

func (p *project) isAt(want revision) {
	p.t.Helper()
	if diff := cmp.Diff(want, p.revision()); diff != "" {
		p.t.Fatalf("(-want +got):\n%s", diff)
	}
}

// checkOut does what git does, and then what a build does.
func (p *project) checkOut(to revision) {
	p.t.Helper()
	p.write("../rolec.lock", to[lockfile.Name])
	p.succeeds(nothing)
	p.isAt(to)
}

// allSteps returns the revision before a rotation, and those of its steps.
func (p *project) allSteps() []revision {
	p.succeeds(nothing)
	all := []revision{p.revision()}
	for _, changed := range []string{"ca.crt signer.pub", "ca.crt ca.key client.crt server.crt signer.key signer.pub", "ca.crt signer.pub"} {
		p.changes(changed, nextStep)
		p.changes("", nothing)
		all = append(all, p.revision())
	}
	return all
}

func (p *project) ownCA(own *authority) Own {
	der, err := x509.MarshalPKCS8PrivateKey(own.key)
	testkit.Succeed(p.t, err)
	return Own{[]byte(own.pem), encodePEM("PRIVATE KEY", der)}
}

// What the lock says of two steps is what real handshakes find.
func TestHostsAtTwoSteps(t *testing.T) {
	p := newProject(t)
	steps := p.allSteps()
	var accepts, verifies [4][4]bool
	var trust [4]ir.Trust
	for i, mine := range steps {
		p.checkOut(mine)
		lock, err := lockfile.Read(p.dir)
		testkit.Succeed(t, err)
		trust[i], _ = lock.Trust("ca")
		key, err := parseKey([]byte(mine["secrets/signer.key"]))
		testkit.Succeed(t, err)
		for j, theirs := range steps {
			accepts[j][i] = p.handshake(theirs["secrets/ca.crt"], "a.example") == nil
			verifies[j][i] = slices.ContainsFunc(membersOf([]byte(theirs["secrets/signer.pub"])), func(m member) bool { return m.id == keyID(key.Public()) })
		}
	}
	for i := range steps {
		for j := range steps {
			want := max(i-j, j-i) <= 1
			if (accepts[i][j] && accepts[j][i]) != want || (verifies[i][j] && verifies[j][i]) != want || trust[i].Agrees(trust[j]) != want {
				t.Errorf("steps %d and %d: certificates %v, keys %v", i, j, accepts, verifies)
			}
		}
	}
	both, err := parseCertificates([]byte(steps[1]["secrets/ca.crt"]))
	if testkit.Succeed(t, err); both[1].Subject.CommonName != "test" || both[0].Subject.String() == both[1].Subject.String() {
		t.Errorf("the CAs are %s and %s", both[0].Subject, both[1].Subject)
	}
}

func TestStepsGiveTheSameBytesEitherWay(t *testing.T) {
	p := newProject(t)
	steps := p.allSteps()
	for _, at := range []int{2, 1} {
		p.now = p.now.Add(day)
		p.succeeds(undoStep)
		p.isAt(steps[at])
	}
	for _, at := range []int{2, 3} {
		p.succeeds(nextStep)
		p.isAt(steps[at])
	}
	// A second rotation remembers the first key, and has its own new one.
	p.succeeds(nextStep)
	if first := signerOf([]byte(steps[0]["secrets/ca.crt"])); !strings.Contains(p.read("../rolec.lock"), "first: "+first) {
		t.Errorf("the lock is:\n%s", p.read("../rolec.lock"))
	}
	p.succeeds(undoStep)
	p.fails(undoStep, "ca has no step to undo")
	p.checkOut(steps[1])
	p.succeeds(undoStep)
	p.isAt(steps[0])
}

func TestUndoAfterOtherChanges(t *testing.T) {
	p := newProject(t)
	steps := p.allSteps()
	p.checkOut(steps[2])
	late := p.declared[client]
	late.Name = "late"
	p.declared = append(p.declared, late)
	p.now = p.now.Add(350 * day)
	p.succeeds(Request{Renew: []string{"ca"}})
	p.succeeds(nextStep)
	p.succeeds(undoStep)
	p.changes("ca.crt ca.key client.crt late.crt server.crt signer.key signer.pub", undoStep)
	// The certificates of the first step are about to expire by now.
	p.now = p.now.Add(100 * day)
	testkit.Succeed(t, p.handshake(steps[0]["secrets/ca.crt"], "a.example"))

	// Another playbook may declare what this one does not.
	p.declared = p.declared[:len(p.declared)-1]
	if store := p.open(); len(store.Ensure(p.declared, nextStep)) > 0 || !slices.Equal(store.moves[0].LeftBehind, []string{"late"}) || store.Close() != nil {
		t.Errorf("the steps are %+v", store.moves)
	}
	// As after a merge that took lines from both sides.
	p.write("../rolec.lock", strings.Replace(p.read("../rolec.lock"), "step: 1", "step: 2", 1))
	p.fails(nothing, "rolec.lock has ca at step 2 of 3 (issue from the new), but lists a secrets/ca.crt with other keys")
}

func TestEveryVersionIsKept(t *testing.T) {
	p := newProject(t)
	for _, name := range []string{"secrets/password", "outside"} {
		p.declared = append(p.declared, ir.Declaration{Kind: ir.SecretPassword, Name: name, Password: ir.PasswordSpec{Length: 20, Alphabet: "abcdef"}})
	}
	var all []revision
	for _, change := range []func(){
		func() {},
		func() { p.succeeds(Request{Rotate: []string{"token", "password", "outside", "client"}}) },
		func() { p.write("password", strings.TrimSpace(p.read("password"))+" salt=abc\n"); all = all[:1] }, // As Ansible does.
		func() { p.succeeds(Request{Rotate: []string{"password"}, Renew: []string{"ca"}}) },
		func() { p.write("token", "mine"); p.accept("token") },
		func() { p.install(p.authority("own", false, nil, nil)); p.accept("ca") },
		func() { p.remove("ca.key"); p.accept("ca") },
	} {
		change()
		p.succeeds(nothing)
		all = append(all, p.revision())
	}
	for _, at := range []int{0, 5, 4, 1, 3, 2, 5, 0} {
		p.checkOut(all[at])
	}
}

func TestAChangeByHandIsNeverOverwritten(t *testing.T) {
	p := newProject(t)
	p.succeeds(nothing)
	first := p.revision()
	p.succeeds(Request{Rotate: []string{"token"}})
	second := p.revision()
	// Not even by an older version.
	p.write("token", first["secrets/token"])
	p.fails(nothing, "secrets/token is not the one that rolec.lock lists", "restore it from secrets/.versions/token/")
	p.write("token", "mine")
	p.write("../rolec.lock", first[lockfile.Name])
	p.fails(nothing, "secrets/token is not the one")
	p.remove("token")
	p.fails(nothing, "secrets/token is missing")

	p.write("token", "mine")
	p.succeeds(Request{Rotate: []string{"token"}})
	if !slices.Contains(slices.Collect(maps.Values(p.files())), "mine") {
		t.Error("what was replaced is lost")
	}
	p.checkOut(second)
	p.install(p.authority("own", false, nil, nil))
	p.fails(nextStep, "secrets/ca.crt is not the one")
}

func TestARevisionFromAnotherCheckout(t *testing.T) {
	p := newProject(t)
	p.succeeds(nothing)
	other := *p
	other.dir = t.TempDir()
	testkit.Succeed(t, os.CopyFS(other.dir, os.DirFS(p.dir)))
	other.succeeds(nextStep)
	p.write("../rolec.lock", other.read("../rolec.lock"))
	p.fails(nothing, "names versions that this checkout has never had", "with its hidden files")
	p.write("ca.crt", other.read("ca.crt"))
	p.write("signer.pub", other.read("signer.pub"))
	p.changes("", nothing)
	p.fails(nextStep, "the other key of signer is not in secrets/.versions/signer.key/", "cannot issue server, since the key of the CA")
}

func TestHalfASwitchIsNotMade(t *testing.T) {
	p := newProject(t)
	p.succeeds(nothing)
	p.succeeds(nextStep)
	other := *p
	other.dir = t.TempDir()
	testkit.Succeed(t, os.CopyFS(other.dir, os.DirFS(p.dir)))
	other.succeeds(nextStep)
	// This checkout has the new keys, but nothing that they have signed.
	p.write("../rolec.lock", other.read("../rolec.lock"))
	p.fails(nothing, "names versions that this checkout has never had")
}

// A switch of versions, which also removes a key, is stopped after each of its writes.
func TestKilledSwitch(t *testing.T) {
	p := newProject(t)
	steps := p.allSteps()
	p.remove("ca.key")
	p.accept("ca")
	keyless := p.revision()
	for done, writes := 0, 1; done <= writes; done++ {
		p.checkOut(steps[0])
		p.write("../rolec.lock", keyless[lockfile.Name])
		store := p.open()
		change, err := store.plan()
		testkit.Succeed(t, err)
		testkit.Succeed(t, store.begin(change))
		testkit.Succeed(t, store.replaceFiles(change.Files[:done]...))
		testkit.Succeed(t, store.Close())
		writes = len(change.Files)
		// The lock may well move on before the next run.
		p.checkOut([]revision{keyless, steps[2]}[done%2])
	}
}

func TestOwnNextCA(t *testing.T) {
	p := newProject(t)
	p.succeeds(nothing)
	first := func(own Own) Request { return Request{Rotate: []string{"ca"}, Own: own} }
	root := p.authority("root", false, nil, nil)
	next := p.authority("intermediate", true, root, nil)
	next.pem += root.pem
	own := p.ownCA(next)
	for want, bad := range map[string]Own{
		"it does not match the new key": {own.Certificate, p.ownCA(root).Key},
		"give --new-cert too":           {Key: own.Key},
		"it holds a private key":        {Certificate: own.Key},
		"cannot use the new key":        {own.Certificate, []byte{}},
		"the key that ca already has":   {Certificate: []byte(p.read("ca.crt"))},
		"it is not a CA's":              {Certificate: []byte(p.read("server.crt"))},
		"it expired on":                 p.ownCA(p.authority("old", false, nil, func(c *x509.Certificate) { c.NotAfter = epoch.Add(-day) })),
		"give it another subject":       p.ownCA(p.authority("test", false, nil, func(c *x509.Certificate) { c.SubjectKeyId = p.keyPair("ca").Leaf.SubjectKeyId })),
	} {
		p.fails(first(bad), want)
	}
	p.fails(Request{Rotate: []string{"token"}, Own: own}, "takes no steps")
	p.changes("ca.crt", first(own))
	p.fails(first(own), "already has its next key")
	p.succeeds(first(Own{}))
	p.succeeds(first(Own{}))
	if p.read("ca.crt") != next.pem || p.read("ca.key") != string(own.Key) {
		t.Error("the CA is not the user's")
	}
	testkit.Succeed(t, p.handshake(root.pem, "a.example"))

	// On to its own root, whose key is kept elsewhere.
	p.succeeds(first(Own{Certificate: []byte(root.pem)}))
	p.fails(first(Own{}), "have it sign secrets/server.crt")
	store := p.open()
	for _, d := range p.declared[server : client+1] {
		found, err := store.pair(d.Name)
		testkit.Succeed(t, err)
		text, err := store.issue(d.Certificate, found.key, pair{key: root.key, chain: []*x509.Certificate{root.Certificate}})
		testkit.Succeed(t, err)
		p.write(d.Name+".crt", string(text))
	}
	testkit.Succeed(t, store.Close())
	p.accept("server", "client")
	p.succeeds(first(Own{}))
	p.succeeds(first(Own{}))
	if _, hasKey := p.revision()["secrets/ca.key"]; hasKey || p.read("ca.crt") != root.pem {
		t.Error("the CA is not the root alone")
	}
}

func TestAcceptingAnotherCAEndsARotation(t *testing.T) {
	p := newProject(t)
	p.succeeds(nothing)
	p.succeeds(nextStep)
	own := p.authority("own", false, nil, nil)
	p.install(own)
	p.accept("ca")
	p.changes("client.crt server.crt", nothing)
	lock, err := lockfile.Read(p.dir)
	testkit.Succeed(t, err)
	if trust, _ := lock.Trust("ca"); !slices.Equal(trust.Trusted, []string{keyID(own.PublicKey)}) || trust.First == trust.Signer {
		t.Errorf("the lock has %v", trust)
	}
}

func TestARefusalHoldsUntilTheSecretIsGivenUp(t *testing.T) {
	p := newProject(t)
	p.declared[ca].Rotation.Refused = "it is in use"
	p.succeeds(nothing)
	p.fails(nextStep, "ca cannot be rotated: it is in use")
	p.remove("ca.crt", "ca.key")
	p.fails(nextStep, "ca cannot be rotated")
	p.accept("ca")
	p.fails(nothing, "rolec secrets rotate ca")
	p.changes("ca.crt ca.key client.crt server.crt", Request{Rotate: []string{"ca"}})
}

// testdata/released is from before secrets/ kept versions. Its token was rotated, into .replaced/. The keys serve nothing else.
func TestReleasedFormatsOpen(t *testing.T) {
	p := newProject(t)
	p.now = epoch.AddDate(-2, -6, 0)
	testkit.Succeed(t, os.CopyFS(p.dir, os.DirFS("testdata/released")))
	testkit.Succeed(t, os.Rename(filepath.Join(p.dir, "kept"), p.path(".")))
	before, released := p.files(), p.revision()
	p.changes("", nothing)
	p.isAt(released)

	// Its first use may as well be one that replaces files.
	p.remove(".versions")
	p.succeeds(Request{Rotate: []string{"token", "ca", "signer"}, RenewLeaves: true})
	p.checkOut(released)
	after := p.files()
	for name, content := range before {
		if after[name] != content {
			t.Errorf("%s has changed", name)
		}
	}
}
