package secrets

import (
	"bytes"
	"crypto"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

const (
	day = 24 * time.Hour
	// backdating lets in a machine whose clock is behind, even by a time zone.
	backdating = day
)

// pair is a private key and its public half, of which either may be missing.
type pair struct {
	key crypto.Signer
	// chain is a certificate, and then what else its file holds. A key pair has only public.
	chain  []*x509.Certificate
	public crypto.PublicKey
}

// pair reads the files of a name, and checks that they belong together.
func (s *Store) pair(name string) (pair, error) {
	keyFile, publicFile := fileOf(name, keyExt), fileOf(name, certificateExt)
	key, keyErr := load(s, keyFile, parseKey)
	chain, err := load(s, publicFile, parseCertificates)
	found := pair{key: key, chain: chain}
	if len(chain) > 0 {
		found.public = chain[0].PublicKey
	} else if err == nil {
		publicFile = fileOf(name, publicExt)
		found.public, err = load(s, publicFile, parsePublicKey)
	}
	if err = errors.Join(keyErr, err); err != nil || key == nil || found.public == nil || sameKey(key.Public(), found.public) {
		return found, err
	}
	hint := "restore the two files that belong together"
	if slices.ContainsFunc(chain, func(other *x509.Certificate) bool { return sameKey(key.Public(), other.PublicKey) }) {
		hint = "put the key's own certificate first in the file, and its issuers after it"
	}
	return found, diag.Errorf(diag.Pos{}, "the key %s does not match %s", s.show(keyFile), s.show(publicFile)).WithHint("%s", hint)
}

func isIssuedBy(certificate, issuer *x509.Certificate) bool {
	return bytes.Equal(certificate.RawIssuer, issuer.RawSubject) && certificate.CheckSignatureFrom(issuer) == nil
}

func canIssue(certificate *x509.Certificate) bool {
	return certificate.IsCA && (certificate.KeyUsage == 0 || certificate.KeyUsage&x509.KeyUsageCertSign != 0)
}

func isRoot(certificate *x509.Certificate) bool {
	return bytes.Equal(certificate.RawIssuer, certificate.RawSubject)
}

// lineage returns the certificate and its issuers, as far as its file has them.
func (p pair) lineage() []*x509.Certificate {
	line := []*x509.Certificate{p.chain[0]}
	for last := line[0]; !isRoot(last) && len(line) < len(p.chain); last = line[len(line)-1] {
		next := slices.IndexFunc(p.chain, func(issuer *x509.Certificate) bool { return isIssuedBy(last, issuer) })
		if next < 0 {
			break
		}
		line = append(line, p.chain[next])
	}
	return line
}

// expiry is when the certificate, or one that it depends on, ends.
func (p pair) expiry() time.Time {
	return slices.MinFunc(p.lineage(), func(a, b *x509.Certificate) int { return a.NotAfter.Compare(b.NotAfter) }).NotAfter
}

// template returns a certificate with a spec's subject and lifetime.
func (s *Store) template(spec ir.CertificateSpec) *x509.Certificate {
	return &x509.Certificate{
		Subject:   pkix.Name{CommonName: spec.CommonName, Organization: spec.Organizations},
		NotBefore: s.now.Add(-backdating), NotAfter: s.now.Add(time.Duration(spec.Days) * day),
		KeyUsage: x509.KeyUsageDigitalSignature, BasicConstraintsValid: true,
	}
}

// selfSign returns a CA's certificate file. A renewed one differs from the old
// only in its serial number and dates, so that what the old one signed stays valid.
func selfSign(template *x509.Certificate, ca pair) ([]byte, error) {
	template.IsCA = true
	template.KeyUsage |= x509.KeyUsageCertSign | x509.KeyUsageCRLSign
	var others []byte
	if len(ca.chain) > 0 {
		template.RawSubject, template.ExtraExtensions = ca.chain[0].RawSubject, ca.chain[0].Extensions
		if ca.chain[0].NotBefore.Before(template.NotBefore) {
			template.NotBefore = ca.chain[0].NotBefore
		}
		for _, other := range ca.chain[1:] {
			others = append(others, encodePEM("CERTIFICATE", other.Raw)...)
		}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, ca.key.Public(), ca.key)
	return append(encodePEM("CERTIFICATE", der), others...), err
}

// issue returns a leaf's certificate file, which ends with any intermediate CAs.
func (s *Store) issue(spec ir.CertificateSpec, key crypto.Signer, ca pair) ([]byte, error) {
	template := s.template(spec)
	if template.NotAfter.After(ca.expiry()) {
		template.NotAfter = ca.expiry()
	}
	if isRSA(key) {
		template.KeyUsage |= x509.KeyUsageKeyEncipherment
	}
	template.ExtKeyUsage = usages(spec)
	for _, san := range spec.SANs {
		if address := net.ParseIP(san); address != nil {
			template.IPAddresses = append(template.IPAddresses, address)
		} else {
			template.DNSNames = append(template.DNSNames, san)
		}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, ca.chain[0], key.Public(), ca.key)
	if err != nil {
		return nil, err
	}
	leaf, err := x509.ParseCertificate(der)
	if err != nil {
		return nil, err
	}
	text, line := encodePEM("CERTIFICATE", der), ca.lineage()
	options := x509.VerifyOptions{Roots: x509.NewCertPool(), Intermediates: x509.NewCertPool(), CurrentTime: s.now}
	options.Roots.AddCert(line[len(line)-1])
	for _, issuer := range line {
		if !isRoot(issuer) {
			options.Intermediates.AddCert(issuer)
			text = append(text, encodePEM("CERTIFICATE", issuer.Raw)...)
		}
	}
	// The user's own CA may be limited to some names or usages.
	for _, usage := range template.ExtKeyUsage {
		options.KeyUsages = []x509.ExtKeyUsage{usage}
		if _, err := leaf.Verify(options); err != nil {
			return nil, err
		}
	}
	return text, nil
}

func usages(spec ir.CertificateSpec) []x509.ExtKeyUsage {
	var all []x509.ExtKeyUsage
	if spec.Server {
		all = append(all, x509.ExtKeyUsageServerAuth)
	}
	if spec.Client {
		all = append(all, x509.ExtKeyUsageClientAuth)
	}
	return all
}

// differences names the parts of a leaf that are not as declared. A CA whose key
// is elsewhere may have added names and usages of its own.
func differences(leaf *x509.Certificate, spec ir.CertificateSpec, ca pair) []string {
	var found []string
	sans := append(lists.Map(leaf.DNSNames, strings.ToLower), lists.Map(leaf.IPAddresses, net.IP.String)...)
	exact := ca.key != nil
	if !covers(sans, spec.SANs, exact) {
		found = append(found, "SANs")
	}
	if leaf.Subject.CommonName != spec.CommonName || !covers(leaf.Subject.Organization, spec.Organizations, exact) {
		found = append(found, "subject")
	}
	if forAnyUse := len(leaf.ExtKeyUsage) == 0 && !exact; !forAnyUse && !covers(leaf.ExtKeyUsage, usages(spec), exact) {
		found = append(found, "usage")
	}
	if !isIssuedBy(leaf, ca.chain[0]) {
		found = append(found, "issuer")
	}
	return found
}

// covers reports whether have holds all of want and, if exact, no more.
func covers[T comparable](have, want []T, exact bool) bool {
	lacks := slices.ContainsFunc(want, func(item T) bool { return !slices.Contains(have, item) })
	return !lacks && (!exact || covers(want, have, false))
}
