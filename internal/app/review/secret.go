package review

import (
	"strings"

	"github.com/rolec/rolec/compiler/ir"
)

// compareDeclarations finds the certificates that the next build reissues, and
// returns their files. Until that build has run, rolec.lock does not show it.
func (c *comparison) compareDeclarations() (reissued []string) {
	before := map[string]ir.Declaration{}
	for _, declared := range c.old.Declared {
		before[declared.Name] = declared
	}
	for _, new := range c.new.Declared {
		old, existed := before[new.Name]
		delete(before, new.Name)
		if !existed || old.Kind != ir.SecretCertificate || new.Kind != ir.SecretCertificate {
			continue
		}
		file := "secrets/" + new.Name + ".crt"
		change := Change{Kind: Changed, Title: "certificate " + file, File: new.Pos.File(), Line: new.Pos.Line}
		if c.differ(change, spellCertificate(old.Certificate), spellCertificate(new.Certificate)) {
			reissued = append(reissued, file)
		}
	}
	return reissued
}

func spellCertificate(spec ir.CertificateSpec) (s spelling) {
	s.set("issuer", spec.Issuer)
	s.set("common name", spec.CommonName)
	s.set("organization", strings.Join(spec.Organizations, ", "))
	for _, name := range spec.SANs {
		s.set("valid for", name)
	}
	if spec.Server {
		s.set("usage", "server")
	}
	if spec.Client {
		s.set("usage", "client")
	}
	return s
}
