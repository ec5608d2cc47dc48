package secrets

import (
	"crypto/x509"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
)

func (r *run) ca(d ir.Declaration, fresh bool) error {
	r.cas[d.Name] = pair{}
	found, err := r.keys(d, fresh)
	if err != nil {
		return err
	}
	if renew := !fresh && slices.Contains(r.Renew, d.Name) && r.isDue(found); renew || fresh {
		if found.key == nil || len(found.chain) > 0 && !isRoot(found.chain[0]) {
			return diag.Errorf(d.Pos, "rolec cannot renew the CA %s, since it lacks the key that signed it", d.Name).WithHint("%s", r.caRemedy(d.Name, found))
		}
		text, err := selfSign(r.template(d.Certificate), found)
		if err != nil {
			return err
		}
		r.stage(fileOf(d.Name, certificateExt), text)
		if renew {
			r.renewed = append(r.renewed, d.Name)
		}
	}
	return r.admitCA(d.Name, d.Pos)
}

func (r *run) caRemedy(name string, ca pair) string {
	if ca.key != nil && isRoot(ca.chain[0]) {
		return "extend it, keeping its key, with: rolec secrets renew " + name
	}
	return "put a newer certificate at " + r.show(fileOf(name, certificateExt)) + ", and run: rolec secrets accept " + name
}

// admitCA notes a CA as an issuer, if it can be one today.
func (r *run) admitCA(name string, pos diag.Pos) error {
	r.cas[name] = pair{}
	found, err := r.pair(name)
	file := r.show(fileOf(name, certificateExt))
	switch {
	case err != nil:
		return err
	case len(found.chain) == 0:
		return diag.Errorf(pos, "the issuer %s is not declared, and %s does not exist", name, file).WithHint(`add "- ca: %s" to this role's secrets`, name)
	case !canIssue(found.chain[0]):
		return diag.Errorf(pos, "%s is not a CA's certificate", file).WithHint("use one that has CA:TRUE and may sign certificates")
	}
	if r.checkDates("the CA "+file, found, pos, r.caRemedy(name, found)) {
		r.cas[name] = found
	}
	return nil
}

// issuerOf returns a certificate's CA. What is wrong with that is reported only once.
func (r *run) issuerOf(d ir.Declaration) (ca pair, err error) {
	if _, seen := r.cas[d.Certificate.Issuer]; !seen {
		err = r.admitCA(d.Certificate.Issuer, d.Pos)
	}
	return r.cas[d.Certificate.Issuer], err
}

// knowsIssuerOf reports whether a CA in the lock signed a certificate, which is then only changing issuers.
func (s *Store) knowsIssuerOf(leaf *x509.Certificate) bool {
	for file, fingerprint := range s.lock.Secrets {
		if schemeOf(fingerprint) == ofCertificate {
			if chain, err := load(s, file, parseCertificates); err == nil && len(chain) > 0 && isIssuedBy(leaf, chain[0]) {
				return true
			}
		}
	}
	return false
}
