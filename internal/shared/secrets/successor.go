package secrets

import (
	"bytes"
	"crypto"
	"crypto/x509"
	"time"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

// Own is the user's own next CA or key, in PEM. A CA may come without its key.
type Own struct{ Certificate, Key []byte }

// successor makes or takes the key that a rotation leads to, keeps it for the next step, and returns its public file.
func (r *run) successor(d ir.Declaration, current pair) (public []byte, err error) {
	var key crypto.Signer
	keyText := r.Own.Key
	switch {
	case d.Kind == ir.SecretKeyPair && r.Own.Certificate != nil:
		return nil, diag.Errorf(diag.Pos{}, "%s is a key pair, which has no certificate", d.Name).WithHint("give only --new-key")
	case d.Kind == ir.SecretCA && r.Own.Certificate == nil && keyText != nil:
		return nil, diag.Errorf(diag.Pos{}, "%s is a CA, which needs a certificate with its key", d.Name).WithHint("give --new-cert too")
	case keyText != nil:
		if key, err = parseKey(keyText); err != nil {
			return nil, diag.Errorf(diag.Pos{}, "cannot use the new key of %s: %v", d.Name, err).WithHint("give it in plain PEM")
		}
	case r.Own.Certificate == nil:
		if key, keyText, err = newKeyFile(d.RSA); err != nil {
			return nil, err
		}
	}
	switch {
	case d.Kind == ir.SecretKeyPair:
		public, err = publicFileOf(key)
	case r.Own.Certificate != nil:
		public, err = r.Own.Certificate, r.checkOwnCA(d.Name, key, current.chain[0])
	default:
		template := r.template(d.Certificate)
		// Programs look for an issuer by its name, and some try only the first that has it.
		template.Subject.SerialNumber = keyID(key.Public())[:16]
		public, err = selfSign(template, pair{key: key})
	}
	if err != nil {
		return nil, err
	} else if signerOf(public) == keyID(current.public) {
		return nil, diag.Errorf(diag.Pos{}, "that is the key that %s already has", d.Name).
			WithHint("give another; a newer certificate for the same key needs no steps, only: rolec secrets accept %s", d.Name)
	}
	if key != nil {
		r.put(keptAt(Files(d)[1], lockfile.KeyScheme+signerOf(public)), keyText)
	}
	return public, nil
}

// checkOwnCA finds now, before hosts trust it, what would keep a CA from taking over.
func (r *run) checkOwnCA(name string, key crypto.Signer, current *x509.Certificate) error {
	refuse := func(why, hint string) error {
		return diag.Errorf(diag.Pos{}, "cannot use the new certificate of %s: %s", name, why).WithHint("%s", hint)
	}
	chain, err := parseCertificates(r.Own.Certificate)
	if err != nil {
		return refuse(err.Error(), "give it in plain PEM")
	}
	switch next, end := chain[0], (pair{chain: chain}).expiry(); {
	case key != nil && !sameKey(key.Public(), next.PublicKey):
		return refuse("it does not match the new key", "put the key's own certificate first in the file, and its issuers after it")
	case !canIssue(next):
		return refuse("it is not a CA's", "use one that has CA:TRUE and may sign certificates")
	case r.now.After(end):
		return refuse("it expired on "+date(end), "use a newer one")
	case r.now.Before(next.NotBefore):
		return refuse("it is not valid until "+next.NotBefore.UTC().Format(time.RFC3339), "wait until then, or check this machine's clock")
	case !sameKey(next.PublicKey, current.PublicKey) && looksAlike(next, current):
		return refuse("it has the subject of the present one, and no key identifier tells them apart", "give it another subject")
	}
	return nil
}

// looksAlike reports whether a program could take one CA for the other.
func looksAlike(a, b *x509.Certificate) bool {
	hasOwnID := len(a.SubjectKeyId) > 0 && len(b.SubjectKeyId) > 0 && !bytes.Equal(a.SubjectKeyId, b.SubjectKeyId)
	return bytes.Equal(a.RawSubject, b.RawSubject) && !hasOwnID
}
