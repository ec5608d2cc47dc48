package secrets

import (
	"crypto/ecdsa"
	"crypto/rsa"
	"crypto/x509"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

var nothing Request

func TestCertificatesWork(t *testing.T) {
	p := newProject(t)
	p.declared[server].RSA = true
	p.changes("ca.crt ca.key client.crt client.key server.crt server.key signer.key signer.pub token", nothing, "generated 5 secrets")
	p.changes("", nothing)
	p.now = epoch.Add(-14 * time.Hour) // The machines' clocks are behind.
	for _, name := range []string{"a.example", "10.0.0.1", "fd00::1"} {
		testkit.Succeed(t, p.handshake(p.read("ca.crt"), name))
	}
	if _, isRSA := p.keyPair("server").PrivateKey.(*rsa.PrivateKey); !isRSA {
		t.Error("the server's key is not RSA")
	}
	leaf := p.keyPair("client").Leaf
	if leaf.IsCA || leaf.Subject.CommonName != "client" || len(leaf.Subject.Organization) != 2 || !leaf.NotAfter.Equal(epoch.Add(365*day)) ||
		!slices.Equal(leaf.ExtKeyUsage, []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}) {
		t.Errorf("the client's certificate is %+v", leaf)
	}
}

func TestChangesReissueWithTheSameKey(t *testing.T) {
	p := newProject(t)
	p.succeeds(nothing)
	spec := &p.declared[server].Certificate
	spec.SANs = []string{"a.example"}
	p.changes("server.crt", nothing, "reissued server with the same key, since its SANs changed")
	spec.SANs, spec.Organizations = []string{"a.example", "b.example"}, []string{"servers"}
	p.changes("server.crt", nothing, "its SANs and subject changed")
	testkit.Succeed(t, p.handshake(p.read("ca.crt"), "b.example"))
	spec.Client = true
	p.changes("server.crt", nothing, "its usage changed")
	spec.Issuer = "other-ca"
	p.fails(nothing, "the issuer other-ca is not declared")
	p.declared = slices.Insert(p.declared, 0, ir.Declaration{Kind: ir.SecretCA, Name: "other-ca", Certificate: p.declared[ca].Certificate})
	p.changes("other-ca.crt other-ca.key server.crt", nothing, "its issuer changed")
	p.declared[0].RSA = true
	p.changes("", nothing, "warning[key-algorithm]", "rotate other-ca")
}

func TestExpiryAndRenewal(t *testing.T) {
	p := newProject(t)
	p.declared[client].Certificate.Days = 500
	p.succeeds(nothing)
	first := p.read("ca.crt")
	p.now = epoch.Add(340 * day)
	p.changes("", nothing, "warning[certificate-expiry]: the certificate secrets/server.crt expires on 2031-01-01")
	p.changes("", Request{RenewLeaves: true, Before: p.now.Add(10 * day)})
	p.changes("server.crt", Request{RenewLeaves: true, Before: p.now.Add(30 * day)}, "renewed 1 certificate: server")

	p.now = epoch.Add(900 * day)
	p.fails(nothing, "secrets/server.crt expired on", "secrets/client.crt expired on", "renew server")
	p.changes("client.crt", Request{Renew: []string{"client"}})
	p.fails(nothing, "secrets/server.crt expired on")
	p.changes("server.crt", Request{Renew: []string{"server"}})
	if got, want := p.keyPair("server").Leaf.NotAfter, p.keyPair("ca").Leaf.NotAfter; !got.Equal(want) {
		t.Errorf("the leaf ends on %s, and its CA on %s", got, want)
	}

	p.now = epoch.Add(1001 * day)
	p.fails(nothing, "the CA secrets/ca.crt expired on 2032-09-27", "renew ca")
	p.fails(Request{RenewLeaves: true}, "the CA secrets/ca.crt expired")
	p.fails(Request{Rotate: []string{"server"}}, "the CA secrets/ca.crt expired")
	p.now = epoch.Add(990 * day)
	p.changes("ca.crt client.crt server.crt", Request{Renew: []string{"ca"}})
	// Machines that have the old CA and those that have the new one still agree.
	testkit.Succeed(t, p.handshake(first, "a.example"))
	p.now = epoch.Add(3000 * day)
	p.changes("ca.crt client.crt server.crt", Request{Renew: []string{"ca"}})
	testkit.Succeed(t, p.handshake(p.read("ca.crt"), "a.example"))

	p.now = epoch.Add(-2 * day)
	p.fails(nothing, "is not valid until", "clock")
}

