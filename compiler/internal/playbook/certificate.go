package playbook

import (
	"github.com/rolec/rolec/compiler/internal/yaml"
)

// CertificatePlace is an entry of "certificates" in a role's meta/rolec.yml.
type CertificatePlace struct {
	// Path may render to a list. Renew may be nil.
	Path, Renew *yaml.Node
	When        []*yaml.Node
}

var (
	certificatePlaceKeys         = []string{"path"}
	optionalCertificatePlaceKeys = []string{"renew", "when"}
)

// certificatePlaces reads a list whose entries are paths, or mappings with a path.
func (p *parser) certificatePlaces(list *yaml.Node) []*CertificatePlace {
	var places []*CertificatePlace
	for _, node := range p.items(list, "certificates") {
		if node.Kind != yaml.Mapping {
			places = append(places, &CertificatePlace{Path: node})
		} else if p.checkKeys(node, "an entry of certificates", certificatePlaceKeys, optionalCertificatePlaceKeys) {
			places = append(places, &CertificatePlace{node.Get("path"), node.Get("renew"), oneOrMany(node.Get("when"))})
		}
	}
	return places
}
