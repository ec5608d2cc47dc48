package secrets

import (
	"crypto"
	"crypto/rsa"
	"crypto/x509"
	"slices"
	"strings"
	"time"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
)

// warningPeriod is how long before its end a certificate is warned of, unless it is short-lived.
const warningPeriod = 30 * day

func isRSA(key crypto.Signer) bool {
	_, is := key.(*rsa.PrivateKey)
	return is
}

// keys returns a secret's pair, which has only a new key if it is to be fresh.
func (r *run) keys(d ir.Declaration, fresh bool) (pair, error) {
	if fresh {
		key, err := newKey(d.RSA)
		if err != nil {
			return pair{}, err
		}
		der, err := x509.MarshalPKCS8PrivateKey(key)
		r.stage(fileOf(d.Name, keyExt), encodePEM("PRIVATE KEY", der))
		return pair{key: key}, err
	}
	found, err := r.pair(d.Name)
	publicFile, keyFile := Files(d)[0], Files(d)[1]
	switch {
	case err != nil:
		return found, err
	case !r.has(publicFile) && !slices.Contains(r.Renew, d.Name):
		return found, diag.Errorf(d.Pos, "%s is half a pair: %s is missing", r.show(keyFile), r.show(publicFile)).
			WithHint("restore that file, or make one for this key with: rolec secrets renew %s", d.Name)
	case found.key == nil && d.Kind != ir.SecretCA:
		return found, diag.Errorf(d.Pos, "%s is half a pair: %s is missing", r.show(publicFile), r.show(keyFile)).
			WithHint("restore that file, or replace both with: rolec secrets rotate %s", d.Name)
	case d.RSA && found.key != nil && !isRSA(found.key):
		r.warnings = append(r.warnings, diag.Warnf(warnAlgorithm, d.Pos, "%s is not the RSA key that this asks for", r.show(keyFile)).
			WithHint("rolec replaces no key unasked; run: rolec secrets rotate %s", d.Name))
	}
	return found, nil
}

func (r *run) keyPair(d ir.Declaration, fresh bool) error {
	found, err := r.keys(d, fresh)
	if err != nil || !fresh && r.has(fileOf(d.Name, publicExt)) {
		return err
	}
	der, err := x509.MarshalPKIXPublicKey(found.key.Public())
	r.stage(fileOf(d.Name, publicExt), encodePEM("PUBLIC KEY", der))
	return err
}

// isDue reports whether a certificate that was asked for is near enough to its end.
func (r *run) isDue(found pair) bool {
	return r.Before.IsZero() || len(found.chain) == 0 || found.expiry().Before(r.Before)
}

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
		text, err := r.selfSign(d.Certificate, found)
		if err != nil {
			return err
		}
		if r.stage(fileOf(d.Name, certificateExt), text); renew {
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
	case !found.chain[0].IsCA || found.chain[0].KeyUsage != 0 && found.chain[0].KeyUsage&x509.KeyUsageCertSign == 0:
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

// checkDates reports whether a certificate is valid now, and warns if it soon will not be.
func (r *run) checkDates(what string, found pair, pos diag.Pos, remedy string) bool {
	start, end := found.chain[0].NotBefore, found.expiry()
	switch {
	case r.now.After(end):
		r.lapsed.Add(diag.Errorf(pos, "%s expired on %s", what, date(end)).WithHint("%s", remedy))
		return false
	case r.now.Before(start):
		r.lapsed.Add(diag.Errorf(pos, "%s is not valid until %s", what, start.UTC().Format(time.RFC3339)).
			WithHint("check this machine's clock, and that of the one that made it"))
		return false
	case r.endsSoon(found):
		r.warnings = append(r.warnings, diag.Warnf(warnExpiry, pos, "%s expires on %s", what, date(end)).WithHint("%s", remedy))
	}
	return true
}

func (s *Store) endsSoon(found pair) bool {
	end := found.expiry()
	return end.Sub(s.now) < min(warningPeriod, end.Sub(found.chain[0].NotBefore)/3)
}

func date(t time.Time) string { return t.UTC().Format(time.DateOnly) }

func (r *run) leaf(d ir.Declaration, fresh bool) error {
	spec, file, ca := d.Certificate, fileOf(d.Name, certificateExt), r.cas[d.Certificate.Issuer]
	found, err := r.keys(d, fresh)
	if err != nil {
		return err
	}
	var changed []string
	if len(found.chain) > 0 {
		changed = differences(found.chain[0], spec, ca)
	}
	// A leaf often ends with its CA, so renewing only the CA would gain nothing.
	wanted := r.RenewLeaves || slices.Contains(r.Renew, d.Name) || slices.Contains(r.renewed, spec.Issuer)
	renew := !fresh && wanted && r.isDue(found)
	switch {
	case !fresh && !renew && len(changed) == 0:
		remedy := "run: rolec secrets renew " + d.Name + "; with no name, that renews them all"
		if ca.key == nil {
			remedy = "have its CA sign it again, and run: rolec secrets accept " + d.Name
		}
		r.checkDates("the certificate "+r.show(file), found, d.Pos, remedy)
		return nil
	case ca.key == nil:
		why := ""
		if len(changed) > 0 {
			why = " with the declared " + strings.Join(changed, " and ")
		}
		return diag.Errorf(d.Pos, "cannot issue %s%s: the CA's key %s is missing", d.Name, why, r.show(fileOf(spec.Issuer, keyExt))).
			WithHint("put that key there, or supply %s and its key yourself", r.show(file))
	case len(found.chain) > 0 && r.founded[spec.Issuer] && !r.knowsIssuerOf(found.chain[0]):
		r.cas[spec.Issuer] = pair{}
		return diag.Errorf(d.Pos, "%s exists, but its CA %s is missing", r.show(file), r.show(fileOf(spec.Issuer, certificateExt))).
			WithHint("restore the CA; for a new one, which no existing machine will trust, run: rolec secrets rotate %s", spec.Issuer)
	case len(changed) > 0:
		r.noticef("reissued %s with the same key, since its %s changed", d.Name, strings.Join(changed, " and "))
	case renew:
		r.renewed = append(r.renewed, d.Name)
	}
	text, err := r.issue(spec, found.key, ca)
	if err != nil {
		return diag.Errorf(d.Pos, "the CA %s cannot issue %s: %v", spec.Issuer, d.Name, err).WithHint("check which names and usages the CA is limited to")
	}
	r.stage(file, text)
	return nil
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