func TestReplacingAtOnce(t *testing.T) {
	p := newProject(t)
	p.succeeds(nothing)
	old := p.read("ca.crt")
	p.changes("server.crt server.key token", Request{Rotate: []string{"server", "token"}}, "replaced server")
	testkit.Succeed(t, p.handshake(old, "a.example"))
	p.changes("", nothing)
	p.fails(Request{Rotate: []string{"sever"}}, `no secret "sever"`, `"server"`)
	p.fails(Request{Renew: []string{"token"}}, "does not expire")
}

func TestOwnCA(t *testing.T) {
	for name, form := range map[string]struct {
		rsa    bool
		encode func(key any) ([]byte, error)
	}{
		"PKCS1": {true, func(key any) ([]byte, error) {
			return encodePEM("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(key.(*rsa.PrivateKey))), nil
		}},
		"SEC1": {false, func(key any) ([]byte, error) {
			der, err := x509.MarshalECPrivateKey(key.(*ecdsa.PrivateKey))
			return append(encodePEM("EC PARAMETERS", []byte{6, 0}), encodePEM("EC PRIVATE KEY", der)...), err
		}},
		"PKCS8": {false, func(key any) ([]byte, error) {
			der, err := x509.MarshalPKCS8PrivateKey(key)
			return encodePEM("PRIVATE KEY", der), err
		}},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			own := p.authority("own", form.rsa, nil, nil)
			key, err := form.encode(own.key)
			testkit.Succeed(t, err)
			p.write("ca.crt", "Text before the PEM.\n"+own.pem)
			p.write("ca.key", string(key))
			p.changes("client.crt client.key server.crt server.key signer.key signer.pub token", nothing, "added 1 secret of your own to rolec.lock: ca")
			testkit.Succeed(t, p.handshake(own.pem, "a.example"))
		})
	}
}

func TestIntermediateCA(t *testing.T) {
	p := newProject(t)
	root := p.authority("root", false, nil, func(c *x509.Certificate) { c.NotAfter = epoch.Add(100 * day) })
	own := p.authority("intermediate", false, root, nil)
	p.install(own)
	p.write("ca.crt", root.pem+own.pem)
	p.fails(nothing, "put the key's own certificate first")
	p.write("ca.crt", own.pem+root.pem)
	p.succeeds(nothing)
	testkit.Succeed(t, p.handshake(root.pem, "a.example"))
	testkit.Succeed(t, p.handshake(own.pem, "a.example"))
	if got := p.keyPair("server").Leaf.NotAfter; !got.Equal(root.NotAfter) {
		t.Errorf("the leaf ends on %s, after the root", got)
	}
	p.fails(Request{Renew: []string{"ca"}}, "lacks the key that signed it")
}

func TestCAWithoutItsKey(t *testing.T) {
	p := newProject(t)
	p.succeeds(nothing)
	p.remove("ca.key")
	p.fails(nothing, "secrets/ca.key is missing, though rolec.lock lists it", "accept ca")
	p.accept("ca")
	p.changes("", nothing)
	p.declared[server].Certificate.SANs = []string{"a.example"}
	p.changes("", nothing)
	p.declared[server].Certificate.SANs = []string{"new.example"}
	p.fails(nothing, "cannot issue server with the declared SANs: the CA's key secrets/ca.key is missing")
	p.declared[server].Name = "another"
	p.fails(nothing, "cannot issue another:")
}

