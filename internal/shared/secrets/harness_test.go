package secrets

import (
	"crypto"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

var epoch = time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)

// project is a folder, what its roles declare, and a clock.
type project struct {
	t        *testing.T
	dir      string
	now      time.Time
	declared []ir.Declaration
}

// The places of the declarations that a new project has.
const ca, server, client = 0, 1, 2

func newProject(t *testing.T) *project {
	t.Parallel()
	leaf := func(name string, spec ir.CertificateSpec) ir.Declaration {
		spec.CommonName, spec.Issuer, spec.Days = name, "ca", 365
		return ir.Declaration{Kind: ir.SecretCertificate, Name: name, Certificate: spec}
	}
	return &project{t, t.TempDir(), epoch, []ir.Declaration{
		{Kind: ir.SecretCA, Name: "ca", Certificate: ir.CertificateSpec{CommonName: "test", Days: 1000}},
		leaf("server", ir.CertificateSpec{Server: true, SANs: []string{"10.0.0.1", "a.example", "fd00::1"}}),
		leaf("client", ir.CertificateSpec{Client: true, Organizations: []string{"admins", "users"}}),
		{Kind: ir.SecretKeyPair, Name: "signer"},
		{Kind: ir.SecretToken, Name: "token", Token: ir.TokenSpec{Format: ir.TokenHex, Bytes: 16}},
	}}
}

func (p *project) open() *Store {
	store, err := Open(p.dir, p.dir, p.now)
	testkit.Succeed(p.t, err)
	return store
}

// run does what a command does, and returns all that it says.
func (p *project) run(request Request) diag.List {
	store := p.open()
	defer store.Close()
	said, err := store.Recover()
	if said.Add(err); err == nil {
		said = append(said, store.Ensure(p.declared, request)...)
	}
	if !said.HasErrors() {
		news, _, err := store.Commit()
		testkit.Succeed(p.t, err)
		said = append(said, news...)
	}
	return said
}

func (p *project) expectWords(said diag.List, wants []string) {
	p.t.Helper()
	text := ""
	for _, message := range said {
		text += message.Render()
	}
	for _, want := range wants {
		if !strings.Contains(text, want) {
			p.t.Errorf("nothing says %q:\n%s", want, text)
		}
	}
}

// succeeds returns the names of the files that a run changes, less the store's own.
func (p *project) succeeds(request Request, says ...string) string {
	p.t.Helper()
	before, said := p.files(), p.run(request)
	if said.HasErrors() {
		p.t.Fatal(said)
	}
	p.expectWords(said, says)
	var changed []string
	p.walk(func(name, content string) {
		if name, inside := strings.CutPrefix(name, "secrets/"); inside && name[0] != '.' && before["secrets/"+name] != content {
			changed = append(changed, name)
		}
	})
	return strings.Join(changed, " ")
}

func (p *project) changes(want string, request Request, says ...string) {
	p.t.Helper()
	if got := p.succeeds(request, says...); got != want {
		p.t.Errorf("the run changed %q, want %q", got, want)
	}
}

// fails checks that a run has errors, and changes no file.
func (p *project) fails(request Request, says ...string) {
	p.t.Helper()
	before, said := p.files(), p.run(request)
	if p.expectWords(said, says); !said.HasErrors() {
		p.t.Errorf("the run succeeded: %v", said)
	}
	if diff := cmp.Diff(before, p.files()); diff != "" {
		p.t.Errorf("the run changed files:\n%s", diff)
	}
}

func (p *project) accept(names ...string) {
	p.t.Helper()
	store := p.open()
	defer store.Close()
	testkit.Succeed(p.t, store.Accept(names))
	_, _, err := store.Commit()
	testkit.Succeed(p.t, err)
}

func (p *project) walk(visit func(name, content string)) {
	testkit.Succeed(p.t, fs.WalkDir(os.DirFS(p.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			visit(name, p.read("../"+name))
		}
		return err
	}))
}

func (p *project) files() map[string]string {
	files := map[string]string{}
	p.walk(func(name, content string) { files[name] = content })
	return files
}

func (p *project) path(name string) string { return filepath.Join(p.dir, Folder, name) }

func (p *project) read(name string) string {
	content, err := os.ReadFile(p.path(name))
	testkit.Succeed(p.t, err)
	return string(content)
}

func (p *project) write(name, content string) {
	testkit.Succeed(p.t, os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
	testkit.Succeed(p.t, os.WriteFile(p.path(name), []byte(content), 0o644))
}

func (p *project) remove(names ...string) {
	for _, name := range names {
		testkit.Succeed(p.t, os.RemoveAll(p.path(name)))
	}
}

func (p *project) keyPair(name string) tls.Certificate {
	p.t.Helper()
	pair, err := tls.LoadX509KeyPair(p.path(name+".crt"), p.path(name+".key"))
	testkit.Succeed(p.t, err)
	return pair
}

// handshake has the client and the server, which trust only a root, prove themselves to each other.
func (p *project) handshake(root, serverName string) error {
	pool, now := x509.NewCertPool(), func() time.Time { return p.now }
	pool.AppendCertsFromPEM([]byte(root))
	// net.Pipe has no buffer, so a side that refuses would wait to say so while the other writes.
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	testkit.Succeed(p.t, err)
	near, far := p.connection(ends[0]), p.connection(ends[1])
	listener := tls.Server(far, &tls.Config{
		Certificates: []tls.Certificate{p.keyPair("server")}, ClientCAs: pool, ClientAuth: tls.RequireAndVerifyClientCert, Time: now, SessionTicketsDisabled: true,
	})
	caller := tls.Client(near, &tls.Config{Certificates: []tls.Certificate{p.keyPair("client")}, RootCAs: pool, ServerName: serverName, Time: now})
	verdict := make(chan error)
	go func() { verdict <- errors.Join(listener.Handshake(), far.Close()) }()
	return errors.Join(caller.Handshake(), near.Close(), <-verdict)
}

func (p *project) connection(descriptor int) net.Conn {
	file := os.NewFile(uintptr(descriptor), "socket")
	defer file.Close()
	connection, err := net.FileConn(file)
	testkit.Succeed(p.t, err)
	return connection
}

// authority is a CA that the user has made with another tool.
type authority struct {
	*x509.Certificate
	key crypto.Signer
	pem string
}

func (p *project) authority(name string, rsa bool, parent *authority, change func(*x509.Certificate)) *authority {
	key, err := newKey(rsa)
	testkit.Succeed(p.t, err)
	own := &authority{key: key, Certificate: &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, NotBefore: epoch.AddDate(-1, 0, 0), NotAfter: epoch.AddDate(5, 0, 0),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}}
	if change != nil {
		change(own.Certificate)
	}
	if parent == nil {
		parent = own
	}
	der, err := x509.CreateCertificate(rand.Reader, own.Certificate, parent.Certificate, key.Public(), parent.key)
	testkit.Succeed(p.t, err)
	own.Certificate, err = x509.ParseCertificate(der)
	testkit.Succeed(p.t, err)
	own.pem = string(encodePEM("CERTIFICATE", der))
	return own
}

func (p *project) install(own *authority) {
	der, err := x509.MarshalPKCS8PrivateKey(own.key)
	testkit.Succeed(p.t, err)
	p.write("ca.key", string(encodePEM("PRIVATE KEY", der)))
	p.write("ca.crt", own.pem)
}
