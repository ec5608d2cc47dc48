package secrets

import (
	"slices"
	"strings"
	"time"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
)

// keys returns a secret's pair, which has only a new key if it is to be fresh.
func (r *run) keys(d ir.Declaration, fresh bool) (pair, error) {
	if fresh {
		key, text, err := newKeyFile(d.RSA)
		if err == nil {
			r.stage(fileOf(d.Name, keyExt), text)
		}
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
	text, err := publicFileOf(found.key)
	r.stage(fileOf(d.Name, publicExt), text)
	return err
}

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
	var earlier []byte
	if slices.Contains(changed, "issuer") && !renew {
		earlier = r.issuedEarlier(file, found, spec, ca)
	}
	move := r.moveOf(spec.Issuer)
	switch {
	case !fresh && !renew && len(changed) == 0:
		remedy := "run: rolec secrets renew " + d.Name + "; with no name, that renews them all"
		if ca.key == nil {
			remedy = "have its CA sign it again, and run: rolec secrets accept " + d.Name
		}
		r.checkDates("the certificate "+r.show(file), found, d.Pos, remedy)
		return nil
	case move != nil && len(changed) > 0 && (ca.key != nil || earlier != nil):
		move.Reissued++
	case move != nil && len(changed) > 0:
		return diag.Errorf(d.Pos, "cannot issue %s, since the key of the CA that is to sign it is not here", d.Name).
			WithHint("%s; or, if that key is kept elsewhere, have it sign %s, and run: rolec secrets accept %s", r.copyHint(), r.show(file), d.Name)
	case ca.key == nil && earlier == nil:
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
	if earlier != nil {
		r.stage(file, earlier)
		return nil
	}
	text, err := r.issue(spec, found.key, ca)
	if err != nil {
		return diag.Errorf(d.Pos, "the CA %s cannot issue %s: %v", spec.Issuer, d.Name, err).WithHint("check which names and usages the CA is limited to")
	}
	r.stage(file, text)
	return nil
}

// issuedEarlier returns the version of a certificate that a CA has already issued as declared, and that lasts
// longest, if it is still good. So a step that is undone, or taken again, gives the same bytes as before.
func (r *run) issuedEarlier(file string, current pair, spec ir.CertificateSpec, ca pair) (best []byte) {
	var end time.Time
	for _, place := range r.versions(file) {
		text, _ := r.read(place) // A new one will do as well.
		chain, err := parseCertificates(text)
		if err != nil || !sameKey(current.public, chain[0].PublicKey) || len(differences(chain[0], spec, ca)) > 0 {
			continue
		}
		if found := (pair{chain: chain}); found.expiry().After(end) && !r.endsSoon(found) && !r.now.Before(chain[0].NotBefore) {
			best, end = text, found.expiry()
		}
	}
	return best
}