func TestUnfitCA(t *testing.T) {
	for want, change := range map[string]func(*x509.Certificate){
		"is not a CA's certificate":     func(c *x509.Certificate) { c.IsCA = false },
		"may sign certificates":         func(c *x509.Certificate) { c.KeyUsage = x509.KeyUsageDigitalSignature },
		"expired on 2029-12-01":         func(c *x509.Certificate) { c.NotAfter = epoch.AddDate(0, -1, 0) },
		"the CA ca cannot issue server": func(c *x509.Certificate) { c.PermittedDNSDomains = []string{"elsewhere.example"} },
		"the CA ca cannot issue client": func(c *x509.Certificate) { c.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth} },
	} {
		t.Run(want, func(t *testing.T) {
			p := newProject(t)
			p.install(p.authority("own", false, nil, change))
			p.fails(nothing, want)
		})
	}
}

// Each damage is named, whether or not a lock knows what the files were.
func TestDamage(t *testing.T) {
	const missing = "is missing, though rolec.lock lists it"
	for name, c := range map[string]struct {
		damage           func(*project)
		unlocked, locked string
	}{
		"another leaf key": {func(p *project) { p.write("server.key", p.read("client.key")) }, "the key secrets/server.key does not match secrets/server.crt", ""},
		"another CA key":   {func(p *project) { p.write("ca.key", p.read("client.key")) }, "the key secrets/ca.key does not match secrets/ca.crt", ""},
		"another signer":   {func(p *project) { p.write("signer.key", p.read("client.key")) }, "does not match secrets/signer.pub", ""},
		"cut short":        {func(p *project) { p.write("ca.crt", p.read("ca.crt")[:200]) }, "cannot use secrets/ca.crt: its PEM is corrupt", ""},
		"empty":            {func(p *project) { p.write("ca.key", "") }, "it has no private key in PEM form", ""},
		"corrupt key":      {func(p *project) { p.write("ca.key", string(encodePEM("PRIVATE KEY", []byte("x")))) }, "its key is corrupt", ""},
		"passphrase": {func(p *project) {
			p.write("ca.key", strings.ReplaceAll(p.read("ca.key"), "PRIVATE", "ENCRYPTED PRIVATE"))
		}, "passphrase", ""},
		"vault":           {func(p *project) { p.write("ca.key", "$ANSIBLE_VAULT;1.1;AES256\n00\n") }, "encrypted with Ansible Vault", ""},
		"key in the .crt": {func(p *project) { p.write("ca.crt", p.read("ca.crt")+p.read("ca.key")) }, "it holds a private key", ""},
		"a folder":        {func(p *project) { p.remove("token"); p.write("token/x", "") }, "cannot read secrets/token: it is not a regular file", ""},
		"no leaf key":     {func(p *project) { p.remove("server.key") }, "secrets/server.crt is half a pair", missing},
		"no leaf":         {func(p *project) { p.remove("server.crt") }, "secrets/server.key is half a pair", missing},
		"no CA .crt":      {func(p *project) { p.remove("ca.crt") }, "secrets/ca.key is half a pair", missing},
		"no public key":   {func(p *project) { p.remove("signer.pub") }, "secrets/signer.key is half a pair", missing},
		"no CA":           {func(p *project) { p.remove("ca.crt", "ca.key") }, "secrets/server.crt exists, but its CA secrets/ca.crt is missing", missing},
		"empty token":     {func(p *project) { p.write("token", "\n") }, "secrets/token is empty", "is not the one that rolec.lock lists"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.succeeds(nothing)
			if c.damage(p); c.locked == "" {
				c.locked = c.unlocked
			}
			p.fails(nothing, c.locked)
			p.remove("../rolec.lock")
			p.fails(nothing, c.unlocked)
		})
	}
}

func TestTheHintsForHalfPairsWork(t *testing.T) {
	p := newProject(t)
	p.succeeds(nothing)
	p.remove("server.crt", "signer.pub", "client.key")
	p.accept("server", "signer", "client")
	p.changes("client.crt client.key server.crt signer.pub", Request{Renew: []string{"server", "signer"}, Rotate: []string{"client"}})
	testkit.Succeed(t, p.handshake(p.read("ca.crt"), "a.example"))
}
