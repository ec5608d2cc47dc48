package lower

import (
	"errors"
	"path"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/settings"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// declareCertificates notes where a role's meta/rolec.yml says that its programs keep certificates.
func (l *lowerer) declareCertificates(role *activeRole, f frame) {
	if len(role.Certificates) == 0 || l.skips(f) {
		return
	}
	for _, entry := range role.Certificates {
		l.apart(func() { l.report(entry.Path.Pos, l.scope(f).noteCertificatePlace(entry)) })
	}
}

// readCertificateSetting notes the places that the inventory adds.
func (s *scope) readCertificateSetting() {
	if node := s.settingNode(settings.Certificates); !node.IsNull() {
		entries := []*yaml.Node{node}
		if len(node.Items) > 0 {
			entries = node.Items
		}
		for _, entry := range entries {
			s.apart(func() { s.report(entry.Pos, s.noteCertificatePlace(&playbook.CertificatePlace{Path: entry})) })
		}
	}
}

func (s *scope) noteCertificatePlace(entry *playbook.CertificatePlace) error {
	var wanted ir.Expr
	var err error
	// A script must not tell what a secret has decided, and a place with nothing in it does no harm.
	secretDecides := s.apart(func() { wanted, err = s.conditions(entry.When) }).Any()
	if err != nil || wanted == ir.Truth(false) && !secretDecides {
		return err
	}
	var patterns, renewal []string
	var withheld bool
	read := s.tracking(func() {
		patterns, withheld, err = s.DeclaredTexts(entry.Path, "the path of a certificate")
		if err == nil && !withheld && entry.Renew != nil {
			renewal, withheld, err = s.DeclaredTexts(entry.Renew, "the way to renew a certificate")
		}
	})
	if err != nil {
		return err
	} else if withheld || read.Any() {
		warning := diag.Warnf("secret-path", entry.Path.Pos, "these certificates are not checked for expiry, as their entry depends on a secret")
		warning.Public = true
		return warning.WithHint("list their paths in %s, with no secret", settings.Certificates)
	}
	for _, pattern := range patterns {
		if !path.IsAbs(pattern) {
			err = errors.Join(err, diag.Errorf(entry.Path.Pos, "the path %q of a certificate is not absolute", pattern).WithHint("start it with /"))
		} else if strings.Contains(pattern, "**") || strings.ContainsAny(pattern, `{\`) {
			err = errors.Join(err, diag.Errorf(entry.Path.Pos, "the path %q of a certificate has **, { or a backslash", pattern).
				WithHint("use only *, ? and [...]; a folder stands for all files below it"))
		} else {
			s.certificates = lists.AppendNew(s.certificates, ir.CertificatePlace{Pattern: path.Clean(pattern), Renewal: strings.TrimSpace(strings.Join(renewal, " "))})
		}
	}
	return err
}
